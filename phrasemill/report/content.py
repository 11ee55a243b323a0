"""The report's data, cut to a size that a browser opens at once."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from jinja2.utils import htmlsafe_json_dumps

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.errors import StorageError
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT
from phrasemill.report import MOST_TOP, Ranking, Request, steps
from phrasemill.storage import store_for
from phrasemill.trends import TRENDS
from phrasemill.trends.publishing import trend_lists

MOST_ROWS = 40_000
LIST_BYTES = 2_000_000
HISTORY_BYTES = 2_000_000
MOST_HISTORY_CELLS = 2_000_000
"""Phrases times periods: what is fetched before HISTORY_BYTES cuts it."""

Row = dict[str, Any]


def embedded(data: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":"))


def gather(build: Build, request: Request) -> tuple[dict[str, Any], list[str]]:
    """The page's data, and sentences on what it leaves out."""
    totals, trends = build.manifests["trends"].record.tally["total"], trend_lists(build, "trends", request.trends)
    periods = trends.periods
    lists = len(periods) * (len(TRENDS) + sum(len(ranking.results) for ranking in request.rankings))
    top = min(request.trends.top or MOST_TOP, max(MOST_ROWS // lists, 1))
    best = build.compute(partial(trends.best, build.input("trends")))
    numbers = arrays.to_numpy(best["period"])
    best = trends.rich(best, np.arange(1, len(best) + 1) - np.searchsorted(numbers, numbers))
    rows = {ranking.listing.measure.name: _head(ranking, top) for ranking in request.rankings}
    rows["trends"] = _first(best, top)
    while len(embedded(data := _lists(request, rows, top)).encode()) > LIST_BYTES:
        top //= 2

    histories = steps.histories(build, request.histories, data["phrases"][: MOST_HISTORY_CELLS // len(periods)])
    data["histories"] = dict(_histories(histories, data["phrases"], periods)) if histories else {}
    for measure, ranking in zip(data["measures"], request.rankings, strict=True):
        measure["distributions"] = steps.distributions(build, ranking)
    data |= {"periods": periods, "width": request.period_width, "totals": [totals[str(p)] for p in periods]}
    left_out = [f"Each list holds at most its first {top:,} phrases. RankPhrases and FindTrends write the whole lists."]
    if missing := len(data["phrases"]) - len(data["histories"]):
        left_out.append(f"{missing:,} of the lower-ranked phrases have no history here; phrasemill explain gives it.")
    return data, left_out + request.left_out


def _head(ranking: Ranking, top: int) -> list[Row]:
    """The rows of all its results, each once."""
    rows: dict[tuple[Any, str], Row] = {}
    for address in ranking.results:
        content = store_for(address).read(address)
        if content is None:
            raise StorageError(f"{address} was removed during the run; run the command again")
        table = pq.ParquetFile(pa.BufferReader(content)).read()
        rows |= {(row.get("decade"), row["phrase"]): row for row in _first(table, top)}
    score = ranking.listing.measure.columns[0]
    return sorted(rows.values(), key=lambda row: (-row[score], -row["count"], row["phrase"].encode()))


def _first(table: pa.Table, top: int) -> list[Row]:
    return table.filter(arrays.to_arrow(arrays.to_numpy(table["rank"]) <= top)).to_pylist()  # type: ignore[no-any-return]


def _lists(request: Request, rows: dict[str, list[Row]], top: int) -> dict[str, Any]:
    """Rows name their phrase by its number. The best ranks come first, and so are the last to lose their history."""
    rows = {name: [row for row in listed if row["rank"] <= top] for name, listed in rows.items()}
    by_rank = sorted((row for listed in rows.values() for row in listed), key=lambda row: row["rank"])
    numbers = {phrase: number for number, phrase in enumerate(dict.fromkeys(row["phrase"] for row in by_rank))}
    measures = []
    for listing in (ranking.listing for ranking in request.rankings):
        measure, lists = listing.measure, defaultdict(list)
        for row in rows[measure.name]:
            period = row["decade"] if isinstance(row.get("decade"), int) else WHOLE_CORPUS
            scores = (float(f"{row[column]:.5g}") for column in measure.columns)
            lists[period].append([numbers[row["phrase"]], row["count"], row["volumes"], row.get("flags"), *scores])
        measures.append(
            {
                "name": measure.name,
                "summary": measure.summary,
                "contrast": listing.contrast and str(listing.contrast),
                "threshold": listing.min_pmi if measure.thresholds else None,
                "lists": lists,
            }
        )
    trends: dict[int, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in rows["trends"]:
        change = [row["count"], row["earlier_count"], row["cause"]]
        trends[row["decade"]][row["trend"]].append([numbers[row["phrase"]], *change])
    return {"phrases": list(numbers), "measures": measures, "trends": trends, "top": top, "rare": PREVIEW_MIN_COUNT}


def _histories(table: pa.Table, phrases: list[str], periods: tuple[int, ...]) -> Iterator[tuple[int, list[list[int]]]]:
    """For each phrase's number: the places of its periods, its counts, and its npmi in hundredths."""
    rows = {phrase: row for row, phrase in enumerate(table["phrase"].to_pylist())}
    offsets = arrays.offsets_of(arrays.whole(table["periods"]))
    places = np.searchsorted(periods, arrays.to_numpy(table["periods"]))
    columns = [places, arrays.to_numpy(table["counts"]), np.rint(100 * arrays.to_numpy(table["npmi"])).astype(int)]
    room = HISTORY_BYTES
    for number, phrase in enumerate(phrases):
        if (row := rows.get(phrase)) is not None:
            history = [column[offsets[row] : offsets[row + 1]].tolist() for column in columns]
            if (room := room - len(embedded({number: history}))) < 0:
                return
            yield number, history
