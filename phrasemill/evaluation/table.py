"""EvaluateRanking: one row for each measure in each period."""

import io
from collections.abc import Sequence

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Outcome, new_tally
from phrasemill.checkpoints.results import replacing, result_detail, save_preview
from phrasemill.errors import InputError
from phrasemill.evaluation.ranks import gold_ranks
from phrasemill.options import suffix_of
from phrasemill.periods import period_name
from phrasemill.phrasing import amount
from phrasemill.ranking.formats import FORMATS, TSV
from phrasemill.ranking.listing import Listing


def build(
    build: Build, listings: Sequence[Listing], gold: frozenset[str], cutoffs: Sequence[int], address: str
) -> None:
    phrases = arrays.strings(gold)
    lists = [
        (one.measure.name, ranks) for one in listings for ranks in gold_ranks(build, one.measure.name, one, phrases)
    ]
    if not lists:
        raise InputError(
            f"of the gold list's {amount(len(gold), 'phrase')}, such as '{min(gold)}', none is among those ranked. "
            "Check --gold, --lang, --max-words and the limits on counts"
        )
    lists.sort(key=lambda entry: entry[1].period)
    rows = arrays.table(
        {
            "decade": arrays.strings(period_name(ranks.period) for _, ranks in lists),
            "measure": arrays.strings(measure for measure, _ in lists),
            "phrases": np.array([ranks.listed for _, ranks in lists]),
            "gold_phrases": np.array([len(ranks.ranks) for _, ranks in lists]),
            "average_precision": np.array([ranks.average_precision() for _, ranks in lists]),
            **{f"precision_at_{k}": np.array([ranks.precision_at(k) for _, ranks in lists]) for k in cutoffs},
        }
    )
    text = "\t".join(rows.column_names).encode() + b"\n" + bytes(TSV.render(rows))
    chosen = FORMATS[suffix_of(address)]
    with replacing(address) as file:
        chosen.join(file, rows.schema, [io.BytesIO(text if chosen is TSV else chosen.render(rows))])
    preview = save_preview(build.checkpoint, [text])
    build.commit(Outcome([], [preview], new_tally(), [result_detail(address)]), rows_out=len(rows))
