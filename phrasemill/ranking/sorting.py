"""A sample sort, from scored phrases to a result file.

A row's bucket is its range of the final order, so the same shuffle serves as in every other step, and no process
ever sees more than one partition.
"""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import BinaryIO, Protocol

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import WorkDir, fingerprint
from phrasemill.checkpoints.manifest import File, Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step, Weights, plan
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.checkpoints.results import replacing, result_detail
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.ranking.comparing import KEY_COLUMNS
from phrasemill.ranking.formats import Format
from phrasemill.ranking.order import places_among, ranked_order
from phrasemill.storage import Entry
from phrasemill.taking import take

PIECE = ".piece"
ROWS_AT_A_TIME = 2**14
WORTH_RESUMING = 2**30
"""Fewer bytes sort in seconds. Their pieces are then deleted once copied, which spares the disk and its cache."""


class Selects(Protocol):
    def rows(self, scored: pa.Table, out: Output) -> pa.Table:
        """The rows to list, with at least the columns that order them."""


@dataclass(frozen=True)
class SampleRows:
    """Buckets are hashes of phrases, so the first few are a fair sample."""

    selection: Selects
    scored: Dataset
    periods: list[int]

    def __call__(self, out: Output) -> tuple[pa.Table, pa.Table]:
        """The row that starts each bucket, and a table of no listed rows, for its schema."""
        size = Weights([self.scored]).of(BUCKETS)
        sample_bytes = min(max(size // 64, out.budget.row_group_bytes), out.budget.preferred_partition_bytes)
        first_buckets = BUCKETS[: max(1, len(BUCKETS) * sample_bytes // size)]
        sample = self.selection.rows(self.scored.read(first_buckets), out)
        cuts = min(32 * size // out.budget.preferred_partition_bytes + 16, len(BUCKETS) // 2)
        stride = len(sample) // cuts + 1
        evenly = take(sample.select(KEY_COLUMNS), ranked_order(sample)[stride::stride])
        splitters = pa.concat_tables([evenly, self._period_starts()])
        return take(splitters, ranked_order(splitters)), take(sample, np.empty(0, np.intp))

    def _period_starts(self) -> pa.Table:
        """Rows that come before all others of their periods, so that no bucket spans two."""
        size = len(self.periods)
        columns = np.array(self.periods, np.int16), np.full(size, np.inf), np.full(size, 2**63 - 1)
        return arrays.table(dict(zip(KEY_COLUMNS, (*columns, arrays.strings([""] * size)), strict=True)))


@dataclass(frozen=True)
class SelectRows(Step):
    selection: Selects
    splitters: pa.Table

    def run(self, partition: Partition, out: Output) -> None:
        sizes = np.zeros(len(self.splitters), np.int64)
        for scored in partition.batches("scored"):
            rows = self.selection.rows(scored, out)
            buckets = (places_among(self.splitters, rows) - 1).astype(np.uint16)
            sizes += np.bincount(buckets, minlength=len(sizes))
            out.add(arrays.table({name: rows[name] for name in rows.column_names} | {"bucket": buckets}))
        out.tally["buckets"].update({str(bucket): size for bucket, size in enumerate(sizes.tolist()) if size})


@dataclass(frozen=True)
class Selected:
    """The rows to list, in buckets that follow their order."""

    outcome: Outcome
    no_rows: pa.Table
    cuts: str
    rows_before: Array
    """For each bucket, how many rows of its period lie in earlier buckets."""
    last_period: int


def select(build: Build, selection: Selects, scored: Dataset, periods: list[int]) -> Selected:
    splitters, no_rows = build.compute(SampleRows(selection, scored, periods))
    cuts = fingerprint(splitters.to_pydict())[:8]
    outcome = build.apply(SelectRows(selection, splitters), {"scored": scored}, f"select-{cuts}")
    period = arrays.to_numpy(splitters["period"])
    rows = np.array([outcome.tally["buckets"][str(bucket)] for bucket in range(len(period))], np.int64)
    before = np.cumsum(rows) - rows
    last_period = int(period[rows > 0].max(initial=WHOLE_CORPUS))
    return Selected(outcome, no_rows, cuts, before - before[np.searchsorted(period, period)], last_period)


@dataclass(frozen=True)
class SortRows(Step):
    """Sorts a partition and renders it as a piece of the result."""

    format: Format
    rows_before: Array
    top: int | None

    held = ("listed",)

    @abstractmethod
    def show(self, rows: pa.Table, ranks: Array) -> pa.Table:
        """The rows as the result has them."""

    @abstractmethod
    def note(self, rows: pa.Table, order: Array, out: Output) -> None:
        """Record what the summary needs of the rows that `order` lists."""

    def run(self, partition: Partition, out: Output) -> None:
        rows = partition.whole("listed").combine_chunks()
        sizes, rows = np.bincount(arrays.to_numpy(rows["bucket"])), rows.drop_columns("bucket")
        order = ranked_order(rows)
        ranks = np.repeat(self.rows_before[: len(sizes)] - arrays.offsets_from(sizes)[:-1], sizes)
        ranks += np.arange(1, len(order) + 1)
        if self.top:
            order, ranks = order[ranks <= self.top], ranks[ranks <= self.top]
        if len(order):
            chunks = [slice(start, start + ROWS_AT_A_TIME) for start in range(0, len(order), ROWS_AT_A_TIME)]
            out.attach(PIECE, (self.format.render(self.show(take(rows, order[c]), ranks[c])) for c in chunks))
            self.note(rows, order, out)


def publish(build: Build, sort: SortRows, selected: Selected, address: str) -> Outcome:
    """Copy each piece into the result while later ones are sorted. The details end with the result's own."""
    works = plan(sort, {"listed": build.dataset(selected.outcome)}, build.engine.budget)
    resumable = sum(work.weight for work in works) >= WORTH_RESUMING
    outcomes = []

    def pieces() -> Generator[BinaryIO, None, None]:
        for outcome in build.perform(works, f"sort-{selected.cuts}"):
            outcomes.append(outcome)
            files = [file for file in outcome.attachments if file.path.endswith(PIECE)]
            yield from opened(build.work_dir, files)
            if not resumable:
                build.work_dir.delete(files)

    with replacing(address) as file, closing(pieces()) as rendered:
        sort.format.join(file, sort.show(selected.no_rows, np.empty(0, np.int64)).schema, rendered)
    total = Outcome.combine(outcomes)
    return replace(total, details=[*total.details, result_detail(address)])


def opened(work_dir: WorkDir, files: Iterable[File]) -> Iterator[BinaryIO]:
    for file in files:
        with work_dir.store.open(Entry(work_dir / file.path, file.size)) as content:
            yield content
