"""ScoreTrends: compare each phrase's periods with their neighbours, and keep one row for each trend."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.steps.columns import word_column
from phrasemill.taking import take
from phrasemill.totals import by_period, count_by_period
from phrasemill.trends import rules
from phrasemill.trends.rules import Side

_WORDS = [word_column("counts", slot) for slot in range(2)]


@dataclass(frozen=True)
class Calendar:
    """The periods that have data, in order, and what is known of each."""

    periods: Array
    totals: Array
    least_volumes: Array


class FindSpread(Step):
    """Which periods reach each number of volumes. A year of two speeches cannot be asked for three."""

    def run(self, partition: Partition, out: Output) -> None:
        for merged in partition.batches("merged"):
            periods, spread = arrays.to_numpy(merged["periods"]), _spread(merged)
            for volumes in range(1, rules.LEAST_VOLUMES + 1):
                out.tally[str(volumes)].update(count_by_period(periods[spread >= volumes]))


@dataclass(frozen=True)
class ScoreTrends(Step):
    calendar: Calendar

    def run(self, partition: Partition, out: Output) -> None:
        for merged in partition.batches("merged"):
            cells = Cells(merged.combine_chunks(), self.calendar)
            new = cells.marked(cells.widespread, 0)
            rising = cells.marked(np.setdiff1d(cells.widespread, new.cells, assume_unique=True), -1)
            fading = cells.marked(cells.widespread, 1)
            found = {"new": new, "rising": rising, "fading": fading}
            out.add(pa.concat_tables(cells.rows(trend, marks) for trend, marks in found.items()))


@dataclass(frozen=True)
class Marks:
    cells: Array
    scores: Array
    more: Side
    less: Side


class Cells:
    """A batch of merged rows as flat arrays, with one cell for each phrase in each period."""

    def __init__(self, merged: pa.Table, calendar: Calendar) -> None:
        self._merged, self._calendar = merged, calendar
        offsets = arrays.offsets_of(arrays.whole(merged["periods"]))
        self._rows = np.repeat(np.arange(len(merged), dtype=np.int32), np.diff(offsets))
        self._places = np.searchsorted(calendar.periods, arrays.to_numpy(merged["periods"]))
        self._counts, self._spread = arrays.to_numpy(merged["counts"]), _spread(merged)
        # The running sum may wrap around; its differences within a row are right all the same.
        running = np.cumsum(self._counts) - self._counts
        self._earlier = running - running[offsets[:-1]][self._rows]
        self.widespread = np.flatnonzero(self._spread >= calendar.least_volumes[self._places])

    def marked(self, cells: Array, step: int) -> Marks:
        """The cells that stand out against the period `step` away, or for 0 against all earlier ones pooled."""
        totals, places = self._calendar.totals, self._places[cells]
        if step:
            others = np.clip(cells + step, 0, len(self._rows) - 1)
            seen = (self._rows[others] == self._rows[cells]) & (self._places[others] == places + step)
            counts, other_totals = self._counts[others] * seen, np.append(totals, 0)[places + step]
        else:
            others, seen = cells, np.zeros(len(cells), bool)
            counts, other_totals = self._earlier[cells], (np.cumsum(totals) - totals)[places]
        counts = counts.astype(np.float64)
        times = rules.LEAST_RISE if step else rules.LEAST_RISE_OF_NEW
        risen = rules.outnumbers(self._counts[cells].astype(np.float64), totals[places], counts, other_totals, times)
        more, other, seen = self._side(cells[risen]), self._side(others[risen]), seen[risen]
        less = Side(
            counts[risen], other.volumes, other.first_word * seen, other.second_word * seen, other_totals[risen]
        )
        scores = rules.strength(more, less)
        return Marks(cells[risen][scores > 0], scores[scores > 0], more.take(scores > 0), less.take(scores > 0))

    def rows(self, trend: str, marks: Marks) -> pa.Table:
        """A fading phrase is found in the period that it marked, and listed under the next one."""
        fades = trend == "fading"
        now, before = (marks.less, marks.more) if fades else (marks.more, marks.less)
        sign, rows = -1 if fades else 1, self._rows[marks.cells]
        return arrays.table(
            {
                "period": self._calendar.periods[self._places[marks.cells] + fades],
                "trend": take(arrays.strings([trend]), np.zeros(len(rows), np.int32)),
                "phrase": take(self._merged["phrase"], rows),
                "score": marks.scores,
                "count": now.count.astype(np.int64),
                "earlier_count": before.count.astype(np.int64),
                "volumes": arrays.to_numpy(self._merged["volumes"])[marks.cells],
                "frequency_change": sign * rules.frequency_change(marks.more, marks.less) + 0.0,
                "association_change": sign * rules.association_change(marks.more, marks.less) + 0.0,
                "bucket": arrays.to_numpy(self._merged["bucket"])[rows],
            }
        )

    def _side(self, cells: Array) -> Side:
        columns = [self._counts, self._spread, *(arrays.to_numpy(self._merged[name]) for name in _WORDS)]
        count, volumes, first, second = (column[cells].astype(np.float64) for column in columns)
        return Side(count, volumes, first, second, self._calendar.totals[self._places[cells]])


def _spread(merged: pa.Table) -> Array:
    """Volumes, or counts where the corpus gives none."""
    volumes = arrays.to_numpy(merged["volumes"])
    return np.where(volumes > 0, volumes, arrays.to_numpy(merged["counts"]))


def build(build: Build) -> None:
    totals, merged = build.manifests["merged"].record.tally["total"], build.input("merged")
    periods = np.array(sorted(map(int, totals)), np.int16)
    reached = build.apply(FindSpread(), {"merged": merged.select("periods", "counts", "volumes")}, "spread").tally
    least_volumes = np.sum([by_period(cells)[periods] > 0 for cells in reached.values()], axis=0)
    calendar = Calendar(periods, by_period(totals)[periods], least_volumes)
    outcome = build.apply(ScoreTrends(calendar), {"merged": merged})
    build.commit(replace(outcome, tally={"total": totals}))
