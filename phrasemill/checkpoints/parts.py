"""Reading rows on disk: Parquet parts whose row groups each hold a narrow range of buckets."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import BinaryIO, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.footers import FOOTERS
from phrasemill.checkpoints.manifest import CELLS, File
from phrasemill.errors import StorageError
from phrasemill.storage import Entry, is_local

BUCKETS = range(2**16)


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
            with self._open(part, groups[-1]) as read:
                pending = []
                for group in groups:
                    pending.append(group)
                    held += part.row_groups[group][3]
                    if held >= batch_bytes or group == groups[-1]:
                        low, high = part.row_groups[pending[0]][0], part.row_groups[group][1]
                        inside = buckets.start <= low and high <= buckets.stop
                        tables.append(read(pending) if inside else _only(read(pending), buckets))
                        pending = []
                    if held >= batch_bytes:
                        yield _drain(tables)
                        held = 0
        if tables:
            yield _drain(tables)

    def read(self, buckets: range) -> pa.Table:
        for table in self.batches(buckets, float("inf")):
            return table
        with self._open(self.parts[0], 0) as read:
            return read([])

    @contextmanager
    def _open(self, part: File, last_group: int) -> Iterator[Callable[[list[int]], pa.Table]]:
        """Gives a function that reads some of the part's row groups."""
        wanted = self.columns and {*self.columns, "bucket"}
        with closing(_Reader(self.work_dir, part, last_group)) as rows:
            if not part.cells or (wanted and wanted <= set(rows.names)):
                yield lambda groups: rows.read(groups, wanted)
                return
            with closing(_Reader(self.work_dir, part.cells, last_group)) as cells:
                counted = wanted and {*wanted, CELLS}
                yield lambda groups: cells.read_as_lists(groups, wanted, rows.read(groups, counted))


class _Reader:
    """One Parquet file of a part."""

    def __init__(self, work_dir: WorkDir, file: File, last_group: int) -> None:
        self._address = work_dir / file.path
        self._local = is_local(self._address)
        source: str | BinaryIO = self._address
        footer = None
        with self._explained():
            if not self._local:
                entry = Entry(self._address, file.size)
                footer = FOOTERS.of(entry)
                last = footer.row_group(last_group).column(footer.num_columns - 1)
                source = work_dir.store.open_until(entry, last.data_page_offset + last.total_compressed_size)
            # Buffering would call Python from threads of Arrow, which can abort the interpreter at its exit.
            self._file = pq.ParquetFile(source, metadata=footer, pre_buffer=False)
        self.names: list[str] = self._file.schema_arrow.names

    def read(self, groups: list[int], wanted: Collection[str] | None) -> pa.Table:
        columns = [name for name in self.names if not wanted or name in wanted]
        # Arrow reads a column of all groups before the next. A remote file is read in its own order, in one request.
        runs = [groups] if self._local or not groups else [[group] for group in groups]
        with self._explained():
            return pa.concat_tables([self._file.read_row_groups(run, columns, use_threads=False) for run in runs])

    def read_as_lists(self, groups: list[int], wanted: Collection[str] | None, rows: pa.Table) -> pa.Table:
        """Each of the rows with its own stretch of these cells."""
        cells, offsets = self.read(groups, wanted), arrays.offsets_from(arrays.to_numpy(rows[CELLS]))
        if offsets[-1] != len(cells):
            raise self._unreadable("it does not match its rows")
        lists = {name: arrays.lists(offsets, arrays.to_numpy(cells[name])) for name in cells.column_names}
        scalars = {name: rows[name] for name in rows.column_names if name not in (CELLS, "bucket")}
        return arrays.table({**scalars, **lists, "bucket": rows["bucket"]})

    def close(self) -> None:
        self._file.close(force=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowInvalid) as error:
            raise self._unreadable(str(error)) from error

    def _unreadable(self, cause: str) -> StorageError:
        return StorageError(
            f"cannot read the checkpoint file {self._address} ({cause}); delete it and run the command again"
        )


def _only(table: pa.Table, buckets: range) -> pa.Table:
    found = arrays.to_numpy(table["bucket"])
    inside = (found >= buckets.start) & (found <= buckets.stop - 1)
    if 2 * np.count_nonzero(inside) <= len(inside):
        return table.filter(arrays.to_arrow(inside))  # A slice would keep a hot neighbour's rows in memory.
    # Rows lie in sorted runs, so a few slices hold all that are wanted.
    runs = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).tolist()
    return pa.concat_tables([table.slice(start, end - start) for start, end in runs])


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
