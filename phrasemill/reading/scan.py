"""The one compiled pass over a count table: it checks each row, finds runs of one n-gram, and sums years into periods.

It takes clean rows only, and sets every other line aside for `tidying` to mend or to explain.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.compiled import kernel
from phrasemill.periods import LAST_YEAR, WHOLE_CORPUS, period_of
from phrasemill.reading.bytewise import WINDOW, byte_at, put
from phrasemill.reading.fields import COMMA, NEWLINE, RETURN, TAB, Bytes, copy_text, find, is_repeat, is_utf8, number_at
from phrasemill.reading.layouts import Layout
from phrasemill.reading.limits import MAX_LINE_BYTES
from phrasemill.reading.streams import Unreadable
from phrasemill.series import Series

_NO_PERIOD = -2
_SHORTEST_CELL = len("\t1\n")


@dataclass(frozen=True)
class Scanned:
    series: Series
    lines: int
    zero_counts: int
    set_aside: NDArray[np.int32]
    """For each line that is no clean row: its index, start and end."""


class Scanner:
    """Scans texts of one layout, in work arrays that it reuses."""

    def __init__(self, layout: Layout, period_width: int, quoted: bool) -> None:
        self._layout = layout
        self._quoted = quoted or layout.quoted
        self._period_of_year = np.array([period_of(year, period_width) for year in range(LAST_YEAR + 1)], np.int16)
        self._reserve(0)

    def _reserve(self, size: int) -> None:
        # Sized for the worst text; a page costs memory only once it is written.
        self._size = size
        self._keys = np.empty(size + WINDOW, np.uint8)
        self._key_offsets, self._offsets = np.empty((2, size // _SHORTEST_CELL + 2), np.int32)
        self._periods = np.empty(size // _SHORTEST_CELL + 2, np.int16)
        self._sums = np.empty(3 * len(self._periods), np.int64)
        self._set_aside = np.empty(3 * size, np.int32)

    def scan(self, buffer: bytearray, size: int, separator: str) -> Scanned:
        """Scan the whole lines in `buffer[:size]`, which a spare window must follow."""
        if len(buffer) < size + WINDOW or buffer[size - 1] != NEWLINE:
            raise ValueError("The scan needs whole lines, and spare bytes after them.")
        if size > self._size:
            self._reserve(len(buffer))
        layout = self._layout
        runs, cells, lines, zero_counts, set_aside, overflow = _scan(
            np.frombuffer(buffer, np.uint8), size, ord(separator), self._period_of_year,
            layout.dated, len(layout.numbers) - layout.dated - 1, layout.repeats, self._quoted, layout.quoted,
            self._keys, self._key_offsets, self._offsets, self._periods, self._sums, self._set_aside,
        )  # fmt: skip
        if overflow < 0:
            raise Unreadable("the counts of one n-gram add up to more than 64 bits hold. Check the count column.")
        key_buffers = (self._key_offsets[: runs + 1], self._keys[: self._key_offsets[runs]])
        keys = pa.Array.from_buffers(pa.string(), runs, [None, *(pa.py_buffer(b.copy()) for b in key_buffers)])
        sums = self._sums[3 : 3 * cells + 3]
        values = {name: sums[index::3].copy() for index, name in enumerate(("counts", "volumes", "rows"))}
        series = Series(keys, self._offsets[: runs + 1].copy(), self._periods[1 : cells + 1].copy(), values)
        return Scanned(series, lines, zero_counts, self._set_aside[: 3 * set_aside].reshape(-1, 3).copy())


@kernel
def _scan(
    text: Bytes, size: int, separator: int, period_of_year: NDArray[np.int16],
    dated: bool, after_count: int, repeats: bool, quoted: bool, empty_words: bool,
    keys: Bytes, key_offsets: NDArray[np.int32], offsets: NDArray[np.int32],
    periods: NDArray[np.int16], sums: NDArray[np.int64], set_aside: NDArray[np.int32],
) -> tuple[int, int, int, int, int, int]:  # fmt: skip
    """Cells are numbered from 1, so that there is always a latest one to add to, or to restore."""
    inner = COMMA if repeats else separator
    at = runs = key_end = cells = lines = zero_counts = asides = overflow = np.int64(0)
    run_start, run_size = np.int64(0), np.int64(0)
    period, counts, volumes, rows = np.int64(_NO_PERIOD), np.int64(0), np.int64(0), np.int64(0)
    put(key_offsets, 0, 0)
    while at < size:
        start = at
        before = (cells, period, counts, volumes, rows, overflow)
        same = run_size > 0 and is_repeat(text, start, run_start, run_size)
        if same:
            text_end, clean = start + run_size - 1, True
        else:
            text_end = find(text, start, np.int64(TAB), separator)
            clean = byte_at(text, text_end) == separator and is_utf8(text, start, text_end)
            period = _NO_PERIOD
        at, uncounted = text_end, np.int64(1)
        while clean:
            row_period = WHOLE_CORPUS
            if dated:
                year, at = number_at(text, at + 1)
                if year < 0 or year > LAST_YEAR or byte_at(text, at) != inner:
                    clean = False
                    break
                row_period = period_of_year[np.uint64(year)]
            count, at = number_at(text, at + 1)
            volume, signs, left = np.int64(0), count, after_count
            while left and byte_at(text, at) == inner:
                volume, at = number_at(text, at + 1)
                signs, left = signs | volume, left - 1
            clean = (signs >= 0) & (left == 0)
            if count > 0:
                # Where a period ends cannot be predicted, so it takes a mask and no branch.
                kept = -np.int64(row_period == period)
                cells, period = cells + 1 + kept, row_period
                counts, volumes, rows = (counts & kept) + count, (volumes & kept) + volume, (rows & kept) + uncounted
                overflow, uncounted = overflow | counts | volumes, 0
                put(periods, cells, period)
                put(sums, 3 * cells, counts)
                put(sums, 3 * cells + 1, volumes)
                put(sums, 3 * cells + 2, rows)
            if not repeats or byte_at(text, at) != separator:
                break
        if byte_at(text, at) == RETURN:
            at += 1
        if not clean or byte_at(text, at) != NEWLINE or at - start > MAX_LINE_BYTES:
            at = find(text, at, np.int64(NEWLINE), np.int64(NEWLINE))
            cells, period, counts, volumes, rows, overflow = before
            put(sums, 3 * cells, counts)
            put(sums, 3 * cells + 1, volumes)
            put(sums, 3 * cells + 2, rows)
            put(set_aside, 3 * asides, lines)
            put(set_aside, 3 * asides + 1, start)
            put(set_aside, 3 * asides + 2, at)
            asides += 1
        elif uncounted:
            zero_counts, period = zero_counts + 1, before[1]
        elif not same:
            run_start, run_size = start, text_end + 1 - start
            key_end = copy_text(text, start, text_end, keys, key_end, quoted, empty_words)
            put(offsets, runs, before[0])
            runs += 1
            put(key_offsets, runs, key_end)
        at, lines = at + 1, lines + 1
    put(offsets, runs, cells)
    return runs, cells, lines, zero_counts, asides, overflow
