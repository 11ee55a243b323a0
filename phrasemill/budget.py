"""How `--memory` is shared out between threads and buffers."""

import os
from dataclasses import dataclass

MB = 2**20
IMPORTS = 232 * MB
"""The interpreter with Luigi, Arrow and Numba at work (190 MB), and what the compiler adds in a first run."""
REMOTE_CLIENTS = 40 * MB
LEAST_PER_THREAD = 96 * MB
LEAST_FOR_DATA = 32 * MB
LEAST_MEMORY = IMPORTS + 48 * MB
REPORT_MEMORY = 128 * MB
"""The page's rows, histories and scripts."""
WORKING_COPIES = 7
"""A step's peak use, with its allocator's slack, as a multiple of the partition that it holds."""
LEAST_ROW_BYTES = 128
"""What a phrase counts as at least: its hash, words and places take more room than one or two periods do."""


@dataclass(frozen=True)
class Budget:
    threads: int
    partition_bytes: int
    """The most that one thread holds of its input, and again of its output."""
    remote: bool = False

    @property
    def least_partitions(self) -> int:
        """Two for each core even out their work. More would each cost a request for every remote part."""
        return self.threads if self.remote else 2 * self.threads

    @property
    def batch_bytes(self) -> int:
        """What a step that streams takes at a time. More would only miss the processor's cache."""
        return min(self.partition_bytes // 3, 8 * MB)

    @property
    def preferred_partition_bytes(self) -> int:
        """Memory that is used again is quicker than memory that is new, so partitions are larger only by need."""
        return min(self.partition_bytes, 24 * MB)

    @property
    def part_bytes(self) -> int:
        return min(self.partition_bytes, 64 * MB)

    @property
    def scan_bytes(self) -> int:
        return min(self.partition_bytes // 8, MB)

    @property
    def row_group_bytes(self) -> int:
        return max(min(self.partition_bytes // 32, 2 * MB), 1)


def budget_for(memory: int, remote: bool = False) -> Budget:
    """Threads that read or write remote files wait much of the time, so a run then takes two for each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for_data = max(memory - IMPORTS - (REMOTE_CLIENTS if remote else 0), LEAST_FOR_DATA)
    threads = max(1, min(2 * cores if remote else cores, for_data // LEAST_PER_THREAD))
    return Budget(threads, min(for_data // threads // WORKING_COPIES, 256 * MB), remote)
