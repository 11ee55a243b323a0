"""GenerateRequests: each phrase asks each of its words, once, for its counts in the phrase's periods."""

from dataclasses import dataclass, replace

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.keys import Keys
from phrasemill.periods import Contrast
from phrasemill.series import Series, bucket_order
from phrasemill.steps.views import candidates, check_sides
from phrasemill.taking import take
from phrasemill.tokens import split_words


@dataclass(frozen=True)
class GenerateRequests(Step):
    words: int
    contrast: Contrast | None

    def run(self, partition: Partition, out: Output) -> None:
        for batch in partition.batches("phrases"):
            phrases = candidates(Series.from_table(batch, "phrase"), self.contrast)
            words = split_words(phrases.keys)
            buckets = Keys(words).buckets()
            order = bucket_order(buckets)
            asking = replace(phrases, values={}).take(order // self.words)
            slots = (order % self.words + 1).astype(np.int8)
            requests = {"word": take(words, order), "slot": slots, "phrase": asking.keys}
            out.add(arrays.table({**requests, **asking.list_columns(), "bucket": buckets[order]}))


def build(build: Build, step: GenerateRequests, period_width: int) -> None:
    check_sides(step.contrast, build.manifests["phrases"].record.tally["cells"], period_width, "phrases")
    build.commit(build.apply(step, {"phrases": build.input("phrases").select("phrase", "periods")}))
