"""A quick look at a column of n-grams: most are plain letters and single spaces, and need no word rule.

Arrow's regular expressions take several times as long.
"""

import re
from functools import cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.bytewise import Bytes, byte_at, wide
from phrasemill.compiled import kernel
from phrasemill.languages import Language

_GOES_ON, _STARTS, _IS_SPACE = 1, 2, 4
_FIRST_OF_THREE_BYTES = 0x800


def plain_words(ngrams: pa.StringArray, language: Language | None) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Each n-gram's number of tokens, and whether all are words as they stand. With no language, any letter is."""
    lengths, plain = np.empty(len(ngrams), np.int32), np.empty(len(ngrams), bool)
    _look(arrays.offsets_of(ngrams), arrays.bytes_of(ngrams), _roles(language), lengths, plain)
    return lengths, plain


@cache
def _roles(language: Language | None) -> Bytes:
    """By a byte and the one after it, what the character that starts there may do in a word."""
    roles = np.full((256, 256), 0 if language else _GOES_ON | _STARTS, np.uint8)
    if language:
        roles[0x80:0xC0] = _GOES_ON  # These start no character.
        characters = "".join(map(chr, range(_FIRST_OF_THREE_BYTES)))
        for role, letters in ((_GOES_ON, language.plain_letters), (_STARTS, language.plain_initials)):
            for letter in re.findall(letters, characters):
                roles[tuple(letter.encode())] |= role
    roles[ord(" ")] = _GOES_ON | _IS_SPACE
    return roles.ravel()


@kernel
def _look(offsets: Array, text: Bytes, roles: Bytes, lengths: Array, plain: Array) -> None:
    for row in range(len(plain)):
        needed, lacking, spaces = wide(_STARTS), wide(0), wide(0)
        for at in range(wide(offsets[row]), wide(offsets[row + 1])):
            role = byte_at(roles, byte_at(text, at) << 8 | byte_at(text, min(at + 1, len(text) - 1)))
            lacking |= needed & ~role
            needed, spaces = _GOES_ON + (role >> 2), spaces + (role >> 2)
        lengths[row], plain[row] = spaces + 1, not lacking and needed != _STARTS
