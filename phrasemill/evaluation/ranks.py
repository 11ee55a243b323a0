"""The ranks of the gold phrases. Nothing is sorted for this: each partition counts its rows ahead of each of them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.checkpoints.parts import BUCKETS
from phrasemill.ranking.comparing import KEY_COLUMNS
from phrasemill.ranking.listing import Listing, check_limits
from phrasemill.ranking.order import places_among, ranked_order
from phrasemill.ranking.selection import Selection
from phrasemill.taking import take


@dataclass(frozen=True)
class GoldRanks:
    """In the list of one period."""

    period: int
    listed: int
    ranks: arrays.Array

    def average_precision(self) -> float:
        return float(np.mean(np.arange(1, len(self.ranks) + 1) / self.ranks))

    def precision_at(self, k: int) -> float:
        return int(np.count_nonzero(self.ranks <= k)) / k


@dataclass(frozen=True)
class FindGold(Step):
    selection: Selection
    gold: pa.StringArray

    def run(self, partition: Partition, out: Output) -> None:
        for scored in partition.batches("scored"):
            rows = self.selection.rows(scored.filter(pc.is_in(scored["phrase"], self.gold)), out)
            out.add(arrays.table({name: rows[name] for name in KEY_COLUMNS} | {"bucket": np.zeros(len(rows), "u2")}))


@dataclass(frozen=True)
class CountAhead(Step):
    """Counts, for each gold row, the other rows of its period that lie between it and the gold row before it."""

    selection: Selection
    gold: pa.Table
    """In ranked order."""

    def run(self, partition: Partition, out: Output) -> None:
        gold_periods = arrays.to_numpy(self.gold["period"])
        for scored in partition.batches("scored"):
            rows = self.selection.rows(scored, out).select(KEY_COLUMNS)
            periods = arrays.to_numpy(rows["period"])
            out.tally["periods"].update(_occurrences(periods))
            others = rows.filter(pc.invert(pc.is_in(rows["phrase"], arrays.whole(self.gold["phrase"]))))
            next_gold, periods = places_among(self.gold, others), arrays.to_numpy(others["period"])
            ahead = next_gold < np.searchsorted(gold_periods, periods, side="right")
            out.tally["ahead"].update(_occurrences(next_gold[ahead]))


def gold_ranks(build: Build, name: str, listing: Listing, gold: pa.StringArray) -> list[GoldRanks]:
    """For each period that has a gold phrase. `name` is the input that holds the scores."""
    check_limits(listing, build.manifests[name])
    selection = Selection(listing, build.manifests[name].record.tally, with_counts=False)
    scored = {"scored": build.input(name).select(*selection.columns_read())}
    found = build.apply(FindGold(selection, gold), scored, f"find-{name}")
    if not found.rows:
        return []
    rows = build.dataset(found).read(BUCKETS).select(KEY_COLUMNS).combine_chunks()
    rows = take(rows, ranked_order(rows))
    tally = build.apply(CountAhead(selection, rows), scored, f"count-{name}").tally
    steps = np.array([tally["ahead"][str(row)] + 1 for row in range(len(rows))])
    periods = arrays.to_numpy(rows["period"])
    return [
        GoldRanks(period, tally["periods"][str(period)], np.cumsum(steps[periods == period]))
        for period in np.unique(periods).tolist()
    ]


def _occurrences(values: arrays.Array) -> dict[str, int]:
    distinct, counts = np.unique(values, return_counts=True)
    return dict(zip(map(str, distinct.tolist()), counts.tolist(), strict=True))
