"""Which n-grams a corpus lists. An entry is an n-gram with its usual count and the span of its years."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.corpora.recipe import Recipe
from benchmarks.corpora.vocabulary import STOP_RANKS, spell, zipf_ranks

FIRST_YEAR, LAST_YEAR = 1850, 2008
FEWEST_YEARS, MOST_YEARS = 20, 60
_SPARSE_YEARS = 5
_PUNCTUATED = 0.33
"""Entries with a punctuation mark or a number, for each pair of words."""
_RESPELLED = 0.2
"""Entries in capitals, for each pair of words. In Hebrew, which has none, they list a pair a second time."""
_WORDS_PER_PAIR = 0.17
_NON_WORDS = [",", ".", ",", ".", '"', "-", "(", ")", ";", ":", "?", "!", "1", "12", "1948"]
_TAGS = ["_NOUN", "_NOUN", "_VERB", "_ADJ", "_ADV", "_ADP"]
_TAGGINGS = 4
"""Each of two words is listed with and without its tag."""


def entries(recipe: Recipe) -> dict[int, pl.DataFrame]:
    """By n-gram order, in random order: `ngram`, `weight`, `first_year`, `span`, `years`."""
    random = np.random.default_rng(recipe.seed)
    if not recipe.is_realistic:
        return {2: _extreme_pairs(recipe, random)}
    rows_per_pair = (FEWEST_YEARS + MOST_YEARS) / 2 * (1 + _PUNCTUATED + _RESPELLED)
    count = max(1, round(recipe.rows / rows_per_pair / (_TAGGINGS if recipe.is_tagged else 1)))
    pairs = _dated(_spelled(recipe.lang, *_zipf_pairs(random, count)), random)
    tokens = pl.concat([pairs.select("weight", x=word) for word in ("x", "y")])
    words = _dated(tokens.group_by("x", maintain_order=True).sum(), random)
    marks = _dated(pl.DataFrame({"x": sorted(set(_NON_WORDS)), "weight": float(count)}), random)
    return {
        1: _listed(pl.concat([words, _respelled(words, random), marks]), recipe, random),
        2: _listed(pl.concat([pairs, _respelled(pairs, random), _punctuated(pairs, random)]), recipe, random),
    }


def _zipf_pairs(random: np.random.Generator, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    words = 4 * STOP_RANKS + round(count * _WORDS_PER_PAIR)
    drawn = zipf_ranks(random, words, count * 3 // 2) * words + zipf_ranks(random, words, count * 3 // 2)
    return np.divmod(pl.Series(drawn).unique(maintain_order=True).head(count).to_numpy(), words)


def _spelled(lang: str, first: NDArray[np.int64], second: NDArray[np.int64]) -> pl.DataFrame:
    # Most pairs are seen once or twice a year; those of two common words, hundreds of times.
    weight = 1 + 20_000 / np.sqrt((first + 10.0) * (second + 10.0)) ** 1.2
    return pl.DataFrame({"x": spell(first, lang), "y": spell(second, lang), "weight": weight})


def _dated(ngrams: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Most n-grams are in use until the end, and for 60 to 150 years."""
    end = LAST_YEAR + 1 - (80 * random.random(len(ngrams)) ** 4).astype(np.int16)
    first_year = np.maximum(FIRST_YEAR, end - random.integers(MOST_YEARS, 150, len(ngrams), np.int16))
    return ngrams.with_columns(first_year=first_year, span=end - first_year)


def _share(ngrams: pl.DataFrame, share: float, random: np.random.Generator) -> pl.DataFrame:
    return ngrams.filter(random.random(len(ngrams)) < share)


def _pick(choices: list[str], size: int, random: np.random.Generator) -> pl.Series:
    return pl.Series(choices).gather(random.integers(len(choices), size=size))


def _respelled(ngrams: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    chosen = _share(ngrams, _RESPELLED, random)
    shouted = pl.Series(random.random(len(chosen)) < 0.15)
    return chosen.with_columns(
        pl.when(shouted).then(pl.col(pl.String).str.to_uppercase()).otherwise(pl.col(pl.String).str.to_titlecase()),
        pl.col("weight").sqrt(),
    )


def _punctuated(pairs: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    chosen = _share(pairs, _PUNCTUATED, random)
    marks, leads = _pick(_NON_WORDS, len(chosen), random), pl.Series(random.random(len(chosen)) < 0.5)
    return chosen.with_columns(x=marks.zip_with(leads, chosen["x"]), y=marks.zip_with(~leads, chosen["y"]))


def _listed(ngrams: pl.DataFrame, recipe: Recipe, random: np.random.Generator) -> pl.DataFrame:
    ngrams = ngrams.with_columns(years=random.integers(FEWEST_YEARS, MOST_YEARS + 1, len(ngrams), np.int16))
    if recipe.is_tagged:
        for word in ngrams.select(pl.col(pl.String)).columns:
            ngrams = pl.concat([ngrams, ngrams.with_columns(pl.col(word) + _pick(_TAGS, len(ngrams), random))])
    return _joined(ngrams, random)


def _joined(ngrams: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    joined = ngrams.select(pl.exclude(pl.String), ngram=pl.concat_str(pl.col(pl.String), separator=" "))
    return joined[random.permutation(len(joined))]


def _extreme_pairs(recipe: Recipe, random: np.random.Generator) -> pl.DataFrame:
    ranks = STOP_RANKS + np.arange(recipe.rows)
    years, span = 1, MOST_YEARS
    if recipe.shape == "hub":
        others = _zipf_pairs(random, recipe.rows // 20 + 1)
        first, second = np.concatenate([[np.full_like(ranks, STOP_RANKS), ranks], others], axis=1)
    elif recipe.shape == "distinct":
        first, second = ranks, ranks + recipe.rows
    else:
        first, second = _zipf_pairs(random, -(-recipe.rows // _SPARSE_YEARS))
        years, span = _SPARSE_YEARS, 10 * _SPARSE_YEARS
    return _joined(_spelled(recipe.lang, first, second).with_columns(first_year=1940, span=span, years=years), random)
