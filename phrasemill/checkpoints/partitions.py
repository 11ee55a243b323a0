"""The shuffle. Parts are indexed by bucket, so a partition is a range of buckets, chosen when they are read."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa

from phrasemill.budget import Budget
from phrasemill.checkpoints.manifest import with_cells
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.parts import BUCKETS, Dataset

MOST_REREADING = 2
"""A range that fits is not halved if its halves, by sharing row groups, would read its rows this many times."""
LITTLE_REREADING = 1.1
"""Below this, halves share next to nothing."""
SPILL_COST = 2.5
"""Writing a range again and reading it back costs about this many readings."""


@dataclass(frozen=True)
class Partition:
    inputs: Mapping[str, Dataset]
    buckets: range
    out: Output

    def whole(self, name: str) -> pa.Table:
        self.out.pulse(0)
        return self.inputs[name].read(self.buckets)

    def batches(self, name: str, batch_bytes: int | None = None) -> Iterator[pa.Table]:
        for batch in self.inputs[name].batches(self.buckets, batch_bytes or self.out.budget.batch_bytes):
            self.out.pulse(0)
            yield batch


class Step(ABC):
    """Maps the rows of one partition to new rows. Steps are small and picklable, so any engine can run them."""

    held: ClassVar[tuple[str, ...]] = ()
    """The inputs that are read whole, and so must fit in memory. The others stream past them."""

    @abstractmethod
    def run(self, partition: Partition, out: Output) -> None: ...


@dataclass(frozen=True)
class PartitionWork:
    step: Step
    inputs: Mapping[str, Dataset]
    buckets: range
    weight: int

    @property
    def name(self) -> str:
        return f"{self.buckets.start:04x}-{self.buckets.stop - 1:04x}"

    def __call__(self, out: Output) -> None:
        held = Weights(self.inputs[name] for name in self.step.held).of(self.buckets)
        if held > out.budget.partition_bytes and len(self.buckets) > 1:
            self._run_in_pieces(out)
        else:
            self.step.run(Partition(self.inputs, self.buckets, out), out)

    def _run_in_pieces(self, out: Output) -> None:
        """Write the partition again with finer row groups, so that each piece of it can be read alone."""
        spilled = {}
        for name in self.inputs:
            scratch = out.scratch()
            for batch in Partition(self.inputs, self.buckets, out).batches(name):
                scratch.add(batch)
            spilled[name] = scratch.finish().parts
        inputs = {name: replace(d, parts=spilled[name] or d.parts[:1]) for name, d in self.inputs.items()}
        for half in _halves(self.buckets):
            for work in plan(self.step, inputs, replace(out.budget, threads=1), half):
                work(out)
        out.work_dir.delete(with_cells(part for parts in spilled.values() for part in parts))


class Weights:
    """How many bytes in memory a range of buckets holds, estimated from the parts' indexes."""

    def __init__(self, datasets: Iterable[Dataset]) -> None:
        groups = [group for dataset in datasets for part in dataset.parts for group in part.row_groups]
        self._low, self._high, _, self._bytes = np.array(groups, np.int64).reshape(-1, 4).T

    def of(self, buckets: range) -> int:
        return int(np.ceil(np.sum(self._bytes * (self._shared(buckets) / (self._high - self._low)))))

    def read_for(self, buckets: range) -> int:
        return int(self._bytes[self._shared(buckets) > 0].sum())

    def rereading(self, buckets: range, pieces: int) -> float:
        """How many times the range's rows are read, if it is read in so many pieces."""
        width = max(len(buckets) // pieces, 1)
        read = sum(self.read_for(buckets[start : start + width]) for start in range(0, len(buckets), width))
        return read / max(self.of(buckets), 1)

    def within(self, buckets: range) -> Self:
        narrowed, kept = copy(self), self._shared(buckets) > 0
        narrowed._low, narrowed._high, narrowed._bytes = self._low[kept], self._high[kept], self._bytes[kept]
        return narrowed

    def _shared(self, buckets: range) -> np.ndarray:
        shared: np.ndarray = np.minimum(self._high, buckets.stop) - np.maximum(self._low, buckets.start)
        shared[shared < 0] = 0
        return shared


def plan(step: Step, inputs: Mapping[str, Dataset], budget: Budget, buckets: range = BUCKETS) -> list[PartitionWork]:
    """Partitions in bucket order: small enough for memory, and enough of them for every thread."""
    everything, held = Weights(inputs.values()), Weights(inputs[name] for name in step.held)
    # A little over an even share, so that halves which differ by chance are not halved again.
    share = max(1.2 * everything.of(buckets) / budget.least_partitions, 2 * budget.row_group_bytes)
    most = min(share, 4 * budget.partition_bytes)

    def is_worth_halving(buckets: range, weights: Weights, held: int) -> bool:
        if held <= budget.partition_bytes:
            if weights.of(buckets) > most:
                return weights.rereading(buckets, 2) < MOST_REREADING
            return held > budget.preferred_partition_bytes and weights.rereading(buckets, 2) < LITTLE_REREADING
        if weights.rereading(buckets, 2) < LITTLE_REREADING:
            return True
        pieces = 1 << ((held - 1) // budget.partition_bytes).bit_length()
        return pieces <= 16 and weights.rereading(buckets, pieces) < SPILL_COST

    def divide(
        buckets: range, weights: Weights, held: Weights, inputs: Mapping[str, Dataset]
    ) -> Iterator[PartitionWork]:
        weights, held = weights.within(buckets), held.within(buckets)
        inputs = {name: dataset.within(buckets) for name, dataset in inputs.items()}
        if len(buckets) > 1 and is_worth_halving(buckets, weights, held.of(buckets)):
            for half in _halves(buckets):
                yield from divide(half, weights, held, inputs)
        elif weights.read_for(buckets):
            yield PartitionWork(step, inputs, buckets, weights.of(buckets))

    return list(divide(buckets, everything, held, inputs))


def _halves(buckets: range) -> tuple[range, range]:
    return buckets[: len(buckets) // 2], buckets[len(buckets) // 2 :]
