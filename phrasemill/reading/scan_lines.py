"""The parts of the scan that find their way in a text. A line feed and two spare windows must end it."""

from phrasemill.arrays import Array
from phrasemill.bytewise import (
    WINDOW,
    Bytes,
    bit_count,
    bytes_between,
    bytes_differing,
    lowest_bit,
    pair_between,
    put,
    rarely,
    wide,
    wrapping_sum,
)
from phrasemill.compiled import part

TAB, NEWLINE, RETURN = b"\t\n\r"


@part
def find_all(text: Bytes, start: int, end: int, byte: int, usual: int, places: Array) -> int:
    """Where a byte stands, and how often. Of each two windows, the `usual` number is stored whether found or not."""
    count = wide(0)
    for at in range(start, end, 2 * WINDOW):
        found = pair_between(text, at, byte, byte)
        if end - at < 2 * WINDOW:
            found &= (1 << end - at) - 1
        place, count = count, count + bit_count(found)
        while True:
            for _ in range(usual):
                put(places, place, at + lowest_bit(found))
                place, found = place + 1, found & wrapping_sum(found, -1)
            if not found:
                break
    return count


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
        if bytes_differing(text, at, text, earlier):
            return False
        at, earlier, size = at + WINDOW, earlier + WINDOW, size - WINDOW
    return not bytes_differing(text, at, text, earlier) & (1 << size) - 1
