"""The one compiled pass over a count table: it checks each row, finds runs of one n-gram, and sums years into periods.

It takes clean rows only, and sets every other line aside for `tidying` to mend or to explain.
"""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.bytewise import Bytes, byte_at, put, rarely, wide, wrapping_sum
from phrasemill.compiled import kernel, part
from phrasemill.periods import LAST_YEAR, WHOLE_CORPUS
from phrasemill.reading.scan_cells import any_cell, are_usual_cells
from phrasemill.reading.scan_lines import NEWLINE, RETURN, TAB, find, find_all, is_repeat
from phrasemill.reading.scan_ngrams import copy_text, is_tagged, is_utf8
from phrasemill.reading.short_cells import COUNT, SIZE, VOLUMES, YEAR, Shapes, read_short_cells

_NO_PERIOD = -2
_FAR_FROM_OVERFLOW = 2**62
"""The short cells of one text cannot carry a lower sum past 63 bits."""

Sums = tuple[int, int, int, int]
"""The last cell written, its period, and its count and volumes so far."""


@kernel
def scan(
    text: Bytes, size: int, separator: int, inner: int, period_of_year: Array,
    shapes: Shapes, numbers: tuple[int, ...], repeats: tuple[int, ...], quoted: bool, empty_words: bool,
    scratch: tuple[Array, ...], runs: int, keys: Bytes, by_run: tuple[Array, ...], by_cell: tuple[Array, ...],
) -> tuple[int, int, int, int, int, bool]:  # fmt: skip
    """The outer loop takes a run of one n-gram, and the inner ones a year and its counts. Cells count from 1.

    It adds to the `runs` that the arrays hold already. Only the lengths of `numbers` and `repeats` matter. They are
    part of a tuple's type, so each layout gets a scan of its own.
    """
    (key_offsets, offsets, rows), (ends, cell_ends, short, short_numbers, set_aside) = by_run, scratch
    # Known beforehand, the ends let the processor work on several rows at once.
    ends = ends[: find_all(text, wide(0), size, wide(NEWLINE), wide(4), ends)]
    stops = cell_ends if len(repeats) else ends
    if not len(repeats):
        read_short_cells(text, ends, inner, shapes, short)
    start = line = zero_counts = tagged = asides = wide(0)
    cells = wide(offsets[runs])
    while line < len(ends):
        counted_before = line - zero_counts
        at, end = find(text, start, wide(TAB), separator), wide(ends[np.uint64(line)])
        clean = byte_at(text, at) == separator and is_utf8(text, start, at)
        key_start = wide(key_offsets[np.uint64(runs)])
        key_end = copy_text(text, start, at, keys, key_start, quoted, empty_words)
        dropped = is_tagged(keys, key_start, key_end)
        if len(repeats) and dropped and clean and are_usual_cells(text, at, end, separator):
            start, line, tagged = end + 1, line + 1, tagged + 1
            continue
        # The next cell lies in the same row, or in the next one after the same n-gram.
        field, fields, repeated = line, len(ends), at + 1 - start
        if len(repeats):
            field, fields, repeated = wide(0), find_all(text, at + 1, end, separator, wide(8), stops) + 1, wide(0)
            put(stops, fields - 1, end)
            read_short_cells(text, stops[:fields], inner, shapes, short)
        sums, at, goes_on = (cells, wide(_NO_PERIOD), wide(0), wide(0)), at + 1, clean
        while goes_on:
            stop, small = wide(stops[np.uint64(field)]), sums[2] | sums[3] < _FAR_FROM_OVERFLOW
            while small and _number(short_numbers, field, SIZE) == stop - at:
                period = wide(period_of_year[np.uint64(_number(short_numbers, field, YEAR))])
                count, volumes = _number(short_numbers, field, COUNT), _number(short_numbers, field, VOLUMES)
                sums, field = _added(sums, period, count, volumes, by_cell), field + 1
                goes_on = field != fields and is_repeat(text, stop + 1, start, repeated)
                if not goes_on:
                    break
                at, stop = stop + 1 + repeated, wide(stops[np.uint64(field)])
            if rarely(goes_on):
                year, at, count, volumes = any_cell(text, at, inner, len(numbers))
                at += byte_at(text, at) == RETURN and (not len(repeats) or stop == end)
                if at != stop or np.uint64(year) > LAST_YEAR:
                    clean = False
                    break
                if count:
                    period = wide(period_of_year[np.uint64(year)] if len(numbers) > 1 else WHOLE_CORPUS)
                    sums = _added(sums, period, count, volumes, by_cell)
                if sums[2] | sums[3] < 0:
                    return len(ends), runs, zero_counts, tagged, asides, True
                zero_counts += not (count or len(repeats))
                field, at = field + 1, stop + 1 + repeated
                goes_on = field != fields and is_repeat(text, stop + 1, start, repeated)
        line = line + clean if len(repeats) else field
        zero_counts += len(repeats) > 0 and clean and sums[0] == cells
        counted = line - zero_counts - counted_before
        if not clean:
            put(set_aside, 3 * asides, line)
            put(set_aside, 3 * asides + 1, ends[np.uint64(line - 1)] + 1 if line else 0)
            put(set_aside, 3 * asides + 2, ends[np.uint64(line)])
            line, asides = line + 1, asides + 1
        start = wide(ends[np.uint64(line - 1)]) + 1
        if counted and not dropped:
            put(rows, runs, counted)
            runs, cells = runs + 1, sums[0]
            put(offsets, runs, cells)
            put(key_offsets, runs, key_end)
        else:
            tagged += counted
    return len(ends), runs, zero_counts, tagged, asides, False


@part
def _number(short_numbers: Array, field: int, which: int) -> int:
    return wide(short_numbers[np.uint64(4 * field + which)])


@part
def _added(sums: Sums, period: int, count: int, volumes: int, by_cell: tuple[Array, ...]) -> Sums:
    """Where a period ends cannot be predicted, so it takes a mask and no branch."""
    kept = -wide(period == sums[1])
    cell, count, volumes = (
        sums[0] + 1 + kept,
        wrapping_sum(sums[2] & kept, count),
        wrapping_sum(sums[3] & kept, volumes),
    )
    put(by_cell[0], cell, period)
    put(by_cell[1], cell, count)
    put(by_cell[2], cell, volumes)
    return cell, period, count, volumes
