"""GroupPrefixes: count a phrase whose first word has a prefix under the bare phrase, where the corpus bears it out."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.checkpoints.parts import Dataset
from phrasemill.keys import MISSING, Keys
from phrasemill.series import Series
from phrasemill.steps.filter_stopwords import add_phrases
from phrasemill.steps.joins import addressed, held_rows
from phrasemill.steps.views import all_periods
from phrasemill.taking import take

MOST_FORM_PER_BASE = 4
"""A base that is much rarer than its form is more likely a broken word."""


@dataclass(frozen=True)
class ProposeBases(Step):
    prefixes: tuple[str, ...]

    def run(self, partition: Partition, out: Output) -> None:
        last_letters = sorted({prefix[-1] for prefix in self.prefixes})
        for batch in partition.batches("phrases"):
            phrases = all_periods(Series.from_table(batch, "phrase"))
            for prefix in self.prefixes:
                rows = np.flatnonzero(arrays.matches(phrases.keys, f"^{prefix}[^ ]{{2}}"))
                forms = take(phrases.keys, rows)
                columns = {
                    "form": forms,
                    "base": pc.utf8_slice_codeunits(forms, len(prefix)),
                    "count": phrases.values["counts"][rows],
                    "last_letter": np.full(len(rows), 1 << last_letters.index(prefix[-1]), np.int32),
                }
                out.add(addressed(columns, "base"))


class Link(Step):
    """A base takes the forms that are no commoner than it. With prefixes of two kinds, it takes commoner ones too."""

    held = ("phrases", "forms")

    def run(self, partition: Partition, out: Output) -> None:
        phrases, forms = held_rows(partition, "phrases"), held_rows(partition, "forms")
        if not (phrases and forms):
            return
        bases = all_periods(Series.from_table(phrases, "phrase"))
        rows = Keys(bases.keys).find(Keys(arrays.whole(forms["base"])))
        forms, rows = forms.filter(arrays.to_arrow(rows != MISSING)), rows[rows != MISSING]
        letters = np.zeros(len(bases), np.int32)
        np.bitwise_or.at(letters, rows, arrays.to_numpy(forms["last_letter"]))
        allowed = np.where(np.bitwise_count(letters[rows]) > 1, float(MOST_FORM_PER_BASE), 1.0)
        links = forms.filter(arrays.to_arrow(arrays.to_numpy(forms["count"]) <= allowed * bases.values["counts"][rows]))
        out.add(addressed({"form": links["form"], "base": links["base"]}, "form"))


class Move(Step):
    """Only the rows that have a base, under its name."""

    held = ("links",)

    def run(self, partition: Partition, out: Output) -> None:
        if not (links := held_rows(partition, "links")):
            return
        shortest_first = take(links, np.argsort(arrays.to_numpy(pc.binary_length(links["base"]))))
        forms, bases = Keys(arrays.whole(shortest_first["form"])), arrays.whole(shortest_first["base"])
        for batch in partition.batches("phrases"):
            phrases = Series.from_table(batch, "phrase")
            rows = forms.find(Keys(phrases.keys))
            moved = phrases.take(np.flatnonzero(rows != MISSING))
            out.add(moved.with_keys(take(bases, rows[rows != MISSING])).to_table("phrase"))


class Gather(Step):
    held = ("phrases", "links")

    def run(self, partition: Partition, out: Output) -> None:
        phrases, links = Series.from_table(partition.whole("phrases"), "phrase"), held_rows(partition, "links")
        forms = pc.unique(links["form"]) if links else pa.nulls(0, pa.string())
        out.tally["grouped"]["forms"] += len(forms)
        add_phrases(phrases.sum_by_key(~arrays.to_numpy(pc.is_in(phrases.keys, forms))), out)


def build(build: Build, prefixes: tuple[str, ...]) -> None:
    phrases = build.input("phrases")
    counts = phrases.select("phrase", "periods", "counts")
    forms = build.dataset(build.apply(ProposeBases(prefixes), {"phrases": counts}, "forms"))
    links = build.dataset(build.apply(Link(), {"phrases": counts, "forms": forms}, "links"))
    # A base can itself be a form, so rows move until they come to rest. Each move shortens them.
    moves: list[Dataset] = [phrases]
    while moves[-1].parts:
        moves.append(build.dataset(build.apply(Move(), {"phrases": moves[-1], "links": links}, f"move{len(moves)}")))
    everywhere = replace(phrases, parts=[part for rows in moves for part in rows.parts])
    build.commit(build.apply(Gather(), {"phrases": everywhere, "links": links}))
