"""New, rising and fading phrases."""

from typing import TYPE_CHECKING, Any

from phrasemill import options
from phrasemill.errors import OptionError
from phrasemill.periods import ALL_YEARS, Years, period_of
from phrasemill.ranking.summary import aligned, describe_corpus, describe_counts, describe_reuse
from phrasemill.trends import TrendLimits
from phrasemill.trends.summary import describe_preview, describe_trends
from tasks.base import CheckpointTask
from tasks.options.ranking import ListingOptions, StopwordOptions
from tasks.results import ResultTask, table_file
from tasks.scoring import MergeCounts

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class ScoreTrends(CheckpointTask, StopwordOptions):
    """Compare each phrase's periods with their neighbours, and keep the changes that are no chance."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"merged": self.clone(MergeCounts, measure="npmi")}

    def build(self, build: "Build") -> None:
        from phrasemill.trends import scoring

        scoring.build(build)


def trend_limits(task: ListingOptions, top: int | None) -> TrendLimits:
    years = task.years and Years(period_of(task.years.first, task.period), task.years.last)
    return TrendLimits(task.min_count, task.min_volumes, years, top)


class FindTrends(ResultTask, ListingOptions):
    """List each period's new, rising and fading phrases."""

    version = 1
    default_ending = ".tsv"

    out = table_file()
    measure = "trends"
    contrast = foreground = background = phraseness_weight = min_pmi = rel_min_pmi = None  # type: ignore[assignment]
    flag_suspects = None  # type: ignore[assignment]
    min_words = max_words = 2

    def requires(self) -> dict[str, CheckpointTask]:
        return {"scored": self.clone(ScoreTrends)}

    def check_options(self) -> None:
        super().check_options()
        if self.period == ALL_YEARS:
            raise OptionError("--period all leaves no periods to compare; give a width in years, such as 10")

    def parameters(self) -> dict[str, Any]:
        return {**vars(trend_limits(self, self.top)), "out": self.recorded_address}

    def build(self, build: "Build") -> None:
        from phrasemill.trends import publishing

        address = self.result_address
        publishing.build(build, trend_limits(self, self.top), address, options.suffix_of(address))

    def conclude(self) -> None:
        manifest = self.checkpoint.manifest()
        lines = [
            *describe_corpus(self.corpus_files),
            *describe_counts(manifest, self.work),
            *describe_trends(manifest),
            describe_reuse(manifest, self.run_id.name),
            ("Result", self.result_address),
            describe_preview(manifest),
        ]
        self.print_summary(aligned(lines))
        self.print_preview()
