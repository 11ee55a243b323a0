"""FindTrends: put the trends in order with the ranking's sample sort, and publish them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import File, Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.results import save_preview
from phrasemill.errors import InputError
from phrasemill.periods import WHOLE_CORPUS, Years
from phrasemill.ranking.formats import FORMATS, TSV
from phrasemill.ranking.sorting import Selected, SortRows, publish, select
from phrasemill.trends import PREVIEW_TOP, TRENDS, TrendLimits
from phrasemill.trends.listing import NO_TRENDS, TrendLists

MOST_PERIODS = 1000
"""The ranking's sort keys have room for this many, at three lists each."""


@dataclass(frozen=True)
class SortTrends(SortRows):
    lists: TrendLists

    def show(self, rows: pa.Table, ranks: arrays.Array) -> pa.Table:
        return self.lists.rich(rows, ranks) if self.format.with_counts else self.lists.plain(rows)

    def note(self, rows: pa.Table, order: arrays.Array, out: Output) -> None:
        trends = arrays.to_numpy(rows["period"])[order] % len(TRENDS)
        out.tally["listed"].update(dict(zip(TRENDS, np.bincount(trends, minlength=len(TRENDS)).tolist(), strict=True)))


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
    scored = build.input("scored")
    nothing = Selected(Outcome.combine([]), lists.rows(NO_TRENDS), "none", np.empty(0, np.int64), WHOLE_CORPUS)
    selected = select(build, lists, scored, lists.numbers()) if scored.parts else nothing
    published = publish(build, SortTrends(result_format, selected.rows_before, limits.top, lists), selected, address)
    listed = published.tally["listed"].total()
    last_period = lists.periods[selected.last_period // len(TRENDS)] if listed else None
    details = [*published.details, {"last_period": last_period}]
    build.commit(Outcome([], [_save_preview(build, lists, last_period)], published.tally, details), rows_out=listed)


def _save_preview(build: Build, lists: TrendLists, last_period: int | None) -> File:
    """With `top`, the result itself; without, the head of each list of the last period."""
    text = b""
    if last_period is not None:
        if not lists.limits.top:
            lists = replace(lists, limits=replace(lists.limits, top=PREVIEW_TOP, years=Years(last_period, last_period)))
        text = bytes(TSV.render(lists.plain(build.compute(partial(lists.best, build.input("scored"))))))
    return save_preview(build.checkpoint, [text])
