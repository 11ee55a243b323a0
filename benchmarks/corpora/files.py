"""Writes a corpus as a folder of shards, once."""

import bz2
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from isal import igzip

from benchmarks.corpora.entries import entries
from benchmarks.corpora.recipe import Container, Recipe
from benchmarks.corpora.rows import as_text, stretches
from benchmarks.corpora.sequence_file import write_sequence_file

_SHARDS = {1: 2, 2: 8}
"""By n-gram order. A SequenceFile is always one file, as Google's are."""


def generate(recipe: Recipe, cache: Path) -> Path:
    """The folder of `1gram-*` and `2gram-*` files. It appears only when it is whole."""
    folder = cache / recipe.name
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache, prefix=".") as scratch:
            draft = Path(scratch, recipe.name)
            draft.mkdir()
            _write_shards(recipe, draft)
            draft.rename(folder)
    return folder


def _write_shards(recipe: Recipe, folder: Path) -> None:
    for order, listed in entries(recipe).items():
        shards = [(as_text(rows, recipe.layout) for rows in s) for s in stretches(listed, recipe, _SHARDS[order])]
        if recipe.container == "lzo":
            write_sequence_file(folder / f"{order}gram-00.seq", (text for shard in shards for text in shard))
        else:
            for number, texts in enumerate(shards):
                _write_stream(folder / f"{order}gram-{number:02}", recipe.container, texts)


def _write_stream(stem: Path, container: Container, texts: Iterable[bytes]) -> None:
    suffix, opener = _STREAMS[container]
    with opener(stem.with_suffix(suffix)) as file:
        for text in texts:
            file.write(text)


@contextmanager
def _zip_member(path: Path) -> Iterator[Any]:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(f"{path.stem}.csv", "w", force_zip64=True) as member,
    ):
        yield member


_STREAMS: dict[Container, tuple[str, Any]] = {
    "plain": (".tsv", lambda path: path.open("wb")),
    "gzip": (".gz", lambda path: igzip.IGzipFile(path, "wb", mtime=0)),  # type: ignore[no-untyped-call]
    "zip": (".zip", _zip_member),
    "bzip2": (".bz2", lambda path: bz2.BZ2File(path, "wb")),
    "zstd": (".zst", lambda path: pa.CompressedOutputStream(path, "zstd")),
}
