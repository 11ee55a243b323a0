"""How `--memory` is shared out between threads and buffers."""

import os
from dataclasses import dataclass

MB = 2**20
IMPORTS = 200 * MB
"""The interpreter with Luigi, Arrow and Numba loaded, and the kernels compiled."""
LEAST_PER_THREAD = 96 * MB
LEAST_MEMORY = IMPORTS + 128 * MB
WORKING_COPIES = 8
"""A step's peak use, with its allocator's slack, as a multiple of the partition that it holds."""


@dataclass(frozen=True)
class Budget:
    threads: int
    partition_bytes: int
    """The most that one thread holds of its input, and again of its output."""

    @property
    def batch_bytes(self) -> int:
        """What is worked on at a time where there is a choice: more only misses the processor's cache."""
        return min(self.partition_bytes, 24 * MB)

    @property
    def scan_bytes(self) -> int:
        return min(self.partition_bytes // 4, 2 * MB)

    @property
    def row_group_bytes(self) -> int:
        return max(min(self.partition_bytes // 32, MB), 1)


def budget_for(memory: int) -> Budget:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = max(1, min(cores, (memory - IMPORTS) // LEAST_PER_THREAD))
    return Budget(threads, min((memory - IMPORTS) // threads // WORKING_COPIES, 256 * MB))
