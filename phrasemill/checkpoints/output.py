"""Where a piece of work puts its rows, its other files and its numbers."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from phrasemill.budget import Budget
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.manifest import File, Outcome, new_tally
from phrasemill.checkpoints.writing import sort_by_bucket, write_part

Pulse = Callable[[int], None]
"""Called often with the weight just done. It raises when the run is being stopped."""


class Output:
    """Its file names are unique to the attempt, so a retried or speculative one can spoil no other."""

    def __init__(self, work_dir: WorkDir, prefix: str, budget: Budget, pulse: Pulse) -> None:
        self.work_dir, self.budget, self.pulse = work_dir, budget, pulse
        self.tally = new_tally()
        self.details: list[dict[str, Any]] = []
        self._prefix = f"{prefix}-{os.urandom(4).hex()}"
        self._parts: list[File] = []
        self._attachments: list[File] = []
        self._tables: list[pa.Table] = []
        self._held = 0

    def add(self, table: pa.Table) -> None:
        """Keep rows. Their `bucket` column decides which partition of the next step reads them."""
        if len(table):
            self._tables.append(sort_by_bucket(table))
            self._held += table.nbytes
        if self._held >= self.budget.part_bytes:
            self._flush()

    def attach(self, suffix: str, chunks: Iterable[Any]) -> None:
        self._attachments.append(self.work_dir.write(f"{self._prefix}-{len(self._attachments)}{suffix}", chunks))

    def scratch(self) -> "Output":
        return Output(self.work_dir, f"{self._prefix}-spill", self.budget, self.pulse)

    def finish(self) -> Outcome:
        self._flush()
        return Outcome(self._parts, self._attachments, self.tally, self.details)

    def _flush(self) -> None:
        if not self._tables:
            return
        self.pulse(0)
        path = f"{self._prefix}-{len(self._parts)}.parquet"
        self._parts.append(write_part(self.work_dir, path, self._tables, self.budget.row_group_bytes))
        self._tables, self._held = [], 0
