"""FindTrends: put the trends in order with the ranking's sample sort, and publish them."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.checkpoints.manifest import File, Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.errors import InputError
from phrasemill.periods import WHOLE_CORPUS, Years
from phrasemill.ranking.formats import FORMATS, TSV, Format
from phrasemill.ranking.order import ranked_order
from phrasemill.steps import rank_phrases as ranking
from phrasemill.storage import store_for
from phrasemill.trends import PREVIEW_TOP, TRENDS, TrendLimits
from phrasemill.trends.listing import NO_TRENDS, TrendLists

MOST_PERIODS = 1000
"""The ranking's sort keys have room for this many, at three lists each."""


@dataclass(frozen=True)
class SortTrends(Step):
    lists: TrendLists
    format: Format
    rows_before: arrays.Array

    held = ("listed",)

    def run(self, partition: Partition, out: Output) -> None:
        rows = partition.whole("listed").combine_chunks()
        rows = arrays.take(rows, ranked_order(rows))
        buckets = arrays.to_numpy(rows["bucket"])
        ranks = np.arange(1, len(rows) + 1) - np.searchsorted(buckets, buckets) + self.rows_before[buckets]
        kept = np.flatnonzero(ranks <= (self.lists.limits.top or np.inf))
        places, trends = np.divmod(arrays.to_numpy(rows["period"])[kept], len(TRENDS))
        out.tally["listed"].update(dict(zip(TRENDS, np.bincount(trends, minlength=3).tolist(), strict=True)))
        if len(kept):
            rows = arrays.take(rows, kept)
            out.details.append({"last_period": self.lists.periods[places[-1]]})
            out.attach(ranking.PIECE, [self.format.render(_shown(self.lists, self.format, rows, ranks[kept]))])


def trend_lists(build: Build, name: str, limits: TrendLimits) -> TrendLists:
    periods = tuple(sorted(map(int, build.manifests[name].record.tally["total"])))
    if len(periods) > MOST_PERIODS:
        raise InputError(f"trends take at most {MOST_PERIODS:,} periods, not {len(periods):,}; use a wider --period")
    return TrendLists(periods, limits)


def build(build: Build, limits: TrendLimits, address: str, suffix: str) -> None:
    lists, result_format = trend_lists(build, "scored", limits), FORMATS[suffix]
    if len(lists.periods) < 2:
        has = "no years" if lists.periods == (WHOLE_CORPUS,) else f"only {lists.periods[0]}; try a finer --period"
        raise InputError(f"trends need two periods or more, but the corpus has {has}")
    pieces = _sorted_pieces(build, lists, result_format)
    no_rows = _shown(lists, result_format, lists.rows(NO_TRENDS), np.empty(0, np.int64))
    store = store_for(address)
    store.sweep(address)
    with store.create(address) as file:
        result_format.join(file, no_rows.schema, ranking._opened(build.work_dir, pieces, ranking.PIECE))
    result = store.stat(address)
    last_period = max((detail["last_period"] for detail in pieces.details), default=None)
    details = [{"result": result and asdict(result), "last_period": last_period}]
    preview = _save_preview(build, lists, last_period)
    build.commit(Outcome([], [preview], pieces.tally, details), rows_out=pieces.tally["listed"].total())


def _sorted_pieces(build: Build, lists: TrendLists, result_format: Format) -> Outcome:
    scored = build.input("scored")
    if not scored.parts:
        return Outcome.combine([])
    selection: Any = lists  # All that the sort asks of a selection is its `rows`.
    splitters, _ = build.compute(ranking.SampleRows(selection, scored, lists.numbers()))
    cuts = fingerprint(splitters.rows.to_pydict())[:8]
    selected = build.apply(ranking.SelectRows(selection, splitters), {"scored": scored}, f"select-{cuts}")
    sort = SortTrends(lists, result_format, ranking._place_buckets(selected.tally, splitters)[0])
    return build.apply(sort, {"listed": build.dataset(selected)}, f"sort-{cuts}")


def _shown(lists: TrendLists, result_format: Format, rows: pa.Table, ranks: arrays.Array) -> pa.Table:
    return lists.rich(rows, ranks) if result_format.with_counts else lists.plain(rows)


def _save_preview(build: Build, lists: TrendLists, last_period: int | None) -> File:
    """With `top`, the result itself; without, the head of each list of the last period."""
    text = b""
    if last_period is not None:
        if not lists.limits.top:
            lists = replace(lists, limits=replace(lists.limits, top=PREVIEW_TOP, years=Years(last_period, last_period)))
        text = bytes(TSV.render(lists.plain(build.compute(partial(lists.best, build.input("scored"))))))
    path = f"{build.checkpoint.folder}/preview.tsv"
    build.work_dir.store.write(build.work_dir / path, text)
    return File(path, len(text))
