"""Rows by their positions. For rows of text in no order, Arrow's `take` needs twice as long."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.bytewise import WINDOW, Bytes, byte_at, copy_window, prefetch, put, wide
from phrasemill.compiled import kernel

_MOST_WINDOWS = 4
_AHEAD = 16
"""Each row is fetched from memory while this many before it are copied."""


def take(rows: pa.Array | pa.ChunkedArray | pa.Table, positions: Array) -> Any:
    if isinstance(rows, pa.Table):
        return pa.Table.from_arrays([take(column, positions) for column in rows.columns], schema=rows.schema)
    if not pa.types.is_string(rows.type) or rows.null_count:
        return pc.take(rows, arrays.to_arrow(positions), boundscheck=False)
    column = arrays.whole(rows)
    offsets, [text] = take_rows(arrays.offsets_of(column), [arrays.bytes_of(column)], positions)
    return pa.StringArray.from_buffers(len(positions), pa.py_buffer(offsets), pa.py_buffer(text))


def take_rows(offsets: NDArray[np.int32], columns: list[Array], rows: Array) -> tuple[NDArray[np.int32], list[Array]]:
    """Some rows of columns that share their offsets: the new offsets, and each column's values end to end."""
    rows, new_offsets = np.ascontiguousarray(rows, np.int64), np.empty(len(rows) + 1, np.int32)
    count = _place_rows(offsets, rows, new_offsets)
    if count != new_offsets[-1]:
        raise OverflowError("More values were taken than one column holds.")
    taken = []
    for values in columns:
        size = count * values.itemsize
        windows = min(max(-(-3 * size // (2 * WINDOW * max(len(rows), 1))), 1), _MOST_WINDOWS)
        copied = np.empty(size + windows * WINDOW, np.uint8)
        _copy_rows(values.view(np.uint8), values.itemsize, offsets, rows, windows, copied)
        taken.append(copied[:size].view(values.dtype))
    return new_offsets, taken


@kernel
def _place_rows(offsets: Array, rows: Array, new_offsets: Array) -> int:
    filled = new_offsets[0] = wide(0)
    for at in range(len(rows)):
        filled += offsets[np.uint64(rows[at] + 1)] - offsets[np.uint64(rows[at])]
        put(new_offsets, at + 1, filled)
    return filled


@kernel
def _copy_rows(values: Bytes, width: int, offsets: Array, rows: Array, windows: int, copied: Bytes) -> None:
    """Put the given rows end to end, each value of which takes `width` bytes.

    A row's length cannot be predicted, so the same number of windows is copied of nearly all. `copied` has that
    many to spare.
    """
    filled, stride = wide(0), windows * WINDOW
    for at in range(len(rows)):
        prefetch(offsets, rows[np.uint64(min(at + 2 * _AHEAD, len(rows) - 1))])
        soon = width * offsets[np.uint64(rows[np.uint64(min(at + _AHEAD, len(rows) - 1))])]
        prefetch(values, soon), prefetch(values, soon + (stride >> 1)), prefetch(values, soon + stride - 1)
        start, end = width * offsets[np.uint64(rows[at])], width * offsets[np.uint64(rows[at] + 1)]
        shift, filled = filled - start, filled + end - start
        while start < end and start + stride <= len(values):
            for window in range(start, start + stride, WINDOW):
                copy_window(values, window, copied, window + shift)
            start += stride
        while start < end:
            put(copied, start + shift, byte_at(values, start))
            start += 1
