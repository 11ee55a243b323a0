"""A folder of made-up English texts: Zipfian words and set phrases, in sentences, paragraphs and wrapped lines."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.corpora.vocabulary import STOP_RANKS, spell, zipf_ranks

YEARS = range(1900, 2020)
_WORDS, _SET_PHRASES = 300_000, 200_000
_WORDS_IN_A_FILE, _FILES_AT_A_TIME = 8_000, 40
_FOLLOWERS = {" ": 0.8, "\n": 0.07, ", ": 0.06, ". ": 0.04, ".\n\n": 0.01, "; ": 0.005, "-": 0.01, "'s ": 0.005}
"""What comes after a word, and how often."""


def generate_texts(folder: Path, size: int, seed: int) -> None:
    """Files named `YEAR-NUMBER.txt` that hold about `size` bytes. The folder appears only when it is whole."""
    random = np.random.default_rng(seed)
    set_phrases = zipf_ranks(random, _WORDS, 2 * _SET_PHRASES).reshape(-1, 2)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        written = number = 0
        while written < size:
            tokens = _tokens(random, set_phrases)
            for start in range(0, len(tokens), _WORDS_IN_A_FILE):
                if written < size:
                    text = tokens[start : start + _WORDS_IN_A_FILE].str.join().item().rstrip(" \n,;.-") + ".\n"
                    written += (draft / f"{random.choice(YEARS)}-n{number:05}.txt").write_text(text, encoding="utf-8")
                    number += 1
        draft.rename(folder)


def _tokens(random: np.random.Generator, set_phrases: np.ndarray) -> pl.Series:
    """Words, each with what follows it. As in real prose, nearly half of them are function words."""
    count = _WORDS_IN_A_FILE * _FILES_AT_A_TIME
    ranks = zipf_ranks(random, _WORDS, count)
    function_word = random.random(count) < 0.45
    ranks[function_word] = (STOP_RANKS ** random.random(count) - 1)[function_word]
    pairs = ranks.reshape(-1, 2)
    is_set = random.random(len(pairs)) < 0.25
    pairs[is_set] = set_phrases[zipf_ranks(random, _SET_PHRASES, int(is_set.sum()))]
    followers = pl.Series(list(_FOLLOWERS)).gather(random.choice(len(_FOLLOWERS), count, p=list(_FOLLOWERS.values())))
    words = spell(ranks, "eng")
    opens_sentence = followers.str.starts_with(".").shift(fill_value=True)
    return words.str.to_titlecase().zip_with(opens_sentence, words) + followers
