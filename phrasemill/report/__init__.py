"""The offline report: one HTML file with the head of each list, and what is needed to explore it."""

from dataclasses import dataclass

from phrasemill.checkpoints.manifest import File, Manifest
from phrasemill.ranking.listing import Listing
from phrasemill.trends import TrendLimits

MOST_TOP = 100
"""The most phrases that the report holds of one list."""


@dataclass(frozen=True)
class Ranking:
    """What one measure gives the report."""

    listing: Listing
    scored: Manifest
    results: list[str]
    """Parquet files: the head of the list, and perhaps the head of its phrases that are not rare."""


@dataclass(frozen=True)
class Request:
    lang: str
    corpus: str
    period_width: int
    rankings: list[Ranking]
    """The first one opens."""
    trends: TrendLimits
    options: dict[str, str]
    chosen: list[str]
    """The options that differ from their defaults."""
    histories: list[File]
    """The npmi of every phrase in every period, also where it gave way to a longer one."""
    facts: list[tuple[str, str]]
    """The lines of a run's summary that describe the corpus."""
    left_out: list[str]
