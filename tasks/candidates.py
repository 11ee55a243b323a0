"""What may stand between scoring and ranking: flags, and phrases of several lengths."""

from typing import TYPE_CHECKING

from phrasemill.measures import MEASURES
from tasks.base import CheckpointTask, NgramTask
from tasks.options.ranking import CandidateOptions, MeasureOptions
from tasks.reading import counted
from tasks.scoring import ScorePhrases

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class FindScanningErrors(CheckpointTask):
    """Find the pairs that look like a split word or a misread long s. Stop words are part of the evidence."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"pairs": counted(self, 2)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import find_scanning_errors as step

        step.build(build)


class FlagSuspects(NgramTask, MeasureOptions):
    """Add to each scored phrase the reasons to doubt it."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"scored": self.clone(ScorePhrases), "errors": self.clone(FindScanningErrors)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import flag_suspects as step

        step.build(build, self.words, self.contrast)


class DropFragments(CheckpointTask, CandidateOptions):
    """Bring the phrases of all lengths together, without those that are mostly part of a longer one."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        kind = FlagSuspects if self.flag_suspects else ScorePhrases
        return {str(words): self.clone(kind, words=words) for words in range(2, self.max_words + 1)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import drop_fragments as step

        step.build(build, self.max_words, MEASURES[self.measure].word_fields, self.contrast)


def scored_phrases(task: CandidateOptions, measure: str, flagged: bool) -> CheckpointTask:
    """The last step before ranking."""
    if task.max_words > 2:
        return task.clone(DropFragments, measure=measure, flag_suspects=flagged)  # type: ignore[no-any-return]
    return task.clone(FlagSuspects if flagged else ScorePhrases, measure=measure)  # type: ignore[no-any-return]
