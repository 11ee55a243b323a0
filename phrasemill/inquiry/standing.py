"""Where a phrase stands in each period's list, or which limit hides it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.inquiry.lookup import FinishedRun, cells_of
from phrasemill.periods import PERIOD_SLOTS, WHOLE_CORPUS, period_of
from phrasemill.ranking.selection import lengths_of
from phrasemill.taking import take
from phrasemill.totals import FIXED_POINT


@dataclass(frozen=True)
class Cell:
    """A phrase in one period, or in the foreground of a contrast."""

    period: int
    score: float
    count: int
    volumes: int


def standings(run: FinishedRun, phrase: str, cells: list[Cell]) -> dict[int, str]:
    hidden = {cell.period: limit for cell in cells if (limit := _hiding_limit(run, phrase, cell))}
    listed = [cell for cell in cells if cell.period not in hidden]
    ahead, top = _rows_ahead(run, phrase, listed), run.listing.top
    verdicts = {period: f"not listed: {limit}" for period, limit in hidden.items()}
    for cell in listed:
        rank = int(ahead[cell.period]) + 1
        verdict = f"not listed: rank {rank:,} is past --top {top}" if top and rank > top else f"rank {rank:,}"
        if run.listing.measure.thresholds and cell.score < run.listing.min_pmi:
            verdict += ", by the relative rule alone"
        verdicts[cell.period] = verdict
    return verdicts


def _hiding_limit(run: FinishedRun, phrase: str, cell: Cell) -> str | None:
    listing, years = run.listing, run.listing.years
    if (
        years
        and cell.period != WHOLE_CORPUS
        and not period_of(years.first, listing.period_width) <= cell.period <= years.last
    ):
        return f"outside --years {years}"
    for name, own in {"words": len(phrase.split(" ")), "count": cell.count, "volumes": cell.volumes}.items():
        if own < (least := getattr(listing, f"min_{name}")):
            return f"below --min-{name} {least}"
    if listing.measure.thresholds and cell.score < listing.min_pmi:
        below = f"below --min-pmi {listing.min_pmi:g}"
        total = run.ranked.record.tally["score_sum"][str(cell.period)] / FIXED_POINT
        if total <= 0:
            return f"{below}, and the period's sum of scores is not above 0"
        if (share := cell.score / total) < listing.rel_min_pmi:
            return f"{below}, and its share {share:.2g} below --rel-min-pmi {listing.rel_min_pmi:g}"
    return None


def _rows_ahead(run: FinishedRun, phrase: str, cells: list[Cell]) -> arrays.Array:
    """By period. What scores at least as high as a listed phrase passes the thresholds too."""
    listing, own_scores, own_counts = run.listing, np.full(PERIOD_SLOTS, np.inf), np.zeros(PERIOD_SLOTS, np.int64)
    for cell in cells:
        own_scores[cell.period], own_counts[cell.period] = cell.score, cell.count

    def count(scored: pa.Table) -> arrays.Array:
        (periods, offsets), counts = cells_of(scored), arrays.to_numpy(scored["count"])
        scores, own = arrays.to_numpy(scored["score"]), own_scores.take(periods, mode="wrap")
        ahead, tied = scores > own, np.flatnonzero(scores == own)
        phrases = take(scored["phrase"], np.searchsorted(offsets, tied, side="right") - 1)
        earlier, lead = (
            arrays.to_numpy(pc.less(phrases, arrays.string(phrase))),
            counts[tied] - own_counts[periods[tied]],
        )
        ahead[tied] = (lead > 0) | ((lead == 0) & earlier)
        ahead &= counts >= listing.min_count
        if listing.min_volumes:
            ahead &= arrays.to_numpy(scored["volumes"]) >= listing.min_volumes
        if listing.min_words > 2:
            ahead &= np.repeat(lengths_of(scored["phrase"]) >= listing.min_words, np.diff(offsets))
        return np.roll(np.bincount(periods[ahead] - WHOLE_CORPUS, minlength=PERIOD_SLOTS), WHOLE_CORPUS)

    return sum(run.scan(count) if cells else (), np.zeros(PERIOD_SLOTS, np.int64))
