"""When a change in a phrase's count is a trend, and what caused it."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phrasemill.arrays import Array
from phrasemill.measures.association import llr
from phrasemill.measures.contrast import distinctive
from phrasemill.measures.counts import Counts, Doubles

SIGNIFICANT = 10.83
"""The log-likelihood ratio at p = 0.001. It keeps the chance counts of thin periods out."""
LEAST_VOLUMES = 3
LEAST_RISE = 2
LEAST_RISE_OF_NEW = 100
"""Misdated books put a few early counts on most phrases, so new cannot mean never seen."""


@dataclass(frozen=True)
class Side:
    """Phrases in the period, or the periods, on one side of a comparison. Words count 0 where the phrase is absent."""

    count: Doubles
    volumes: Doubles
    first_word: Doubles
    second_word: Doubles
    total: Doubles

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def counts(self) -> Counts:
        words = {"counts": [self.first_word, self.second_word]}
        return Counts(self.count, self.volumes, words, self.total, word_total=self.total)


def outnumbers(count: Doubles, total: Doubles, other: Doubles, other_total: Doubles, times: int) -> NDArray[np.bool_]:
    return (other_total > 0) & (count * other_total >= times * other * total)


def strength(more: Side, less: Side) -> Doubles:
    """How strongly each phrase marks `more` against `less`; 0 where the difference could be chance."""
    pooled = replace(more, first_word=more.count + less.count, second_word=more.total, total=more.total + less.total)
    return np.where(llr(pooled.counts()) >= SIGNIFICANT, distinctive(more.counts(), less.counts()), 0)


def frequency_change(more: Side, less: Side) -> Doubles:
    """In doublings: the count against the one that the other side's rate would give."""
    return np.log2((more.count + 1) / (less.count * more.total / less.total + 1))


def association_change(more: Side, less: Side) -> Doubles:
    """The part of those doublings that the words' own counts do not account for. NaN where `less` lacks the words."""
    attraction = less.count * less.total / np.where(less.first_word > 0, less.first_word * less.second_word, np.nan)
    return np.log2((more.count + 1) / (attraction * more.first_word * more.second_word / more.total + 1))
