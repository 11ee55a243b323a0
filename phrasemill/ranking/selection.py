"""Which scored phrases are listed, as flat rows: one for each phrase in each period."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.checkpoints.manifest import Tally
from phrasemill.checkpoints.output import Output
from phrasemill.periods import ALL_YEARS, WHOLE_CORPUS, period_of
from phrasemill.ranking.flags import FLAGS
from phrasemill.ranking.listing import Listing
from phrasemill.ranking.order import first_of_each_period
from phrasemill.steps.columns import side_column, word_column
from phrasemill.taking import take
from phrasemill.totals import FIXED_POINT, by_period


@dataclass(frozen=True)
class Selection:
    listing: Listing
    scored: Tally
    with_counts: bool

    def sources(self) -> dict[str, str]:
        """Each column of a listed row, and the scored checkpoint's column that it comes from."""
        score, *other_scores = self.listing.measure.columns
        columns = {"score": score} | {name: name for name in other_scores}
        counts = self._count_sources()
        if self.with_counts:
            return columns | counts | ({FLAGS: FLAGS} if self.listing.flagged else {})
        return columns | {name: counts[name] for name in ("count", "volumes")[: 2 if self.listing.min_volumes else 1]}

    def columns_read(self) -> list[str]:
        return ["phrase", *([] if self.listing.contrast else ["periods"]), *self.sources().values()]

    def rows(self, scored: pa.Table, out: Output) -> pa.Table:
        cells = {name: arrays.to_numpy(scored[source]) for name, source in self.sources().items()}
        if self.listing.contrast:
            periods, phrase_rows = np.full(len(scored), WHOLE_CORPUS, np.int16), np.arange(len(scored))
        else:
            lists = arrays.whole(scored["periods"])
            periods = arrays.to_numpy(lists)
            phrase_rows = np.repeat(np.arange(len(scored), dtype=np.int32), np.diff(arrays.offsets_of(lists)))
        shown = self._shown(periods, cells)
        if self.listing.min_words > 2:
            shown &= lengths_of(scored["phrase"])[phrase_rows] >= self.listing.min_words
        listed = np.flatnonzero(self._listed(periods, cells["score"], shown, out))
        if self.listing.top:
            listed = listed[_near_the_top(periods[listed], cells["score"][listed], self.listing.top)]
        phrases = take(scored["phrase"], phrase_rows[listed])
        rows = arrays.table({"period": periods[listed], "phrase": phrases} | {n: a[listed] for n, a in cells.items()})
        return first_of_each_period(rows, self.listing.top) if self.listing.top else rows

    def _count_sources(self) -> dict[str, str]:
        slots = range(self.listing.max_words)
        if not self.listing.contrast:
            words = {f"word{slot + 1}_count": word_column("counts", slot) for slot in slots}
            return {"count": "counts", "volumes": "volumes", **words}
        sources = {}
        for side, prefix in (("foreground", ""), ("background", "background_")):
            sources[f"{prefix}count"] = side_column(side, "counts", slots)
            sources[f"{prefix}volumes"] = side_column(side, "volumes", slots)
            for slot in slots:
                sources[f"{prefix}word{slot + 1}_count"] = side_column(side, "counts", range(slot, slot + 1))
        return sources

    def _shown(self, periods: NDArray[np.int16], cells: dict[str, arrays.Array]) -> NDArray[np.bool_]:
        listing = self.listing
        shown = cells["count"] >= listing.min_count
        if listing.min_volumes:
            shown &= cells["volumes"] >= listing.min_volumes
        if listing.years and not listing.contrast and listing.period_width != ALL_YEARS:
            shown &= (periods >= period_of(listing.years.first, listing.period_width)) & (periods <= listing.years.last)
        return shown

    def _listed(
        self, periods: NDArray[np.int16], scores: NDArray[np.float64], shown: NDArray[np.bool_], out: Output
    ) -> NDArray[np.bool_]:
        listing = self.listing
        highest = float(scores.max(initial=-np.inf))
        out.details.append({"highest_of_all": highest})
        if shown.any():
            out.details.append({"highest": highest if shown.all() else float(scores[shown].max())})
        if not listing.measure.thresholds:
            return shown
        sums = by_period(self.scored["score_sum"]) / FIXED_POINT
        sums[sums <= 0] = np.nan
        listed = absolute = shown & (scores >= listing.min_pmi)
        # Outside very thin periods, not even the highest score passes the relative rule.
        if np.any(highest / sums >= listing.rel_min_pmi):
            listed = absolute | (shown & (scores / sums[periods] >= listing.rel_min_pmi))
        out.tally["listed"]["by the relative rule alone"] += int(np.count_nonzero(listed) - np.count_nonzero(absolute))
        return listed


def lengths_of(phrases: pa.ChunkedArray) -> arrays.Array:
    """In words."""
    return arrays.to_numpy(pc.count_substring(phrases, " ")) + 1


def _near_the_top(periods: NDArray[np.int16], scores: NDArray[np.float64], top: int) -> NDArray[np.bool_]:
    """The `top` highest scores of each period, and all that tie with the last of them."""
    order = np.argsort(periods, kind="stable")
    starts = np.flatnonzero(np.diff(periods[order])) + 1
    near = np.ones(len(scores), bool)
    for rows in np.split(order, starts):
        if len(rows) > top:
            near[rows] = scores[rows] >= np.partition(scores[rows], -top)[-top]
    return near
