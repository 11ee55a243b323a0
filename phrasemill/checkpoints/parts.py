"""Rows on disk: Parquet parts whose row groups each hold a narrow range of buckets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import itemgetter
from typing import Any, BinaryIO, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.budget import LEAST_ROW_BYTES
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.manifest import File
from phrasemill.errors import StorageError
from phrasemill.storage import Entry, is_local

BUCKETS = range(2**16)
MOST_ROW_GROUPS = 256


@dataclass(frozen=True)
class Dataset:
    """Some columns of the rows in some parts."""

    work_dir: WorkDir
    parts: list[File]
    columns: list[str] | None = None

    def select(self, *columns: str) -> Self:
        return replace(self, columns=list(columns))

    def within(self, buckets: range) -> Self:
        """Without the parts that hold none of these buckets; one stays in any case, for its schema."""
        return replace(self, parts=[part for part in self.parts if _groups_in(part, buckets)] or self.parts[:1])

    def batches(self, buckets: range, batch_bytes: float) -> Iterator[pa.Table]:
        """The rows in these buckets, with their `bucket` column, about `batch_bytes` at a time."""
        tables: list[pa.Table] = []
        held = 0
        for part in self.parts:
            groups = _groups_in(part, buckets)
            if not groups:
                continue
            with self._open(part) as file:
                pending = []
                for group in groups:
                    pending.append(group)
                    held += part.row_groups[group][3]
                    if held >= batch_bytes or group == groups[-1]:
                        tables.append(self._read(file, part, pending, buckets))
                        pending = []
                    if held >= batch_bytes:
                        yield _drain(tables)
                        held = 0
        if tables:
            yield _drain(tables)

    def read(self, buckets: range) -> pa.Table:
        for table in self.batches(buckets, float("inf")):
            return table
        with self._open(self.parts[0]) as file:
            return self._read(file, self.parts[0], [], buckets)

    def _open(self, part: File) -> pq.ParquetFile:
        address = self.work_dir / part.path
        try:
            source = address if is_local(address) else self.work_dir.store.open(Entry(address, part.size))
            # Buffering would call Python from threads of Arrow, which can abort the interpreter at its exit.
            return pq.ParquetFile(source, pre_buffer=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise _damaged(address, error) from error

    def _read(self, file: pq.ParquetFile, part: File, groups: list[int], buckets: range) -> pa.Table:
        columns = self.columns and [name for name in file.schema_arrow.names if name in (*self.columns, "bucket")]
        # Arrow reads a column of all groups before the next. A remote file is read in its own order, in one request.
        runs = [groups] if is_local(self.work_dir.address) or not groups else [[group] for group in groups]
        try:
            table = pa.concat_tables([file.read_row_groups(run, columns, use_threads=False) for run in runs])
        except (OSError, pa.ArrowInvalid) as error:
            raise _damaged(self.work_dir / part.path, error) from error
        if all(buckets.start <= part.row_groups[g][0] and part.row_groups[g][1] <= buckets.stop for g in groups):
            return table
        found = arrays.to_numpy(table["bucket"])
        inside = (found >= buckets.start) & (found <= buckets.stop - 1)
        if 2 * np.count_nonzero(inside) <= len(inside):
            return table.filter(arrays.to_arrow(inside))  # A slice would keep a hot neighbour's rows in memory.
        # Rows lie in sorted runs, so a few slices hold all that are wanted.
        runs = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).tolist()
        return pa.concat_tables([table.slice(start, end - start) for start, end in runs])


def sort_by_bucket(table: pa.Table) -> pa.Table:
    buckets = arrays.to_numpy(table["bucket"])
    return table if np.all(buckets[:-1] <= buckets[1:]) else arrays.take(table, np.argsort(buckets, kind="stable"))


def write_part(file: BinaryIO, tables: list[pa.Table], row_group_bytes: int) -> list[list[int]]:
    """Write tables, each sorted by bucket, as one part, and return the index of its row groups."""
    buckets = [arrays.to_numpy(table["bucket"]) for table in tables]
    size = sum(table.nbytes for table in tables)
    row_bytes = size / sum(map(len, buckets))
    if any(pa.types.is_list(field.type) for field in tables[0].schema):
        row_bytes = max(row_bytes, LEAST_ROW_BYTES)
        size = int(row_bytes * sum(map(len, buckets)))
    group_count = min(max(size // row_group_bytes, 1), MOST_ROW_GROUPS)
    borders = _borders(min(int(b[0]) for b in buckets), max(int(b[-1]) for b in buckets) + 1, group_count)
    cuts = [np.searchsorted(b, borders).tolist() for b in buckets]
    # One hot word can fill a bucket with more rows than a reader should hold.
    most_rows = int(4 * max(row_group_bytes, size / MOST_ROW_GROUPS) / row_bytes) + 1
    index = []
    with pq.ParquetWriter(file, tables[0].schema, **_encoding(tables[0].schema)) as writer:
        for group, (low, high) in enumerate(pairwise(borders)):
            slices = [t.slice(c[group], c[group + 1] - c[group]) for t, c in zip(tables, cuts, strict=True)]
            rows = pa.concat_tables([piece for piece in slices if len(piece)] or slices)
            for start in range(0, len(rows), most_rows):
                piece = rows.slice(start, most_rows)
                writer.write_table(piece, row_group_size=len(piece))
                index.append([low, high, len(piece), int(len(piece) * row_bytes)])
    return index


def _borders(low: int, high: int, count: int) -> list[int]:
    """Borders at multiples of a power of two, so that they coincide in all parts and with partitions."""
    width = 1 << (-(-(high - low) // count) - 1).bit_length()
    return [low, *range(low - low % width + width, high, width), high]


def _encoding(schema: pa.Schema) -> dict[str, Any]:
    """Deltas shrink counts sevenfold at little cost. Compressing text too would add 5% to the time of a run."""
    paths = {f"{f.name}.list.element" if pa.types.is_list(f.type) else f.name: f.type for f in schema}
    kinds = {path: getattr(kind, "value_type", kind) for path, kind in paths.items()}
    return {
        "use_dictionary": False,
        "column_encoding": {path: "DELTA_BINARY_PACKED" for path, kind in kinds.items() if pa.types.is_integer(kind)},
        "compression": "none",
        "write_statistics": False,
        "store_schema": False,
    }


def _groups_in(part: File, buckets: range) -> range:
    groups = part.row_groups
    return range(
        bisect_right(groups, buckets.start, key=itemgetter(1)), bisect_left(groups, buckets.stop, key=itemgetter(0))
    )


def _drain(tables: list[pa.Table]) -> pa.Table:
    """Hand the rows over, so that they are freed when their user is done with them."""
    table = pa.concat_tables(tables)
    tables.clear()
    return table


def _damaged(address: str, error: Exception) -> StorageError:
    return StorageError(f"cannot read the checkpoint file {address} ({error}); delete it and run the command again")
