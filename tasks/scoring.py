"""Bringing each phrase the counts of its words, and scoring it."""

from typing import TYPE_CHECKING, Any

from phrasemill.measures import MEASURES
from tasks.base import CheckpointTask, NgramTask
from tasks.counting import CountWords, kept_phrases
from tasks.options.ranking import MeasureOptions

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class GenerateRequests(NgramTask, MeasureOptions):
    """Have each phrase ask each of its words for its counts."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": kept_phrases(self, self.words)}

    def parameters(self) -> dict[str, Any]:
        return {"contrast": self.contrast}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import generate_requests as step

        step.build(build, step.GenerateRequests(self.words, self.contrast), self.period)


class SortDeliveries(NgramTask, MeasureOptions):
    """Answer the requests, and sort the answers by phrase."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"requests": self.clone(GenerateRequests), "words": self.clone(CountWords)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import sort_deliveries as step

        counted_slots = self.clone(CountWords).counted_slots()
        step.build(build, step.SortDeliveries(MEASURES[self.measure].word_fields, counted_slots))


class MergeCounts(NgramTask, MeasureOptions):
    """Put each phrase's counts and those of its words in one row."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        words = {"words": self.clone(CountWords)} if MEASURES[self.measure].hyphens else {}
        return {"phrases": kept_phrases(self, self.words), "deliveries": self.clone(SortDeliveries), **words}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import merge_counts as step

        measure = MEASURES[self.measure]
        step.build(build, step.MergeCounts(self.words, measure.word_fields, self.contrast, measure.hyphens))


class ScorePhrases(NgramTask, MeasureOptions):
    """Apply the measure to every phrase."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"merged": self.clone(MergeCounts)}

    def measure_options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in MEASURES[self.measure].options}

    def parameters(self) -> dict[str, Any]:
        return {"measure": self.measure, **self.measure_options()}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import score_phrases as step

        step.build(build, MEASURES[self.measure], self.measure_options(), self.words, self.contrast)
