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
from numba.extending import intrinsic
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

wide = cast(type[int], np.int64)
"""Keeps Numba from compiling a part once more for each constant that it is called with."""

WINDOW = 32
"""How many bytes one mask covers. A buffer needs that many spare bytes after its text."""

_BYTE, _FOUR, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_BYTE, WINDOW)
_SIZES = {_BYTE: 1, _FOUR: 4, _WORD: 8, _VECTOR: WINDOW}


def _operation(typer: Callable[..., Any]) -> Callable[..., int]:
    return cast(Callable[..., int], intrinsic(typer))


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any) -> Any:
    array = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        for index in (at, builder.add(at, _WORD(_SIZES[kind] - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), kind.as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any, kind: Any, index: int = 1) -> Any:
    return builder.load(_pointer(context, builder, signature.args[0], values[0], values[index], kind), align=1)


def _mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WINDOW)), _WORD)


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), builder.trunc(value, _BYTE), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WINDOW)(None))


@_operation
def byte_at(_: Any, text: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(_load(context, builder, signature, values, _BYTE), _WORD)

    return int64(text, int64), emit


@_operation
def word_at(_: Any, text: Any, at: Any) -> Any:
    """Eight bytes, the first in the lowest bits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _load(context, builder, signature, values, _WORD)

    return int64(text, int64), emit


@_operation
def four_at(_: Any, text: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(_load(context, builder, signature, values, _FOUR), _WORD)

    return int64(text, int64), emit


@_operation
def bytes_between(_: Any, text: Any, at: Any, low: Any, high: Any) -> Any:
    """A bit for each byte of the window at `at` that lies in `low..high`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowest, highest = (_spread(builder, value) for value in values[2:])
        above = builder.sub(_load(context, builder, signature, values, _VECTOR), lowest)
        return _mask(builder, builder.icmp_unsigned("<=", above, builder.sub(highest, lowest)))

    return int64(text, int64, int64, int64), emit


@_operation
def bytes_differing(_: Any, text: Any, at: Any, other: Any) -> Any:
    """A bit for each byte in which the windows at `at` and `other` differ."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        windows = (_load(context, builder, signature, values, _VECTOR, index) for index in (1, 2))
        return _mask(builder, builder.icmp_unsigned("!=", *windows))

    return int64(text, int64, int64), emit


@_operation
def copy_window(_: Any, text: Any, at: Any, target: Any, to: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _pointer(context, builder, target, values[2], values[3], _VECTOR)
        builder.store(_load(context, builder, signature, values, _VECTOR), pointer, align=1)
        return context.get_dummy_value()

    return numba.void(text, int64, target, int64), emit


@_operation
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Ask the processor to fetch `array[at]` for later. It is only a hint, so `at` may lie outside."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        address, number = builder.bitcast(element, _BYTE.as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        reading, every_cache, data = number(0), number(3), number(1)
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, reading, every_cache, data])
        return context.get_dummy_value()

    return numba.void(array, int64), emit


@_operation
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit, or 64."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return int64(int64), emit


@_operation
def bit_count(_: Any, mask: Any) -> Any:
    return int64(int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@_operation
def rarely(_: Any, condition: Any) -> Any:
    """The condition, with a hint to keep the registers for the path on which it is false."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bit = values[0].type
        hint = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(hint, [values[0], bit(0)])

    return numba.boolean(numba.boolean), emit


@_operation
def wrapping_product(_: Any, first: Any, second: Any) -> Any:
    return int64(int64, int64), lambda context, builder, signature, values: builder.mul(*values)


@_operation
def wrapping_sum(_: Any, first: Any, second: Any) -> Any:
    """Negative on overflow. Numba's own `+` lets the compiler assume that there is none."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.add(*values)

    return int64(int64, int64), emit


@_operation
def put(_: Any, array: Any, at: Any, value: Any) -> Any:
    """`array[at] = value`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target = context.make_array(array)(context, builder, values[0])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, values[1], target.nitems)
        builder.store(context.cast(builder, values[2], int64, array.dtype), builder.gep(target.data, [values[1]]))
        return context.get_dummy_value()

    return numba.void(array, int64, int64), emit
