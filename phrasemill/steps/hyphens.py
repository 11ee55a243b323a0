"""Words with hyphens as the phrases that they spell: `post-office` speaks for `post office`."""

from dataclasses import dataclass

import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.series import Series


@dataclass(frozen=True)
class SpellOut(Step):
    words: int

    def run(self, partition: Partition, out: Output) -> None:
        for batch in partition.batches("words"):
            hyphens = arrays.to_numpy(pc.count_substring(batch["word"], "-"))
            words = Series.from_table(batch.filter(arrays.to_arrow(hyphens == self.words - 1)), "word")
            out.add(words.with_keys(pc.replace_substring(words.keys, "-", " ")).to_table("phrase"))
