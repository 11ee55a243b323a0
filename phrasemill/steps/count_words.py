"""CountWords: each word's counts by period, in each place of a phrase."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.periods import Contrast
from phrasemill.series import Series
from phrasemill.steps.columns import word_column
from phrasemill.steps.views import check_sides, in_view
from phrasemill.tokens import split_words
from phrasemill.totals import count_by_period, sum_by_period

WORD_FIELDS: dict[str, Callable[[Series], NDArray[np.int64]]] = {
    "counts": lambda phrases: phrases.values["counts"],
    "partners": lambda phrases: np.ones(len(phrases.periods), np.int64),
}
"""What a phrase adds to each of its words, in each period."""


@dataclass(frozen=True)
class SplitPhrases(Step):
    """Sums each batch by word before anything moves."""

    words: int
    fields: tuple[str, ...]
    contrast: Contrast | None

    def run(self, partition: Partition, out: Output) -> None:
        for batch in partition.batches("phrases", out.budget.partition_bytes):
            phrases = in_view(Series.from_table(batch, "phrase"), self.contrast)
            del batch
            out.add(self._word_sums(phrases).to_table("word"))

    def _word_sums(self, phrases: Series) -> Series:
        phrases = replace(phrases, values={field: WORD_FIELDS[field](phrases) for field in self.fields})
        return phrases.sum_by_word(split_words(phrases.keys), self.words, word_column)


class SumWords(Step):
    held = ("words",)

    def run(self, partition: Partition, out: Output) -> None:
        words = Series.from_table(partition.whole("words"), "word").sum_by_key()
        out.tally["total"].update(sum_by_period(words.periods, words.values[word_column("counts", 0)]))
        out.tally["types"].update(count_by_period(words.periods))
        out.add(words.to_table("word"))


def build(build: Build, step: SplitPhrases, period_width: int) -> None:
    cells = build.manifests["phrases"].record.tally["cells"]
    check_sides(step.contrast, cells, period_width, "unigrams" if step.words == 1 else "phrases")
    phrases = build.input("phrases").select("phrase", "periods", "counts")
    partial_sums = build.dataset(build.apply(step, {"phrases": phrases}, "split"))
    build.commit(build.apply(SumWords(), {"words": partial_sums}))
