"""MergeCounts: put each phrase's own counts and those delivered for its words in one row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.checkpoints.parts import Dataset
from phrasemill.errors import StorageError
from phrasemill.keys import MISSING, Keys
from phrasemill.periods import Contrast
from phrasemill.series import Series
from phrasemill.steps.columns import HYPHENATED, side_column, word_column
from phrasemill.steps.hyphens import SpellOut
from phrasemill.steps.joins import Index
from phrasemill.steps.views import candidates, in_view, side_periods
from phrasemill.taking import take_rows
from phrasemill.totals import count_by_period, sum_by_period


@dataclass(frozen=True)
class MergeCounts(Step):
    words: int
    fields: tuple[str, ...]
    contrast: Contrast | None
    hyphens: bool = False

    held = ("phrases", "deliveries", "hyphenated")

    def run(self, partition: Partition, out: Output) -> None:
        phrases = in_view(Series.from_table(partition.whole("phrases"), "phrase"), self.contrast)
        out.tally["total"].update(sum_by_period(phrases.periods, phrases.values["counts"]))
        out.tally["types"].update(count_by_period(phrases.periods))
        phrases = candidates(phrases, self.contrast)
        keys = Keys(phrases.keys)
        delivered = self._delivered(partition, phrases, keys)
        if self.contrast:
            columns = self._by_side(phrases, delivered, self.contrast)
        else:
            by_word = {word_column(*name): arrays.lists(phrases.offsets, cells) for name, cells in delivered.items()}
            columns = phrases.list_columns() | by_word
        if self.hyphens:
            spelt = Index(partition, "hyphenated").cells_of(phrases, word_column("counts", 0))
            columns[HYPHENATED] = arrays.lists(phrases.offsets, spelt)
        out.add(arrays.table({"phrase": phrases.keys, **columns, "bucket": keys.buckets()}))

    def _delivered(self, partition: Partition, phrases: Series, keys: Keys) -> dict[tuple[str, int], Array]:
        """For each field and slot, the words' values, lined up with the cells of the phrases."""
        deliveries = partition.whole("deliveries")
        rows = keys.find(Keys(arrays.whole(deliveries["phrase"])))
        answers = np.full((self.words, len(phrases)), MISSING, np.int64)
        answers[arrays.to_numpy(deliveries["slot"]) - 1, rows] = np.arange(len(rows))
        delivered = {}
        for field in self.fields:
            column = arrays.whole(deliveries[field])
            offsets, values = arrays.offsets_of(column), arrays.to_numpy(column)
            if MISSING in answers or np.any(np.diff(offsets)[answers] != phrases.lengths):
                raise StorageError("the SortDeliveries checkpoint does not match its phrases; delete it and run again")
            for slot in range(self.words):
                _, [delivered[field, slot]] = take_rows(offsets, [values], answers[slot])
        return delivered

    def _by_side(self, phrases: Series, delivered: dict[tuple[str, int], Array], contrast: Contrast) -> dict[str, Any]:
        own = {(field, range(self.words)): cells for field, cells in phrases.values.items()}
        of_words = {(field, range(slot, slot + 1)): cells for (field, slot), cells in delivered.items()}
        return {
            side_column(side, field, slots): cells[side_periods(contrast).index(years.first) :: 2]
            for (field, slots), cells in (own | of_words).items()
            for side, years in contrast.sides().items()
        }


def build(build: Build, step: MergeCounts) -> None:
    deliveries = build.input("deliveries").select("phrase", "slot", *step.fields)
    hyphenated = Dataset(build.work_dir, [])
    if step.hyphens:
        words = build.input("words").select("word", "periods", word_column("counts", 0))
        hyphenated = build.dataset(build.apply(SpellOut(step.words), {"words": words}, "hyphens"))
    inputs = {"phrases": build.input("phrases"), "deliveries": deliveries, "hyphenated": hyphenated}
    build.commit(build.apply(step, inputs))
