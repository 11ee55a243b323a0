"""The words of each distinct chunk, as ids. Arrow takes the plain chunks, and Python sees only the others."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.keys import Keys
from phrasemill.languages import Language
from phrasemill.taking import take
from phrasemill.texts.chunks import LONG_CHUNK
from phrasemill.texts.tokenising import Gap, Token, function_words, tokens_in

_EDGES = '.,;:!?()[]{}"“”*'
_CHUNKS_AT_A_TIME = 1 << 14


@dataclass(frozen=True)
class Lexicon:
    """Chunk `i` reads as `entries[offsets[i]:offsets[i + 1]]`: places in `words`, and gaps."""

    words: pa.StringArray
    offsets: Array
    entries: Array


def numbered(column: pa.StringArray) -> tuple[pa.StringArray, Array]:
    """The distinct strings, and each row's place among them."""
    first_rows = Keys(column).first_rows()
    distinct = np.flatnonzero(first_rows == np.arange(len(column), dtype=np.int32))
    places = np.empty(len(column), np.int32)
    places[distinct] = np.arange(len(distinct), dtype=np.int32)
    return take(column, distinct), places.take(first_rows)


def lexicon_of(chunks: pa.StringArray, language: Language, raw: bool) -> Lexicon:
    trimmed_left = pc.utf8_ltrim(chunks, _EDGES)
    cores = pc.utf8_rtrim(trimmed_left, _EDGES)
    lowered = pc.ascii_lower(cores)
    letters, joiner = language.plain_letters, "'" if language.hyphen_separates else "['-]"
    is_word = arrays.matches(lowered, f"^{language.plain_initials}{letters}*(?:{joiner}{letters}+)*$")
    is_number = arrays.matches(cores, "^[0-9]+$")
    before, after = _lengths(trimmed_left) < _lengths(chunks), _lengths(cores) < _lengths(trimmed_left)
    plain = is_word | is_number
    if language.abbreviation:
        plain &= ~arrays.matches(trimmed_left, f"(?i)^(?:{language.abbreviation})")
        function_word = arrays.to_numpy(pc.is_in(lowered, arrays.strings(function_words(language))))
        plain &= ~(function_word & arrays.to_numpy(pc.ascii_is_title(cores)))
    plain_rows, other_rows = np.flatnonzero(plain), np.flatnonzero(~plain)
    other_lengths, other_gaps, other_words = _read_one_by_one(take(chunks, other_rows), language, raw)

    lengths = 1 + before.astype(np.int32) + after
    lengths[other_rows] = other_lengths
    offsets = arrays.offsets_from(lengths)
    words, ids = numbered(pa.concat_arrays([take(cores if raw else lowered, plain_rows), *other_words]))
    entries = np.full(offsets[-1], Gap.PUNCTUATION, np.int32)
    entries[(offsets[:-1] + before)[plain_rows]] = np.where(
        is_word[plain_rows] | raw, ids[: len(plain_rows)], Gap.NOT_A_WORD
    )
    other_gaps[other_gaps == 0] = ids[len(plain_rows) :]
    entries[np.repeat(~plain, lengths)] = other_gaps
    return Lexicon(words, offsets, entries)


def _read_one_by_one(
    chunks: pa.StringArray, language: Language, raw: bool
) -> tuple[Array, Array, list[pa.StringArray]]:
    """The number of tokens in each chunk; for each token its gap, or 0 for a word; and those words."""
    lengths, gaps, words = [np.empty(0, np.int32)], [np.empty(0, np.int32)], []
    for start in range(0, len(chunks), _CHUNKS_AT_A_TIME):
        read: list[tuple[Token, ...]] = [
            (Gap.NOT_A_WORD,) if chunk == LONG_CHUNK else tokens_in(chunk, language.code, raw)
            for chunk in chunks.slice(start, _CHUNKS_AT_A_TIME).to_pylist()
        ]
        tokens = list(chain.from_iterable(read))
        lengths.append(np.fromiter(map(len, read), np.int32))
        gaps.append(np.array([0 if isinstance(token, str) else token for token in tokens], np.int32))
        words.append(arrays.strings(token for token in tokens if isinstance(token, str)))
    return np.concatenate(lengths), np.concatenate(gaps), words


def _lengths(column: pa.StringArray) -> Array:
    return np.diff(arrays.offsets_of(column))
