"""One allocator for Arrow and NumPy, which keeps freed memory for the next partition.

By default each has its own and hands big blocks back to the system, which must clear them again at their next use.
That costs a sixth of a run's time, and each allocator's slack counts against `--memory`.
"""

import ctypes
import os
import platform

from phrasemill.budget import MB

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_LARGEST_KEPT_BLOCK = 32 * MB
"""The most that glibc accepts."""


def reuse_freed_memory() -> None:
    """Arrow heeds this only if it is not loaded yet."""
    if platform.libc_ver()[0] == "glibc":
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT_BLOCK)
        mallopt(_M_TRIM_THRESHOLD, 256 * MB)
        # With this much padding, a thread's heaps of 64 MB are not unmapped whenever they fall empty.
        mallopt(_M_TOP_PAD, 64 * MB)
