"""What a user asks to have listed."""

from dataclasses import dataclass
from typing import Any

from phrasemill.measures import Measure
from phrasemill.periods import Contrast, Years

PREVIEW_ROWS = 20
PREVIEW_MIN_COUNT = 5


@dataclass(frozen=True)
class Listing:
    measure: Measure
    contrast: Contrast | None
    period_width: int
    min_pmi: float
    rel_min_pmi: float
    min_count: int
    min_volumes: int
    years: Years | None
    top: int | None

    def limits(self) -> dict[str, Any]:
        """Those that apply to the measure."""
        limits: dict[str, Any] = {"min_count": self.min_count, "min_volumes": self.min_volumes, "top": self.top}
        if self.measure.thresholds:
            limits |= {"min_pmi": self.min_pmi, "rel_min_pmi": self.rel_min_pmi}
        return limits if self.contrast else limits | {"years": self.years}
