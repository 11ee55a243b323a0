"""Ranked lists of phrases."""

from typing import TYPE_CHECKING, Any

import luigi

from phrasemill import options
from phrasemill.languages import LANGUAGES
from phrasemill.measures import MEASURES
from phrasemill.ranking.listing import Listing
from phrasemill.ranking.summary import summary
from tasks.base import CheckpointTask
from tasks.candidates import scored_phrases
from tasks.options.ranking import ListingOptions
from tasks.results import ResultTask, table_file

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class RankPhrases(ResultTask, ListingOptions):
    """List the phrases that pass the thresholds, best first."""

    version = 1
    default_ending = ".tsv"

    out = table_file()

    def requires(self) -> dict[str, CheckpointTask]:
        return {"scored": scored_phrases(self, self.measure, self.listing.flagged)}

    @property
    def listing(self) -> Listing:
        limits = (self.min_pmi, self.rel_min_pmi, self.min_count, self.min_volumes, self.years, self.top)
        flagged = bool(self.flag_suspects and self.out and options.suffix_of(self.out) != ".tsv")
        return Listing(
            MEASURES[self.measure], self.contrast, self.period, *limits, self.min_words, self.max_words, flagged
        )

    def parameters(self) -> dict[str, Any]:
        return {**self.listing.limits(), "out": self.recorded_address}

    def build(self, build: "Build") -> None:
        from phrasemill.steps import rank_phrases as step

        step.build(build, self.listing, self.result_address, options.suffix_of(self.result_address))

    def remember(self) -> None:
        self.remember_as_latest()

    def conclude(self, preview: bool = True) -> None:
        manifest = self.checkpoint.manifest()
        lines = summary(manifest, self.listing, self.corpus_files, self.work, self.result_address, self.run_id.name)
        self.print_summary(lines[: None if preview else -1])
        if preview:
            self.print_preview()


class RankAllLists(ListingOptions, luigi.WrapperTask):  # type: ignore[misc]
    """The lists of every language, with and without stop words. `{lang}` in a path stands for the language."""

    lang = include_stopwords = None  # type: ignore[assignment]

    def requires(self) -> list[RankPhrases]:
        def paths(lang: str) -> dict[str, str | None]:
            given = {"corpus": self.corpus, "stopwords": self.stopwords}
            return {name: path and path.replace("{lang}", lang) for name, path in given.items()}

        return [
            self.clone(RankPhrases, lang=lang, include_stopwords=include, out=None, **paths(lang))
            for lang in LANGUAGES
            for include in (False, True)
        ]

    def complete(self) -> bool:
        self.run_id.forget()
        return bool(super().complete())

    def remember(self) -> None:
        self.requires()[-1].remember()

    def conclude(self) -> None:
        for task in self.requires():
            task.conclude(preview=False)
