"""One row per phrase or word, with its counts by period. Arrow cannot sum or join list columns; this does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill import arrays, cells
from phrasemill.arrays import Array
from phrasemill.errors import InputError
from phrasemill.keys import Keys
from phrasemill.periods import PERIOD_SLOTS


@dataclass(frozen=True)
class Series:
    """Row `i` is `keys[i]` with the cells `offsets[i]:offsets[i + 1]` of `periods` and of each array in `values`."""

    keys: pa.StringArray
    offsets: NDArray[np.int32]
    periods: NDArray[np.int16]
    values: dict[str, NDArray[np.int64]]

    @classmethod
    def from_table(cls, table: pa.Table, key: str) -> Self:
        """Every list column but `periods` becomes one of the values."""
        periods = arrays.whole(table["periods"])
        names = [field.name for field in table.schema if pa.types.is_list(field.type) and field.name != "periods"]
        values = {name: arrays.to_numpy(table[name]) for name in names}
        return cls(arrays.whole(table[key]), arrays.offsets_of(periods), arrays.to_numpy(periods), values)

    @classmethod
    def concat(cls, pieces: Sequence[Self]) -> Self:
        if len(pieces) == 1:
            return pieces[0]
        return cls(
            pa.concat_arrays([piece.keys for piece in pieces]),
            arrays.offsets_from(np.concatenate([piece.lengths for piece in pieces])),
            np.concatenate([piece.periods for piece in pieces]),
            {name: np.concatenate([piece.values[name] for piece in pieces]) for name in pieces[0].values},
        )

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def lengths(self) -> NDArray[np.int32]:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def nbytes(self) -> int:
        return int(self.keys.nbytes) + self.offsets.nbytes + sum(array.nbytes for array in self._cells().values())

    def list_columns(self) -> dict[str, pa.ListArray]:
        return {name: arrays.lists(self.offsets, a) for name, a in self._cells().items()}

    def to_table(self, key: str) -> pa.Table:
        return arrays.table({key: self.keys, **self.list_columns(), "bucket": Keys(self.keys).buckets()})

    def take(self, rows: Array) -> Self:
        rows = rows.astype(np.int64, copy=False)
        offsets = arrays.offsets_from(self.lengths[rows])
        values = {name: take_cells(array, self.offsets, rows, offsets[-1]) for name, array in self.values.items()}
        periods = take_cells(self.periods, self.offsets, rows, offsets[-1])
        return type(self)(arrays.take(self.keys, rows), offsets, periods, values)

    def slice(self, start: int, end: int) -> Self:
        offsets = self.offsets[start : end + 1]
        first, last = int(offsets[0]), int(offsets[-1])
        values = {name: array[first:last] for name, array in self.values.items()}
        return type(self)(self.keys.slice(start, end - start), offsets - first, self.periods[first:last], values)

    def keep_cells(self, kept: NDArray[np.bool_]) -> Self:
        """Rows left with no cell go too."""
        offsets = arrays.offsets_from(kept)[self.offsets]
        rows = np.flatnonzero(np.diff(offsets))
        values = {name: array[kept] for name, array in self.values.items()}
        return type(self)(
            arrays.take(self.keys, rows), np.append(offsets[rows], offsets[-1]), self.periods[kept], values
        )

    def sum_by_key(self, kept: NDArray[np.bool_] | None = None) -> Self:
        """One row per key, in bucket order, with each period once and in order. Rows not `kept` are left out."""
        merged, targets = self._merged(kept)
        return replace(
            merged, values={name: _sum_into(a, targets, len(merged.periods)) for name, a in self.values.items()}
        )

    @classmethod
    def sum_apart(cls, pieces: Sequence[Self], column: Callable[[str, int], str]) -> Self:
        """The same over several series, whose values stay apart: `column` names them by name and position."""
        merged, targets = cls.concat([replace(piece, values={}) for piece in pieces])._merged(None)
        by_piece = np.split(targets, np.cumsum([len(piece.periods) for piece in pieces[:-1]], dtype=int))
        sums = {
            column(name, position): _sum_into(piece.values[name], by_piece[position], len(merged.periods))
            for name in pieces[0].values
            for position, piece in enumerate(pieces)
        }
        return replace(merged, values=sums)

    def look_up(self, name: str, rows: NDArray[np.int32], wanted: "Series") -> NDArray[np.int64]:
        """For each cell of `wanted`, the value here in that period and in the row that `rows` names; 0 if none."""
        return self.look_up_among(self.values[name][np.newaxis], np.zeros(len(rows), np.int8), rows, wanted)

    def look_up_among(
        self, columns: Array, column_of: NDArray[np.int8], rows: NDArray[np.int32], wanted: "Series"
    ) -> NDArray[np.int64]:
        """The same, where each row of `wanted` chooses one of several columns of values."""
        found, spread = np.zeros(len(wanted.periods), np.int64), np.full(PERIOD_SLOTS, -1, np.int32)
        asked = rows, column_of, wanted.offsets, wanted.periods
        cells.look_up((self.offsets, self.periods, columns), asked, spread, found)
        return found

    def with_keys(self, keys: pa.StringArray) -> Self:
        return replace(self, keys=keys)

    def _cells(self) -> dict[str, Array]:
        return {"periods": self.periods, **self.values}

    def _merged(self, kept: NDArray[np.bool_] | None) -> tuple[Self, NDArray[np.int32]]:
        """The rows and periods of the sums, and for each cell here the cell that it adds to, or -1."""
        distinct, groups = _group(Keys(self.keys), kept)
        ends = arrays.offsets_from(np.bincount(groups, minlength=len(distinct) + 1))[:-1]
        order = np.empty(len(self), np.int32)
        cells.order_by_group(groups, ends, order)
        offsets, periods = np.zeros(len(distinct) + 1, np.int32), np.empty_like(self.periods)
        targets, places = np.full(len(periods), -1, np.int32), np.full(PERIOD_SLOTS, -1, np.int32)
        cells.merge_rows(self.offsets, self.periods, order, ends[:-1], places, (offsets, periods, targets))
        return type(self)(arrays.take(self.keys, distinct), offsets, periods[: offsets[-1]].copy(), {}), targets


def _group(keys: Keys, kept: NDArray[np.bool_] | None) -> tuple[Array, NDArray[np.int32]]:
    """A row of each distinct key, in bucket order, and each row's place among those. Rows left out come after all."""
    first_rows = keys.first_rows()
    left_out = len(first_rows)
    if kept is not None:
        first_rows[~kept] = left_out
    wanted = np.zeros(left_out + 1, bool)
    wanted[first_rows] = True
    distinct = np.flatnonzero(wanted[:left_out])
    distinct = distinct[np.argsort(keys.buckets()[distinct], kind="stable")]
    group_of = np.full(left_out + 1, len(distinct), np.int32)
    group_of[distinct] = np.arange(len(distinct), dtype=np.int32)
    return distinct, group_of[first_rows]


def take_cells(values: Array, offsets: NDArray[np.int32], rows: NDArray[np.int64], cell_count: int) -> Array:
    taken = np.empty(cell_count, values.dtype)
    cells.copy_rows(values, offsets, rows, taken)
    return taken


def _sum_into(values: NDArray[np.int64], targets: Array, size: int) -> NDArray[np.int64]:
    sums = np.zeros(size, np.int64)
    if not cells.add_into(values, targets, sums):
        raise InputError(
            "the counts of one phrase or word add up to more than 2^63 - 1; scale the corpus's counts down"
        )
    return sums
