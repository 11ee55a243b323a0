"""Between the scan and the word rules: the rows of a shuffled table, gathered by n-gram."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.budget import Budget
from phrasemill.keys import Keys
from phrasemill.reading.scanner import Runs
from phrasemill.series import Series, bucket_order

PILES = 32


def gathered(pieces: Iterable[Runs], budget: Budget) -> Iterator[Runs]:
    pieces = iter(pieces)
    first = next(pieces, None)
    if first is not None:
        pieces = chain([first], pieces)
        yield from _summed(pieces, budget) if _is_shuffled(first.ngrams) else pieces


def _is_shuffled(piece: Series) -> bool:
    """A guess, on which only speed depends: the rows of an n-gram do not follow each other, nor does the alphabet."""
    falling: int = pc.less(piece.keys[1:], piece.keys[:-1]).true_count
    return len(piece.periods) < 1.1 * len(piece) and falling > len(piece) / 4


def _summed(pieces: Iterable[Runs], budget: Budget) -> Iterator[Runs]:
    """Hold as many rows as memory allows, so that each n-gram goes on once for all of them.

    They are dealt by hash into piles, each of which is then summed within the processor's cache.
    """
    # The word rules and the output need their working copies beside these rows.
    room = 4 * budget.partition_bytes - 3 * budget.preferred_partition_bytes
    held: list[tuple[Series, list[int]]] = []
    size = 0
    for batch in chain(map(_with_rows_in_cells, pieces), [None]):
        if batch is not None:
            piles = Keys(batch.keys).buckets() // (2**16 // PILES)
            starts = arrays.offsets_from(np.bincount(piles, minlength=PILES)).tolist()
            held.append((batch.take(bucket_order(piles)), starts))
            size += batch.nbytes
        if held and (batch is None or size >= room):
            for pile in range(PILES):
                yield _as_runs(Series.concat([rows.slice(at[pile], at[pile + 1]) for rows, at in held]).sum_by_key())
            held, size = [], 0


def _with_rows_in_cells(runs: Runs) -> Series:
    """There they are summed like any count."""
    rows = np.zeros(len(runs.ngrams.periods), np.int64)
    rows[runs.ngrams.offsets[:-1]] = runs.rows
    return replace(runs.ngrams, values={**runs.ngrams.values, "rows": rows})


def _as_runs(ngrams: Series) -> Runs:
    values = dict(ngrams.values)
    rows = np.add.reduceat(values.pop("rows"), ngrams.offsets[:-1])
    return Runs(replace(ngrams, values=values), rows)
