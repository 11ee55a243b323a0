"""Runs the compiled scan over buffers of text, and hands out what it finds as Series."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.bytewise import WINDOW
from phrasemill.periods import ALL_YEARS, LAST_YEAR, period_of
from phrasemill.reading.layouts import UNDATED, Layout
from phrasemill.reading.limits import LONG_LINE, MAX_LINE_BYTES
from phrasemill.reading.scan import NEWLINE, scan
from phrasemill.reading.streams import Unreadable
from phrasemill.series import Series

_SHORTEST_CELL = len("\t1\n")


@dataclass(frozen=True)
class Scanned:
    series: Series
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
    """Scans texts of one layout, in work arrays that it reuses."""

    def __init__(self, layout: Layout, period_width: int, quoted: bool) -> None:
        self._layout = layout
        self._quoted = quoted or layout.quoted
        self._period_of_year = _periods_of_years(period_width)
        self._reserve(0)

    def _reserve(self, size: int) -> None:
        # Sized for the worst text; a page costs memory only once it is written.
        self._size = size
        self._keys = np.empty(size + WINDOW, np.uint8)
        self._key_offsets, self._offsets = np.empty((2, size // _SHORTEST_CELL + 2), np.int32)
        self._periods = np.empty(size // _SHORTEST_CELL + 2, np.int16)
        self._sums = {name: np.empty(len(self._periods), np.int64) for name in ("counts", "volumes", "rows")}
        self._set_aside = np.empty(3 * size, np.int32)

    def scan(self, buffer: bytearray, size: int, separator: str) -> Scanned:
        """Scan the whole lines in `buffer[:size]`, which a spare window must follow."""
        if len(buffer) < size + WINDOW or buffer[size - 1] != NEWLINE:
            raise ValueError("The scan needs whole lines, and spare bytes after them.")
        if size > self._size:
            self._reserve(len(buffer))
        layout = self._layout
        runs, cells, lines, zero_counts, tagged, set_aside, overflow = scan(
            np.frombuffer(buffer, np.uint8), size, ord(separator), self._period_of_year,
            (0,) * len(layout.numbers), layout.repeats, self._quoted, layout.quoted,
            self._keys, self._key_offsets, self._offsets, self._periods, tuple(self._sums.values()), self._set_aside,
        )  # fmt: skip
        if overflow < 0:
            raise Unreadable("the counts of one n-gram add up to more than 64 bits hold. Check the count column.")
        key_buffers = (self._key_offsets[: runs + 1], self._keys[: self._key_offsets[runs]])
        keys = pa.Array.from_buffers(pa.string(), runs, [None, *(pa.py_buffer(b.copy()) for b in key_buffers)])
        values = {name: sums[1 : cells + 1].copy() for name, sums in self._sums.items()}
        series = Series(keys, self._offsets[: runs + 1].copy(), self._periods[1 : cells + 1].copy(), values)
        return Scanned(series, lines, zero_counts, tagged, self._set_aside[: 3 * set_aside].reshape(-1, 3).copy())


def has_tag(ngram: str) -> bool:
    """Whether the rows of this n-gram are dropped for a part-of-speech tag."""
    row = f"{ngram}\t1\n".encode(errors="replace")
    return bool(Scanner(UNDATED, ALL_YEARS, False).scan(bytearray(row + bytes(WINDOW)), len(row), "\t").tagged)
