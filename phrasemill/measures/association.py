"""How strongly the words of a phrase attract each other within one period."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from phrasemill.measures.counts import Counts, Doubles


def npmi(counts: Counts) -> Doubles:
    """Bouma (2009). One logarithm of a ratio hits 0 and 1 exactly, where a sum of four logarithms misses both."""
    c, n, words = counts.phrase, counts.total, counts.words["counts"]
    gaps = len(words) - 1
    with np.errstate(invalid="ignore", divide="ignore"):
        score: Doubles = np.log(c * n**gaps / reduce(np.multiply, words)) / (gaps * np.log(n / c))
    score[(reduce(np.maximum, words) == c)] = 1.0
    return np.clip(score, -1.0, 1.0, out=score)


def pmi(counts: Counts) -> Doubles:
    return np.log(counts.phrase / _expected(counts))


def logdice(counts: Counts) -> Doubles:
    """Rychlý (2008). It is 14 for words that occur only together."""
    words = counts.words["counts"]
    return 14 + np.log2(len(words) * counts.phrase / reduce(np.add, words))


def t_score(counts: Counts) -> Doubles:
    score: Doubles = (counts.phrase - _expected(counts)) / np.sqrt(counts.phrase)
    return score


def llr(counts: Counts) -> Doubles:
    """Dunning's (1993) G², negative where the phrase is rarer than chance.

    The excesses add up to 0. Taking each from its own term keeps huge terms from cancelling each other.
    """
    cells = _table(counts)
    with np.errstate(invalid="ignore", divide="ignore"):
        terms = [np.where(o > 0, o * np.log1p(excess / e) - excess, e) for o, e, excess in cells]
    score: Doubles = np.copysign(2 * reduce(np.add, terms), cells[0].excess)
    return score


def chi2(counts: Counts) -> Doubles:
    """Pearson's χ², negative where the phrase is rarer than chance."""
    cells = _table(counts)
    with np.errstate(invalid="ignore", divide="ignore"):
        terms = [np.where(e > 0, excess**2 / e, 0) for _, e, excess in cells]
    return np.copysign(reduce(np.add, terms), cells[0].excess)


def collocation(counts: Counts) -> Doubles:
    """Association, times evidence, times the words' habit of keeping their partners, times a bonus for hyphens."""
    slots = zip(counts.words["partners"], counts.words["counts"], strict=True)
    habit = np.mean([1 - np.log1p(partners) / np.log1p(count) for partners, count in slots], axis=0)
    evidence = np.log1p(counts.phrase * counts.spread)
    spelling = 1 + 2 * np.log1p(counts.hyphenated) / np.log1p(counts.phrase + counts.hyphenated)
    score: Doubles = npmi(counts) * evidence * habit**1.5 * spelling
    return score


class _Cell(NamedTuple):
    observed: Doubles
    expected: Doubles
    excess: Doubles
    """Observed less expected. It is worked out apart, since subtracting the two would lose digits."""


def _expected(counts: Counts) -> Doubles:
    words = counts.words["counts"]
    expected: Doubles = reduce(np.multiply, words) / counts.total ** (len(words) - 1)
    return expected


def _table(counts: Counts) -> list[_Cell]:
    """The 2 × 2 table of a pair. Word counts do not fix the table of a longer phrase, so it stands against the rest."""
    c, n, expected = counts.phrase, counts.total, _expected(counts)
    if len(counts.words["counts"]) > 2:
        return [_Cell(c, expected, c - expected), _Cell(n - c, n - expected, expected - c)]
    x, y = counts.words["counts"]
    excess = (c * (n - x - y + c) - (x - c) * (y - c)) / n
    return [
        _Cell(c, expected, excess),
        _Cell(x - c, x * (n - y) / n, -excess),
        _Cell(y - c, y * (n - x) / n, -excess),
        _Cell(n - x - y + c, (n - x) * (n - y) / n, excess),
    ]
