"""Made-up words by frequency rank. They are plain letters, which a one-line regex and phrasemill treat alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.languages import LANGUAGES

STOP_RANKS = 150
"""This many of the commonest words are stop words."""
_ZIPF_SHIFT = 50
_SCRAMBLE = 1_000_003  # Prime, so multiplying by it permutes the words of one length.


@dataclass(frozen=True)
class Alphabet:
    letters: str
    lengths: int
    """Words of about one rank come in this many lengths."""


_ALPHABETS = {"eng": Alphabet("abcdefghijklmnopqrstuvwxyz", 7), "heb": Alphabet("אבגדהוזחטיכלמנסעפצקרשת", 3)}


def zipf_ranks(random: np.random.Generator, words: int, size: int) -> NDArray[np.int64]:
    """Ranks below `words`, each with a chance proportional to 1 / (rank + shift)."""
    return (_ZIPF_SHIFT * ((1 + words / _ZIPF_SHIFT) ** random.random(size) - 1)).astype(np.int64)


def spell(ranks: NDArray[np.int64], lang: str) -> pl.Series:
    """The word of each rank. Common words are short, and the commonest are the shortest stop words."""
    listed = LANGUAGES[lang].stop_list.read_text(encoding="utf-8").split()
    stop_words = pl.Series(sorted(filter(str.isalpha, listed), key=len)[:STOP_RANKS])
    made_up = _made_up(ranks, _ALPHABETS[lang])
    return made_up.zip_with(pl.Series(ranks >= STOP_RANKS), stop_words.gather(ranks % STOP_RANKS))


def _made_up(ranks: NDArray[np.int64], alphabet: Alphabet) -> pl.Series:
    base = len(alphabet.letters)
    letters = np.frombuffer(alphabet.letters.encode(), np.uint8).reshape(base, -1)
    lengths = 3 + np.searchsorted(base ** np.arange(3, 8), ranks, side="right") + ranks % alphabet.lengths
    numbers = ranks * _SCRAMBLE
    digits = np.empty((len(ranks), lengths.max()), np.uint8)
    for place in range(digits.shape[1]):
        numbers, digits[:, place] = np.divmod(numbers, base)
    # Running sums keep words distinct, and vary the letters beyond a number's last digit.
    sums = np.cumsum(digits + np.arange(digits.shape[1], dtype=np.uint8), axis=1, dtype=np.int16) % base
    text = letters[sums[np.arange(digits.shape[1]) < lengths[:, None]]]
    offsets = np.concatenate([[0], np.cumsum(lengths * letters.shape[1])])
    return pl.Series(pa.LargeStringArray.from_buffers(len(ranks), pa.py_buffer(offsets), pa.py_buffer(text)))
