"""FindScanningErrors: the pairs for which the corpus itself has a much more common reading.

Each rule proposes a `mended` reading of a pair, and names two words, `one` and `other`. The proposals then travel to
the counts of these three in turn. Few get past the first, since the mended reading must be more common than the pair.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array, string
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.ranking.flags import Flag
from phrasemill.series import Series
from phrasemill.steps.columns import word_column
from phrasemill.steps.count_words import SplitPhrases
from phrasemill.steps.joins import Index, addressed, columns_of
from phrasemill.steps.views import all_periods, undated
from phrasemill.taking import take
from phrasemill.tokens import words_by_slot

ROUTE = ("mended", "one", "other", "phrase")
FIELDS = {"phrase": ["counts"], "word": [word_column("counts", slot) for slot in range(2)]}
# A long s never ends a word. These find the first, second and third f that could be one, and then all at once.
LONG_S = [(rf"^((?:[^f]*f){{{before}}}[^f]*)f(.)", r"\1s\2") for before in range(3)] + [(r"f\B", "s")]

Proposal = tuple[Array, pa.Array, pa.Array, pa.Array]
"""Rows of a batch of pairs, and for each the mended reading and the two words."""


def _join_words(first: pa.Array, second: pa.Array) -> Iterator[Proposal]:
    yield np.arange(len(first)), pc.binary_join_element_wise(first, second, string("")), first, second


def _is_split(pair: Array, joined: Array, first: Array, second: Array) -> Array:
    """The whole word is common, and one of its pieces is seldom seen apart from the other."""
    rarer = np.minimum(first, second)
    confirmed: Array = (joined >= np.maximum(rarer, 3 * pair)) & (2 * pair >= rarer)
    return confirmed


def _restore_s(first: pa.Array, second: pa.Array) -> Iterator[Proposal]:
    for slot, words in enumerate((first, second)):
        for number, (pattern, replacement) in enumerate(LONG_S):
            rows = np.flatnonzero(arrays.matches(words, pattern if number < len(LONG_S) - 1 else "f.*f."))
            pair = [take(first, rows), take(second, rows)]
            misread, pair[slot] = pair[slot], pc.replace_substring_regex(pair[slot], pattern, replacement)
            yield rows, pc.binary_join_element_wise(*pair, string(" ")), misread, pair[slot]


def _is_long_s(pair: Array, mended: Array, misread: Array, restored: Array) -> Array:
    return restored >= 100 * misread


@dataclass(frozen=True)
class Rule:
    flag: Flag
    propose: Callable[[pa.Array, pa.Array], Iterator[Proposal]]
    mended_is_a: str
    confirm: Callable[[Array, Array, Array, Array], Array]


RULES = (Rule(Flag.SPLIT_WORD, _join_words, "word", _is_split), Rule(Flag.LONG_S, _restore_s, "phrase", _is_long_s))


class SumPeriods(Step):
    held = ("pairs",)

    def run(self, partition: Partition, out: Output) -> None:
        out.add(all_periods(Series.from_table(partition.whole("pairs"), "phrase")).to_table("phrase"))


@dataclass(frozen=True)
class Propose(Step):
    rule: Rule

    def run(self, partition: Partition, out: Output) -> None:
        for batch in partition.batches("pairs"):
            pairs = Series.from_table(batch, "phrase")
            for rows, *readings in self.rule.propose(*words_by_slot(pairs.keys, 2)):
                pair = {"phrase": take(pairs.keys, rows), "count": pairs.values["counts"][rows]}
                out.add(addressed(pair | dict(zip(ROUTE, readings, strict=False)), ROUTE[0]))


@dataclass(frozen=True)
class Check(Step):
    rule: Rule
    stop: int
    key: str

    held = ("totals",)

    def run(self, partition: Partition, out: Output) -> None:
        totals, here = Index(partition, "totals", self.key), ROUTE[self.stop]
        for batch in partition.batches("proposals"):
            wanted = undated(arrays.whole(batch[here]), {})
            # A word's count is that of the pairs it starts or of those it ends, whichever is higher.
            found = reduce(np.maximum, (totals.cells_of(wanted, field) for field in FIELDS[self.key]))
            rows = batch.append_column(f"{here}_count", arrays.to_arrow(found))
            if here == "mended":
                rows = rows.filter(arrays.to_arrow(found > arrays.to_numpy(rows["count"])))
            out.add(addressed(self._confirmed(rows) if here == "other" else columns_of(rows), ROUTE[self.stop + 1]))

    def _confirmed(self, rows: pa.Table) -> dict[str, pa.Array]:
        counts = (arrays.to_numpy(rows[name]).astype(float) for name in rows.column_names if name.endswith("count"))
        rows = rows.filter(arrays.to_arrow(self.rule.confirm(*counts)))
        flags = pa.repeat(string(self.rule.flag.label), len(rows))
        return columns_of(rows.select(["phrase", "count", "mended", "mended_count"])) | {"flag": flags}


def build(build: Build) -> None:
    counted = build.input("pairs").select("phrase", "periods", "counts")
    pairs = build.dataset(build.apply(SumPeriods(), {"pairs": counted}, "pairs"))
    words = build.dataset(build.apply(SplitPhrases(2, ("counts",), None), {"phrases": pairs}, "words"))
    totals, found = {"phrase": pairs, "word": words}, []
    for rule in RULES:
        proposals = build.apply(Propose(rule), {"pairs": pairs}, rule.flag.label)
        for stop, key in enumerate((rule.mended_is_a, "word", "word")):
            if proposals.rows:
                inputs = {"totals": totals[key], "proposals": build.dataset(proposals)}
                proposals = build.apply(Check(rule, stop, key), inputs, f"{rule.flag.label}-{ROUTE[stop]}")
        found.append(proposals)
    build.commit(Outcome.combine(found))
