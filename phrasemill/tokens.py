"""The word rules applied to whole columns of n-grams."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.bytewise import WINDOW, Bytes, bytes_between, copy_window, lowest_bit, put, wide
from phrasemill.compiled import kernel
from phrasemill.languages import Language
from phrasemill.series import Series
from phrasemill.words import as_word, fold

_SPACE = ord(" ")


class Verdict(IntEnum):
    """Why a row is dropped. Where several reasons hold, the last one counts."""

    KEPT = 0
    NOT_A_WORD = 1
    EMPTY_WORD = 2
    WRONG_NUMBER_OF_WORDS = 3

    def reason(self) -> str:
        return self.name.lower().replace("_", " ")


def split_words(phrases: pa.StringArray) -> pa.StringArray:
    """All words of all phrases, end to end."""
    text = np.append(arrays.bytes_of(phrases), np.zeros(WINDOW, np.uint8))
    spaces = int(np.count_nonzero(text == _SPACE))
    offsets, letters = np.zeros(len(phrases) + spaces + 1, np.int32), np.empty(len(text) - spaces, np.uint8)
    _split(arrays.offsets_of(phrases), text, offsets, letters)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))


@kernel
def _split(offsets: arrays.Array, text: Bytes, word_offsets: arrays.Array, letters: Bytes) -> None:
    """Arrow's `split_pattern` is slower. The text and the letters each end in a spare window."""
    at = words = filled = wide(0)
    for end in offsets[1:]:
        while True:
            copy_window(text, at, letters, filled)
            size = min(lowest_bit(bytes_between(text, at, _SPACE, _SPACE) | 1 << WINDOW), end - at)
            at, filled = at + size, filled + size
            if size < WINDOW:
                words += 1
                put(word_offsets, words, filled)
                if at == end:
                    break
                at += 1


def words_by_slot(phrases: pa.StringArray, words: int) -> list[pa.StringArray]:
    """The first word of each phrase, the second, and so on."""
    flat = split_words(phrases)
    return [arrays.take(flat, np.arange(slot, len(flat), words)) for slot in range(words)]


def apply_word_rules(ngrams: Series, words: int, language: Language | None) -> tuple[Series, NDArray[np.int8]]:
    """The n-grams with folded keys, and a verdict on each. With no language, tokens stay as they are written."""
    keys = ngrams.keys
    verdicts = np.zeros(len(keys), np.int8)
    unusual = np.ones(len(keys), bool)
    if language:
        keys = pc.ascii_lower(keys)
        unusual = ~_matches(keys, f"^{' '.join([_plain_word(language)] * words)}$")
    rows = np.flatnonzero(unusual)
    if not len(rows):
        return ngrams.with_keys(keys), verdicts

    tokens = pc.split_pattern(arrays.take(keys, rows), " ")
    offsets = arrays.offsets_of(tokens)
    token_verdicts = (np.diff(arrays.offsets_of(tokens.values)) == 0) * np.int8(Verdict.EMPTY_WORD)
    if language:
        folded, is_word = _fold_words(tokens.values, language)
        token_verdicts = np.maximum(token_verdicts, ~is_word * np.int8(Verdict.NOT_A_WORD))
        joined = pc.binary_join(pa.ListArray.from_arrays(tokens.offsets, folded), arrays.string(" "))
        keys = _put(keys, rows, joined)
    worst = np.maximum.reduceat(token_verdicts, offsets[:-1])
    verdicts[rows] = np.where(np.diff(offsets) == words, worst, Verdict.WRONG_NUMBER_OF_WORDS)
    return ngrams.with_keys(keys), verdicts


def fold_tokens(tokens: pa.StringArray, language: Language) -> pa.StringArray:
    lowered = pc.ascii_lower(tokens)
    rows, distinct, positions = _unusual(lowered, f"^(?:{language.plain_letters}|[!-~])*$")
    return _put(lowered, rows, arrays.take(arrays.strings(map(fold, distinct)), positions))


def _fold_words(tokens: pa.StringArray, language: Language) -> tuple[pa.StringArray, NDArray[np.bool_]]:
    rows, distinct, positions = _unusual(tokens, f"^{_plain_word(language)}$")
    folded = arrays.take(arrays.strings(as_word(token, language) or "" for token in distinct), positions)
    tokens = _put(tokens, rows, folded)
    return tokens, np.diff(arrays.offsets_of(tokens)) > 0


def _unusual(tokens: pa.StringArray, usual: str) -> tuple[arrays.Array, list[str], arrays.Array]:
    """The rows that need Python, their distinct tokens, and each row's place among those."""
    rows = np.flatnonzero(~_matches(tokens, usual))
    encoded = pc.dictionary_encode(arrays.take(tokens, rows))
    return rows, encoded.dictionary.to_pylist(), arrays.to_numpy(encoded.indices)


def _put(column: pa.StringArray, rows: arrays.Array, replacements: pa.StringArray) -> pa.StringArray:
    mask = np.zeros(len(column), bool)
    mask[rows] = True
    return pc.replace_with_mask(column, arrays.to_arrow(mask), replacements) if len(rows) else column


def _plain_word(language: Language) -> str:
    return f"{language.plain_initials}{language.plain_letters}*"


def _matches(column: pa.StringArray, pattern: str) -> NDArray[np.bool_]:
    return arrays.to_numpy(pc.match_substring_regex(column, pattern))
