"""ScorePhrases: apply the measure to every phrase, listed or not."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Tally
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.measures import Measure
from phrasemill.measures.counts import Counts, Doubles
from phrasemill.periods import Contrast
from phrasemill.steps.columns import HYPHENATED, side_column, word_column
from phrasemill.totals import FIXED_POINT, by_period, sum_by_period


@dataclass(frozen=True)
class ScorePhrases(Step):
    measure: Measure
    options: dict[str, Any]
    words: int
    contrast: Contrast | None
    phrase_totals: Tally
    word_totals: Tally

    def run(self, partition: Partition, out: Output) -> None:
        for merged in partition.batches("merged"):
            merged = merged.combine_chunks()
            scores = self._compare(merged, self.contrast) if self.contrast else self._score_periods(merged, out)
            columns = {name: merged[name] for name in merged.column_names if name != "bucket"}
            out.add(arrays.table({**columns, **scores, "bucket": merged["bucket"]}))

    def _score_periods(self, merged: pa.Table, out: Output) -> dict[str, Any]:
        periods = arrays.to_numpy(merged["periods"])
        total = by_period(self.phrase_totals["total"]).take(periods)
        scores = self._score(self._counts(merged, lambda field: field, word_column, total=total))
        if self.measure.thresholds:
            fixed = np.rint(scores[self.measure.columns[0]] * FIXED_POINT).astype(np.int64)
            out.tally["score_sum"].update(sum_by_period(periods, fixed))
        offsets = arrays.offsets_of(arrays.whole(merged["periods"]))
        return {name: arrays.lists(offsets, column) for name, column in scores.items()}

    def _compare(self, merged: pa.Table, contrast: Contrast) -> dict[str, Any]:
        def counts_of(side: str, first_year: int) -> Counts:
            tallies = {"": self.phrase_totals, "word_": self.word_totals}
            totals = {
                of + name: by_period(tally[name])[[first_year]]
                for of, tally in tallies.items()
                for name in ("total", "types")
            }
            return self._counts(
                merged,
                lambda field: side_column(side, field, range(self.words)),
                lambda field, slot: side_column(side, field, range(slot, slot + 1)),
                **totals,
            )

        return self._score(*(counts_of(side, years.first) for side, years in contrast.sides().items()))

    def _score(self, *counts: Counts) -> dict[str, Doubles]:
        scores = self.measure.function()(*counts, **self.options)
        columns = scores if isinstance(scores, tuple) else (scores,)
        # Adding 0.0 turns -0.0, which would sort and print apart from it, into 0.0.
        return {name: column + 0.0 for name, column in zip(self.measure.columns, columns, strict=True)}

    def _counts(
        self, merged: pa.Table, own: Callable[[str], str], of_word: Callable[[str, int], str], **totals: Doubles
    ) -> Counts:
        def doubles(column: str) -> Doubles:
            return arrays.to_numpy(merged[column]).astype(np.float64)

        return Counts(
            phrase=doubles(own("counts")),
            volumes=doubles(own("volumes")),
            words={f: [doubles(of_word(f, slot)) for slot in range(self.words)] for f in self.measure.word_fields},
            hyphenated=doubles(HYPHENATED) if self.measure.hyphens else 0.0,
            **totals,
        )


def build(build: Build, measure: Measure, options: dict[str, Any], words: int, contrast: Contrast | None) -> None:
    merged = build.manifests["merged"]
    [counted] = merged.records_of("CountWords")
    step = ScorePhrases(measure, options, words, contrast, merged.record.tally, counted.tally)
    outcome = build.apply(step, {"merged": build.input("merged")})
    build.commit(replace(outcome, tally={**outcome.tally, "total": merged.record.tally["total"]}))
