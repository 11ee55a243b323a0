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
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.reading.limits import MAX_LINE_BYTES

TAB, NEWLINE, RETURN, SPACE, QUOTE, COMMA, ZERO, NINE, FIRST_LETTER = b'\t\n\r ",09A'
INVALID = -1
_LARGEST = 2**63 - 1
_NO_PERIOD = -2


@part
def stops_at(text: Bytes, window: int) -> int:
    """A bit for each byte of the window that is no digit: the range runs up from the nine and round to the zero."""
    return bytes_between(text, window, NINE + 1, ZERO - 1)


@part
def next_stop(text: Bytes, window: int, stops: int) -> tuple[int, int, int]:
    """Where the next byte stands that is no digit; then the window, and its stops that are left."""
    while not stops:
        window += WINDOW
        stops = stops_at(text, window)
    return window + lowest_bit(stops), window, stops & stops - 1


@part
def next_number(text: Bytes, after: int, window: int, stops: int) -> tuple[int, int, int, int]:
    """The number that follows the separator at `after`, or INVALID; then what `next_stop` gives."""
    end, window, stops = next_stop(text, window, stops)
    at = after + 1
    if 0 < end - at <= 4:
        # Nearly all numbers are this short. Their digits join into pairs and a four, with no branch on how many.
        digits = (word_at(text, at) << 8 * (at + 4 - end)) & 0x0F0F0F0F
        digits = (digits * 2561 >> 8) & 0x00FF00FF
        return (digits * 6553601 >> 16) & 0xFFFF, end, window, stops
    value = 0 if end > at else INVALID
    while at < end and value >= 0:
        digit = byte_at(text, at) - ZERO
        value, at = value * 10 + digit if value <= (_LARGEST - digit) // 10 else INVALID, at + 1
    return value, end, window, stops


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


@kernel
def scan(
    text: Bytes, size: int, separator: int, period_of_year: NDArray[np.int16],
    dated: bool, has_pages: bool, has_volumes: bool, repeats: bool, quoted: bool, empty_words: bool,
    keys: Bytes, key_offsets: NDArray[np.int32], offsets: NDArray[np.int32],
    periods: NDArray[np.int16], sums: NDArray[np.int64], set_aside: NDArray[np.int32],
) -> tuple[int, int, int, int, int, int]:  # fmt: skip
    """The outer loop takes a run of one n-gram, and the inner one a year and its counts. Cells count from 1."""
    inner = COMMA if repeats else separator
    start = runs = key_end = cells = lines = zero_counts = asides = overflow = wide(0)
    put(key_offsets, 0, 0)
    while start < size:
        run_start, first_cell = start, cells
        at = text_end = find(text, start, wide(TAB), separator)
        clean = byte_at(text, at) == separator and is_utf8(text, start, at)
        period, uncounted = wide(_NO_PERIOD), wide(1)
        counts = volumes = rows = stops = wide(0)
        window = at + 1 - WINDOW
        while clean:
            clean, row_period, volume = False, WHOLE_CORPUS, wide(0)
            if dated:
                year, at, window, stops = next_number(text, at, window, stops)
                if year < 0 or year >= len(period_of_year) or byte_at(text, at) != inner:
                    break
                row_period = period_of_year[np.uint64(year)]
            count, at, window, stops = next_number(text, at, window, stops)
            if has_pages:
                if byte_at(text, at) != inner:
                    break
                pages_at = at + 1
                at, window, stops = next_stop(text, window, stops)
                if at == pages_at:
                    break
            if has_volumes:
                if byte_at(text, at) != inner:
                    break
                volume, at, window, stops = next_number(text, at, window, stops)
            goes_on = False
            if byte_at(text, at) != NEWLINE:
                goes_on = repeats and byte_at(text, at) == separator
                if not goes_on:
                    if byte_at(text, at) != RETURN or byte_at(text, at + 1) != NEWLINE:
                        break
                    at += 1
            if count | volume | (start + MAX_LINE_BYTES - at) < 0:
                break
            clean = True
            if count:
                # Where a period ends cannot be predicted, so it takes a mask and no branch.
                kept = -wide(row_period == period)
                cells, period = cells + 1 + kept, row_period
                counts, volumes = wrapping_sum(counts & kept, count), wrapping_sum(volumes & kept, volume)
                rows = (rows & kept) + uncounted
                overflow, uncounted = overflow | counts | volumes, 0
                put(periods, cells, period)
                put(sums, 3 * cells, counts)
                put(sums, 3 * cells + 1, volumes)
                put(sums, 3 * cells + 2, rows)
            if goes_on:
                continue
            start, lines, zero_counts = at + 1, lines + 1, zero_counts + uncounted
            if repeats or start == size or not is_repeat(text, start, run_start, text_end + 1 - run_start):
                break
            at, uncounted = start + text_end - run_start, 1
            window, stops = at + 1, stops_at(text, at + 1)
        if not clean:
            at = find(text, at, wide(NEWLINE), wide(NEWLINE))
            put(set_aside, 3 * asides, lines)
            put(set_aside, 3 * asides + 1, start)
            put(set_aside, 3 * asides + 2, at)
            start, lines, asides = at + 1, lines + 1, asides + 1
            if repeats:
                cells = first_cell
        if cells > first_cell:
            key_end = copy_text(text, run_start, text_end, keys, key_end, quoted, empty_words)
            put(offsets, runs, first_cell)
            runs += 1
            put(key_offsets, runs, key_end)
    put(offsets, runs, cells)
    return runs, cells, lines, zero_counts, asides, overflow
