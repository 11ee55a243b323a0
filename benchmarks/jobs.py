"""A ranked list to make, and the command with which each program makes it."""

import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora.recipe import Recipe
from phrasemill.languages import LANGUAGES

PEERS = {"Polars": "benchmarks.peers.with_polars", "DuckDB": "benchmarks.peers.with_duckdb"}
"""The one that is usually faster runs first, next to our own run, since a shared machine's speed drifts."""
RANK_PHRASES = (
    *(str(Path(sys.executable).with_name("luigi")), "--module", "workflows", "RankPhrases"),
    "--local-scheduler",  # Whether a luigid happens to be running must not matter.
)


@dataclass(frozen=True)
class Job:
    corpus: Recipe
    measure: str = "npmi"
    include_stopwords: bool = False
    min_pmi: float = 0.5
    top: int | None = None
    options: tuple[str, ...] = ()
    """More of phrasemill's options, which must leave the list as it is."""
    suffix: str = ".tsv"

    def __str__(self) -> str:
        return " ".join([self.corpus.name, *self._list_options(), *self.options])

    def our_command(self, corpus: Path, work_dir: Path, out: Path) -> list[str]:
        places = ["--corpus", str(corpus), "--work-dir", str(work_dir), "--out", str(out)]
        return [*RANK_PHRASES, "--lang", self.corpus.lang, *places, *self._list_options(), *self.options]

    def peer_arguments(self, corpus: Path, out: Path) -> list[str]:
        stop_list = Path("/dev/null") if self.include_stopwords else LANGUAGES[self.corpus.lang].stop_list
        arguments = [str(corpus / "2gram-*"), str(stop_list), str(self.min_pmi), str(out)]
        if self.is_basic:
            return arguments
        return [
            *arguments,
            "--measure",
            self.measure,
            "--layout",
            self.corpus.layout,
            "--unigrams",
            f"{corpus}/1gram-*",
        ]

    @property
    def is_basic(self) -> bool:
        """Whether four arguments say it all, which is what an outside peer takes."""
        return self.measure == "npmi" and self.corpus.layout == "2009"

    def _list_options(self) -> list[str]:
        """Those that differ from the defaults."""
        changed = [
            (f"--{name.replace('_', '-')}", str(int(value) if isinstance(value, bool) else value))
            for name in ("measure", "include_stopwords", "min_pmi", "top")
            if (value := getattr(self, name)) != getattr(Job, name)
        ]
        return [word for option in changed for word in option]
