"""How strongly the words of a phrase attract each other within one period."""

from functools import reduce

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
