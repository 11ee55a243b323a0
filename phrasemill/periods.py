"""Years, and the periods that they are summed into."""

from dataclasses import dataclass

from phrasemill.errors import OptionError

LAST_YEAR = 2999
ALL_YEARS = 0
"""The period width that `--period all` stands for."""
WHOLE_CORPUS = -1
"""The one period of an undated corpus, or of `--period all`. Every other period is named by its first year."""
PERIOD_SLOTS = LAST_YEAR - WHOLE_CORPUS + 1


def period_of(year: int, width: int) -> int:
    return WHOLE_CORPUS if width == ALL_YEARS else year - year % width


def period_name(period: int) -> str:
    return "all" if period == WHOLE_CORPUS else str(period)


@dataclass(frozen=True)
class Years:
    """A range of years, both ends included."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"

    def follows_borders(self, width: int) -> bool:
        return self.first % width == 0 and ((self.last + 1) % width == 0 or self.last == LAST_YEAR)


@dataclass(frozen=True)
class Contrast:
    """The two ranges that a key-phrase measure compares. Checkpoints name each by its first year."""

    foreground: Years
    background: Years

    def __str__(self) -> str:
        return f"{self.foreground} against {self.background}"

    def sides(self) -> dict[str, Years]:
        return {"foreground": self.foreground, "background": self.background}

    def check(self, width: int) -> None:
        if width == ALL_YEARS:
            raise OptionError("--period all leaves no periods to compare; give a width in years, such as 10")
        if self.foreground.first <= self.background.last and self.background.first <= self.foreground.last:
            raise OptionError(f"--foreground {self.foreground} and --background {self.background} overlap")
        for side, years in self.sides().items():
            if not years.follows_borders(width):
                whole = Years(period_of(years.first, width), min(period_of(years.last, width) + width - 1, LAST_YEAR))
                raise OptionError(
                    f"--{side} {years} does not follow the borders of {width}-year periods; "
                    f"use {whole}, or a finer --period"
                )
