"""The one compiled pass over a count table: it checks each row, finds runs of one n-gram, and sums years into periods.

It takes clean rows only, and sets every other line aside for `tidying` to mend or to explain.
"""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.bytewise import (
    Bytes,
    byte_at,
    bytes_between,
    lowest_bit,
    put,
    rarely,
    wide,
    wrapping_sum,
)
from phrasemill.compiled import kernel
from phrasemill.periods import LAST_YEAR, WHOLE_CORPUS
from phrasemill.reading.limits import MAX_LINE_BYTES
from phrasemill.reading.scan_cells import COMMA, any_cell, are_usual_cells, short_cell
from phrasemill.reading.scan_lines import RETURN, TAB, find, is_repeat
from phrasemill.reading.scan_ngrams import copy_text, is_tagged, is_utf8

_NO_PERIOD = -2


@kernel
def scan(
    text: Bytes, ends: Array, separator: int, period_of_year: Array, shapes: Array,
    numbers: tuple[int, ...], repeats: tuple[int, ...], quoted: bool, empty_words: bool,
    runs: int, keys: Bytes, by_run: tuple[Array, ...], by_cell: tuple[Array, ...], set_aside: Array,
) -> tuple[int, int, int, int, bool]:  # fmt: skip
    """The outer loop takes a run of one n-gram, and the inner one a year and its counts. Cells count from 1.

    It adds to the `runs` that the arrays hold already. Only the lengths of `numbers` and `repeats` matter. They are
    part of a tuple's type, so each layout gets a scan of its own.
    """
    (key_offsets, offsets, rows), (periods, count_sums, volume_sums) = by_run, by_cell
    inner = COMMA if len(repeats) else separator
    start = line = zero_counts = tagged = asides = wide(0)
    cells = wide(offsets[runs])
    while line < len(ends):
        run_start, first_cell, counted_before = start, cells, line - zero_counts
        at, end = find(text, start, wide(TAB), separator), wide(ends[np.uint64(line)])
        clean = byte_at(text, at) == separator and end - start <= MAX_LINE_BYTES and is_utf8(text, start, at)
        key_start, cell_offset = wide(key_offsets[np.uint64(runs)]), at + 1 - start
        key_end = copy_text(text, start, at, keys, key_start, quoted, empty_words)
        dropped = is_tagged(keys, key_start, key_end)
        if len(repeats) and dropped and clean and are_usual_cells(text, at, end, separator):
            start, line, tagged = end + 1, line + 1, tagged + 1
            continue
        period, counts, volumes, at = wide(_NO_PERIOD), wide(0), wide(0), at + 1
        while clean:
            stop = min(at + lowest_bit(bytes_between(text, at, separator, separator)), end) if len(repeats) else end
            year, count, volume = short_cell(text, at, stop, inner, len(numbers), shapes)
            if rarely(np.uint64(year) > LAST_YEAR):
                year, stop, count, volume = any_cell(text, at, inner, len(numbers))
                stop += stop + 1 == end and byte_at(text, stop) == RETURN
                ended = stop == end or (len(repeats) > 0 and byte_at(text, stop) == separator)
                if not ended or np.uint64(year) > LAST_YEAR:
                    clean = False
                    break
            if rarely(count == 0):
                zero_counts += not len(repeats)
            else:
                # Where a period ends cannot be predicted, so it takes a mask and no branch.
                row_period = period_of_year[np.uint64(year)] if len(numbers) > 1 else WHOLE_CORPUS
                kept = -wide(row_period == period)
                cells, period = cells + 1 + kept, row_period
                counts, volumes = wrapping_sum(counts & kept, count), wrapping_sum(volumes & kept, volume)
                put(periods, cells, period)
                put(count_sums, cells, counts)
                put(volume_sums, cells, volumes)
                if rarely(counts | volumes < 0):
                    return runs, zero_counts, tagged, asides, True
            if len(repeats) and stop != end:
                at = stop + 1
                continue
            line += 1
            if len(repeats):
                zero_counts += cells == first_cell
            if len(repeats) or line == len(ends) or not is_repeat(text, end + 1, run_start, cell_offset):
                break
            if rarely(ends[np.uint64(line)] - (end + 1) > MAX_LINE_BYTES):
                break
            at, end = end + 1 + cell_offset, wide(ends[np.uint64(line)])
        start = end + 1
        counted = line - zero_counts - counted_before
        if not clean:
            put(set_aside, 3 * asides, line)
            put(set_aside, 3 * asides + 1, ends[np.uint64(line - 1)] + 1 if line else 0)
            put(set_aside, 3 * asides + 2, end)
            line, asides = line + 1, asides + 1
        if counted and not dropped:
            put(rows, runs, counted)
            put(offsets, runs, first_cell)
            runs += 1
            put(key_offsets, runs, key_end)
        else:
            cells, tagged = first_cell, tagged + counted
    put(offsets, runs, cells)
    return runs, zero_counts, tagged, asides, False
