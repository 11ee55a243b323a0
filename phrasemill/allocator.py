"""One allocator for Arrow and NumPy, which keeps freed memory for the next partition.

By default each has its own and hands big blocks back to the system, which must clear them again at their next use.
That costs a sixth of a run's time, and each allocator's slack counts against `--memory`.
"""

import ctypes
import mmap
import os
import platform
import re
from pathlib import Path

from phrasemill.budget import MB

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_LARGEST_KEPT_BLOCK = 32 * MB
"""The most that glibc accepts."""
_UNCHANGED_CODE = re.compile(
    rb"""^(\w+)-(\w+)\ r-[-x]p\ .*\.so[.\d]*\n
    (?:[A-Z].*\n)*? Rss:\ +\d{3,}\ kB\n   # in use, so not of a library that another thread is just loading
    (?:[A-Z].*\n)*? Anonymous:\ +0\ kB\n  # and with no page that differs from the file, in memory or in swap
    (?:[A-Z].*\n)*? Swap:\ +0\ kB""",
    re.MULTILINE | re.VERBOSE,
)
_MAPPINGS = Path("/proc/self/smaps")


def reuse_freed_memory() -> None:
    """Arrow heeds this only if it is not loaded yet."""
    if platform.libc_ver()[0] == "glibc":
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT_BLOCK)
        mallopt(_M_TRIM_THRESHOLD, 256 * MB)
        # With this much padding, a thread's heaps of 64 MB are not unmapped whenever they fall empty.
        mallopt(_M_TOP_PAD, 64 * MB)


def give_back() -> None:
    """Return freed memory to the system, and unmap the libraries' pages until they are next used.

    The compiler and the data would otherwise each count against `--memory` while the other is at work.
    """
    if platform.libc_ver()[0] == "glibc" and _MAPPINGS.exists():
        libc = ctypes.CDLL(None)
        libc.malloc_trim(0)
        for start, end in _UNCHANGED_CODE.findall(_MAPPINGS.read_bytes()):
            address, size = int(start, 16), int(end, 16) - int(start, 16)
            libc.madvise(ctypes.c_void_p(address), ctypes.c_size_t(size), mmap.MADV_DONTNEED)
