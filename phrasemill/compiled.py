"""How kernels are compiled: cached on disk, and free of the GIL so that threads use every core."""

import gc
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from phrasemill.allocator import give_back

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Numba loads all of its compiler before it looks in its cache: 0.3 s and 25 MB that a hit never needs."""

    def __init__(self, function: Callable[..., Any], counts_references: bool) -> None:
        super().__init__(function)
        self._counts_references = counts_references
        self._cache_file._source_stamp = _stamp(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._counts_references:
            rtsys.initialize(context)
        loaded = self._load_overload(signature, context)
        if loaded is None:
            give_back()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        super().save_overload(signature, compiled)
        gc.collect(1)  # The compiler leaves many cycles, which would count against `--memory` for the whole run.
        give_back()


@cache
def _stamp(name: str) -> int:
    """Numba watches only a kernel's own file, though the parts and constants that it imports are compiled in too."""
    module: Any = sys.modules[name]
    source = module.__loader__.get_data(module.__file__)
    imported = re.findall(rb"(?m)^from (phrasemill\.[\w.]+) import", source)
    return zlib.crc32(b"%a" % [_stamp(other.decode()) for other in imported] + source)


def kernel(function: Function, counts_references: bool = False) -> Function:
    """Its caller gives it all of its arrays, so it needs no reference counts."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=counts_references)(function)
    compiled._cache = _QuickCache(function, counts_references)
    return cast(Function, compiled)


def allocating_kernel(function: Function) -> Function:
    return kernel(function, counts_references=True)


def part(function: Function) -> Function:
    """A part of a kernel that allocates nothing. LLVM inlines it, which compiles far quicker than Numba's inlining."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
