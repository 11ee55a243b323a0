"""The one compiled pass over a count table: it checks each row, finds runs of one n-gram, and sums years into periods.

It takes clean rows only, and sets every other line aside for `tidying` to mend or to explain. Its parts rely on a line
feed and two spare windows ending the text. They share this file because Numba's cache watches only a kernel's own.
"""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.bytewise import (
    WINDOW,
    Bytes,
    bit_count,
    byte_at,
    bytes_between,
    bytes_differing,
    copy_window,
    four_at,
    lowest_bit,
    put,
    rarely,
    wide,
    word_at,
    wrapping_product,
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
SHORT_CELL_BYTES = 16
_STRIDE = 40
"""A cell that starts within it, and whose numbers have under eight digits, ends within two windows."""


@part
def short_cell(text: Bytes, at: int, end: int, inner: int, fields: int, shapes: Array) -> tuple[int, int, int]:
    """A year or INVALID, a count and volumes. Nearly all cells are short, and known by where their digits stand."""
    if fields > 1 and np.uint64(end - at) <= SHORT_CELL_BYTES:
        stops = bytes_between(text, at, NINE + 1, ZERO - 1)  # from the nine up and round to the zero: all but digits
        wanted = shapes[np.uint64(stops & (2 << end - at) - 1)]
        if wanted and not (stops ^ bytes_between(text, at, inner, inner)) & (1 << end - at) - 1:
            count_end = at + 5 + lowest_bit(stops >> 5)
            both = joined_digits((four_at(text, count_end - 4) | four_at(text, end - 4) << 32) & wanted)
            return joined_digits(four_at(text, at) & 0x0F0F0F0F) & 0xFFFF, both & 0xFFFF, both >> 32 & 0xFFFF
    return INVALID, wide(0), wide(0)


@part
def joined_digits(digits: int) -> int:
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


@part
def pair_between(text: Bytes, at: int, low: int, high: int) -> int:
    """`bytes_between` for two windows."""
    return bytes_between(text, at, low, high) | bytes_between(text, at + WINDOW, low, high) << WINDOW


@part
def is_repeat(text: Bytes, at: int, earlier: int, size: int) -> bool:
    """Whether the `size` bytes at `earlier`, which hold no line feed, stand at `at` too."""
    while rarely(size > WINDOW):
        if bytes_differing(text, at, earlier):
            return False
        at, earlier, size = at + WINDOW, earlier + WINDOW, size - WINDOW
    return not bytes_differing(text, at, earlier) & (1 << size) - 1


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
def find_line_ends(text: Bytes, size: int, ends: Array) -> int:
    """Known beforehand, they let the processor work on several rows at once. Four are stored whether found or not."""
    lines = wide(0)
    for at in range(0, size, 2 * WINDOW):
        found = pair_between(text, at, NEWLINE, NEWLINE)
        if size - at < 2 * WINDOW:
            found &= (1 << size - at) - 1
        line, lines = lines, lines + bit_count(found)
        while True:
            for _ in range(4):
                put(ends, line, at + lowest_bit(found))
                line, found = line + 1, found & wrapping_sum(found, -1)
            if not found:
                break
    return lines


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
                if not ended or np.uint64(year) > LAST_YEAR or stop - at > MAX_LINE_BYTES - cell_offset:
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
