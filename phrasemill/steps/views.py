"""Which periods a measure sees: each on its own, or summed into the two sides of a contrast."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.cells import DROPPED
from phrasemill.errors import InputError
from phrasemill.periods import WHOLE_CORPUS, Contrast, Years
from phrasemill.series import PERIODS, Series
from phrasemill.steps.columns import side_column
from phrasemill.taking import take


def in_view(series: Series, contrast: Contrast | None) -> Series:
    """Under a contrast, each side is one period named by its first year, and all other years are gone."""
    if contrast is None:
        return series
    labels = np.full_like(PERIODS, DROPPED)
    for years in contrast.sides().values():
        labels[_within(PERIODS, years)] = years.first
    return series.sum_by_label(labels)


def candidates(phrases: Series, contrast: Contrast | None) -> Series:
    """The phrases to be scored. Under a contrast, those seen in the foreground, each with a cell for both sides.

    Phrases that have values must be in view already.
    """
    if contrast is None:
        return phrases
    rows = np.flatnonzero(np.logical_or.reduceat(_within(phrases.periods, contrast.foreground), phrases.offsets[:-1]))
    sides = np.array(side_periods(contrast), np.int16)
    offsets = np.arange(0, 2 * len(rows) + 1, 2, dtype=np.int32)
    both = Series(take(phrases.keys, rows), offsets, np.tile(sides, len(rows)), {})
    return replace(both, values={name: phrases.look_up(name, rows.astype(np.int32), both) for name in phrases.values})


def side_periods(contrast: Contrast) -> list[int]:
    """The periods of a candidate's two cells."""
    return sorted(years.first for years in contrast.sides().values())


def _within(periods: arrays.Array, years: Years) -> arrays.Array:
    return (periods >= years.first) & (periods <= years.last)


def check_sides(contrast: Contrast | None, cells: Counter[str], width: int, kind: str) -> None:
    periods = sorted(map(int, cells))
    for side, years in contrast.sides().items() if contrast else ():
        if not any(years.first <= period <= years.last for period in periods):
            has = "no years" if periods == [WHOLE_CORPUS] else f"them in {_spans(periods, width)}"
            raise InputError(f"the {side} {years} has no {kind}; the corpus has {has}. Choose another --{side}")


def _spans(periods: list[int], width: int) -> str:
    starts = [period for period in periods if period - width not in periods]
    ends = [period + width - 1 for period in periods if period + width not in periods]
    return ", ".join(f"{start}-{end}" for start, end in zip(starts, ends, strict=True))


def undated(keys: pa.StringArray, values: dict[str, arrays.Array]) -> Series:
    """One cell for each key."""
    return Series(keys, np.arange(len(keys) + 1, dtype=np.int32), np.full(len(keys), WHOLE_CORPUS, np.int16), values)


def own_counts(scored: pa.Table, words: int, contrast: Contrast | None) -> Series:
    """The counts and volumes of merged or scored phrases: by period, or those of the foreground."""
    fields = ("counts", "volumes")
    if contrast is None:
        return Series.from_table(scored.select(["phrase", "periods", *fields]), "phrase")
    values = {field: arrays.to_numpy(scored[side_column("foreground", field, range(words))]) for field in fields}
    return undated(arrays.whole(scored["phrase"]), values)


def all_periods(series: Series) -> Series:
    """One row for each key, with the sum of all its periods."""
    return replace(series, periods=np.full_like(series.periods, WHOLE_CORPUS)).sum_by_key()
