"""FlagSuspects: add to each scored phrase, in each period, the reasons to doubt it."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Tally
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.periods import Contrast
from phrasemill.ranking.flags import FLAGS, Flag
from phrasemill.series import Series
from phrasemill.steps.joins import columns_of, held_rows
from phrasemill.steps.views import own_counts
from phrasemill.totals import by_period

LEAST_COUNT = 10
"""A rarer phrase cannot be expected to spread over volumes or periods."""
ENOUGH_VOLUMES = 3
BURST_SHARE, BURST_RISE = 0.9, 10
FINAL_LETTER_INSIDE = "[ךםןףץ][א-ת]"


@dataclass(frozen=True)
class FlagSuspects(Step):
    words: int
    contrast: Contrast | None
    scored: Tally

    held = ("errors",)

    def run(self, partition: Partition, out: Output) -> None:
        errors = held_rows(partition, "errors")
        for batch in partition.batches("scored"):
            phrases = own_counts(batch, self.words, self.contrast)
            counts, volumes = phrases.values["counts"], phrases.values["volumes"]
            flags = np.repeat(_misread(phrases.keys, errors), phrases.lengths)
            flags[(counts >= LEAST_COUNT) & (volumes > 0) & (volumes < ENOUGH_VOLUMES)] |= Flag.FEW_VOLUMES.value
            # A contrast looks for phrases that belong to one period, so there a burst is no reason for doubt.
            if not self.contrast:
                flags[self._bursts(phrases)] |= Flag.BURST.value
            column = flags if self.contrast else arrays.lists(phrases.offsets, flags)
            out.add(arrays.table({**columns_of(batch), FLAGS: column, "bucket": batch["bucket"]}))

    def _bursts(self, phrases: Series) -> Array:
        """What only the first or the last period has may well go on beyond the corpus."""
        periods, totals = sorted(map(int, self.scored["total"])), by_period(self.scored["total"])
        counts, size = phrases.values["counts"].astype(float), totals[phrases.periods]
        ever = np.repeat(np.add.reduceat(counts, phrases.offsets[:-1]), phrases.lengths)
        inner = (phrases.periods > periods[0]) & (phrases.periods < periods[-1])
        risen = counts * (totals.sum() - size) >= BURST_RISE * (ever - counts) * size
        bursts: Array = inner & risen & (counts >= np.maximum(LEAST_COUNT, BURST_SHARE * ever))
        return bursts


def _misread(phrases: pa.StringArray, errors: pa.Table | None) -> Array:
    flags = np.zeros(len(phrases), np.int8)
    flags[arrays.matches(phrases, FINAL_LETTER_INSIDE)] = Flag.FINAL_LETTER.value
    if errors:
        for flag in (Flag.SPLIT_WORD, Flag.LONG_S):
            suspects = errors["phrase"].filter(pc.equal(errors["flag"], arrays.string(flag.label)))
            flags[arrays.to_numpy(pc.is_in(phrases, arrays.whole(suspects)))] |= flag.value
    return flags


def build(build: Build, words: int, contrast: Contrast | None) -> None:
    tally = build.manifests["scored"].record.tally
    inputs = {"scored": build.input("scored"), "errors": build.input("errors").select("phrase", "flag")}
    build.commit(replace(build.apply(FlagSuspects(words, contrast, tally), inputs), tally=tally))
