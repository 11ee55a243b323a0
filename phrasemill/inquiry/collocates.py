"""A word's strongest partners in each period."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.errors import InputError, OptionError
from phrasemill.inquiry.layout import columns, number
from phrasemill.inquiry.lookup import FinishedRun, cells_of
from phrasemill.periods import WHOLE_CORPUS, Years, period_name, period_of
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT
from phrasemill.ranking.order import first_of_each_period
from phrasemill.taking import take


def collocates(run: FinishedRun, text: str, top: int, min_count: int | None, years: Years | None) -> list[str]:
    """Thresholds and the run's other limits do not apply. With no `min_count`, rare phrases show only if all are."""
    if len(tokens := run.spelling(text)) != 1:
        raise OptionError(f"give one word, not '{text}'; phrasemill explain takes a phrase")
    [word], listing = tokens, run.listing
    least = [PREVIEW_MIN_COUNT, 1] if min_count is None else [min_count]

    def best_of(scored: pa.Table) -> list[pa.Table]:
        rows = _flat(scored.filter(_holds(scored["phrase"], word, listing.max_words)))
        periods, counts = arrays.to_numpy(rows["period"]), arrays.to_numpy(rows["count"])
        wanted = np.ones(len(rows), bool)
        if years:
            first = period_of(years.first, listing.period_width)
            wanted = (periods == WHOLE_CORPUS) | ((periods >= first) & (periods <= years.last))
        return [first_of_each_period(take(rows, np.flatnonzero(wanted & (counts >= n))), top) for n in least]

    for count, pieces in zip(least, zip(*run.scan(best_of), strict=True), strict=False):
        if rows := first_of_each_period(pa.concat_tables(pieces), top).to_pylist():
            name, contrast = listing.measure.name, listing.contrast
            title = f"{word}: the strongest partners by {name}" + (f", {contrast}" if contrast else "")
            table = [
                [
                    str(contrast.foreground) if contrast else period_name(row["period"]),
                    number(row["score"]),
                    number(row["count"]),
                    row["phrase"],
                ]
                for row in rows
            ]
            return [
                title + f", seen at least {count} times" * (count > 1),
                "",
                *columns([["period", name, "count", "phrase"], *table]),
            ]
    limited = " within these limits" if years or least[-1] > 1 else ""
    raise InputError(f"no scored phrase holds '{word}'{limited}. It may be a stop word, or absent from the corpus")


def _holds(phrases: pa.ChunkedArray, word: str, max_words: int) -> pa.ChunkedArray:
    places = [pc.starts_with(phrases, f"{word} "), pc.ends_with(phrases, f" {word}")]
    if max_words > 2:
        places.append(pc.match_substring(phrases, f" {word} "))
    return reduce(pc.or_, places)


def _flat(scored: pa.Table) -> pa.Table:
    periods, offsets = cells_of(scored)
    phrases = take(scored["phrase"], np.repeat(np.arange(len(scored)), np.diff(offsets)))
    cells = {name: arrays.to_numpy(scored[name]) for name in ("score", "count")}
    return arrays.table({"period": periods, "phrase": phrases, **cells})
