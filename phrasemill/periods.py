"""Years, and the periods that they are summed into."""

LAST_YEAR = 2999
ALL_YEARS = 0
"""The period width that `--period all` stands for."""
WHOLE_CORPUS = -1
"""The one period of an undated corpus, or of `--period all`. Every other period is named by its first year."""


def period_of(year: int, width: int) -> int:
    return WHOLE_CORPUS if width == ALL_YEARS else year - year % width
