"""How well each measure finds the phrases of a gold list."""

from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.evaluation.gold import read_gold
from phrasemill.languages import LANGUAGES
from phrasemill.measures import MEASURES
from phrasemill.options import one_of, several, whole_number
from phrasemill.periods import Contrast
from phrasemill.ranking.listing import Listing
from phrasemill.ranking.summary import aligned, describe_corpus, describe_counts, describe_reuse
from phrasemill.storage import absolute
from tasks.base import CheckpointTask
from tasks.candidates import scored_phrases
from tasks.options.ranking import ListingOptions
from tasks.parameters import Option
from tasks.results import ResultTask, table_file

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


def _commas(values: Any) -> str:
    return ",".join(map(str, values)) if isinstance(values, list | tuple) else str(values)


class EvaluateRanking(ResultTask, ListingOptions):
    """Rank all phrases by each measure, and report average precision and precision at k."""

    version = 1
    default_ending = ".tsv"
    measure = "evaluation"
    min_pmi = rel_min_pmi = top = flag_suspects = None  # type: ignore[assignment]

    gold = Option(absolute, "FILE", "the phrases that a ranking should find, one a line")
    measures = Option(several(one_of(MEASURES)), "NAMES", "the measures to compare", unparse=_commas)
    precision_at = Option(several(whole_number(1)), "K,K", "the ranks at which precision is taken", unparse=_commas)
    out = table_file()

    def input_files(self) -> dict[str, str | None]:
        return {**super().input_files(), "gold list": self.gold}

    @property
    def contrast(self) -> Contrast | None:
        compares = any(MEASURES[name].compares for name in self.measures)
        return Contrast(self.foreground, self.background) if compares else None

    def own_files(self) -> list[str]:
        return [*super().own_files(), self.gold]

    def requires(self) -> dict[str, CheckpointTask]:
        return {name: scored_phrases(self, name, flagged=False) for name in self.measures}

    def gold_phrases(self) -> frozenset[str]:
        return self.run_id.once(
            ("gold", self.gold), lambda: read_gold(self.gold, LANGUAGES[self.lang], self.tokens == "words")
        )

    def listings(self) -> list[Listing]:
        """No score is below -1 where thresholds apply, so they hide nothing."""
        limits = (-1, 0, self.min_count, self.min_volumes, self.years, None, self.min_words, self.max_words)
        measures = (MEASURES[name] for name in self.measures)
        return [Listing(one, self.contrast if one.compares else None, self.period, *limits) for one in measures]

    def parameters(self) -> dict[str, Any]:
        return {
            "gold": fingerprint(sorted(self.gold_phrases())),
            "measures": [[listing.measure.name, listing.limits()] for listing in self.listings()],
            "precision_at": self.precision_at,
            "out": self.recorded_address,
        }

    def build(self, build: "Build") -> None:
        from phrasemill.evaluation import table

        table.build(build, self.listings(), self.gold_phrases(), self.precision_at, self.result_address)

    def conclude(self) -> None:
        manifest = self.checkpoint.manifest()
        lines = [
            *describe_corpus(self.corpus_files),
            *describe_counts(manifest, self.work),
            ("Gold", f"{len(self.gold_phrases()):,} phrases; precision is averaged over those that are ranked"),
            describe_reuse(manifest, self.run_id.name),
            ("Result", self.result_address),
        ]
        self.print_summary(aligned(lines))
        self.print_preview()
