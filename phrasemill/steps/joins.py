"""Looking rows up in an input that a step holds. Unlike the graph's main inputs, these may have no rows at all."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.checkpoints.partitions import Partition
from phrasemill.keys import MISSING, Keys
from phrasemill.series import Series


def held_rows(partition: Partition, name: str) -> pa.Table | None:
    rows = partition.whole(name) if partition.inputs[name].parts else None
    return rows if rows else None


def addressed(columns: dict[str, Any], key: str) -> pa.Table:
    """A table whose rows go to the partition that holds their `key`."""
    return arrays.table({**columns, "bucket": Keys(arrays.whole(columns[key])).buckets()})


def columns_of(rows: pa.Table) -> dict[str, Any]:
    return {name: arrays.whole(rows[name]) for name in rows.column_names if name != "bucket"}


class Index:
    """A held input of phrases or words, with counts by period. The rows of one key are summed."""

    def __init__(self, partition: Partition, name: str, key: str = "phrase") -> None:
        rows = held_rows(partition, name)
        self._series = Series.from_table(rows, key).sum_by_key() if rows else None
        self._keys = Keys(self._series.keys) if self._series else None

    def rows_of(self, keys: pa.StringArray) -> NDArray[np.int32]:
        return self._keys.find(Keys(keys)) if self._keys else np.full(len(keys), MISSING, np.int32)

    def cells_of(self, wanted: Series, field: str) -> NDArray[np.int64]:
        """The value for each cell of `wanted`, or 0."""
        if not self._series:
            return np.zeros(len(wanted.periods), np.int64)
        return self._series.look_up(field, self.rows_of(wanted.keys), wanted)
