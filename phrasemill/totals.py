"""Exact sums by period, as tallies. Whole numbers add up to the same in any order."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from phrasemill.cells import total_by_period
from phrasemill.periods import PERIOD_SLOTS, WHOLE_CORPUS

FIXED_POINT = 2**60
"""Scores between -1 and 1 are summed as whole multiples of its inverse."""


def sum_by_period(periods: NDArray[np.int16], values: NDArray[np.int64]) -> dict[str, int]:
    return {period: low + (high << 32) for period, (_, low, high) in _totals(periods, values).items()}


def count_by_period(periods: NDArray[np.int16]) -> dict[str, int]:
    return {period: count for period, (count, _, _) in _totals(periods, np.empty(0, np.int64)).items()}


def _totals(periods: NDArray[np.int16], values: NDArray[np.int64]) -> dict[str, list[int]]:
    totals = np.zeros((PERIOD_SLOTS, 3), np.int64)
    total_by_period(periods, values, totals)
    return {str(slot + WHOLE_CORPUS): totals[slot].tolist() for slot in np.flatnonzero(totals[:, 0]).tolist()}


def by_period(totals: Counter[str], dtype: type = np.float64) -> np.ndarray:
    """An array that a period indexes; WHOLE_CORPUS, being -1, takes the last place."""
    array: np.ndarray = np.zeros(PERIOD_SLOTS, dtype)
    for period, total in totals.items():
        array[int(period)] = total
    return array
