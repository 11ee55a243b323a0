"""How texts are read."""

from dataclasses import dataclass

from phrasemill.languages import LANGUAGES, Language
from phrasemill.periods import ALL_YEARS
from phrasemill.reading.limits import MB

CORPUS_FORMATS = ("auto", "counts", "texts")
YEAR_SOURCES = ("auto", "file", "folder", "none")
MAX_ROW_BYTES = 16 * MB
"""A row of a table is held whole. A text file is not, and has no limit."""


@dataclass(frozen=True)
class TextReading:
    """All that a shard's rows depend on, besides its files and their years."""

    version: int
    lang: str
    tokens: str
    period: int
    words: int
    encoding: str | None = None
    corpus_format: str = "auto"
    text_column: str | None = None
    date_column: str | None = None
    years_from: str = "auto"

    @property
    def language(self) -> Language:
        return LANGUAGES[self.lang]

    @property
    def needs_years(self) -> bool:
        return self.period != ALL_YEARS and self.years_from != "none"
