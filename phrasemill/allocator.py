"""One heap for Arrow and NumPy, which keeps freed memory for the next partition.

By default each has an allocator of its own and hands big blocks back to the system, which must clear them again
at their next use. That costs a sixth of a run's time, and each allocator's slack counts against `--memory`.
"""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from phrasemill.budget import MB, Budget

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -2, -3, -8
_THREADS_PER_ARENA = 4


@contextmanager
def shared_heap(budget: Budget) -> Iterator[None]:
    if _GLIBC is None:
        yield
        return
    _GLIBC.mallopt(_M_ARENA_MAX, max(1, budget.threads // _THREADS_PER_ARENA))
    _GLIBC.mallopt(_M_MMAP_THRESHOLD, budget.partition_bytes + MB)
    _GLIBC.mallopt(_M_TRIM_THRESHOLD, min(8 * budget.partition_bytes, 1024 * MB))
    _GLIBC.mallopt(_M_TOP_PAD, 16 * MB)
    pool = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(pool)
