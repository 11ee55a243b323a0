"""How well a phrase marks a foreground period against a background one."""

from dataclasses import replace
from functools import reduce

import numpy as np

from phrasemill.measures.association import npmi
from phrasemill.measures.counts import Counts, Doubles

SIGNIFICANCE = 0.001


def keyphrase(
    foreground: Counts, background: Counts, phraseness_weight: float = 0.5
) -> tuple[Doubles, Doubles, Doubles]:
    """Tomokiyo and Hurst (2003), with add-one smoothing. At the weight 0.5, the total is their plain sum."""
    p = _phrase_probability(foreground)
    words = [(count + 1) / (foreground.word_total + foreground.word_types) for count in foreground.words["counts"]]
    phraseness = p * np.log(p / reduce(np.multiply, words))
    informativeness = p * np.log(p / _phrase_probability(background))
    total = 2 * phraseness_weight * phraseness + 2 * (1 - phraseness_weight) * informativeness
    return total, phraseness, informativeness


def log_ratio(foreground: Counts, background: Counts) -> Doubles:
    """Evert (2022): the binary logarithm of the rates' ratio, at the end of its confidence interval nearest to 0."""
    from scipy.special import betainccinv  # No other measure should wait for SciPy to load.

    f, b, sizes = foreground.phrase, background.phrase, background.total / foreground.total
    rising = f * sizes >= b
    more, less = np.where(rising, f, b), np.where(rising, b, f)
    # The Clopper-Pearson bound on the rarer side's share, with Bonferroni's correction for all phrases scored.
    share = betainccinv(less + 1, more, SIGNIFICANCE / foreground.types / 2)
    sign = np.where(rising, 1, -1)
    with np.errstate(divide="ignore"):
        score: Doubles = sign * np.maximum(np.log2((1 - share) / share) + sign * np.log2(sizes), 0)
    return score


def log_odds(foreground: Counts, background: Counts) -> Doubles:
    """Monroe, Colaresi and Quinn (2008): the z-score of the log-odds ratio, with both sides pooled as the prior."""
    prior, prior_total = foreground.phrase + background.phrase, foreground.total + background.total
    f, b = foreground.phrase + prior, background.phrase + prior
    with np.errstate(invalid="ignore", divide="ignore"):
        delta = np.log(f * (background.total + prior_total - b) / (b * (foreground.total + prior_total - f)))
    score: Doubles = np.where(prior < prior_total, delta, 0) / np.sqrt(1 / f + 1 / b)
    return score


def distinctive(foreground: Counts, background: Counts) -> Doubles:
    """How much of a phrase it is, times how much it rose, times the evidence."""
    f = foreground.phrase
    # Unigram files can be cut off at another count than the phrases are.
    words = {"counts": [np.maximum(count, f) for count in foreground.words["counts"]]}
    bond = npmi(replace(foreground, words=words, total=np.maximum(foreground.word_total, foreground.total)))
    rise = np.log((f + 1) / (background.phrase * foreground.total / background.total + 1))
    score: Doubles = np.maximum(bond, 0) ** 2 * rise * np.log1p(f) * np.log1p(foreground.spread)
    return score


def _phrase_probability(counts: Counts) -> Doubles:
    return (counts.phrase + 1) / (counts.total + counts.types)
