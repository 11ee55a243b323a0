"""What the report draws from whole checkpoints: the spread of scores, and the histories of its phrases."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import File
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.periods import PERIOD_SLOTS, WHOLE_CORPUS
from phrasemill.report import Ranking

BINS = 40
"""On each side of 0."""
MOST_DISTRIBUTIONS = 100
"""With more periods than this, one distribution covers them all."""


@dataclass(frozen=True)
class FindReach(Step):
    """Each period's score that is furthest from 0."""

    score: str

    def run(self, partition: Partition, out: Output) -> None:
        reach = np.zeros(PERIOD_SLOTS)
        for scored in partition.batches("scored"):
            np.maximum.at(reach, _slots(scored, self.score), np.abs(arrays.to_numpy(scored[self.score])))
        out.details.append({str(slot): float(reach[slot]) for slot in np.flatnonzero(reach)})


@dataclass(frozen=True)
class CountScores(Step):
    score: str
    widths: Array

    def run(self, partition: Partition, out: Output) -> None:
        for scored in partition.batches("scored"):
            slots = _slots(scored, self.score)
            bins = np.clip(np.floor(arrays.to_numpy(scored[self.score]) / self.widths[slots]), -BINS, BINS - 1)
            counts = np.bincount(slots * 2 * BINS + bins.astype(np.intp) + BINS)
            for place in np.flatnonzero(counts).tolist():
                out.tally[str(place // (2 * BINS))][str(place % (2 * BINS) - BINS)] += int(counts[place])


@dataclass(frozen=True)
class PickPhrases(Step):
    phrases: pa.StringArray

    def run(self, partition: Partition, out: Output) -> None:
        for scored in partition.batches("scored"):
            out.add(scored.filter(pc.is_in(scored["phrase"], self.phrases)))


def distributions(build: Build, ranking: Ranking) -> dict[int, dict[str, Any]]:
    """By period, the width of a bin and how many phrases each bin holds. WHOLE_CORPUS stands for all periods."""
    measure = ranking.listing.measure
    by_period = not measure.compares and len(ranking.scored.record.tally["total"]) <= MOST_DISTRIBUTIONS
    score, reach = measure.columns[0], np.ones(PERIOD_SLOTS)
    scored = {"scored": Dataset(build.work_dir, ranking.scored.parts).select(score, *["periods"] * by_period)}
    if not measure.thresholds:
        reach[:] = np.finfo(float).eps
        for found in build.apply(FindReach(score), scored, f"reach-{measure.name}").details:
            np.maximum.at(reach, np.array(list(found), np.intp), list(found.values()))
    tally = build.apply(CountScores(score, reach / BINS), scored, f"bins-{measure.name}").tally
    return {int(slot) + WHOLE_CORPUS: {"width": reach[int(slot)] / BINS, "bins": bins} for slot, bins in tally.items()}


def histories(build: Build, npmi: list[File], phrases: list[str]) -> pa.Table | None:
    scored = Dataset(build.work_dir, npmi).select("phrase", "periods", "counts", "npmi")
    picked = build.dataset(build.apply(PickPhrases(arrays.strings(phrases)), {"scored": scored}, "histories"))
    return picked.read(BUCKETS) if picked.parts else None


def _slots(scored: pa.Table, score: str) -> Array:
    if "periods" in scored.column_names:
        return arrays.to_numpy(scored["periods"]).astype(np.intp) - WHOLE_CORPUS
    return np.zeros(len(arrays.to_numpy(scored[score])), np.intp)
