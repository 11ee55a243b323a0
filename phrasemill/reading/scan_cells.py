"""The parts of the scan that check and read a cell: a year and its counts."""

from functools import cache
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from phrasemill.arrays import Array
from phrasemill.bytewise import (
    Bytes,
    byte_at,
    bytes_between,
    four_at,
    lowest_bit,
    wide,
    wrapping_product,
    wrapping_sum,
)
from phrasemill.compiled import part
from phrasemill.periods import LAST_YEAR
from phrasemill.reading.scan_lines import NEWLINE, pair_between

COMMA, ZERO, NINE = b",09"
INVALID = -1
_LARGEST = 2**63 - 1
_SHORT_CELL_BYTES = 16
_STRIDE = 40
"""A cell that starts within it, and whose numbers have under eight digits, ends within two windows."""


@cache
def shapes_of_short_cells(fields: int) -> NDArray[np.int64]:
    """By the bits of what is no digit: the digits to keep of the four bytes that end the count, and the volumes."""
    shapes = np.zeros(2 << _SHORT_CELL_BYTES, np.int64)
    for sizes in product(range(1, 5), repeat=fields - 1) if fields > 1 else ():
        stops = list(accumulate((size + 1 for size in sizes), initial=4))
        if stops[-1] <= _SHORT_CELL_BYTES:
            kept = sizes[0], sizes[-1] if fields > 2 else 0
            mask = b"".join((b"\x0f" * size).rjust(4, b"\0") for size in kept)
            shapes[sum(1 << stop for stop in stops)] = int.from_bytes(mask, "little")
    return shapes


@part
def short_cell(text: Bytes, at: int, end: int, inner: int, fields: int, shapes: Array) -> tuple[int, int, int]:
    """A year or INVALID, a count and volumes. Nearly all cells are short, and known by where their digits stand."""
    if fields > 1 and np.uint64(end - at) <= _SHORT_CELL_BYTES:
        stops = bytes_between(text, at, NINE + 1, ZERO - 1)  # from the nine up and round to the zero: all but digits
        wanted = shapes[np.uint64(stops & (2 << end - at) - 1)]
        if wanted and not (stops ^ bytes_between(text, at, inner, inner)) & (1 << end - at) - 1:
            count_end = at + 5 + lowest_bit(stops >> 5)
            both = _joined_digits((four_at(text, count_end - 4) | four_at(text, end - 4) << 32) & wanted)
            return _joined_digits(four_at(text, at) & 0x0F0F0F0F) & 0xFFFF, both & 0xFFFF, both >> 32 & 0xFFFF
    return INVALID, wide(0), wide(0)


@part
def _joined_digits(digits: int) -> int:
    """Each half holds four digits, and is left with their number in its low 16 bits."""
    return wrapping_product(wrapping_product(digits, 10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF, 100 << 16 | 1) >> 16


@part
def any_cell(text: Bytes, at: int, inner: int, fields: int) -> tuple[int, int, int, int]:
    """A year or INVALID, where its numbers end, their count and their volumes. Undated counts have the year 0."""
    year = count = volumes = wide(0)
    for field in range(fields):
        start = at = at + (field > 0)
        value = wide(0)
        while ZERO <= byte_at(text, at) <= NINE and value >= 0:
            digit = byte_at(text, at) - ZERO
            value, at = value * 10 + digit if value <= (_LARGEST - digit) // 10 else INVALID, at + 1
        if at == start or value < 0 or (field < fields - 1 and byte_at(text, at) != inner):
            return INVALID, at, count, volumes
        if field == min(fields - 1, 1):
            count = value
        elif field == 0:
            year = value
        else:
            volumes = value
    return year, at, count, volumes


@part
def are_usual_cells(text: Bytes, at: int, end: int, separator: int) -> bool:
    """Whether a 2020 row is surely clean and counted, from its first separator to its line feed. No number is read.

    Each mask marks one place in all cells that start in a stride. Adding a bit to a run of digits marks its end.
    """
    faults = wide(0)
    for window in range(at, end, _STRIDE):
        digits, commas = pair_between(text, window, ZERO, NINE), pair_between(text, window, COMMA, COMMA)
        separators = pair_between(text, window, separator, separator)
        starts = separators & (1 << min(end - window, _STRIDE)) - 1
        long = digits & digits >> 1
        long &= long >> 2
        long &= long >> 4
        faults |= long & (1 << min(end - window, 56)) - 1
        faults |= starts << 1 & ~pair_between(text, window, ZERO, ZERO + LAST_YEAR // 1000)
        faults |= (starts << 2 | starts << 3 | starts << 4) & ~digits
        stops = starts << 5
        for _ in range(2):
            faults |= stops & ~commas | stops << 1 & ~digits
            stops = wrapping_sum(digits, stops << 1) & ~digits
        faults |= stops & ~(separators | pair_between(text, window, NEWLINE, NEWLINE))
    return not faults and byte_at(text, at + 6) != ZERO
