"""How kernels are compiled: cached on disk, and free of the GIL so that threads use every core."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A named part of a kernel, at no cost per call."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
