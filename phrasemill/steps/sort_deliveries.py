"""SortDeliveries: answer each request with its word's counts, and sort the answers by the phrase that asked."""

from dataclasses import dataclass

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.keys import Keys
from phrasemill.series import Series, bucket_order, take_cells
from phrasemill.steps.columns import word_column


@dataclass(frozen=True)
class SortDeliveries(Step):
    """A delivery has one value for each period of its phrase, and does not repeat the periods."""

    fields: tuple[str, ...]
    counted_slots: int
    """How many places words were counted in. Unigram files know only one, which then serves for all."""

    held = ("words",)

    def run(self, partition: Partition, out: Output) -> None:
        words = Series.from_table(partition.whole("words"), "word")
        index = Keys(words.keys)
        slots_counted = range(self.counted_slots)
        columns = {f: np.stack([words.values[word_column(f, slot)] for slot in slots_counted]) for f in self.fields}
        # A hot word can have more requests than memory holds, so they stream past its counts.
        for batch in partition.batches("requests"):
            asked, slots = arrays.whole(batch["word"]), arrays.to_numpy(batch["slot"])
            requests = Series.from_table(batch, "phrase")
            rows, counted_in = index.find(Keys(asked)), np.minimum(slots, self.counted_slots) - np.int8(1)
            buckets = Keys(requests.keys).buckets()
            order = bucket_order(buckets)
            offsets = arrays.offsets_from(requests.lengths[order])
            deliveries = {"word": arrays.take(asked, order), "slot": slots[order]}
            deliveries["phrase"] = arrays.take(requests.keys, order)
            for field in self.fields:
                found = words.look_up_among(columns[field], counted_in, rows, requests)
                deliveries[field] = arrays.lists(offsets, take_cells(found, requests.offsets, order, len(found)))
            out.add(arrays.table({**deliveries, "bucket": buckets[order]}))


def build(build: Build, step: SortDeliveries) -> None:
    build.commit(build.apply(step, {"words": build.input("words"), "requests": build.input("requests")}))
