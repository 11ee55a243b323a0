"""The parts of the scan that check and copy an n-gram's text."""

import numpy as np

from phrasemill.bytewise import (
    WINDOW,
    Bytes,
    byte_at,
    bytes_between,
    copy_window,
    lowest_bit,
    put,
    word_at,
)
from phrasemill.compiled import part
from phrasemill.reading.scan_lines import TAB, find

SPACE, QUOTE, FIRST_LETTER, UNDERSCORE = b' "A_'
TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".", "START", "END", "ROOT")
_TAG_SPELLINGS = np.array([f"_{tag}".rjust(8, "\0") for tag in TAGS], "S8").view(np.int64)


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
def _trimmed(text: Bytes, first: int, last: int) -> tuple[int, int]:
    while first < last and byte_at(text, first) == SPACE:
        first += 1
    while first < last and byte_at(text, last - 1) == SPACE:
        last -= 1
    return first, last


@part
def copy_text(text: Bytes, start: int, end: int, keys: Bytes, to: int, quoted: bool, empty_words: bool) -> int:
    """Copy an n-gram to `keys[to:]` without its wrapping quotes and stray spaces, and return where it ends there."""
    first, last = _trimmed(text, start, end)
    if byte_at(text, first) == QUOTE and last - first > 1 and byte_at(text, last - 1) == QUOTE:
        at, stop = (first + 1, last - 1) if empty_words else _trimmed(text, first + 1, last - 1)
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
