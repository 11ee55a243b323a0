"""The kernels behind Series. A cell is one period of one row; row `i` has the cells `offsets[i]:offsets[i + 1]`."""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.bytewise import WINDOW, copy_window, lowest_bit, prefetch, put, wide, wrapping_sum
from phrasemill.compiled import kernel, part
from phrasemill.periods import WHOLE_CORPUS

DROPPED = WHOLE_CORPUS - 1
"""The label of a period whose cells are left out of the sums."""
_AT_ONCE = WINDOW // 2
SPARE_CELLS = _AT_ONCE + WINDOW
"""Cells are copied by whole windows, so the sums need this many more than they will hold."""
_AHEAD = 8
"""Rows are met in no order, so each is fetched from memory while this many before it are worked on."""


@kernel
def order_by_group(groups: Array, starts: Array, order: Array) -> None:
    """A counting sort. `starts` holds where each group begins, and is left holding where each ends."""
    for row in range(len(groups)):
        order[starts[groups[row]]] = row
        starts[groups[row]] += 1


@kernel
def mark_periods(periods: Array, present: Array) -> None:
    for period in periods:
        present[np.uint64(period - WHOLE_CORPUS)] = True


@kernel
def sum_rows(
    offsets: Array, periods: Array, values: tuple[Array, ...], order: Array, ends: Array,
    place_of: Array, labels: Array, relabelled: bool, seen: Array, running: Array,
    new_offsets: Array, new_periods: Array, sums: tuple[Array, ...],
) -> bool:  # fmt: skip
    """One row for each group of `order`, with each label once and in order. False if a sum passed 63 bits.

    A period adds to the `running` sums of its label's place. `seen` has a bit for each place in use, and `in_use` a
    bit for each word of those. With several times as many sums as values, a row is a member that many times over,
    and each of those slots has sums of its own.
    """
    slots, width = len(sums) // len(values), len(sums)
    filled = member = signs = wide(0)
    for group in range(len(ends)):
        in_use = wide(0)
        if slots == 1 and not relabelled and ends[group] == member + 1:
            _fetch(member, order, slots, offsets, periods, values)
            row = np.uint64(order[np.uint64(member)])
            start, end = offsets[row], offsets[row + np.uint64(1)]
            if _copy_if_ascending(start, end, periods, values, filled, new_periods, sums):
                filled, member = filled + end - start, member + 1
        while member < ends[group]:
            _fetch(member, order, slots, offsets, periods, values)
            row, slot = divmod(np.uint64(order[np.uint64(member)]), np.uint64(slots))
            for cell in range(np.uint64(offsets[row]), np.uint64(offsets[row + np.uint64(1)])):
                place = wide(place_of[np.uint64(periods[cell] - WHOLE_CORPUS)])
                seen[np.uint64(place >> 6)] |= 1 << (place & 63)
                in_use |= 1 << (place >> 6)
                for column in range(len(values)):
                    at = np.uint64(place * width + column * slots + wide(slot))
                    running[at] = wrapping_sum(running[at], values[column][cell])
                    signs |= running[at]
            member += 1
        while in_use:
            word, in_use = lowest_bit(in_use), in_use & in_use - 1
            places, seen[np.uint64(word)] = seen[np.uint64(word)], 0
            while places:
                place, places = 64 * word + lowest_bit(places), places & places - 1
                put(new_periods, filled, labels[np.uint64(place)])
                for column in range(width):
                    put(sums[column], filled, running[np.uint64(place * width + column)])
                    put(running, place * width + column, 0)
                filled += labels[np.uint64(place)] != DROPPED
        new_offsets[group + 1] = filled
    return signs >= 0


@part
def _copy_if_ascending(
    start: int, end: int, periods: Array, values: tuple[Array, ...],
    to: int, new_periods: Array, sums: tuple[Array, ...],
) -> bool:  # fmt: skip
    """Most rows are alone with their key and in order, so that there is nothing to add up."""
    if end + SPARE_CELLS > len(periods):
        return False
    for at in range(start, end, _AT_ONCE):
        falls = np.int32(0)
        for cell in range(_AT_ONCE):
            falls |= np.int32(periods[np.uint64(at + cell)] >= periods[np.uint64(at + cell + 1)]) << cell
        if lowest_bit(falls) < end - at - 1:
            return False
        copy_window(periods, at, new_periods, to)
        for column in range(len(values)):
            for cell in range(0, _AT_ONCE, WINDOW // 8):
                copy_window(values[column], at + cell, sums[column], to + cell)
        to += _AT_ONCE
    return True


@part
def _fetch(member: int, order: Array, slots: int, offsets: Array, periods: Array, values: tuple[Array, ...]) -> None:
    last = len(order) - 1
    prefetch(offsets, np.uint64(order[np.uint64(min(member + 2 * _AHEAD, last))]) // np.uint64(slots))
    cell = offsets[np.uint64(order[np.uint64(min(member + _AHEAD, last))]) // np.uint64(slots)]
    prefetch(periods, cell), prefetch(periods, cell + _AT_ONCE)
    for column in range(len(values)):
        prefetch(values[column], cell), prefetch(values[column], cell + 8), prefetch(values[column], cell + 15)


@kernel
def look_up(
    own: tuple[Array, Array, Array], wanted: tuple[Array, Array, Array, Array], spread: Array, found: Array
) -> None:
    """For each wanted cell, the value of its period in one row and one column of `own`.

    The row's cells are spread out by period, which serves all who ask for it in turn without a search.
    """
    own_offsets, own_periods, columns = own
    rows, column_of, offsets, periods = wanted
    row = -1
    for asking in range(len(rows)):
        if rows[asking] < 0:
            continue
        if rows[asking] != row:
            row = rows[asking]
            for cell in range(np.uint64(own_offsets[row]), np.uint64(own_offsets[row + 1])):
                spread[np.uint64(own_periods[cell] - WHOLE_CORPUS)] = cell
        start, column = own_offsets[row], np.uint64(column_of[asking])
        end = own_offsets[row + 1]
        for at in range(np.uint64(offsets[asking]), np.uint64(offsets[asking + 1])):
            cell_found = spread[np.uint64(periods[at] - WHOLE_CORPUS)]
            if start <= cell_found < end:
                found[at] = columns[column, np.uint64(cell_found)]


@kernel
def total_by_period(periods: Array, values: Array, totals: Array) -> None:
    """Each period's cells, and the sums of their values' low and high 32 bits, which cannot overflow."""
    for cell in range(len(periods)):
        slot = np.uint64(periods[cell] - WHOLE_CORPUS)
        totals[slot, 0] += 1
        if len(values):
            totals[slot, 1] += values[cell] & 0xFFFFFFFF
            totals[slot, 2] += values[cell] >> 32
