"""The command line that the peers share, and the constants of their queries."""

import argparse
from dataclasses import dataclass
from pathlib import Path

FOREGROUND, BACKGROUND = (1990, 1999), (1960, 1989)
REL_MIN_PMI = 0.2
PATTERNS = {1: r"^\pL+$", 2: r"^\pL+ \pL+$"}
"""By n-gram order. A tagged word has an underscore, so it does not match."""
COUNT_COLUMNS = {"decades": ["c"], "2009": ["c", "pages", "volumes"], "2012": ["c", "volumes"]}


@dataclass(frozen=True)
class Query:
    bigrams: str
    stop_words: list[str]
    min_pmi: float
    out: str
    measure: str
    layout: str
    unigrams: str

    @staticmethod
    def from_command_line() -> "Query":
        parser = argparse.ArgumentParser()
        parser.add_argument("bigrams", help="a glob")
        parser.add_argument("stop_words", type=lambda path: Path(path).read_text(encoding="utf-8").split())
        parser.add_argument("min_pmi", type=float)
        parser.add_argument("out")
        parser.add_argument("--measure", choices=["npmi", "keyphrase"], default="npmi")
        parser.add_argument("--layout", choices=[*COUNT_COLUMNS, "2020"], default="2009")
        parser.add_argument("--unigrams", help="a glob; keyphrase needs it")
        return Query(**vars(parser.parse_args()))
