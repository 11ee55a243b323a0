"""Writing a part: its rows in one Parquet file, and the cells of their lists in another.

Parquet marks each value of a list with its place in the row, which takes Arrow four times as long as the value does.
The lists of a row all have one length, so that length is stored once, and their values as plain columns.
"""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.budget import LEAST_ROW_BYTES
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.footers import FOOTERS
from phrasemill.checkpoints.manifest import CELLS, File
from phrasemill.series import bucket_order
from phrasemill.storage import is_local
from phrasemill.taking import take

MOST_ROW_GROUPS = 256

Span = tuple[int, int]
"""Where some rows of a table start and end."""


def sort_by_bucket(table: pa.Table) -> pa.Table:
    buckets = arrays.to_numpy(table["bucket"])
    return table if np.all(buckets[:-1] <= buckets[1:]) else take(table, bucket_order(buckets))


def write_part(work_dir: WorkDir, path: str, tables: list[pa.Table], row_group_bytes: int) -> File:
    """Write tables, each sorted by bucket, in row groups that each hold a narrow range of buckets."""
    flat = [_Flat.of(table) for table in tables]
    row_bytes = sum(table.nbytes for table in tables) / sum(map(len, tables))
    if flat[0].cells.num_columns:
        row_bytes = max(row_bytes, LEAST_ROW_BYTES)
    buckets = [arrays.to_numpy(table["bucket"]) for table in tables]
    index, groups = [], []
    for low, high, spans in _row_groups(buckets, row_bytes, row_group_bytes):
        count = sum(end - start for start, end in spans.values())
        index.append([low, high, count, int(count * row_bytes)])
        groups.append([(flat[table], span) for table, span in spans.items()])
    cells = None
    if flat[0].cells.num_columns:
        folder, name = posixpath.split(path)
        in_groups = ([table.cells_in(span) for table, span in group] for group in groups)
        cells = _write(work_dir, posixpath.join(folder, CELLS, name), flat[0].cells.schema, in_groups)
    in_groups = ([table.rows_in(span) for table, span in group] for group in groups)
    return replace(_write(work_dir, path, flat[0].rows.schema, in_groups), row_groups=index, cells=cells)


@dataclass(frozen=True)
class _Flat:
    """A table without its lists, and their values end to end."""

    rows: pa.Table
    cells: pa.Table
    offsets: arrays.Array

    @staticmethod
    def of(table: pa.Table) -> "_Flat":
        lists = {f.name: arrays.whole(table[f.name]) for f in table.schema if pa.types.is_list(f.type)}
        if not lists:
            return _Flat(table, table.select([]), np.empty(0))
        offsets, *others = map(arrays.offsets_of, lists.values())
        assert all(np.array_equal(offsets, other) for other in others)
        scalars = {name: table[name] for name in table.column_names if name not in (*lists, "bucket")}
        rows = arrays.table({**scalars, CELLS: np.diff(offsets), "bucket": table["bucket"]})
        return _Flat(rows, arrays.table({name: column.flatten() for name, column in lists.items()}), offsets)

    def rows_in(self, span: Span) -> pa.Table:
        return self.rows.slice(span[0], span[1] - span[0])

    def cells_in(self, span: Span) -> pa.Table:
        return self.cells.slice(self.offsets[span[0]], self.offsets[span[1]] - self.offsets[span[0]])


def _row_groups(
    buckets: list[arrays.Array], row_bytes: float, row_group_bytes: int
) -> Iterable[tuple[int, int, dict[int, Span]]]:
    """Each group's range of buckets, and its rows in each table that has any."""
    size = int(row_bytes * sum(map(len, buckets)))
    group_count = min(max(size // row_group_bytes, 1), MOST_ROW_GROUPS)
    borders = _borders(min(int(b[0]) for b in buckets), max(int(b[-1]) for b in buckets) + 1, group_count)
    # A border of 65,536 does not fit the buckets' type, and a wider one would have NumPy convert them all.
    cuts = [[*np.searchsorted(b, np.array(borders[:-1], b.dtype)).tolist(), len(b)] for b in buckets]
    # One hot word can fill a bucket with more rows than a reader should hold.
    most_rows = int(4 * max(row_group_bytes, size / MOST_ROW_GROUPS) / row_bytes) + 1
    for group, (low, high) in enumerate(pairwise(borders)):
        spans: dict[int, Span] = {}
        room = most_rows
        for table, cut in enumerate(cuts):
            start, end = cut[group : group + 2]
            while start < end:
                taken = min(end - start, room)
                spans[table], start, room = (start, start + taken), start + taken, room - taken
                if not room:
                    yield low, high, spans
                    spans, room = {}, most_rows
        if spans:
            yield low, high, spans


def _borders(low: int, high: int, count: int) -> list[int]:
    """Borders at multiples of a power of two, so that they coincide in all parts and with partitions."""
    width = 1 << (-(-(high - low) // count) - 1).bit_length()
    return [low, *range(low - low % width + width, high, width), high]


def _write(work_dir: WorkDir, path: str, schema: pa.Schema, groups: Iterable[list[pa.Table]]) -> File:
    footers: list[pq.FileMetaData] = []
    with (
        work_dir.create(path) as file,
        # Each write that reaches Python must wait for the GIL.
        pa.output_stream(file, buffer_size=2**18) as stream,
        pq.ParquetWriter(stream, schema, metadata_collector=footers, **_encoding(schema)) as writer,
    ):
        for pieces in groups:
            rows = pa.concat_tables(pieces)
            writer.write_table(rows, row_group_size=max(len(rows), 1))
    if not is_local(work_dir.address):
        FOOTERS.remember(work_dir / path, *footers)
    return file.written()


def _encoding(schema: pa.Schema) -> dict[str, Any]:
    """Split into their bytes, counts are mostly runs of zeros. Text and scores shrink too little to be worth it."""
    numbers = [field.name for field in schema if pa.types.is_integer(field.type)]
    return {
        "use_dictionary": False,
        "column_encoding": dict.fromkeys(numbers, "BYTE_STREAM_SPLIT"),
        "compression": dict.fromkeys(numbers, "lz4"),
        "write_statistics": False,
        "store_schema": False,
        "write_batch_size": 2**14,
    }
