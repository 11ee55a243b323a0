"""One row per phrase or word, with its counts by period."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


@dataclass(frozen=True)
class Series:
    """Row `i` is `keys[i]` with the cells `offsets[i]:offsets[i + 1]` of `periods` and of each array in `values`."""

    keys: pa.StringArray
    offsets: NDArray[np.int32]
    periods: NDArray[np.int16]
    values: dict[str, NDArray[np.int64]]
