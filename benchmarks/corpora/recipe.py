"""What decides the bytes of a corpus."""

from dataclasses import dataclass, replace
from typing import Literal

Layout = Literal["decades", "2009", "2012", "2020"]
Container = Literal["plain", "gzip", "zip", "bzip2", "zstd", "lzo"]
Shape = Literal["zipf", "shuffled", "hub", "distinct", "sparse"]

DEFAULT_SEED = 1
DEFAULT_ROWS = 92_000_000


@dataclass(frozen=True)
class Recipe:
    """Recipes that differ only in container, or in `zipf` against `shuffled`, hold the same rows."""

    lang: str = "heb"
    layout: Layout = "2009"
    container: Container = "gzip"
    shape: Shape = "zipf"
    """
    zipf: like Google's files. shuffled: those rows in no order. hub: one word starts a pair with `rows` partners.
    distinct: `rows` pairs that share no word. sparse: a pair's rows are decades apart, so each is a row of the result.
    """
    rows: int = DEFAULT_ROWS
    """About how many counts of a 2-gram in a year. The 2020 and decade layouts put several of them in one row."""
    seed: int = DEFAULT_SEED

    @property
    def name(self) -> str:
        """Such as `heb-2009` or `eng-2012-zstd-rows1000`: defaults are left out."""
        options = {
            self.container: self.container != "gzip",
            self.shape: self.shape != "zipf",
            f"rows{self.rows}": self.rows != DEFAULT_ROWS,
            f"seed{self.seed}": self.seed != DEFAULT_SEED,
        }
        return "-".join([self.lang, self.layout, *(option for option, differs in options.items() if differs)])

    @property
    def is_realistic(self) -> bool:
        return self.shape in ("zipf", "shuffled")

    @property
    def is_tagged(self) -> bool:
        return self.layout in ("2012", "2020")

    def scaled(self, factor: float) -> "Recipe":
        return replace(self, rows=max(1, round(self.rows * factor)))
