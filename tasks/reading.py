"""Reading the corpus."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.errors import InputError
from phrasemill.storage import Entry
from phrasemill.texts.kinds import Kind
from phrasemill.texts.settings import TextReading
from phrasemill.texts.survey import TEXTS, corpus_kind, texts_and_metadata
from tasks.base import CheckpointTask, NgramTask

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
        listing = _listing(self.files())
        return {"corpus": self.corpus_files.name, "files": listing, **self.reading(), "max_bad_rows": self.max_bad_rows}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import aggregate_decades as step

        try:
            step.build(build, self.files(), step.Reading(self.version, **self.reading()), self.max_bad_rows)
        except InputError as error:
            if _kind(self) is Kind.DAMAGED_COUNTS:
                raise InputError(f"{error}\nIf the corpus holds texts, give --corpus-format texts.") from error
            raise


class CountTexts(NgramTask):
    """Count the phrases of texts into one row per phrase, with its counts and documents by period."""

    version = 1

    def requires(self) -> dict[str, CheckpointTask]:
        return {}

    def files(self) -> tuple[list[Entry], Entry | None]:
        return texts_and_metadata(self.corpus_files, _text_reading(self, self.words), self.metadata)

    def parameters(self) -> dict[str, Any]:
        texts, metadata = self.files()
        listing = _listing([*texts, metadata] if metadata else texts)
        return {"corpus": self.corpus_files.name, "files": listing, **asdict(_text_reading(self, self.words))}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import count_texts as step

        texts, metadata = self.files()
        step.build(build, texts, self.corpus_files.root, metadata, _text_reading(self, self.words))


def counted(task: CheckpointTask, words: int) -> CheckpointTask:
    """The task that turns the corpus into one row for each phrase of so many words."""
    reader: CheckpointTask = task.clone(CountTexts if _kind(task) in TEXTS else AggregateDecades, words=words)
    return reader


def has_ngrams(task: CheckpointTask, words: int) -> bool:
    """Texts have phrases of every length; count tables have those that there are files of."""
    return _kind(task) in TEXTS or bool(task.corpus_files.with_words(words))


def _kind(task: CheckpointTask) -> Kind:
    reading = _text_reading(task, 2)
    key = "kind", task.corpus, task.metadata, reading
    return task.run_id.once(key, lambda: corpus_kind(task.corpus_files, reading, task.metadata))


def _text_reading(task: CheckpointTask, words: int) -> TextReading:
    options = {f.name: getattr(task, f.name) for f in fields(TextReading) if f.name not in ("version", "words")}
    return TextReading(version=CountTexts.version, words=words, **options)


def _listing(files: Iterable[Entry]) -> str:
    return fingerprint([(file.address, file.size, file.version) for file in files])
