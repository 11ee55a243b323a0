"""Checks and reads a cell of up to 16 bytes at one go. Nearly all cells, a year and its counts, are that short.

Where its separators stand gives a cell's shape, which says what each byte may be and where each number's digits lie.
"""

from functools import cache
from itertools import accumulate, product
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.types import int64

from phrasemill.arrays import Array
from phrasemill.bytewise import Bytes, between, put, rarely
from phrasemill.compiled import part
from phrasemill.intrinsics import BYTE, WORD, load, mask, operation
from phrasemill.periods import LAST_YEAR

YEAR, COUNT, VOLUMES, SIZE = range(4)
"""The 16-bit numbers that are read of a cell."""
_NOT_SHORT = -1
_BYTES, _DIGITS = 16, 4
_CELL, _NUMBERS = ir.VectorType(BYTE, _BYTES), ir.VectorType(ir.IntType(16), 4)
_cell_between = between(_BYTES)

Shapes = tuple[Array, Bytes]
"""By the bits of the separators in the bytes that end a cell, where its shape starts; and the shapes end to end."""


@cache
def shapes_of_short_cells(fields: int, inner: int) -> Shapes:
    starts = np.zeros(1 << _BYTES, np.uint16)
    shapes = bytearray(3 * _BYTES) + np.full(_BYTES // 2, _NOT_SHORT, np.int16).tobytes()
    for counts in product(range(1, _DIGITS + 1), repeat=fields - 1) if fields > 1 else ():
        sizes = (_DIGITS, *counts)
        if (before := _BYTES + 1 - sum(sizes) - fields) >= 0:
            ends = [before - 1 + end for end in accumulate(size + 1 for size in sizes)]
            separators = sum(1 << end for end in ends[:-1])
            starts[separators : separators + (1 << before)] = len(shapes)
            shapes += _shape(sizes, ends, bytes([inner]))
    return starts, np.frombuffer(shapes, np.uint8)


def _shape(sizes: tuple[int, ...], ends: list[int], inner: bytes) -> bytes:
    """The lowest cell, how far each byte may lie above it, the digits' places, and the numbers of that lowest cell.

    No count of 0 fits, and no year past the last. A separator lies 0 above the lowest, so it stands in for no digit.
    """
    least_count = 10 ** (sizes[1] - 1)
    lowest = inner.join([b"0000", b"%d" % least_count, *(b"0" * size for size in sizes[2:])])
    highest = inner.join([b"%d" % LAST_YEAR, *(b"9" * size for size in sizes[1:])])
    spans = bytes(high - low for low, high in zip(lowest, highest, strict=True))
    no_digit = bytes([ends[0]])
    places = b"".join(
        bytes(range(ends[field] - sizes[field], ends[field])).rjust(_DIGITS, no_digit)
        for field in (0, 1, -1)[: len(sizes)]
    )
    numbers = np.array([0, least_count, 0, len(lowest)], np.int16).tobytes()
    bounds = lowest.rjust(_BYTES, b"\0") + spans.rjust(_BYTES, b"\xff")
    return bounds + places.ljust(_BYTES, no_digit) + numbers.ljust(_BYTES, b"\0")


@part
def read_short_cells(text: Bytes, ends: Array, inner: int, shapes: Shapes, cells: Array) -> None:
    """The numbers of the cell before each end. The size is negative where no shape fits."""
    for cell in range(len(ends)):
        at = ends[np.uint64(cell)] - _BYTES
        if rarely(at < 0):
            put(cells, cell, _NOT_SHORT)
        else:
            put(cells, cell, _read(text, at, shapes[1], shapes[0][np.uint64(_cell_between(text, at, inner, inner))]))


@operation
def _read(_: Any, text: Any, at: Any, shapes: Any, start: Any) -> Any:
    """Four digits are picked for each number, which LLVM does in one shuffle, and then joined pair by pair."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowest, spans, places, least = (
            load(context, builder, shapes, values[2], builder.add(values[3], WORD(_BYTES * row)), kind)
            for row, kind in enumerate((_CELL, _CELL, _CELL, _NUMBERS))
        )
        above = builder.sub(load(context, builder, text, values[0], values[1], _CELL), lowest)
        numbers = _CELL(None)
        for lane in map(WORD, range(_BYTES)):
            digit = builder.extract_element(above, builder.extract_element(places, lane))
            numbers = builder.insert_element(numbers, digit, lane)
        for bits, weight in ((8, 10), (16, 100)):
            pairs = ir.VectorType(ir.IntType(2 * bits), 4 * _BYTES // bits)
            weighted = builder.mul(builder.bitcast(numbers, pairs), pairs(weight << bits | 1))
            numbers = builder.lshr(weighted, pairs(bits))
        read = builder.bitcast(builder.add(builder.trunc(numbers, _NUMBERS), least), WORD)
        fits = builder.icmp_unsigned("==", mask(builder, builder.icmp_unsigned(">", above, spans)), WORD(0))
        return builder.select(fits, read, WORD(_NOT_SHORT))

    return int64(text, int64, shapes, int64), emit
