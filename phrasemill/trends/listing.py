"""Which trends are listed, and how they are shown."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.ranking.order import first_of_each_period
from phrasemill.taking import take
from phrasemill.trends import TRENDS, TrendLimits

CAUSES = ("frequency", "association")
NO_TRENDS = arrays.table(
    {"period": np.empty(0, np.int16), "trend": arrays.strings([]), "phrase": arrays.strings([]), "score": np.empty(0)}
    | {name: np.empty(0, np.int64) for name in ("count", "earlier_count", "volumes")}
    | {f"{cause}_change": np.empty(0) for cause in CAUSES}
)
"""A checkpoint with no rows has no file to take a schema from."""


@dataclass(frozen=True)
class TrendLists:
    """Each period has a list for each trend. They are numbered, and the ranking sorts by that number as its period."""

    periods: tuple[int, ...]
    limits: TrendLimits

    def numbers(self) -> list[int]:
        return list(range(len(self.periods) * len(TRENDS)))

    def rows(self, scored: pa.Table, out: Output | None = None) -> pa.Table:
        cells = {name: arrays.to_numpy(scored[name]) for name in ("period", "count", "earlier_count", "volumes")}
        trends = arrays.to_numpy(pc.index_in(scored["trend"], arrays.strings(TRENDS)))
        # A fading phrase is judged, like its score, by the period that it marked.
        evidence = np.where(trends == TRENDS.index("fading"), cells["earlier_count"], cells["count"])
        listed = (evidence >= self.limits.min_count) & (cells["volumes"] >= self.limits.min_volumes)
        if years := self.limits.years:
            listed &= (cells["period"] >= years.first) & (cells["period"] <= years.last)
        numbers = np.searchsorted(self.periods, cells["period"]) * len(TRENDS) + trends
        columns = {name: scored[name] for name in scored.column_names if name not in ("trend", "bucket")}
        rows = take(arrays.table(columns | {"period": numbers.astype(np.int16)}), np.flatnonzero(listed))
        return first_of_each_period(rows, self.limits.top) if self.limits.top else rows

    def best(self, scored: Dataset, out: Output) -> pa.Table:
        """All listed rows in order, in memory, which `top` keeps small."""
        assert self.limits.top
        rows = self.rows(NO_TRENDS)
        for batch in scored.batches(BUCKETS, out.budget.batch_bytes):
            rows = first_of_each_period(pa.concat_tables([rows, self.rows(batch)]), self.limits.top)
        return rows

    def plain(self, rows: pa.Table) -> pa.Table:
        """The columns of a TSV row."""
        places, trends = np.divmod(arrays.to_numpy(rows["period"]), len(TRENDS))
        frequency, association = (arrays.to_numpy(rows[f"{cause}_change"]) for cause in CAUSES)
        causes = take(arrays.strings(CAUSES), (association / frequency >= 0.5).astype(np.int8))
        return pa.table(
            {
                "decade": arrays.to_arrow(np.array(self.periods, np.int32)[places]),
                "trend": take(arrays.strings(TRENDS), trends),
                "phrase": rows["phrase"],
                "score": rows["score"],
                "cause": _where(~np.isnan(association), causes),
            }
        )

    def rich(self, rows: pa.Table, ranks: Array) -> pa.Table:
        plain = self.plain(rows)
        columns = {name: plain[name] for name in plain.column_names} | {"rank": arrays.to_arrow(ranks)}
        columns |= {name: rows[name] for name in ("count", "earlier_count", "frequency_change")}
        association, volumes = rows["association_change"], rows["volumes"]
        columns["association_change"] = _where(~np.isnan(arrays.to_numpy(association)), association)
        return pa.table(columns | {"volumes": _where(arrays.to_numpy(volumes) > 0, volumes)})


def _where(known: Array, column: pa.Array) -> pa.Array:
    return pc.if_else(arrays.to_arrow(known), arrays.whole(column), pa.nulls(len(column), column.type))
