"""Runs the compiled scan over buffers of text, and hands out what it finds as Series."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.arrays import Array
from phrasemill.budget import LEAST_ROW_BYTES
from phrasemill.bytewise import WINDOW
from phrasemill.periods import ALL_YEARS, LAST_YEAR, period_of
from phrasemill.reading.layouts import UNDATED, Layout
from phrasemill.reading.limits import LONG_LINE, MAX_LINE_BYTES
from phrasemill.reading.scan import NEWLINE, scan
from phrasemill.reading.streams import Unreadable
from phrasemill.series import Series

_SHORTEST_CELL = len("\t1\n")
_SUMS = ("counts", "volumes", "rows")


@dataclass(frozen=True)
class Scanned:
    lines: int
    zero_counts: int
    tagged: int
    """Rows with a part-of-speech tag, which go no further."""
    set_aside: NDArray[np.int32]
    """For each line that is no clean row: its index, start and end."""


def whole_lines(stream: BinaryIO, buffer_bytes: int) -> Iterator[tuple[bytearray, int]]:
    """One buffer again and again, with the size of the whole lines that it now starts with."""
    buffer = bytearray(buffer_bytes + WINDOW)
    filled = 0
    while True:
        if filled == len(buffer) - WINDOW:
            buffer = buffer + bytes(filled)
        size = cast(io.BufferedIOBase, stream).readinto(memoryview(buffer)[filled:-WINDOW])
        if not size:
            break
        filled += size
        if whole := buffer.rfind(b"\n", 0, filled) + 1:
            yield buffer, whole
            buffer[: filled - whole] = buffer[whole:filled]
            filled -= whole
        if filled > MAX_LINE_BYTES:
            raise Unreadable(LONG_LINE)
    if filled:
        buffer[filled] = ord("\n")
        yield buffer, filled + 1


@cache
def _periods_of_years(width: int) -> NDArray[np.int16]:
    return np.array([period_of(year, width) for year in range(LAST_YEAR + 1)], np.int16)


class Scanner:
    """Scans texts of one layout into work arrays, which gather their rows until they are taken."""

    def __init__(self, layout: Layout, period_width: int, quoted: bool) -> None:
        self._layout = layout
        self._quoted = quoted or layout.quoted
        self._period_of_year = _periods_of_years(period_width)
        self._runs = 0
        self._keys, self._set_aside = np.empty(0, np.uint8), np.empty(0, np.int32)
        self._key_offsets, self._offsets = np.zeros(1, np.int32), np.zeros(1, np.int32)
        self._periods = np.empty(1, np.int16)
        self._sums = tuple(np.empty(1, np.int64) for _ in _SUMS)

    @property
    def held_bytes(self) -> int:
        runs, cells, key_bytes = self._held()
        return max(key_bytes + 8 * runs + (2 + 8 * len(_SUMS)) * cells, LEAST_ROW_BYTES * runs)

    def scan(self, buffer: bytearray, size: int, separator: str) -> Scanned:
        """Scan the whole lines in `buffer[:size]`, which a spare window must follow."""
        if len(buffer) < size + WINDOW or buffer[size - 1] != NEWLINE:
            raise ValueError("The scan needs whole lines, and spare bytes after them.")
        self._make_room(size)
        layout = self._layout
        self._runs, lines, zero_counts, tagged, set_aside, overflow = scan(
            np.frombuffer(buffer, np.uint8), size, ord(separator), self._period_of_year,
            (0,) * len(layout.numbers), layout.repeats, self._quoted, layout.quoted,
            self._runs, self._keys, self._key_offsets, self._offsets, self._periods, self._sums, self._set_aside,
        )  # fmt: skip
        if overflow < 0:
            raise Unreadable("the counts of one n-gram add up to more than 64 bits hold. Check the count column.")
        return Scanned(lines, zero_counts, tagged, self._set_aside[: 3 * set_aside].reshape(-1, 3).copy())

    def take(self) -> Series:
        """The rows that were scanned since the last were taken."""
        (runs, cells, key_bytes), self._runs = self._held(), 0
        key_buffers = (self._key_offsets[: runs + 1], self._keys[:key_bytes])
        keys = pa.Array.from_buffers(pa.string(), runs, [None, *(pa.py_buffer(b.copy()) for b in key_buffers)])
        values = {name: sums[1 : cells + 1].copy() for name, sums in zip(_SUMS, self._sums, strict=True)}
        return Series(keys, self._offsets[: runs + 1].copy(), self._periods[1 : cells + 1].copy(), values)

    def _held(self) -> tuple[int, int, int]:
        return self._runs, int(self._offsets[self._runs]), int(self._key_offsets[self._runs])

    def _make_room(self, size: int) -> None:
        """For the worst text; a page costs memory only once it is written."""
        (runs, cells, key_bytes), most = self._held(), size // _SHORTEST_CELL + 1
        self._keys, self._set_aside = _grown(self._keys, key_bytes, size + WINDOW), _grown(self._set_aside, 0, 3 * size)
        self._key_offsets, self._offsets = (_grown(a, runs + 1, most) for a in (self._key_offsets, self._offsets))
        self._periods = _grown(self._periods, cells + 1, most)
        self._sums = tuple(_grown(sums, cells + 1, most) for sums in self._sums)


def _grown(array: Array, used: int, more: int) -> Array:
    if used + more <= len(array):
        return array
    grown = np.empty(2 * used + more + more // 2, array.dtype)
    grown[:used] = array[:used]
    return grown


def has_tag(ngram: str) -> bool:
    """Whether the rows of this n-gram are dropped for a part-of-speech tag."""
    row = f"{ngram}\t1\n".encode(errors="replace")
    return bool(Scanner(UNDATED, ALL_YEARS, False).scan(bytearray(row + bytes(WINDOW)), len(row), "\t").tagged)
