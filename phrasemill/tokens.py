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
from phrasemill.plain_words import plain_words
from phrasemill.series import Series
from phrasemill.taking import take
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
    return [take(flat, np.arange(slot, len(flat), words)) for slot in range(words)]


def apply_word_rules(ngrams: Series, words: int, language: Language | None) -> tuple[Series, NDArray[np.int8]]:
    """A verdict on each n-gram, and the n-grams with those kept folded. With no language, tokens stay as written."""
    keys = pc.ascii_lower(ngrams.keys) if language else ngrams.keys
    lengths, plain = plain_words(keys, language)
    verdicts = (lengths != words) * np.int8(Verdict.WRONG_NUMBER_OF_WORDS)
    rows = np.flatnonzero((lengths == words) & ~plain)
    if not language:
        verdicts[rows] = Verdict.EMPTY_WORD
        return ngrams, verdicts

    tokens = split_words(take(keys, rows))
    unusual = np.flatnonzero(~plain_words(tokens, language)[1])
    distinct, positions = _distinct(tokens, unusual)
    folded = [as_word(token, language) or "" for token in distinct]
    of_distinct = [
        Verdict.KEPT if word else Verdict.NOT_A_WORD if token else Verdict.EMPTY_WORD
        for token, word in zip(distinct, folded, strict=True)
    ]
    np.maximum.at(verdicts, rows[unusual // words], np.array(of_distinct, np.int8)[positions])

    kept = np.flatnonzero(verdicts[rows] == Verdict.KEPT)
    sources = np.arange(len(tokens))
    sources[unusual] = len(tokens) + positions
    spellings = pa.concat_arrays([tokens, arrays.strings(folded)])
    by_slot = (take(spellings, sources[kept * words + slot]) for slot in range(words))
    return ngrams.with_keys(_put(keys, rows[kept], pc.binary_join_element_wise(*by_slot, arrays.string(" ")))), verdicts


def fold_tokens(tokens: pa.StringArray, language: Language) -> pa.StringArray:
    lowered = pc.ascii_lower(tokens)
    rows = np.flatnonzero(~arrays.matches(lowered, f"^(?:{language.plain_letters}|[!-~])*$"))
    distinct, positions = _distinct(lowered, rows)
    return _put(lowered, rows, take(arrays.strings(map(fold, distinct)), positions))


def _distinct(tokens: pa.StringArray, rows: arrays.Array) -> tuple[list[str], arrays.Array]:
    """The distinct tokens of the rows that need Python, and each row's place among those."""
    encoded = pc.dictionary_encode(take(tokens, rows))
    return encoded.dictionary.to_pylist(), arrays.to_numpy(encoded.indices)


def _put(column: pa.StringArray, rows: arrays.Array, replacements: pa.StringArray) -> pa.StringArray:
    mask = np.zeros(len(column), bool)
    mask[rows] = True
    return pc.replace_with_mask(column, arrays.to_arrow(mask), replacements) if len(rows) else column
