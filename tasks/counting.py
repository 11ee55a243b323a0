"""Which phrases count, and the counts of their words."""

from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.languages import LANGUAGES
from phrasemill.measures import MEASURES
from phrasemill.reading.word_lists import read_word_list
from phrasemill.words import fold
from tasks.base import CheckpointTask, NgramTask
from tasks.options.ranking import MeasureOptions, StopwordOptions
from tasks.reading import counted, has_ngrams

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class FilterStopwords(NgramTask, StopwordOptions):
    """Remove the phrases that hold a stop word, and sum each phrase's rows from all shards."""

    version = 2

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": counted(self, self.words)}

    def stop_words(self) -> frozenset[str]:
        if self.include_stopwords:
            return frozenset()
        language = LANGUAGES[self.lang]
        address = self.stopwords or str(language.stop_list)
        return self.run_id.once((address,), lambda: frozenset(map(fold, read_word_list(address, language))))

    def parameters(self) -> dict[str, Any]:
        stop_words = sorted(self.stop_words())
        return {"words": self.words, "stop_words": len(stop_words), "stop_list": fingerprint(stop_words)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import filter_stopwords as step

        fold_as = LANGUAGES[self.lang] if self.tokens == "raw" else None
        step.build(build, step.FilterStopwords(self.stop_words(), self.words, fold_as))


class GroupPrefixes(NgramTask, StopwordOptions):
    """Count a phrase whose first word has a prefix under the bare phrase, where the corpus bears it out."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": self.clone(FilterStopwords)}

    def parameters(self) -> dict[str, Any]:
        return {"prefixes": self.prefixes}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import group_prefixes as step

        step.build(build, self.prefixes)


def kept_phrases(task: StopwordOptions, words: int) -> CheckpointTask:
    """The step that holds each phrase once, as the measures see it."""
    return task.clone(GroupPrefixes if task.prefixes else FilterStopwords, words=words)  # type: ignore[no-any-return]


class CountWords(NgramTask, MeasureOptions):
    """Count each word by period: from the phrases, or for a contrast from the corpus's unigrams if it has any."""

    version = 1

    def counted_slots(self) -> int:
        # Unigram counts lack the stop words inside a longer phrase, and the forms that were grouped.
        unigrams_fit = self.contrast and self.words == 2 and not self.prefixes
        return 1 if unigrams_fit and has_ngrams(self, 1) else self.words

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": kept_phrases(self, self.counted_slots())}

    def parameters(self) -> dict[str, Any]:
        fields = MEASURES[self.measure].word_fields
        return {"contrast": self.contrast, "fields": fields, "counted_slots": self.counted_slots()}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import count_words as step

        fields = MEASURES[self.measure].word_fields
        step.build(build, step.SplitPhrases(self.counted_slots(), fields, self.contrast), self.period)
