"""Reading the corpus."""

from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.errors import InputError
from phrasemill.storage import Entry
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
        listing = fingerprint([(file.address, file.size, file.version) for file in self.files()])
        return {"corpus": self.corpus_files.name, "files": listing, **self.reading(), "max_bad_rows": self.max_bad_rows}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import aggregate_decades as step

        step.build(build, self.files(), step.Reading(self.version, **self.reading()), self.max_bad_rows)
