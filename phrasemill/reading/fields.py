"""The parts of the scan that read one field. Each relies on a line feed, and a spare window, ending the text."""

import numpy as np
from numpy.typing import NDArray

from phrasemill.reading.bytewise import (
    WINDOW,
    byte_at,
    bytes_between,
    bytes_differing,
    copy_window,
    lowest_bit,
    part,
    put,
    word_at,
)

Bytes = NDArray[np.uint8]

TAB, NEWLINE, RETURN, SPACE, QUOTE, COMMA, ZERO, NINE, FIRST_LETTER = b'\t\n\r ",09A'
INVALID = -1
_LARGEST = 2**63 - 1


@part
def number_at(text: Bytes, at: int) -> tuple[int, int]:
    """The whole number at `at`, or INVALID, and where it ends."""
    digits = word_at(text, at) ^ 0x3030303030303030
    # Only a digit is now below 10. Up to seven of them are read without a branch on their number.
    bits = lowest_bit(((digits + 0x0606060606060606) | digits) & ~0x0F0F0F0F0F0F0F0F) & ~7
    if 0 < bits < 64:
        digits <<= 64 - bits
        digits = (digits * 2561 >> 8) & 0x00FF00FF00FF00FF
        digits = (digits * 6553601 >> 16) & 0x0000FFFF0000FFFF
        return digits * 42949672960001 >> 32, at + (bits >> 3)
    value, end = 0, at
    while ZERO <= byte_at(text, end) <= NINE:
        digit = byte_at(text, end) - ZERO
        if value > (_LARGEST - digit) // 10:
            return INVALID, end
        value, end = value * 10 + digit, end + 1
    return value if end > at else INVALID, end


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
def copy_text(text: Bytes, start: int, end: int, keys: Bytes, to: int, quoted: bool, empty_words: bool) -> int:
    """Copy an n-gram to `keys[to:]` without its wrapping quotes and stray spaces, and return where it ends there."""
    first, last = start, end
    while first < last and byte_at(text, first) == SPACE:
        first += 1
    while first < last and byte_at(text, last - 1) == SPACE:
        last -= 1
    if byte_at(text, first) == QUOTE and last - first > 1 and byte_at(text, last - 1) == QUOTE:
        # A doubled quote inside a word can only be a spreadsheet's, whatever the layout.
        at, written, wrapped = first + 1, to, quoted
        while at < last - 1:
            if byte_at(text, at) == QUOTE:
                if byte_at(text, at + 1) != QUOTE or at + 2 == last:
                    break
                wrapped |= (byte_at(text, at - 1) >= FIRST_LETTER) & (byte_at(text, at + 2) >= FIRST_LETTER)
                at += 1
            put(keys, written, byte_at(text, at))
            at, written = at + 1, written + 1
        if wrapped and at == last - 1:
            return written
    # One word beside a space is how a pair with an empty word is written.
    if empty_words and last - first < end - start and find(text, first, TAB, SPACE) >= last:
        first, last = start, end
    for offset in range(0, last - first, WINDOW):
        copy_window(text, first + offset, keys, to + offset)
    return to + last - first
