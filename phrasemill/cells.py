"""The kernels behind Series. A cell is one period of one row; row `i` has the cells `offsets[i]:offsets[i + 1]`."""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.compiled import kernel, part
from phrasemill.periods import WHOLE_CORPUS


@kernel
def copy_rows(values: Array, offsets: Array, rows: Array, copied: Array) -> None:
    """Put the cells of the given rows end to end."""
    filled = np.uint64(0)
    for row in rows:
        for cell in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            copied[filled] = values[cell]
            filled += np.uint64(1)


@kernel
def order_by_group(groups: Array, starts: Array, order: Array) -> None:
    """A counting sort. `starts` holds where each group begins, and is left holding where each ends."""
    for row in range(len(groups)):
        order[starts[groups[row]]] = row
        starts[groups[row]] += 1


@part
def _ascend(periods: Array, start: int, end: int) -> bool:
    falls = False
    for cell in range(np.uint64(start + 1), np.uint64(end)):
        falls |= periods[cell] <= periods[cell - np.uint64(1)]
    return not falls


@kernel
def merge_rows(
    offsets: Array, periods: Array, order: Array, ends: Array, places: Array, merged: tuple[Array, Array, Array]
) -> None:
    """Lay out one row for each group of rows, with each of the group's periods once and in order.

    `merged` receives the new offsets and periods, and the new cell that each old one falls into.
    """
    new_offsets, new_periods, targets = merged
    filled = start = 0
    for group in range(len(ends)):
        first = filled
        if ends[group] == start + 1 and _ascend(periods, offsets[order[start]], offsets[order[start] + 1]):
            for cell in range(np.uint64(offsets[order[start]]), np.uint64(offsets[order[start] + 1])):
                new_periods[np.uint64(filled)], targets[cell] = periods[cell], filled
                filled += 1
            new_offsets[group + 1] = filled
            start += 1
            continue
        for member in range(start, ends[group]):
            for cell in range(np.uint64(offsets[order[member]]), np.uint64(offsets[order[member] + 1])):
                period = periods[cell]
                if places[np.uint64(period - WHOLE_CORPUS)] < first:
                    places[np.uint64(period - WHOLE_CORPUS)] = first
                    at = filled
                    while at > first and new_periods[at - 1] > period:
                        new_periods[at] = new_periods[at - 1]
                        at -= 1
                    new_periods[at] = period
                    filled += 1
        for at in range(first, filled):
            places[np.uint64(new_periods[np.uint64(at)] - WHOLE_CORPUS)] = at
        for member in range(start, ends[group]):
            for cell in range(np.uint64(offsets[order[member]]), np.uint64(offsets[order[member] + 1])):
                targets[cell] = places[np.uint64(periods[cell] - WHOLE_CORPUS)]
        new_offsets[group + 1] = filled
        start = ends[group]


@kernel
def add_into(values: Array, targets: Array, sums: Array) -> bool:
    """Add each value, none negative, to its target, if it has one. False if a sum passed 63 bits."""
    signs = 0
    for cell in range(len(values)):
        if targets[cell] >= 0:
            sums[np.uint64(targets[cell])] += values[cell]
            signs |= sums[np.uint64(targets[cell])]
    return signs >= 0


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
