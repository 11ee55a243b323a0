"""What every step that ends in a file for the user leaves: the result, its record, and a preview."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, BinaryIO

from phrasemill.checkpoints.checkpoint import Checkpoint
from phrasemill.checkpoints.manifest import File
from phrasemill.storage import store_for


@contextmanager
def replacing(address: str) -> Iterator[BinaryIO]:
    """The caller holds the result's lock, so what killed writers left can go."""
    store = store_for(address)
    store.sweep(address)
    with store.create(address) as file:
        yield file


def result_detail(address: str) -> dict[str, Any]:
    """By this a later run knows that the file is still the one published."""
    result = store_for(address).stat(address)
    return {"result": result and asdict(result)}


def save_preview(checkpoint: Checkpoint, chunks: Iterable[bytes]) -> File:
    return checkpoint.work_dir.write(f"{checkpoint.folder}/preview.tsv", chunks)
