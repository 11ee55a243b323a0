"""From the corpus to the counts of its phrases and words."""

from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.errors import InputError
from phrasemill.languages import LANGUAGES
from phrasemill.measures import MEASURES
from phrasemill.reading.word_lists import read_word_list
from phrasemill.storage import Entry
from phrasemill.words import fold
from tasks.base import CheckpointTask, NgramTask
from tasks.options import MeasureOptions, StopwordOptions

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class AggregateDecades(NgramTask):
    """Read the corpus into one row per phrase, with its counts by period."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {}

    def files(self) -> tuple[Entry, ...]:
        files = self.corpus_files.with_words(self.words)
        if not files:
            raise InputError(
                f"the corpus {self.corpus_files.name} has no file of {self.words}-grams. "
                "A file holds 2-grams unless its name or its folder's name says otherwise, as in unigram or 3gram"
            )
        return files

    def reading(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("lang", "tokens", "period", "words", "encoding")}

    def parameters(self) -> dict[str, Any]:
        listing = fingerprint([(file.address, file.size, file.version) for file in self.files()])
        return {"corpus": self.corpus_files.name, "files": listing, **self.reading(), "max_bad_rows": self.max_bad_rows}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import aggregate_decades as step

        step.build(build, self.files(), step.Reading(self.version, **self.reading()), self.max_bad_rows)


class FilterStopwords(NgramTask, StopwordOptions):
    """Remove the phrases that hold a stop word, and sum each phrase's rows from all shards."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": self.clone(AggregateDecades)}

    def stop_words(self) -> frozenset[str]:
        if self.include_stopwords:
            return frozenset()
        language = LANGUAGES[self.lang]
        address = self.stopwords or str(language.stop_list)
        return self.run_id.once((address,), lambda: frozenset(map(fold, read_word_list(address, language))))

    def parameters(self) -> dict[str, Any]:
        stop_words = sorted(self.stop_words())
        return {"stop_words": len(stop_words), "stop_list": fingerprint(stop_words)}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import filter_stopwords as step

        fold_as = LANGUAGES[self.lang] if self.tokens == "raw" else None
        step.build(build, step.FilterStopwords(self.stop_words(), self.words, fold_as))


class CountWords(NgramTask, MeasureOptions):
    """Count each word by period: from the phrases, or for a contrast from the corpus's unigrams if it has any."""

    version = 1

    def counted_slots(self) -> int:
        return 1 if self.contrast and self.corpus_files.with_words(1) else self.words

    def requires(self) -> dict[str, CheckpointTask]:
        return {"phrases": self.clone(FilterStopwords, words=self.counted_slots())}

    def parameters(self) -> dict[str, Any]:
        fields = MEASURES[self.measure].word_fields
        return {"contrast": self.contrast, "fields": fields, "counted_slots": self.counted_slots()}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import count_words as step

        fields = MEASURES[self.measure].word_fields
        step.build(build, step.SplitPhrases(self.counted_slots(), fields, self.contrast), self.period)
