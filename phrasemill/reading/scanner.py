"""Runs the compiled scan over buffers of text, and hands out what it finds."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO, NamedTuple, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.arrays import Array
from phrasemill.budget import LEAST_ROW_BYTES
from phrasemill.bytewise import WINDOW
from phrasemill.periods import ALL_YEARS, LAST_YEAR, period_of
from phrasemill.reading.layouts import UNDATED, Layout
from phrasemill.reading.limits import LONG_LINE, MAX_LINE_BYTES
from phrasemill.reading.scan import scan
from phrasemill.reading.scan_cells import COMMA
from phrasemill.reading.scan_lines import NEWLINE
from phrasemill.reading.short_cells import shapes_of_short_cells
from phrasemill.reading.streams import Unreadable
from phrasemill.series import Series

SPARE = 2 * WINDOW
"""How many bytes a buffer needs after its text."""
_SHORTEST_CELL = len("\t1\n")
_CELL_BYTES = 2 + 2 * 8


@dataclass(frozen=True)
class Scanned:
    lines: int
    zero_counts: int
    tagged: int
    """Rows with a part-of-speech tag, which go no further."""
    set_aside: NDArray[np.int32]
    """For each line that is no clean row: its index, start and end."""


class Runs(NamedTuple):
    """N-grams as they were written, with their counts, and how many rows of the table each stands for."""

    ngrams: Series
    rows: Array


def whole_lines(stream: BinaryIO, buffer_bytes: int) -> Iterator[tuple[bytearray, int]]:
    """One buffer again and again, with the size of the whole lines that it now starts with."""
    buffer = bytearray(buffer_bytes + SPARE)
    filled = 0
    while True:
        if filled == len(buffer) - SPARE:
            buffer = buffer + bytes(filled)
        size = cast(io.BufferedIOBase, stream).readinto(memoryview(buffer)[filled:-SPARE])
        if not size:
            break
        filled += size
        if whole := _end_of_last_line(buffer, filled):
            yield buffer, whole
            buffer[: filled - whole] = buffer[whole:filled]
            filled -= whole
    if filled:
        buffer[filled] = ord("\n")
        yield buffer, filled + 1


def _end_of_last_line(buffer: bytearray, size: int) -> int:
    """Found in strides of the longest line allowed, so that a longer one shows."""
    end = 0
    while found := buffer.rfind(b"\n", end, min(end + MAX_LINE_BYTES + 1, size)) + 1:
        end = found
    if size - end > MAX_LINE_BYTES:
        raise Unreadable(LONG_LINE)
    return end


@cache
def _periods_of_years(width: int) -> NDArray[np.int16]:
    return np.array([period_of(year, width) for year in range(LAST_YEAR + 1)], np.int16)


class Scanner:
    """Scans texts into work arrays, which gather their rows until they are taken."""

    def __init__(self, period_width: int) -> None:
        self._period_of_year = _periods_of_years(period_width)
        self._runs = 0
        self._keys = np.empty(0, np.uint8)
        self._by_run = tuple(np.zeros(1, np.int32) for _ in ("key offsets", "offsets", "rows"))
        self._by_cell: tuple[Array, ...] = np.empty(1, np.int16), np.empty(1, np.int64), np.empty(1, np.int64)
        self._scratch = _scratch(0)

    @property
    def held_bytes(self) -> int:
        runs, cells, key_bytes = self._held()
        return max(key_bytes + 8 * runs + _CELL_BYTES * cells, LEAST_ROW_BYTES * runs)

    def scan(
        self, buffer: bytearray, size: int, layout: Layout, separator: str = "\t", quoted: bool = False
    ) -> Scanned:
        """Scan the whole lines in `buffer[:size]`, which SPARE bytes must follow."""
        if len(buffer) < size + SPARE or buffer[size - 1] != NEWLINE:
            raise ValueError("The scan needs whole lines, and spare bytes after them.")
        self._make_room(size, len(buffer))
        fields, inner = len(layout.numbers), COMMA if layout.repeats else ord(separator)
        lines, self._runs, zero_counts, tagged, asides, overflow = scan(
            np.frombuffer(buffer, np.uint8), size, ord(separator), inner, self._period_of_year,
            shapes_of_short_cells(fields, inner), (0,) * fields, (0,) * layout.repeats, quoted or layout.quoted,
            layout.quoted, self._scratch, self._runs, self._keys, self._by_run, self._by_cell,
        )  # fmt: skip
        if overflow:
            raise Unreadable("the counts of one n-gram add up to more than 64 bits hold. Check the count column.")
        return Scanned(lines, zero_counts, tagged, self._scratch[-1][: 3 * asides].reshape(-1, 3).copy())

    def take(self) -> Runs:
        """What was scanned since the last call. It lies in the work arrays, so the next scan writes over it."""
        (runs, cells, key_bytes), self._runs = self._held(), 0
        key_offsets, offsets, rows = (array[: runs + 1] for array in self._by_run)
        keys = pa.StringArray.from_buffers(runs, pa.py_buffer(key_offsets), pa.py_buffer(self._keys[:key_bytes]))
        periods, counts, volumes = (array[1 : cells + 1] for array in self._by_cell)
        return Runs(Series(keys, offsets, periods, {"counts": counts, "volumes": volumes}), rows[:-1])

    def _held(self) -> tuple[int, int, int]:
        key_offsets, offsets, _ = self._by_run
        return self._runs, int(offsets[self._runs]), int(key_offsets[self._runs])

    def _make_room(self, size: int, buffer_bytes: int) -> None:
        """For the worst text; a page costs memory only once it is written."""
        (runs, cells, key_bytes), most = self._held(), size // _SHORTEST_CELL + 1
        if len(self._scratch[0]) < buffer_bytes:
            self._scratch = _scratch(buffer_bytes)
        self._keys = _grown(self._keys, key_bytes, size + WINDOW)
        self._by_run = tuple(_grown(array, runs + 1, most) for array in self._by_run)
        self._by_cell = tuple(_grown(array, cells + 1, most) for array in self._by_cell)


def _scratch(size: int) -> tuple[Array, ...]:
    """Where lines end, where the cells of one end, the short cells whole and by number, and the lines set aside."""
    short = np.empty(size, np.int64)
    return np.empty(size, np.int32), np.empty(size, np.int32), short, short.view(np.int16), np.empty(3 * size, np.int32)


def _grown(array: Array, used: int, more: int) -> Array:
    if used + more <= len(array):
        return array
    grown = np.empty(2 * used + more + more // 2, array.dtype)
    grown[:used] = array[:used]
    return grown


def has_tag(ngram: str) -> bool:
    """Whether the rows of this n-gram are dropped for a part-of-speech tag."""
    if "_" not in ngram:  # Compiling the scan for this layout takes seconds.
        return False
    row = f"{ngram}\t1\n".encode(errors="replace")
    return bool(Scanner(ALL_YEARS).scan(bytearray(row + bytes(SPARE)), len(row), UNDATED).tagged)
