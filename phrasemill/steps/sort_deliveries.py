"""SortDeliveries: answer each request with its word's counts, and sort the answers by the phrase that asked."""

from dataclasses import dataclass

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.keys import Keys
from phrasemill.series import Series, bucket_order
from phrasemill.steps.columns import word_column
from phrasemill.taking import take, take_rows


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
            found = [words.look_up_among(columns[field], counted_in, rows, requests) for field in self.fields]
            offsets, found = take_rows(requests.offsets, found, order)
            answers = {field: arrays.lists(offsets, cells) for field, cells in zip(self.fields, found, strict=True)}
            asking = {"word": take(asked, order), "slot": slots[order], "phrase": take(requests.keys, order)}
            out.add(arrays.table({**asking, **answers, "bucket": buckets[order]}))


def build(build: Build, step: SortDeliveries) -> None:
    build.commit(build.apply(step, {"words": build.input("words"), "requests": build.input("requests")}))
