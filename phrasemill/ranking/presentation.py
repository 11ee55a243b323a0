"""Listed rows under the names, and in the order, that users see."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.periods import WHOLE_CORPUS, period_name
from phrasemill.ranking.flags import FLAGS, labels
from phrasemill.ranking.listing import Listing
from phrasemill.ranking.selection import lengths_of
from phrasemill.taking import take


@dataclass(frozen=True)
class Presentation:
    listing: Listing
    dated: bool

    def plain(self, rows: pa.Table) -> pa.Table:
        """The columns of a TSV row."""
        score, *other_scores = self.listing.measure.columns
        columns = {"phrase": rows["phrase"], score: rows["score"]} | {name: rows[name] for name in other_scores}
        return pa.table(columns if self.listing.contrast else {"decade": self._decades(rows), **columns})

    def rich(self, rows: pa.Table, ranks: arrays.Array) -> pa.Table:
        """Those, then rank, counts and flags. Volumes that the corpus lacks are null, as are words a phrase lacks."""
        shown = self.plain(rows).append_column("rank", arrays.to_arrow(ranks))
        known = {"volumes": arrays.to_numpy(rows["volumes"]) > 0}
        for word in range(3, self.listing.max_words + 1):
            known[f"word{word}_count"] = lengths_of(rows["phrase"]) >= word
        for name in rows.column_names:
            if name.endswith(("count", "volumes")):
                column = arrays.whole(rows[name])
                if (given := known.get(name.removeprefix("background_"))) is not None:
                    column = pc.if_else(arrays.to_arrow(given), column, pa.nulls(len(rows), column.type))
                shown = shown.append_column(name, column)
        return shown.append_column(FLAGS, labels(rows[FLAGS])) if self.listing.flagged else shown

    def _decades(self, rows: pa.Table) -> pa.Array:
        if self.dated:
            return pc.cast(arrays.whole(rows["period"]), pa.int32())
        return take(arrays.strings([period_name(WHOLE_CORPUS)]), np.zeros(len(rows), np.int32))
