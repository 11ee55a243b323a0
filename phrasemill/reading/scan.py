"""The one compiled pass over a count table: it checks each row, finds runs of one n-gram, and sums years into periods.

It takes clean rows only, and sets every other line aside for `tidying` to mend or to explain. Its parts rely on a line
feed and a spare window ending the text. They share this file because Numba's cache watches only a kernel's own file.
"""

import numpy as np
from numpy.typing import NDArray

from phrasemill.bytewise import (
    WINDOW,
    Bytes,
    byte_at,
    bytes_between,
    bytes_differing,
    copy_window,
    lowest_bit,
    put,
    wide,
    word_at,
    wrapping_sum,
)
from phrasemill.compiled import kernel, part
from phrasemill.periods import LAST_YEAR, WHOLE_CORPUS
from phrasemill.reading.limits import MAX_LINE_BYTES

TAB, NEWLINE, RETURN, SPACE, QUOTE, COMMA, ZERO, NINE, FIRST_LETTER, UNDERSCORE = b'\t\n\r ",09A_'
TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".", "START", "END", "ROOT")
_TAG_SPELLINGS = np.array([f"_{tag}".rjust(8, "\0") for tag in TAGS], "S8").view(np.int64)
INVALID = -1
_LARGEST = 2**63 - 1
_NO_PERIOD = -2

Cell = tuple[int, int, int, int]
"""A year or INVALID, where its numbers end, their count and their volumes. Undated counts have the year 0."""


@part
def short_number(text: Bytes, at: int, end: int) -> int:
    """Up to four digits. They join into pairs and a four, with no branch on how many there are."""
    digits = (word_at(text, at) << 8 * (at + 4 - end)) & 0x0F0F0F0F
    digits = (digits * 2561 >> 8) & 0x00FF00FF
    return (digits * 6553601 >> 16) & 0xFFFF


@part
def short_cell(text: Bytes, at: int, inner: int, fields: int) -> Cell:
    """Nearly all cells are a year of four digits and numbers of at most four, and are checked in one window."""
    stops = bytes_between(text, at, NINE + 1, ZERO - 1)  # from the nine up and round to the zero: all but digits
    left, before, count, volumes = stops, wide(-1), wide(0), wide(0)
    usual = fields == 1 or stops & 0b11111 == 0b10000
    for field in range(fields):
        end = 4 if fields > 1 and field == 0 else lowest_bit(left | 1 << WINDOW - 1)
        usual &= bool(np.uint64(end - before - 2) < 4)
        if not usual:
            return INVALID, at, count, volumes
        if field == min(fields - 1, 1):
            count = short_number(text, at + before + 1, at + end)
        elif field == fields - 1:
            volumes = short_number(text, at + before + 1, at + end)
        before, left = end, left & left - 1
    if (stops ^ bytes_between(text, at, inner, inner)) & (1 << before) - 1:
        return INVALID, at, count, volumes
    return short_number(text, at, at + 4) if fields > 1 else 0, at + before, count, volumes


@part
def any_cell(text: Bytes, at: int, inner: int, fields: int) -> Cell:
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
def is_repeat(text: Bytes, at: int, earlier: int, size: int) -> bool:
    """Whether the `size` bytes at `earlier`, which hold no line feed, stand at `at` too."""
    while True:
        same = lowest_bit(bytes_differing(text, at, earlier) | 1 << WINDOW)
        if same >= size or same < WINDOW:
            return same >= size
        at, earlier, size = at + WINDOW, earlier + WINDOW, size - WINDOW


@part
def find(text: Bytes, at: int, low: int, other: int) -> int:
    """Where the next byte stands that is `other` or lies between `low` and a line feed."""
    while True:
        found = bytes_between(text, at, low, NEWLINE) | bytes_between(text, at, other, other)
        if found:
            return at + lowest_bit(found)
        at += WINDOW


@part
def is_utf8(text: Bytes, at: int, end: int) -> bool:
    if end - at < WINDOW:
        # Latin and Hebrew letters take one or two bytes, and a short text of them is checked at once.
        inside = (1 << end - at) - 1
        leads = bytes_between(text, at, 0xC2, 0xDF) & inside
        tails = bytes_between(text, at, 0x80, 0xBF) & inside
        if leads << 1 == tails and leads | tails == bytes_between(text, at, 0x80, 0xFF) & inside:
            return True
    while at < end:
        four = word_at(text, at)
        if four & 0x80 == 0:
            at += 1
        elif four & 0xC0E0 == 0x80C0 and four & 0x1E:
            at += 2
        elif four & 0xC0C0F0 == 0x8080E0 and four & 0x200F != 0 and four & 0x200F != 0x200D:
            at += 3  # neither overlong nor a surrogate
        elif four & 0xC0C0C0F8 == 0x808080F0 and 0 < (four & 7) << 2 | four >> 12 & 3 <= 16:
            at += 4  # in planes 1 to 16
        else:
            return False
    return True


@part
def trimmed(text: Bytes, first: int, last: int) -> tuple[int, int]:
    while first < last and byte_at(text, first) == SPACE:
        first += 1
    while first < last and byte_at(text, last - 1) == SPACE:
        last -= 1
    return first, last


@part
def copy_text(text: Bytes, start: int, end: int, keys: Bytes, to: int, quoted: bool, empty_words: bool) -> int:
    """Copy an n-gram to `keys[to:]` without its wrapping quotes and stray spaces, and return where it ends there."""
    first, last = trimmed(text, start, end)
    if byte_at(text, first) == QUOTE and last - first > 1 and byte_at(text, last - 1) == QUOTE:
        at, stop = (first + 1, last - 1) if empty_words else trimmed(text, first + 1, last - 1)
        # Two quotes with a space between are a pair of tokens.
        written, wrapped = to, quoted and (at < stop or last - first == 2)
        while at < stop:
            if byte_at(text, at) == QUOTE:
                if byte_at(text, at + 1) != QUOTE or at + 1 == stop:
                    break
                # A doubled quote inside a word can only be a spreadsheet's, whatever the layout.
                wrapped |= (byte_at(text, at - 1) >= FIRST_LETTER) & (byte_at(text, at + 2) >= FIRST_LETTER)
                at += 1
            put(keys, written, byte_at(text, at))
            at, written = at + 1, written + 1
        if wrapped and at == stop:
            return written
    # One word beside a space is how a pair with an empty word is written.
    if empty_words and last - first < end - start and find(text, first, TAB, SPACE) >= last:
        first, last = start, end
    key_end = to + last - first
    while first < last:
        copy_window(text, first, keys, to)
        first, to = first + WINDOW, to + WINDOW
    return key_end


@part
def is_tagged(keys: Bytes, start: int, end: int) -> bool:
    """Whether a token of this n-gram ends in a tag, as `house_NOUN` does, or is one between underscores."""
    for window in range(start, end, WINDOW):
        marks = bytes_between(keys, window, UNDERSCORE, UNDERSCORE) & (1 << min(end - window, WINDOW)) - 1
        while marks:
            at, marks = window + lowest_bit(marks), marks & marks - 1
            stop = min(at + lowest_bit(bytes_between(keys, at, SPACE, SPACE)), end)
            if byte_at(keys, stop - 1) == UNDERSCORE and (at == start or byte_at(keys, at - 1) == SPACE):
                stop -= 1
            if 1 < stop - at < 8:
                spelling, found = word_at(keys, at) << 8 * (at + 8 - stop), False
                for tag in _TAG_SPELLINGS:
                    found |= spelling == tag
                if found:
                    return True
    return False


@kernel
def scan(
    text: Bytes, size: int, separator: int, period_of_year: NDArray[np.int16],
    numbers: tuple[int, ...], repeats: bool, quoted: bool, empty_words: bool,
    runs: int, keys: Bytes, key_offsets: NDArray[np.int32], offsets: NDArray[np.int32],
    periods: NDArray[np.int16], sums: tuple[NDArray[np.int64], ...], set_aside: NDArray[np.int32],
) -> tuple[int, int, int, int, int, int]:  # fmt: skip
    """The outer loop takes a run of one n-gram, and the inner one a year and its counts. Cells count from 1.

    It adds to the `runs` that the arrays hold already.
    Only the length of `numbers` matters. It is part of a tuple's type, so each layout gets a scan of its own.
    """
    inner = COMMA if repeats else separator
    start = lines = zero_counts = tagged = asides = overflow = wide(0)
    key_end, cells = wide(key_offsets[runs]), wide(offsets[runs])
    while start < size:
        run_start, first_cell, counted_before = start, cells, lines - zero_counts
        at = text_end = find(text, start, wide(TAB), separator)
        clean = byte_at(text, at) == separator and is_utf8(text, start, at)
        period, uncounted = wide(_NO_PERIOD), wide(1)
        counts = volumes = rows = wide(0)
        while clean:
            clean, cell_start = False, at + 1
            year, at, count, volume = short_cell(text, cell_start, inner, len(numbers))
            if year == INVALID:
                year, at, count, volume = any_cell(text, cell_start, inner, len(numbers))
            if np.uint64(year) > LAST_YEAR:
                break
            goes_on = False
            if byte_at(text, at) != NEWLINE:
                goes_on = repeats and byte_at(text, at) == separator
                if not goes_on:
                    if byte_at(text, at) != RETURN or byte_at(text, at + 1) != NEWLINE:
                        break
                    at += 1
            if at > start + MAX_LINE_BYTES:
                break
            clean = True
            if count:
                # Where a period ends cannot be predicted, so it takes a mask and no branch.
                row_period = period_of_year[np.uint64(year)] if len(numbers) > 1 else WHOLE_CORPUS
                kept = -wide(row_period == period)
                cells, period = cells + 1 + kept, row_period
                counts, volumes = wrapping_sum(counts & kept, count), wrapping_sum(volumes & kept, volume)
                rows = (rows & kept) + uncounted
                overflow, uncounted = overflow | counts | volumes, 0
                put(periods, cells, period)
                put(sums[0], cells, counts)
                put(sums[1], cells, volumes)
                put(sums[2], cells, rows)
            if goes_on:
                continue
            start, lines, zero_counts = at + 1, lines + 1, zero_counts + uncounted
            if repeats or start == size or not is_repeat(text, start, run_start, text_end + 1 - run_start):
                break
            at, uncounted = start + text_end - run_start, 1
        counted = lines - zero_counts - counted_before
        if not clean:
            at = find(text, at, wide(NEWLINE), wide(NEWLINE))
            put(set_aside, 3 * asides, lines)
            put(set_aside, 3 * asides + 1, start)
            put(set_aside, 3 * asides + 2, at)
            start, lines, asides = at + 1, lines + 1, asides + 1
        if counted:
            key_start, key_end = key_end, copy_text(text, run_start, text_end, keys, key_end, quoted, empty_words)
            if is_tagged(keys, key_start, key_end):
                key_end, tagged, counted = key_start, tagged + counted, 0
        if counted:
            put(offsets, runs, first_cell)
            runs += 1
            put(key_offsets, runs, key_end)
        else:
            cells = first_cell
    put(offsets, runs, cells)
    return runs, lines, zero_counts, tagged, asides, overflow
