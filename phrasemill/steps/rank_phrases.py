"""RankPhrases: select what is listed, sort it, and publish the result.

The sort is a sample sort. A row's bucket is its range of the final order, so the same shuffle serves as in every
other step, and no process ever sees more than one partition.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import WorkDir, fingerprint
from phrasemill.checkpoints.manifest import File, Outcome, Tally, new_tally
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step, Weights
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.ranking.formats import FORMATS, TSV, Format
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT, PREVIEW_ROWS, Listing, check_limits, periods_listed
from phrasemill.ranking.order import Splitters, ranked_order
from phrasemill.ranking.presentation import Presentation
from phrasemill.ranking.selection import Selection
from phrasemill.storage import Entry, store_for

PIECE, PREVIEW = ".piece", ".preview"
ROWS_AT_A_TIME = 2**14
_HIGHEST = ("highest", "highest_of_all")


@dataclass(frozen=True)
class SampleRows:
    """Buckets are hashes of phrases, so the first few are a fair sample."""

    selection: Selection
    scored: Dataset
    periods: list[int]

    def __call__(self, out: Output) -> tuple[Splitters, pa.Table]:
        """Where to cut the order, and a table of no listed rows, for its schema."""
        size = Weights([self.scored]).of(BUCKETS)
        sample_bytes = min(max(size // 64, out.budget.row_group_bytes), out.budget.preferred_partition_bytes)
        first_buckets = BUCKETS[: max(1, len(BUCKETS) * sample_bytes // size)]
        sample = self.selection.rows(self.scored.read(first_buckets), out)
        cuts = min(8 * size // out.budget.preferred_partition_bytes + 16, len(BUCKETS) // 2)
        return Splitters(sample, cuts, self.periods), arrays.take(sample, np.empty(0, np.intp))


@dataclass(frozen=True)
class SelectRows(Step):
    selection: Selection
    splitters: Splitters

    def run(self, partition: Partition, out: Output) -> None:
        for scored in partition.batches("scored"):
            rows = self.selection.rows(scored, out)
            buckets = self.splitters.buckets(rows)
            out.tally["buckets"].update({str(b): n for b, n in enumerate(np.bincount(buckets).tolist()) if n})
            out.add(arrays.table({name: rows[name] for name in rows.column_names} | {"bucket": buckets}))


@dataclass(frozen=True)
class SortRows(Step):
    presentation: Presentation
    format: Format
    rows_before: arrays.Array
    """For each bucket, how many rows of its period lie in earlier buckets."""
    last_period: int

    held = ("listed",)

    def run(self, partition: Partition, out: Output) -> None:
        rows = partition.whole("listed").combine_chunks()
        order = ranked_order(rows)
        buckets = arrays.to_numpy(rows["bucket"])[order]
        starts = arrays.offsets_from(np.bincount(buckets))
        ranks = np.arange(1, len(order) + 1) - starts[buckets] + self.rows_before[buckets]
        if top := self.presentation.listing.top:
            order, ranks = order[ranks <= top], ranks[ranks <= top]
        out.tally["listed"]["rows"] += len(order)
        chunks = [slice(start, start + ROWS_AT_A_TIME) for start in range(0, len(order), ROWS_AT_A_TIME)]
        out.attach(PIECE, (self.format.render(self.show(arrays.take(rows, order[c]), ranks[c])) for c in chunks))
        if len(previewed := order if top else self._best(rows, order)):
            out.attach(PREVIEW, [TSV.render(self.presentation.plain(arrays.take(rows, previewed)))])

    def show(self, rows: pa.Table, ranks: arrays.Array) -> pa.Table:
        return self.presentation.rich(rows, ranks) if self.format.with_counts else self.presentation.plain(rows)

    def _best(self, rows: pa.Table, order: arrays.Array) -> arrays.Array:
        if self.presentation.listing.contrast:
            return order[:PREVIEW_ROWS]
        latest = arrays.to_numpy(rows["period"]) == self.last_period
        frequent = arrays.to_numpy(rows["count"]) >= PREVIEW_MIN_COUNT
        return np.compress((latest & frequent)[order], order)[:PREVIEW_ROWS]


def build(build: Build, listing: Listing, address: str, suffix: str) -> None:
    scored_tally, result_format = build.manifests["scored"].record.tally, FORMATS[suffix]
    periods = periods_listed(listing, build.manifests["scored"])
    check_limits(listing, build.manifests["scored"])
    selection = Selection(listing, scored_tally, result_format.with_counts)
    scored = build.input("scored").select(*selection.columns_read())
    splitters, no_rows = build.compute(SampleRows(selection, scored, periods))
    cuts = fingerprint(splitters.rows.to_pydict())[:8]
    selected = build.apply(SelectRows(selection, splitters), {"scored": scored}, f"select-{cuts}")
    rows_before, last_period = _place_buckets(selected.tally, splitters)
    sort = SortRows(Presentation(listing, periods != [WHOLE_CORPUS]), result_format, rows_before, last_period)
    pieces = build.apply(sort, {"listed": build.dataset(selected)}, f"sort-{cuts}")

    store = store_for(address)
    store.sweep(address)
    with store.create(address) as file:
        schema = sort.show(no_rows, np.empty(0, np.int64)).schema
        result_format.join(file, schema, _opened(build.work_dir, pieces, PIECE))
    result = store.stat(address)
    details = {
        "result": result and asdict(result),
        **{name: max((d[name] for d in selected.details if name in d), default=None) for name in _HIGHEST},
        "last_period": last_period,
    }
    tally = new_tally({"listed": selected.tally["listed"]}, pieces.tally)
    preview = _save_preview(build, pieces, None if listing.top else PREVIEW_ROWS)
    build.commit(Outcome([], [preview], tally, [details]), rows_out=tally["listed"]["rows"])


def _place_buckets(tally: Tally, splitters: Splitters) -> tuple[arrays.Array, int]:
    """How many rows of its period precede each bucket, and the last period that has any."""
    periods = splitters.bucket_periods()
    rows = np.array([tally["buckets"][str(bucket)] for bucket in range(len(periods))], np.int64)
    before = np.cumsum(rows) - rows
    return before - before[np.searchsorted(periods, periods)], int(periods[rows > 0].max(initial=WHOLE_CORPUS))


def _opened(work_dir: WorkDir, pieces: Outcome, suffix: str) -> Iterator[BinaryIO]:
    for piece in pieces.attachments:
        if piece.path.endswith(suffix) and piece.size:
            with work_dir.store.open(Entry(work_dir / piece.path, piece.size)) as file:
                yield file


def _save_preview(build: Build, pieces: Outcome, most_rows: int | None) -> File:
    path = f"{build.checkpoint.folder}/preview.tsv"
    with build.work_dir.store.create(build.work_dir / path) as file:
        lines = (line for piece in _opened(build.work_dir, pieces, PREVIEW) for line in piece)
        file.writelines(islice(lines, most_rows))
        return File(path, file.tell())
