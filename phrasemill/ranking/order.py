"""The order of a result: period up, score down, count down, phrase by UTF-8 bytes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasemill import arrays
from phrasemill.periods import WHOLE_CORPUS

KEY_COLUMNS = ["period", "score", "count", "phrase"]
_SORT_KEYS = [("period", "ascending"), ("score", "descending"), ("count", "descending"), ("phrase", "ascending")]
_PERIOD_SHIFT = np.uint64(52)


def ranked_order(rows: pa.Table) -> NDArray[np.intp]:
    """NumPy sorts one number ten times as fast as Arrow sorts four columns, so Arrow gets only the ties."""
    keys = _coarse_keys(rows)
    order = np.argsort(keys)
    keys = keys[order]
    same_as_next = np.append(keys[:-1] == keys[1:], False)
    tied = np.flatnonzero(same_as_next | np.roll(same_as_next, 1))
    if len(tied) > 1:
        ties = arrays.take(rows.select(KEY_COLUMNS), order[tied])
        order[tied] = order[tied][arrays.to_numpy(pc.sort_indices(ties, _SORT_KEYS))]
    return order


def first_of_each_period(rows: pa.Table, top: int) -> pa.Table:
    order = ranked_order(rows)
    periods = arrays.to_numpy(rows["period"])[order]
    return arrays.take(rows, order[np.arange(len(order)) - np.searchsorted(periods, periods) < top])


class Splitters:
    """Cuts the order into buckets, each within one period, at rows taken evenly from a sample."""

    def __init__(self, sample: pa.Table, count: int, periods: list[int]) -> None:
        stride = len(sample) // count + 1
        self.rows = arrays.take(sample.select(KEY_COLUMNS), ranked_order(sample)[stride::stride])
        self._keys = _coarse_keys(self.rows)
        self._period_starts = _period_keys(np.array(sorted(periods)))
        self._all_keys = np.sort(np.concatenate([self._keys, self._period_starts]))

    def bucket_periods(self) -> NDArray[np.int64]:
        """The period of each bucket."""
        return (self._all_keys >> _PERIOD_SHIFT).astype(np.int64) + WHOLE_CORPUS

    def buckets(self, rows: pa.Table) -> NDArray[np.uint16]:
        keys = _coarse_keys(rows)
        buckets = np.searchsorted(self._all_keys, keys, side="right") - 1
        tied = np.flatnonzero(self._all_keys[buckets] == keys)
        if len(tied):
            # Millions of rows can share one score, and must still spread over buckets.
            mixed = pa.concat_tables([self.rows, arrays.take(rows.select(KEY_COLUMNS), tied)])
            order = ranked_order(mixed) - len(self.rows)
            splitters_before = np.cumsum(order < 0)[order >= 0]
            tied = tied[order[order >= 0]]
            buckets[tied] = splitters_before + np.searchsorted(self._period_starts, keys[tied], side="right") - 1
        return buckets.astype(np.uint16)


def _coarse_keys(rows: pa.Table) -> NDArray[np.uint64]:
    """The period and the score's leading bits in one number, which never falls along the order."""
    bits = arrays.to_numpy(rows["score"]).view(np.int64)
    descending = (bits ^ (~(bits >> 63) & np.int64(2**63 - 1))).view(np.uint64)
    return _period_keys(arrays.to_numpy(rows["period"])) | (descending >> (np.uint64(64) - _PERIOD_SHIFT))


def _period_keys(periods: arrays.Array) -> NDArray[np.uint64]:
    return (periods - WHOLE_CORPUS).astype(np.uint64) << _PERIOD_SHIFT
