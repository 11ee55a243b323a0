"""The parts of the scan that read a cell of any size, and that check the cells of a row which is dropped."""

from phrasemill.bytewise import Bytes, byte_at, pair_between, wide, wrapping_sum
from phrasemill.compiled import part
from phrasemill.periods import LAST_YEAR
from phrasemill.reading.scan_lines import NEWLINE

COMMA, ZERO, NINE = b",09"
INVALID = -1
_LARGEST = 2**63 - 1
_STRIDE = 40
"""A cell that starts within it, and whose numbers have under eight digits, ends within two windows."""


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
