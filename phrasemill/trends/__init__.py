"""New, rising and fading phrases, found with no query word."""

from dataclasses import dataclass

from phrasemill.periods import Years

TRENDS = ("new", "rising", "fading")
"""In the order of a period's lists."""
PREVIEW_TOP = 7


@dataclass(frozen=True)
class TrendLimits:
    min_count: int
    min_volumes: int
    years: Years | None
    """Widened to start on a period's border."""
    top: int | None
