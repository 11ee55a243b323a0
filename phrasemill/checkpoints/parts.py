"""Reading rows on disk: Parquet parts whose row groups each hold a narrow range of buckets."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.budget import MB
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.footers import FOOTERS
from phrasemill.checkpoints.manifest import CELLS, File
from phrasemill.errors import StorageError
from phrasemill.storage import Entry, is_local

BUCKETS = range(2**16)
_TRIMMED_AT_A_TIME = 2 * MB


class _Piece(NamedTuple):
    """Some row groups of a part as they are stored, with the cells of their lists apart if any are wanted."""

    rows: pa.Table
    cells: pa.Table = None
    cells_address: str = ""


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
        pieces: list[_Piece] = []
        held, aligned = 0, self._is_aligned(buckets)

        def drain() -> pa.Table:
            return _joined(pieces) if aligned else _only(_joined(pieces), buckets)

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
                        pieces.append(read(pending))
                        pending = []
                    if held >= batch_bytes:
                        yield drain()
                        held = 0
        if pieces:
            yield drain()

    def read(self, buckets: range) -> pa.Table:
        """The rows of other buckets that share their row groups are dropped on the way, as they need not fit."""
        if tables := list(self.batches(buckets, math.inf if self._is_aligned(buckets) else _TRIMMED_AT_A_TIME)):
            return pa.concat_tables(tables)
        with self._open(self.parts[0], 0) as read:
            return _joined([read([])])

    def _is_aligned(self, buckets: range) -> bool:
        """Whether the row groups that hold these buckets hold no others."""
        return all(
            buckets.start <= part.row_groups[groups[0]][0] and part.row_groups[groups[-1]][1] <= buckets.stop
            for part in self.parts
            if (groups := _groups_in(part, buckets))
        )

    @contextmanager
    def _open(self, part: File, last_group: int) -> Iterator[Callable[[list[int]], _Piece]]:
        """Gives a function that reads some of the part's row groups."""
        wanted = self.columns and {*self.columns, "bucket"}
        with closing(_Reader(self.work_dir, part, last_group)) as rows:
            if not part.cells or (wanted and wanted <= set(rows.names)):
                yield lambda groups: _Piece(rows.read(groups, wanted))
                return
            with closing(_Reader(self.work_dir, part.cells, last_group)) as cells:
                counted = wanted and {*wanted, CELLS}
                yield lambda groups: _Piece(rows.read(groups, counted), cells.read(groups, wanted), cells.address)


class _Reader:
    """One Parquet file of a part."""

    def __init__(self, work_dir: WorkDir, file: File, last_group: int) -> None:
        self.address = work_dir / file.path
        self._local = is_local(self.address)
        footer = None
        with self._explained():
            if self._local:
                source = pa.OSFile(self.address)
            else:
                entry = Entry(self.address, file.size)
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

    def close(self) -> None:
        self._file.close(force=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowInvalid) as error:
            raise _unreadable(self.address, str(error)) from error


def _unreadable(address: str, cause: str) -> StorageError:
    return StorageError(f"cannot read the checkpoint file {address} ({cause}); delete it and run the command again")


def _joined(pieces: list[_Piece]) -> pa.Table:
    """It empties the list, so that the rows are freed when their user is done with them."""
    tables = [piece.rows for piece in pieces if piece.cells is None]
    if apart := [piece for piece in pieces if piece.cells is not None]:
        tables.append(_with_lists(apart))
    pieces.clear()
    return pa.concat_tables(tables)


def _with_lists(pieces: list[_Piece]) -> pa.Table:
    """Each of the rows with its own stretch of the cells. Piece by piece, this would cost more than reading."""
    rows = pa.concat_tables(piece.rows for piece in pieces)
    cells = pa.concat_tables(piece.cells for piece in pieces)
    offsets, row, cell = arrays.offsets_from(arrays.to_numpy(rows[CELLS])), 0, 0
    for piece in pieces:
        row, cell = row + len(piece.rows), cell + len(piece.cells)
        if offsets[row] != cell:
            raise _unreadable(piece.cells_address, "it does not match its rows")
    lists = {name: arrays.lists(offsets, arrays.to_numpy(cells[name])) for name in cells.column_names}
    scalars = {name: rows[name] for name in rows.column_names if name not in (CELLS, "bucket")}
    return arrays.table({**scalars, **lists, "bucket": rows["bucket"]})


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
