"""The order of a result: period up, score down, count down, phrase by UTF-8 bytes."""

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.bytewise import byte_at, lowest_bit, wide, word_at
from phrasemill.compiled import kernel, part
from phrasemill.periods import WHOLE_CORPUS

KEY_COLUMNS = ["period", "score", "count", "phrase"]
NUMBERS = 3
_PERIOD_SHIFT = 51

Columns = tuple[Array, Array, Array, Array, Array]
"""The rows' coarse keys, scores and counts, and their phrases' offsets and bytes."""


def comparable(rows: pa.Table) -> Columns:
    scores, phrases = arrays.to_numpy(rows["score"]), arrays.whole(rows["phrase"])
    keys = np.empty(len(rows), np.int64)
    _coarse_keys(arrays.to_numpy(rows["period"]), scores.view(np.int64), keys)
    return keys, scores, arrays.to_numpy(rows["count"]), arrays.offsets_of(phrases), arrays.bytes_of(phrases)


@kernel
def _coarse_keys(periods: Array, score_bits: Array, keys: Array) -> None:
    """The period and the score's leading bits in one number, which never falls along the order."""
    for row in range(len(keys)):
        leading = _descending(score_bits[row]) >> 64 - _PERIOD_SHIFT & (1 << _PERIOD_SHIFT) - 1
        keys[row] = periods[row] - WHOLE_CORPUS << _PERIOD_SHIFT | leading


@part
def _descending(score_bits: int) -> int:
    """Without a sign, these bits rise as the score falls."""
    return score_bits ^ (~(score_bits >> 63) & 2**63 - 1)


@part
def number_of(columns: Columns, row: int, place: int) -> int:
    """Rows rise by these NUMBERS in turn: the coarse key, the score's last bits, and the count, negated."""
    keys, scores, counts, _, _ = columns
    if place == 1:
        return _descending(wide(np.float64(scores[np.uint64(row)]).view(np.int64))) & (1 << 64 - _PERIOD_SHIFT) - 1
    return wide(-counts[np.uint64(row)] if place else keys[np.uint64(row)])


@part
def precedes(columns: Columns, row: int, others: Columns, other: int) -> bool:
    for place in range(NUMBERS):
        own, its = number_of(columns, row, place), number_of(others, other, place)
        if own != its:
            return own < its
    (offsets, text), (other_offsets, other_text) = columns[3:], others[3:]
    at, other_at = wide(offsets[np.uint64(row)]), wide(other_offsets[np.uint64(other)])
    left, other_left = offsets[np.uint64(row + 1)] - at, other_offsets[np.uint64(other + 1)] - other_at
    same = same_bytes(text, at, other_text, other_at, min(left, other_left))
    if same < min(left, other_left):
        return byte_at(text, at + same) < byte_at(other_text, other_at + same)
    return bool(left < other_left)


@part
def same_bytes(text: Array, at: int, other_text: Array, other_at: int, most: int) -> int:
    same = wide(0)
    while same + 8 <= most:
        differing = word_at(text, at + same) ^ word_at(other_text, other_at + same)
        if differing:
            return same + (lowest_bit(differing) >> 3)
        same += 8
    while same < most and byte_at(text, at + same) == byte_at(other_text, other_at + same):
        same += 1
    return same
