"""Arrow arrays as NumPy arrays and back, without copies.

pyarrow's own converters import pandas wherever it is installed, which takes longer than a small run does.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks or [pa.nulls(0, column.type)])


def to_arrow(values: Array) -> pa.Array:
    if values.dtype == bool:
        return pc.cast(to_arrow(values.view(np.uint8)), pa.bool_())
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def to_numpy(column: pa.Array | pa.ChunkedArray) -> Array:
    """The values of a column without nulls; those of a list column end to end."""
    array = whole(column)
    if pa.types.is_list(array.type):
        return to_numpy(array.flatten())
    if pa.types.is_boolean(array.type):
        return to_numpy(pc.cast(array, pa.uint8())).view(bool)
    dtype = np.float64 if pa.types.is_floating(array.type) else str(array.type)
    return _view(array.buffers()[1], dtype)[array.offset : array.offset + len(array)]


def offsets_of(array: pa.Array) -> NDArray[np.int32]:
    """Where each row of a list or string array starts, from 0, and where the last one ends."""
    offsets = _stored_offsets(array)
    return offsets - offsets[0] if offsets[0] else offsets


def bytes_of(array: pa.Array) -> NDArray[np.uint8]:
    """The rows of a string array end to end."""
    offsets = _stored_offsets(array)
    return _view(array.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]


def lists(offsets: NDArray[np.int32], values: Array) -> pa.ListArray:
    elements = to_arrow(values)
    kind = pa.list_(pa.field("element", elements.type, nullable=False))
    return pa.Array.from_buffers(kind, len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[elements])


def strings(texts: Iterable[str]) -> pa.StringArray:
    encoded = [text.encode() for text in texts]
    offsets = np.array([0, *accumulate(map(len, encoded))], np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def string(text: str) -> pa.StringScalar:
    return strings([text])[0]


def table(columns: dict[str, Any]) -> pa.Table:
    """A table of Arrow and NumPy arrays. Columns declared free of nulls are faster to store."""
    arrays = [to_arrow(column) if isinstance(column, np.ndarray) else column for column in columns.values()]
    fields = [pa.field(name, array.type, nullable=False) for name, array in zip(columns, arrays, strict=True)]
    return pa.Table.from_batches([pa.RecordBatch.from_arrays(list(map(whole, arrays)), schema=pa.schema(fields))])


def matches(column: pa.Array | pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return to_numpy(pc.match_substring_regex(column, pattern))


def offsets_from(lengths: Array) -> NDArray[np.int32]:
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def _stored_offsets(array: pa.Array) -> NDArray[np.int32]:
    if not len(array):
        return np.zeros(1, np.int32)
    return _view(array.buffers()[1], np.int32)[array.offset : array.offset + len(array) + 1]


def _view(buffer: pa.Buffer | None, dtype: Any) -> Array:
    if buffer is None:
        return np.empty(0, dtype)
    # Numba would compile every kernel a second time for read-only arrays.
    return np.require(np.frombuffer(buffer, dtype, buffer.size // np.dtype(dtype).itemsize), requirements="W")
