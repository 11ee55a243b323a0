"""The parts of the scan that find their way in a text. A line feed and two spare windows must end it."""

from phrasemill.arrays import Array
from phrasemill.bytewise import (
    WINDOW,
    Bytes,
    bit_count,
    bytes_between,
    bytes_differing,
    lowest_bit,
    put,
    rarely,
    wide,
    wrapping_sum,
)
from phrasemill.compiled import kernel, part

TAB, NEWLINE, RETURN = b"\t\n\r"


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


@part
def pair_between(text: Bytes, at: int, low: int, high: int) -> int:
    """`bytes_between` for two windows."""
    return bytes_between(text, at, low, high) | bytes_between(text, at + WINDOW, low, high) << WINDOW


@part
def find(text: Bytes, at: int, low: int, other: int) -> int:
    """Where the next byte stands that is `other` or lies between `low` and a line feed."""
    while True:
        found = bytes_between(text, at, low, NEWLINE) | bytes_between(text, at, other, other)
        if found:
            return at + lowest_bit(found)
        at += WINDOW


@part
def is_repeat(text: Bytes, at: int, earlier: int, size: int) -> bool:
    """Whether the `size` bytes at `earlier`, which hold no line feed, stand at `at` too."""
    while rarely(size > WINDOW):
        if bytes_differing(text, at, earlier):
            return False
        at, earlier, size = at + WINDOW, earlier + WINDOW, size - WINDOW
    return not bytes_differing(text, at, earlier) & (1 << size) - 1
