"""The kernels behind Series. A cell is one period of one row; row `i` has the cells `offsets[i]:offsets[i + 1]`."""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.compiled import kernel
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
def look_up(own: tuple[Array, Array, Array], rows: Array, offsets: Array, periods: Array, found: Array) -> None:
    """For each wanted cell, the value of the same period in its row of `own`. Periods ascend on both sides."""
    own_offsets, own_periods, values = own
    for wanted in range(len(rows)):
        if rows[wanted] < 0:
            continue
        at, end = np.uint64(own_offsets[rows[wanted]]), np.uint64(own_offsets[rows[wanted] + 1])
        for cell in range(np.uint64(offsets[wanted]), np.uint64(offsets[wanted + 1])):
            while at < end and own_periods[at] < periods[cell]:
                at += np.uint64(1)
            if at < end and own_periods[at] == periods[cell]:
                found[cell] = values[at]
                at += np.uint64(1)
