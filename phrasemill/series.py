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
from phrasemill.periods import LAST_YEAR, PERIOD_SLOTS, WHOLE_CORPUS
from phrasemill.taking import take, take_rows

PERIODS = np.arange(WHOLE_CORPUS, LAST_YEAR + 1, dtype=np.int16)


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
        offsets, [periods, *values] = take_rows(self.offsets, list(self._cells().values()), rows)
        return type(self)(take(self.keys, rows), offsets, periods, dict(zip(self.values, values, strict=True)))

    def slice(self, start: int, end: int) -> Self:
        offsets = self.offsets[start : end + 1]
        first, last = int(offsets[0]), int(offsets[-1])
        values = {name: array[first:last] for name, array in self.values.items()}
        return type(self)(self.keys.slice(start, end - start), offsets - first, self.periods[first:last], values)

    def keep_cells(self, kept: NDArray[np.bool_]) -> Self:
        """Rows left with no cell go too."""
        values = {name: array[kept] for name, array in self.values.items()}
        return type(self)(self.keys, arrays.offsets_from(kept)[self.offsets], self.periods[kept], values)._filled()

    def sum_by_key(self, kept: NDArray[np.bool_] | None = None) -> Self:
        """One row per key, in bucket order, with each period once and in order. Rows not `kept` are left out."""
        return self._summed(*_grouped(self.keys, kept), list(self.values))

    def sum_by_word(self, words: pa.StringArray, slots: int, column: Callable[[str, int], str]) -> Self:
        """The same by the rows' words, given end to end. Each slot has sums of its own, which `column` names."""
        names = [column(name, slot) for name in self.values for slot in range(slots)]
        return self._summed(*_grouped(words, None), names)

    def sum_by_label(self, labels: NDArray[np.int16]) -> Self:
        """Each of PERIODS is summed into its label, or is DROPPED. Rows left with no cell go too."""
        order = np.arange(len(self), dtype=np.int32)
        return self._summed(self.keys, order, order + np.int32(1), list(self.values), labels)._filled()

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

    def _filled(self) -> Self:
        rows = np.flatnonzero(self.lengths)
        return replace(self, keys=take(self.keys, rows), offsets=self.offsets[np.append(rows, len(self))])

    def _summed(
        self, keys: pa.StringArray, order: Array, ends: Array, names: list[str], labels: NDArray[np.int16] = PERIODS
    ) -> Self:
        present = np.zeros(PERIOD_SLOTS, bool)
        cells.mark_periods(self.periods, present)
        used = np.array(sorted(set(labels[present].tolist())), np.int16)  # `np.unique` would import masked arrays.
        places = np.searchsorted(used, labels).astype(np.int16), used, labels is not PERIODS
        work = np.zeros(len(used) // 64 + 1, np.int64), np.zeros(len(used) * len(names), np.int64)
        most = min(len(self.periods) * len(names) // len(self.values), len(keys) * len(used)) + cells.SPARE_CELLS
        offsets, periods = np.zeros(len(keys) + 1, np.int32), np.empty(most, np.int16)
        sums = tuple(np.empty(most, np.int64) for _ in names)
        values = tuple(np.ascontiguousarray(array, np.int64) for array in self.values.values())
        rows = self.offsets, np.ascontiguousarray(self.periods, np.int16), values, order, ends
        if not cells.sum_rows(*rows, *places, *work, offsets, periods, sums):
            raise InputError(
                "the counts of one phrase or word add up to more than 2^63 - 1; scale the corpus's counts down"
            )
        filled: list[Array] = [periods, *sums]
        for array in filled:
            array.resize(offsets[-1], refcheck=False)
        return type(self)(keys, offsets, periods, dict(zip(names, sums, strict=True)))


def _grouped(column: pa.StringArray, kept: NDArray[np.bool_] | None) -> tuple[pa.StringArray, Array, Array]:
    """The distinct keys in bucket order, the rows in the order of those, and where the rows of each key end."""
    keys = Keys(column)
    first_rows = keys.first_rows()
    left_out = len(first_rows)
    if kept is not None:
        first_rows[~kept] = left_out
    sizes = np.bincount(first_rows, minlength=left_out)
    distinct = np.flatnonzero(sizes[:left_out])
    distinct = distinct[bucket_order(keys.buckets()[distinct])]
    borders = arrays.offsets_from(sizes[distinct])
    starts = np.full(left_out + 1, borders[-1], np.int32)
    starts[distinct] = borders[:-1]
    order = np.empty(left_out, np.int32)
    cells.order_by_group(first_rows, starts, order)
    return take(column, distinct), order, borders[1:]


def bucket_order(buckets: Array) -> NDArray[np.int64]:
    """A stable `argsort` of small numbers."""
    order = np.empty(len(buckets), np.int64)
    cells.order_by_group(buckets, arrays.offsets_from(np.bincount(buckets)), order)
    return order
