"""Reading a finished run's checkpoints: one phrase by its bucket, or every row on all cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.budget import MB
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.manifest import File, Manifest
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.errors import InputError
from phrasemill.keys import Keys
from phrasemill.languages import Language
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.ranking.listing import Listing
from phrasemill.ranking.selection import Selection
from phrasemill.words import fold

Answer = TypeVar("Answer")
BATCH_BYTES = 16 * MB
MOST_THREADS = 8


@dataclass(frozen=True)
class FinishedRun:
    work_dir: WorkDir
    listing: Listing
    language: Language
    raw: bool
    """Whether tokens were kept as written."""
    ranked: Manifest
    """The checkpoint that the list was taken from."""

    def spelling(self, text: str) -> list[str]:
        """Its tokens, as the run spells them."""
        return [token if self.raw else fold(token) for token in text.split()]

    def steps(self, words: int) -> dict[str, Manifest]:
        """The checkpoints that a phrase of this length passed through, by step, from the last to the first."""
        chain = [self.ranked]
        while inputs := chain[-1].record.inputs:
            name = next(name for name in (str(words), "scored", "merged", "phrases") if name in inputs)
            chain.append(checkpoint(self.work_dir, inputs[name]))
        return {manifest.record.step: manifest for manifest in chain}

    def rows_of(self, manifest: Manifest, phrase: str) -> list[dict[str, Any]]:
        bucket = bucket_of(phrase)
        batches = Dataset(self.work_dir, manifest.parts).batches(range(bucket, bucket + 1), BATCH_BYTES)
        found = (batch.filter(pc.equal(batch["phrase"], arrays.string(phrase))) for batch in batches)
        return [row for rows in found for row in rows.to_pylist()]

    def scan(self, ask: Callable[[pa.Table], Answer]) -> Iterator[Answer]:
        """Ask each batch of the scored phrases. Its columns are phrase, periods, score, count and perhaps volumes."""
        sources = Selection(self.listing, {}, with_counts=False).sources()
        sources = {name: source for name, source in sources.items() if name in ("score", "count", "volumes")}
        names = {"phrase": "phrase", **({} if self.listing.contrast else {"periods": "periods"}), **sources}
        scored = Dataset(self.work_dir, self.ranked.parts).select(*names.values())

        def ask_part(part: File) -> list[Answer]:
            batches = replace(scored, parts=[part]).batches(BUCKETS, BATCH_BYTES)
            return [ask(batch.select(list(names.values())).rename_columns(list(names))) for batch in batches]

        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            for answers in pool.map(ask_part, scored.parts):
                yield from answers


def checkpoint(work_dir: WorkDir, folder: str) -> Manifest:
    manifest = work_dir.manifest(folder)
    if manifest is None:
        raise InputError(f"the checkpoint {folder} is gone from {work_dir.address}; delete the result and run it again")
    return manifest


def cells_of(scored: pa.Table) -> tuple[Array, Array]:
    """The period of each cell, and where each row's cells start. Under a contrast a row is one cell."""
    if "periods" not in scored.column_names:
        return np.full(len(scored), WHOLE_CORPUS, np.int16), np.arange(len(scored) + 1)
    lists = arrays.whole(scored["periods"])
    return arrays.to_numpy(lists), arrays.offsets_of(lists)


def bucket_of(phrase: str) -> int:
    return int(Keys(arrays.strings([phrase])).buckets()[0])
