"""The order of a result: period up, score down, count down, phrase by UTF-8 bytes."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.bytewise import byte_at, lowest_bit, prefetch, put, wide, word_at
from phrasemill.compiled import kernel, part
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.taking import take

KEY_COLUMNS = ["period", "score", "count", "phrase"]
_PERIOD_SHIFT = 51
_ROW_BITS, _DIGIT_BITS = 30, 11
_AHEAD = 16

Columns = tuple[Array, Array, Array, Array, Array]
"""The rows' coarse keys, scores and counts, and their phrases' offsets and bytes."""


def ranked_order(rows: pa.Table) -> NDArray[np.int64]:
    """A radix sort on the leading bits that differ between the rows, and a merge sort of each run of ties."""
    columns = _columns(rows)
    keys = columns[0]
    order: NDArray[np.int64] = keys - (keys.min() if len(keys) else 0)
    order >>= max(int(order.max(initial=0)).bit_length() + _ROW_BITS - 63, 0)
    order <<= _ROW_BITS
    order |= np.arange(len(rows))
    spare = np.empty_like(order)
    for shift in range(_ROW_BITS, 63, _DIGIT_BITS):
        _sort_by_digit(order, shift, np.zeros(2**_DIGIT_BITS, np.int32), spare)
        order, spare = spare, order
    _order_ties(columns, order, spare)
    return order


def places_among(ranked: pa.Table, rows: pa.Table) -> NDArray[np.int32]:
    """For each of the rows, how many of those in ranked order do not come after it."""
    places = np.zeros(len(rows), np.int32)
    _search(_columns(ranked), _columns(rows), places)
    return places


def first_of_each_period(rows: pa.Table, top: int) -> pa.Table:
    order = ranked_order(rows)
    periods = arrays.to_numpy(rows["period"])[order]
    return take(rows, order[np.arange(len(order)) - np.searchsorted(periods, periods) < top])


def _columns(rows: pa.Table) -> Columns:
    scores, phrases = arrays.to_numpy(rows["score"]), arrays.whole(rows["phrase"])
    keys = np.empty(len(rows), np.int64)
    _coarse_keys(arrays.to_numpy(rows["period"]), scores.view(np.int64), keys)
    return keys, scores, arrays.to_numpy(rows["count"]), arrays.offsets_of(phrases), arrays.bytes_of(phrases)


@kernel
def _coarse_keys(periods: Array, score_bits: Array, keys: Array) -> None:
    """The period and the score's leading bits in one number, which never falls along the order."""
    for row in range(len(keys)):
        descending = score_bits[row] ^ (~(score_bits[row] >> 63) & 2**63 - 1)
        leading = descending >> 64 - _PERIOD_SHIFT & (1 << _PERIOD_SHIFT) - 1
        keys[row] = periods[row] - WHOLE_CORPUS << _PERIOD_SHIFT | leading


@part
def _precedes(columns: Columns, row: int, others: Columns, other: int) -> bool:
    keys, scores, counts, offsets, text = columns
    other_keys, other_scores, other_counts, other_offsets, other_text = others
    own, its = np.uint64(row), np.uint64(other)
    if keys[own] != other_keys[its]:
        return bool(keys[own] < other_keys[its])
    if scores[own] != other_scores[its]:
        return bool(scores[own] > other_scores[its])
    if counts[own] != other_counts[its]:
        return bool(counts[own] > other_counts[its])
    at, other_at = wide(offsets[own]), wide(other_offsets[its])
    left, other_left = offsets[np.uint64(row + 1)] - at, other_offsets[np.uint64(other + 1)] - other_at
    same, shared = wide(0), min(left, other_left)
    if shared >= 8:
        same = lowest_bit(word_at(text, at) ^ word_at(other_text, other_at)) >> 3
    while same < shared:
        if byte_at(text, at + same) != byte_at(other_text, other_at + same):
            return byte_at(text, at + same) < byte_at(other_text, other_at + same)
        same += 1
    return bool(left < other_left)


@kernel
def _sort_by_digit(numbers: Array, shift: int, starts: Array, result: Array) -> None:
    """NumPy's own sort takes five times as long on processors whose AVX-512 stores are slow, such as Zen 4."""
    mask, before = len(starts) - 1, 0
    for number in numbers:
        starts[np.uint64(number >> shift & mask)] += 1
    for digit in range(len(starts)):
        starts[digit], before = before, before + starts[digit]
    for number in numbers:
        put(result, starts[np.uint64(number >> shift & mask)], number)
        starts[np.uint64(number >> shift & mask)] += 1


@kernel
def _order_ties(columns: Columns, order: Array, spare: Array) -> None:
    """Leave only the rows in `order`, and sort each run of them whose leading bits were equal."""
    keys, scores, counts, offsets, text = columns
    start, last, mask = wide(0), len(order) - 1, (1 << _ROW_BITS) - 1
    for at in range(len(order)):
        ahead = order[np.uint64(min(at + 2 * _AHEAD, last))] & mask
        prefetch(keys, ahead), prefetch(scores, ahead), prefetch(counts, ahead), prefetch(offsets, ahead)
        prefetch(text, offsets[np.uint64(order[np.uint64(min(at + _AHEAD, last))] & mask)])
        run_ends = at == last or (order[at] ^ order[at + 1]) > mask
        order[at] &= mask
        if run_ends:
            _merge_sort(columns, order, spare, start, at + 1)
            start = at + 1


@part
def _merge_sort(columns: Columns, order: Array, spare: Array, start: int, end: int) -> None:
    width = wide(1)
    while width < end - start:
        low = start
        while low + width < end:
            for at in range(width):
                spare[np.uint64(at)] = order[np.uint64(low + at)]
            left, right, high = wide(0), low + width, min(low + 2 * width, end)
            while left < width:
                earlier, later = spare[np.uint64(left)], order[np.uint64(min(right, high - 1))]
                swapped = right < high and _precedes(columns, later, columns, earlier)
                order[np.uint64(left + right - width)] = later if swapped else earlier
                left, right = left + 1 - swapped, right + swapped
            low = high
        width *= 2


@kernel
def _search(ranked: Columns, rows: Columns, places: Array) -> None:
    """The coarse keys nearly always decide. All rows take each step of that search together, so none waits."""
    keys, wanted = ranked[0], rows[0]
    size = len(keys)
    while size:
        for row in range(len(places)):
            places[row] += (size + 1 >> 1) * (keys[np.uint64(places[row] + (size >> 1))] <= wanted[row])
        size >>= 1
    for row in range(len(places)):
        key, high = wanted[row], wide(places[row])
        low = 0 if high and keys[np.uint64(high - 1)] == key else high
        while low < high:
            middle = low + high >> 1
            low, high = (low, middle) if _precedes(rows, row, ranked, middle) else (middle + 1, high)
        places[row] = high
