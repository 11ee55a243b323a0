"""Between the scan and the word rules: the scan's small pieces gathered into batches worth working on."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.budget import LEAST_ROW_BYTES, Budget
from phrasemill.keys import Keys
from phrasemill.series import Series, bucket_order

PILES = 64


def gathered(pieces: Iterable[Series], budget: Budget) -> Iterator[Series]:
    pieces = iter(pieces)
    first = next(pieces, None)
    if first is not None:
        pieces = chain([first], pieces)
        yield from _joined(_summed(pieces, budget) if _is_shuffled(first) else pieces, budget.batch_bytes)


def _is_shuffled(piece: Series) -> bool:
    """A guess, on which only speed depends: the rows of an n-gram do not follow each other, nor does the alphabet."""
    falling: int = pc.less(piece.keys[1:], piece.keys[:-1]).true_count
    return len(piece.periods) < 1.1 * len(piece) and falling > len(piece) / 4


def _summed(pieces: Iterable[Series], budget: Budget) -> Iterator[Series]:
    """Hold as many rows as memory allows, so that each n-gram goes on once for all of them.

    They are dealt by hash into piles, each of which is then summed within the processor's cache.
    """
    # The word rules and the output need their working copies beside these rows.
    room = 4 * budget.partition_bytes - 3 * budget.preferred_partition_bytes
    held: list[tuple[Series, list[int]]] = []
    size = 0
    for batch in chain(_joined(pieces, 2 * budget.batch_bytes), [None]):
        if batch is not None:
            piles = Keys(batch.keys).buckets() // (2**16 // PILES)
            starts = arrays.offsets_from(np.bincount(piles, minlength=PILES)).tolist()
            held.append((batch.take(bucket_order(piles)), starts))
            size += batch.nbytes
        if held and (batch is None or size >= room):
            for pile in range(PILES):
                yield Series.concat([rows.slice(at[pile], at[pile + 1]) for rows, at in held]).sum_by_key()
            held, size = [], 0


def _joined(pieces: Iterable[Series], batch_bytes: int) -> Iterator[Series]:
    held: list[Series] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += max(piece.nbytes, LEAST_ROW_BYTES * len(piece))
        if size >= batch_bytes:
            batch, held, size = Series.concat(held), [], 0
            yield batch
    if held:
        yield Series.concat(held)
