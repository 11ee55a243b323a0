"""DropFragments: bring the phrases of all lengths together, without those that are mostly part of a longer one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Outcome, new_tally
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.keys import Keys
from phrasemill.periods import Contrast
from phrasemill.series import Series
from phrasemill.steps.columns import side_column, word_column
from phrasemill.steps.joins import columns_of
from phrasemill.steps.views import own_counts
from phrasemill.tokens import words_by_slot

LEAST_WHOLE_COUNT = 3
"""Any phrase that is seen once or twice is part of something longer."""


@dataclass(frozen=True)
class TellParts(Step):
    """Each longer phrase sends its counts to its parts of this many words."""

    words: int
    contrast: Contrast | None

    def run(self, partition: Partition, out: Output) -> None:
        for name in partition.inputs:
            for batch in partition.batches(name):
                wholes = own_counts(batch, int(name), self.contrast)
                counts = wholes.values["counts"]
                wholes = replace(wholes, values={"counts": counts}).keep_cells(counts >= LEAST_WHOLE_COUNT)
                words = words_by_slot(wholes.keys, int(name))
                for start in range(len(words) - self.words + 1):
                    parts = pc.binary_join_element_wise(*words[start : start + self.words], arrays.string(" "))
                    out.add(wholes.with_keys(parts).to_table("phrase"))


@dataclass(frozen=True)
class GiveWay(Step):
    words: int
    max_words: int
    fields: tuple[str, ...]
    contrast: Contrast | None

    held = ("scored",)

    def run(self, partition: Partition, out: Output) -> None:
        scored = partition.whole("scored")
        phrases = own_counts(scored, self.words, self.contrast)
        counts = phrases.values["counts"]
        kept = _commonest_whole(phrases, partition) < counts - counts // 4
        out.tally["fragments"][str(self.words)] += int(np.count_nonzero(~kept))
        if self.contrast:
            scored = scored.filter(arrays.to_arrow(kept))
            columns = self._widened_sides(columns_of(scored), self.contrast)
        else:
            series = Series.from_table(scored, "phrase").keep_cells(kept)
            absent = {word_column(f, s): np.zeros(len(series.periods), np.int64) for f, s in self._absent()}
            scored = replace(series, values=series.values | absent).to_table("phrase")
            columns = columns_of(scored)
        # All lengths must have their columns in one order.
        out.add(arrays.table({"phrase": None} | dict(sorted(columns.items())) | {"bucket": scored["bucket"]}))

    def _absent(self) -> list[tuple[str, int]]:
        return [(field, slot) for field in self.fields for slot in range(self.words, self.max_words)]

    def _widened_sides(self, columns: dict[str, pa.Array], contrast: Contrast) -> dict[str, Any]:
        for side in contrast.sides():
            for field in ("counts", "volumes"):
                own = columns.pop(side_column(side, field, range(self.words)))
                columns[side_column(side, field, range(self.max_words))] = own
            for field, slot in self._absent():
                columns[side_column(side, field, range(slot, slot + 1))] = np.zeros(len(own), np.int64)
        return columns


def _commonest_whole(phrases: Series, partition: Partition) -> Array:
    """For each cell, the highest count of a longer phrase that holds it. Those stream past, as there can be many."""
    keys, highest = Keys(phrases.keys), np.zeros(len(phrases.periods) + 1, np.int64)
    numbered = replace(phrases, values={"cell": np.arange(1, len(highest))})
    for batch in partition.batches("wholes"):
        wholes = Series.from_table(batch, "phrase")
        np.maximum.at(highest, numbered.look_up("cell", keys.find(Keys(wholes.keys)), wholes), wholes.values["counts"])
    return highest[1:]


def build(build: Build, max_words: int, fields: tuple[str, ...], contrast: Contrast | None) -> None:
    """Each input is named by the length of its phrases."""
    outcomes = []
    for words in range(2, max_words + 1):
        longer = {name: build.input(name) for name in build.manifests if int(name) > words}
        wholes = build.dataset(build.apply(TellParts(words, contrast), longer, f"wholes-{words}"))
        inputs = {"scored": build.input(str(words)), "wholes": wholes}
        outcomes.append(build.apply(GiveWay(words, max_words, fields, contrast), inputs, f"part-{words}"))
    outcome = Outcome.combine(outcomes)
    build.commit(replace(outcome, tally=new_tally(outcome.tally, *(m.record.tally for m in build.manifests.values()))))
