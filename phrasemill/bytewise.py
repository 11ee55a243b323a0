"""Machine operations on a byte array that Numba does not offer: wide loads, byte masks and bit counts.

An index is never negative here, which spares Numba's wrap-around test. NUMBA_BOUNDSCHECK covers every access.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.types import int64
from numpy.typing import NDArray

from phrasemill.intrinsics import BYTE, WORD, load, mask, operation, pointer, spread

Bytes = NDArray[np.uint8]

wide = cast(type[int], np.int64)
"""Keeps Numba from compiling a part once more for each constant that it is called with."""

WINDOW = 32
"""How many bytes one mask covers. A buffer needs that many spare bytes after its text."""

_VECTOR = ir.VectorType(BYTE, WINDOW)


def _load(context: Any, builder: Any, signature: Any, values: Any, kind: Any, index: int = 1) -> Any:
    return load(context, builder, signature.args[0], values[0], values[index], kind)


@operation
def byte_at(_: Any, text: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(_load(context, builder, signature, values, BYTE), WORD)

    return int64(text, int64), emit


@operation
def word_at(_: Any, text: Any, at: Any) -> Any:
    """Eight bytes, the first in the lowest bits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _load(context, builder, signature, values, WORD)

    return int64(text, int64), emit


def between(width: int) -> Callable[..., int]:
    """An operation that gives a bit for each of so many bytes from `at` on that lies in `low..high`."""
    kind = ir.VectorType(BYTE, width)

    @operation
    def bits(_: Any, text: Any, at: Any, low: Any, high: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lowest, highest = (spread(builder, value, kind) for value in values[2:])
            above = builder.sub(_load(context, builder, signature, values, kind), lowest)
            return mask(builder, builder.icmp_unsigned("<=", above, builder.sub(highest, lowest)))

        return int64(text, int64, int64, int64), emit

    return bits


bytes_between, pair_between = between(WINDOW), between(2 * WINDOW)


@operation
def bytes_differing(_: Any, text: Any, at: Any, other: Any, other_at: Any) -> Any:
    """A bit for each byte in which two windows differ."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        windows = (load(context, builder, signature.args[n], values[n], values[n + 1], _VECTOR) for n in (0, 2))
        return mask(builder, builder.icmp_unsigned("!=", *windows))

    return int64(text, int64, other, int64), emit


@operation
def copy_window(_: Any, text: Any, at: Any, target: Any, to: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = pointer(context, builder, target, values[2], values[3], _VECTOR)
        builder.store(_load(context, builder, signature, values, _VECTOR), place, align=1)
        return context.get_dummy_value()

    return numba.void(text, int64, target, int64), emit


@operation
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Ask the processor to fetch `array[at]` for later. It is only a hint, so `at` may lie outside."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        address, number = builder.bitcast(element, BYTE.as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        reading, every_cache, data = number(0), number(3), number(1)
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, reading, every_cache, data])
        return context.get_dummy_value()

    return numba.void(array, int64), emit


@operation
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit, or 64."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return int64(int64), emit


@operation
def bit_count(_: Any, bits: Any) -> Any:
    return int64(int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@operation
def rarely(_: Any, condition: Any) -> Any:
    """The condition, with a hint to keep the registers for the path on which it is false."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bit = values[0].type
        hint = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(hint, [values[0], bit(0)])

    return numba.boolean(numba.boolean), emit


@operation
def either(_: Any, condition: Any, first: Any, second: Any) -> Any:
    """`first if condition else second`, with a hint not to branch on a condition that cannot be predicted."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return int64(numba.boolean, int64, int64), emit


@operation
def wrapping_sum(_: Any, first: Any, second: Any) -> Any:
    """Negative on overflow. Numba's own `+` lets the compiler assume that there is none."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.add(*values)

    return int64(int64, int64), emit


@operation
def put(_: Any, array: Any, at: Any, value: Any) -> Any:
    """`array[at] = value`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = context.cast(builder, values[2], int64, array.dtype)
        builder.store(value, pointer(context, builder, array, values[0], values[1], value.type))
        return context.get_dummy_value()

    return numba.void(array, int64, int64), emit
