"""Putting rows in the order of a result, and finding their places in it."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.bytewise import byte_at, prefetch, put, wide
from phrasemill.compiled import kernel, part
from phrasemill.ranking.comparing import NUMBERS, Columns, comparable, number_of, precedes, same_bytes
from phrasemill.taking import take

_ROW_BITS, _KEY_BITS, _DIGIT_BITS = 30, 32, 11
_ROW, _ENDS_RUN = (1 << _ROW_BITS) - 1, 1 << _ROW_BITS + _KEY_BITS
"""While it is sorted, an element of the order holds its row, a key above that, and a mark at the top."""
_SHORT_RUN = 128
_AHEAD = 16


def ranked_order(rows: pa.Table) -> NDArray[np.int64]:
    order = np.arange(len(rows))
    _sort(comparable(rows), order, np.empty_like(order), np.empty(2**_DIGIT_BITS, np.int32))
    return order


def places_among(ranked: pa.Table, rows: pa.Table) -> NDArray[np.int32]:
    """For each of the rows, how many of those in ranked order do not come after it."""
    places = np.zeros(len(rows), np.int32)
    _search(comparable(ranked), comparable(rows), places)
    return places


def first_of_each_period(rows: pa.Table, top: int) -> pa.Table:
    order = ranked_order(rows)
    periods = arrays.to_numpy(rows["period"])[order]
    return take(rows, order[np.arange(len(order)) - np.searchsorted(periods, periods) < top])


@kernel
def _sort(columns: Columns, order: Array, spare: Array, starts: Array) -> None:
    """Each run of ties is split by the leading bits in which its rows differ, until none is left."""
    keys, scores, counts, offsets, text = columns
    start, last = wide(0), len(order) - 1
    at = max(last, 0)
    while at <= last:
        ahead = order[np.uint64(min(at + 2 * _AHEAD, last))] & _ROW
        prefetch(keys, ahead), prefetch(scores, ahead), prefetch(counts, ahead), prefetch(offsets, ahead)
        prefetch(text, offsets[np.uint64(order[np.uint64(min(at + _AHEAD, last))] & _ROW)])
        run_ends = at == last or order[np.uint64(at)] >= _ENDS_RUN
        order[np.uint64(at)] &= _ROW
        at += 1
        if run_ends:
            run = order[start:at]
            if len(run) > 1 and (_add_numbers(columns, run) or _add_text(columns, run)):
                _split(run, spare[start:at], starts)
                at = start
            start = at


@part
def _add_numbers(columns: Columns, run: Array) -> bool:
    """Key the rows by the first number in which they differ, if any."""
    for place in range(NUMBERS):
        low = high = number_of(columns, run[0], place)
        for row in run:
            low, high = min(low, number_of(columns, row, place)), max(high, number_of(columns, row, place))
        if low < high:
            shift = wide(0)
            while high - low >> shift >> _KEY_BITS:
                shift += 1
            for at in range(len(run)):
                run[at] |= number_of(columns, run[at], place) - low >> shift << _ROW_BITS
            return True
    return False


@part
def _add_text(columns: Columns, run: Array) -> bool:
    """Key the rows by the four bytes that follow what all their phrases start with, if those differ."""
    offsets, text = columns[3:]
    first = wide(offsets[run[0]])
    shared = offsets[run[0] + 1] - first
    for row in run:
        at = wide(offsets[np.uint64(row)])
        shared = same_bytes(text, first, text, at, min(shared, offsets[np.uint64(row + 1)] - at))
    differing = wide(0)
    for place in range(len(run)):
        key, start, end = wide(0), offsets[np.uint64(run[place])] + shared, offsets[np.uint64(run[place] + 1)]
        for at in range(start, start + _KEY_BITS // 8):
            key = key << 8 | (byte_at(text, at) if at < end else 0)
        key = max(key, wide(start < end))  # A phrase that has ended comes before one that goes on with zeros.
        run[place] |= key << _ROW_BITS
        differing |= key
    return differing != 0


@part
def _split(run: Array, spare: Array, starts: Array) -> None:
    """Sort by key, and mark where each key ends."""
    if len(run) > _SHORT_RUN:
        source, target = run, spare  # The passes are odd in number, so the last one fills `spare`.
        for shift in range(_ROW_BITS, _ROW_BITS + _KEY_BITS, _DIGIT_BITS):
            _sort_by_digit(source, shift, starts, target)
            source, target = target, source
    else:
        _sort_by_rank(run, spare)
    for at in range(len(run)):
        run[at] = spare[at] | _ENDS_RUN * (at == len(run) - 1 or spare[at] ^ spare[at + 1] > _ROW)


@part
def _sort_by_rank(distinct: Array, result: Array) -> None:
    """Every pair is compared, but several at a time and with no branch to mispredict."""
    for at in range(len(distinct)):
        number, lower = distinct[at], wide(0)
        for other in range(len(distinct)):
            lower += distinct[other] < number
        put(result, lower, number)


@part
def _sort_by_digit(numbers: Array, shift: int, starts: Array, result: Array) -> None:
    """NumPy's own sort takes five times as long on processors whose AVX-512 stores are slow, such as Zen 4."""
    mask, before = len(starts) - 1, 0
    for digit in range(len(starts)):
        starts[digit] = 0
    for number in numbers:
        starts[np.uint64(number >> shift & mask)] += 1
    for digit in range(len(starts)):
        starts[digit], before = before, before + starts[digit]
    for number in numbers:
        put(result, starts[np.uint64(number >> shift & mask)], number)
        starts[np.uint64(number >> shift & mask)] += 1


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
            low, high = (low, middle) if precedes(rows, row, ranked, middle) else (middle + 1, high)
        places[row] = high
