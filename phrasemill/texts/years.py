"""The year in a date or in a file's path. What could mean two years is refused, never guessed."""

import re

from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import excerpt

TIME_OF_DAY = r"T?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([A-Z]{3})?([-+]\d\d:?\d\d)?"
"""With its offset from UTC, which could pass for a year."""
NO_YEARS = "--years-from none reads all texts as one period"

_MONTH_AND_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_COMPACT_DATE = re.compile(rf"((?:1[3-9]|20)\d\d){_MONTH_AND_DAY}(?:T\d{{4,6}}Z?|\d{{6}})?(?:\.0+)?")
_NO_DATE = re.compile(r"(n/?a|nan|nat|null|none|unknown|undated|n\.d\.|-*|\?+|0000(-00-00)?)", re.IGNORECASE)
_OTHER_ERA = re.compile(r"^[-−]\d|\d\s*(b\.?c\.?e?|a\.?h)\b|לפנה", re.IGNORECASE)
_YEAR_IN_NAME = re.compile(rf"(?<!\d)((?:1[5-9]|20)\d\d)(?:{_MONTH_AND_DAY}(?:\d{{4}}|\d{{6}})?)?(?!\d)")
_SHORT_DATE_IN_NAME = re.compile(r"(?<![\d._-])\d\d?([-._])\d\d?\1\d\d(?![-._]?\d)")
_DECADE_IN_NAME = re.compile(r"(\d{3}0)'?s")


def year_of(date: str) -> int | None:
    """None where the date is missing. The time of day has been taken out."""
    date = date.strip()
    if _NO_DATE.fullmatch(date):
        return None
    if compact := _COMPACT_DATE.fullmatch(date):
        return int(compact[1])
    years = {number for number in re.findall(r"\d+", date) if len(number) > 2}
    if len(years) == 1 and re.fullmatch(r"[012]\d{3}", year := years.pop()) and not _OTHER_ERA.search(date):
        return int(year)
    raise Unreadable(
        f"the date '{excerpt(date)}' does not have one year of four digits. Write it as 1995 or 1995-01-24; {NO_YEARS}."
    )


def year_in_path(path: str, source: str) -> int | None:
    """The year in a path within the corpus. `source` limits the search to the file's name or to its folders'."""
    *folders, file = path.split("/")
    names = {"file": [file], "folder": folders}.get(source, [*folders, file])
    years: set[int] = set()
    spans = []
    for name in names:
        found = sorted({int(year) for year in _YEAR_IN_NAME.findall(name)})
        if len(found) > 1:
            spans.append(range(found[0], found[-1] + 1))
        elif found and _DECADE_IN_NAME.search(name):
            spans.append(range(found[0], found[0] + 10))
        else:
            years.update(found)
    if not years and spans and len(spans[-1]) == 10 and spans[-1].start % 10 == 0:
        years = {spans[-1].start}
    if len(years) == 1 and all(min(years) in span for span in spans):
        return years.pop()
    if years or spans:
        raise Unreadable(
            "its path names several years. Choose with --years-from file or --years-from folder, "
            f"or give each file's year with --metadata; {NO_YEARS}."
        )
    if any(map(_SHORT_DATE_IN_NAME.search, names)):
        raise Unreadable(f"its path has a date with no year of four digits. Rename it or use --metadata; {NO_YEARS}.")
    return None
