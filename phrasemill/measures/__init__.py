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
    hyphens: bool = False
    """Whether it needs the count of the phrase spelt with hyphens."""
    options: tuple[str, ...] = ()
    """The options that the formula takes as keywords."""

    def function(self) -> Callable[..., Any]:
        return resolve_name(f"{__name__}.{self.formula}")  # type: ignore[no-any-return]


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("npmi", "normalised pointwise mutual information", "association:npmi", ("npmi",), thresholds=True),
        Measure(
            "collocation",
            "npmi weighted by evidence, by the words' habits and by spelling",
            "association:collocation",
            ("collocation",),
            word_fields=("counts", "partners"),
            hyphens=True,
        ),
        Measure("pmi", "pointwise mutual information", "association:pmi", ("pmi",)),
        Measure("llr", "signed log-likelihood ratio", "association:llr", ("llr",)),
        Measure("logdice", "logDice", "association:logdice", ("logdice",)),
        Measure("t-score", "t-score", "association:t_score", ("t_score",)),
        Measure("chi2", "signed chi-squared", "association:chi2", ("chi2",)),
        Measure(
            "keyphrase",
            "phraseness + informativeness",
            "contrast:keyphrase",
            ("total", "phraseness", "informativeness"),
            compares=True,
            options=("phraseness_weight",),
        ),
        Measure(
            "distinctive", "association × rise × evidence", "contrast:distinctive", ("distinctive",), compares=True
        ),
        Measure("log-ratio", "conservative log ratio", "contrast:log_ratio", ("log_ratio",), compares=True),
        Measure("log-odds", "log-odds ratio with a Dirichlet prior", "contrast:log_odds", ("log_odds",), compares=True),
    )
}
