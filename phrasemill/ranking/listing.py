"""What a user asks to have listed."""

from dataclasses import dataclass
from typing import Any

from phrasemill.checkpoints.manifest import Manifest
from phrasemill.errors import OptionError
from phrasemill.measures import Measure
from phrasemill.periods import WHOLE_CORPUS, Contrast, Years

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
    min_words: int = 2
    max_words: int = 2
    flagged: bool = False

    def limits(self) -> dict[str, Any]:
        """Those that apply to the measure."""
        limits = {name: getattr(self, name) for name in ("min_count", "min_volumes", "min_words", "top")}
        if self.measure.thresholds:
            limits |= {"min_pmi": self.min_pmi, "rel_min_pmi": self.rel_min_pmi}
        return limits if self.contrast else limits | {"years": self.years}


def periods_listed(listing: Listing, scored: Manifest) -> list[int]:
    return [WHOLE_CORPUS] if listing.contrast else sorted(map(int, scored.record.tally["total"]))


def check_limits(listing: Listing, scored: Manifest) -> None:
    """Refuse a limit on something that the corpus does not give."""
    if listing.years and not listing.contrast and periods_listed(listing, scored) == [WHOLE_CORPUS]:
        raise OptionError(f"--years {listing.years} needs periods, but all counts lie in one that has no years")
    filtered = (record for record in scored.records_of("FilterStopwords") if record.parameters["words"] > 1)
    if listing.min_volumes and not all(record.tally["volumes"]["cells"] for record in filtered):
        raise OptionError(
            f"--min-volumes {listing.min_volumes} needs volumes, but the corpus gives counts only; use --min-count"
        )
