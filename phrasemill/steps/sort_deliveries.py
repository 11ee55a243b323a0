"""SortDeliveries: answer each request with its word's counts, and sort the answers by the phrase that asked."""

from dataclasses import dataclass, replace

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.keys import MISSING, Keys
from phrasemill.series import Series
from phrasemill.steps.columns import word_column


@dataclass(frozen=True)
class SortDeliveries(Step):
    fields: tuple[str, ...]
    counted_slots: int
    """How many places words were counted in. Unigram files know only one, which then serves for all."""

    held = ("words",)

    def run(self, partition: Partition, out: Output) -> None:
        words = Series.from_table(partition.whole("words"), "word")
        index = Keys(words.keys)
        # A hot word can have more requests than memory holds, so they stream past its counts.
        for batch in partition.batches("requests"):
            asked, slots = arrays.whole(batch["word"]), arrays.to_numpy(batch["slot"])
            requests = Series.from_table(batch, "phrase")
            buckets = Keys(requests.keys).buckets()
            order = np.argsort(buckets, kind="stable")
            rows, slots, requests = index.find(Keys(asked))[order], slots[order], requests.take(order)
            counted_in = np.minimum(slots, self.counted_slots) - 1
            values = {field: np.zeros(len(requests.periods), np.int64) for field in self.fields}
            for slot in range(self.counted_slots):
                slot_rows = np.where(counted_in == slot, rows, MISSING)
                for field, found in values.items():
                    found += words.look_up(word_column(field, slot), slot_rows, requests)
            deliveries = {"word": arrays.take(asked, order), "slot": slots, "phrase": requests.keys}
            counts = replace(requests, values=values).list_columns()
            out.add(arrays.table({**deliveries, **counts, "bucket": buckets[order]}))


def build(build: Build, step: SortDeliveries) -> None:
    build.commit(build.apply(step, {"words": build.input("words"), "requests": build.input("requests")}))
