"""Exact sums by period, as tallies. Whole numbers add up to the same in any order."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from phrasemill.periods import PERIOD_SLOTS, WHOLE_CORPUS

FIXED_POINT = 2**60
"""Scores between -1 and 1 are summed as whole multiples of its inverse."""


def sum_by_period(periods: NDArray[np.int16], values: NDArray[np.int64]) -> dict[str, int]:
    slots = periods.astype(np.intp) - WHOLE_CORPUS
    largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    # Halves of 32 bits cannot overflow where whole values might.
    pieces = {0: values} if largest * len(values) < 2**63 else {0: values & 0xFFFFFFFF, 32: values >> 32}
    totals: dict[str, int] = {}
    for shift, piece in pieces.items():
        sums = np.zeros(PERIOD_SLOTS, np.int64)
        np.add.at(sums, slots, piece)
        for slot in np.flatnonzero(sums).tolist():
            period = str(slot + WHOLE_CORPUS)
            totals[period] = totals.get(period, 0) + (int(sums[slot]) << shift)
    return totals


def count_by_period(periods: NDArray[np.int16]) -> dict[str, int]:
    counts = np.bincount(periods.astype(np.intp) - WHOLE_CORPUS)
    return {str(slot + WHOLE_CORPUS): int(counts[slot]) for slot in np.flatnonzero(counts).tolist()}


def by_period(totals: Counter[str], dtype: type = np.float64) -> np.ndarray:
    """An array that a period indexes; WHOLE_CORPUS, being -1, takes the last place."""
    array: np.ndarray = np.zeros(PERIOD_SLOTS, dtype)
    for period, total in totals.items():
        array[int(period)] = total
    return array
