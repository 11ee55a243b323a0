"""The table of measures. A new one is a function and a row. Formulas load on use, since they need NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Measure:
    name: str
    summary: str
    formula: str
    """`module:function` in this package. It takes Counts and gives one array, or one for each of `columns`."""
    columns: tuple[str, ...]
    """The scores that it gives. The first one ranks."""
    compares: bool = False
    """Whether it sets a foreground against a background, and takes the Counts of both, or scores each period alone."""
    thresholds: bool = False
    """Whether `--min-pmi` and `--rel-min-pmi` apply. Its scores then lie between -1 and 1."""
    word_fields: tuple[str, ...] = ("counts",)
    """What CountWords must sum for each word."""
    options: tuple[str, ...] = ()
    """The options that the formula takes as keywords."""

    def function(self) -> Callable[..., Any]:
        return resolve_name(f"{__name__}.{self.formula}")  # type: ignore[no-any-return]


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("npmi", "normalised pointwise mutual information", "association:npmi", ("npmi",), thresholds=True),
        Measure(
            "keyphrase",
            "phraseness + informativeness",
            "contrast:keyphrase",
            ("total", "phraseness", "informativeness"),
            compares=True,
        ),
    )
}
