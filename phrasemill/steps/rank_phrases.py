"""RankPhrases: select what is listed, sort it, and publish the result."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import File, Outcome, new_tally
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.results import save_preview
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.ranking.formats import FORMATS, TSV
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT, PREVIEW_ROWS, Listing, check_limits, periods_listed
from phrasemill.ranking.presentation import Presentation
from phrasemill.ranking.selection import Selection
from phrasemill.ranking.sorting import SortRows, opened, publish, select
from phrasemill.taking import take

PREVIEW = ".preview"
_HIGHEST = ("highest", "highest_of_all")


@dataclass(frozen=True)
class SortPhrases(SortRows):
    presentation: Presentation
    last_period: int

    def show(self, rows: pa.Table, ranks: Array) -> pa.Table:
        return self.presentation.rich(rows, ranks) if self.format.with_counts else self.presentation.plain(rows)

    def note(self, rows: pa.Table, order: Array, out: Output) -> None:
        out.tally["listed"]["rows"] += len(order)
        if len(previewed := order if self.top else self._best(rows, order)):
            out.attach(PREVIEW, [TSV.render(self.presentation.plain(take(rows, previewed)))])

    def _best(self, rows: pa.Table, order: Array) -> Array:
        if self.presentation.listing.contrast:
            return order[:PREVIEW_ROWS]
        latest = arrays.to_numpy(rows["period"]) == self.last_period
        frequent = arrays.to_numpy(rows["count"]) >= PREVIEW_MIN_COUNT
        return np.compress((latest & frequent)[order], order)[:PREVIEW_ROWS]


def build(build: Build, listing: Listing, address: str, suffix: str) -> None:
    scored, result_format = build.manifests["scored"], FORMATS[suffix]
    periods = periods_listed(listing, scored)
    check_limits(listing, scored)
    selection = Selection(listing, scored.record.tally, result_format.with_counts)
    selected = select(build, selection, build.input("scored").select(*selection.columns_read()), periods)
    presentation = Presentation(listing, periods != [WHOLE_CORPUS])
    sort = SortPhrases(result_format, selected.rows_before, listing.top, presentation, selected.last_period)
    published = publish(build, sort, selected, address)

    seen = selected.outcome.details
    highest = {name: max((detail[name] for detail in seen if name in detail), default=None) for name in _HIGHEST}
    details = [*published.details, {**highest, "last_period": selected.last_period}]
    tally = new_tally({"listed": selected.outcome.tally["listed"]}, published.tally)
    preview = _save_preview(build, published, None if listing.top else PREVIEW_ROWS)
    build.commit(Outcome([], [preview], tally, details), rows_out=tally["listed"]["rows"])


def _save_preview(build: Build, published: Outcome, most_rows: int | None) -> File:
    pieces = opened(build.work_dir, (file for file in published.attachments if file.path.endswith(PREVIEW)))
    return save_preview(build.checkpoint, islice((line for piece in pieces for line in piece), most_rows))
