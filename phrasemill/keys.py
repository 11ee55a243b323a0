"""Phrases and words as keys: their buckets, and telling equal ones apart from others.

Arrow's `dictionary_encode` and `index_in` do the second job, but at a third of the speed and with no stable hash.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasemill.arrays import Array, bytes_of, offsets_of
from phrasemill.bytewise import WINDOW, byte_at, bytes_differing, prefetch, wide, word_at
from phrasemill.compiled import kernel, part

MISSING = -1


class Keys:
    """A column of strings, hashed once."""

    def __init__(self, column: pa.StringArray) -> None:
        self._offsets, self._bytes = offsets_of(column), bytes_of(column)
        self._hashes = np.empty(len(column), np.uint64)
        _hash(self._offsets, self._bytes, self._hashes)
        self._slots: NDArray[np.int32] | None = None

    def buckets(self) -> NDArray[np.uint16]:
        """Stored in checkpoints, so a change to the hash is a change of their format."""
        return (self._hashes >> np.uint64(48)).astype(np.uint16)

    def first_rows(self) -> NDArray[np.int32]:
        """For each row, the first row that holds the same key."""
        self._slots = np.full(2 << len(self._hashes).bit_length(), MISSING, np.int32)
        return self._probe(self, insert=True)

    def find(self, wanted: "Keys") -> NDArray[np.int32]:
        """For each wanted key, the first row here that holds it, or MISSING."""
        if self._slots is None:
            self.first_rows()
        return self._probe(wanted, insert=False)

    def _probe(self, wanted: "Keys", insert: bool) -> NDArray[np.int32]:
        assert self._slots is not None
        rows = np.empty(len(wanted._hashes), np.int32)
        own, other = (self._offsets, self._bytes, self._hashes), (wanted._offsets, wanted._bytes, wanted._hashes)
        _probe(self._slots, own, other, insert, rows)
        return rows


@part
def _mixed(state: np.uint64, word: int) -> np.uint64:
    state = (state ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
    return state ^ (state >> np.uint64(32))


@part
def _last_word(text: Array, start: int, end: int) -> int:
    """The last eight bytes, or all there are."""
    if end - start >= 8:
        return word_at(text, end - 8)
    word = 0
    for at in range(start, end):
        word = word << 8 | byte_at(text, at)
    return word


@kernel
def _hash(offsets: Array, text: Array, hashes: Array) -> None:
    for row in range(len(hashes)):
        start, end = wide(offsets[row]), wide(offsets[row + 1])
        state = _mixed(np.uint64(0), end - start)
        for at in range(start, end - 8, 8):
            state = _mixed(state, word_at(text, at))
        hashes[row] = _mixed(_mixed(state, _last_word(text, start, end)), wide(0))


@part
def _same_text(text: Array, start: int, end: int, other: Array, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    if end - start <= WINDOW <= min(len(text) - start, len(other) - other_start):
        return not bytes_differing(text, start, other, other_start) & (1 << end - start) - 1
    difference = _last_word(text, start, end) ^ _last_word(other, other_start, other_end)
    for step in range(0, end - start - 8, 8):
        difference |= word_at(text, start + step) ^ word_at(other, other_start + step)
    return difference == 0


@kernel
def _probe(slots: Array, own: tuple[Array, ...], wanted: tuple[Array, ...], insert: bool, rows: Array) -> None:
    """Linear probing in a table that is at most half full."""
    offsets, text, hashes = own
    wanted_offsets, wanted_text, wanted_hashes = wanted
    mask = len(slots) - 1
    last = len(rows) - 1
    for row in range(len(rows)):
        # Each of a probe's three loads misses the cache and needs the one before, so they start some rows apart.
        prefetch(slots, np.int64(wanted_hashes[np.uint64(min(row + 24, last))]) & mask)
        soon = slots[np.uint64(np.int64(wanted_hashes[np.uint64(min(row + 16, last))]) & mask)]
        prefetch(hashes, soon), prefetch(offsets, soon)
        soon = slots[np.uint64(np.int64(wanted_hashes[np.uint64(min(row + 8, last))]) & mask)]
        prefetch(text, offsets[np.uint64(max(soon, 0))])
        slot = np.int64(wanted_hashes[row]) & mask
        found = slots[slot]
        while found != MISSING and not (
            hashes[found] == wanted_hashes[row]
            and _same_text(
                text, offsets[found], offsets[found + 1], wanted_text, wanted_offsets[row], wanted_offsets[row + 1]
            )
        ):
            slot = (slot + 1) & mask
            found = slots[slot]
        if found == MISSING and insert:
            found = slots[slot] = row
        rows[row] = found
