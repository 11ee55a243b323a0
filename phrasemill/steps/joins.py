"""Looking rows up in an input that a step holds. Unlike the graph's main inputs, these may have no rows at all."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.checkpoints.partitions import Partition
from phrasemill.keys import MISSING, Keys
from phrasemill.series import Series


def held_rows(partition: Partition, name: str) -> pa.Table | None:
    rows = partition.whole(name) if partition.inputs[name].parts else None
    return rows if rows else None


class Index:
    """A held input of phrases with counts by period. A phrase's rows are summed."""

    def __init__(self, partition: Partition, name: str) -> None:
        rows = held_rows(partition, name)
        self._series = Series.from_table(rows, "phrase").sum_by_key() if rows else None
        self._keys = Keys(self._series.keys) if self._series else None

    def rows_of(self, phrases: pa.StringArray) -> NDArray[np.int32]:
        return self._keys.find(Keys(phrases)) if self._keys else np.full(len(phrases), MISSING, np.int32)

    def cells_of(self, wanted: Series, field: str = "counts") -> NDArray[np.int64]:
        """The value for each cell of `wanted`, or 0."""
        if not self._series:
            return np.zeros(len(wanted.periods), np.int64)
        return self._series.look_up(field, self.rows_of(wanted.keys), wanted)
