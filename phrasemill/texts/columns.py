"""Which column of a table holds the texts, the dates or the file names."""

import re
from collections.abc import Sequence

from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import excerpt

# Each role's names, from the surest down: a table with both `text` and `content` means the first.
TEXT = (
    "(full|raw)?texts?|טקסט",
    "body|contents?|transcript|תוכן",
    "speech|article|document|sentence|paragraph|message|tweet|review|abstract",
)
DATE = (
    "year|yr|שנה",
    "date|תאריך",
    "(pub|publish(ed)?|publication)(year|date|at|on)?",
    "datetime|timestamp|created(at|on)?|decade|עשור",
    "(?!.*(candidate|update|mandate|validate))(.*(date|year)|(date|year).*)",
)
FILE = ("file(name|path|id)?|path|קובץ|שםקובץ", "doc(ument)?(id|name)?|textid", "id|name")


def named(names: Sequence[str], usual: Sequence[str]) -> list[str]:
    """The columns with the surest of the usual names. Case, spaces and `_` do not matter."""
    for pattern in usual:
        if found := [name for name in names if re.fullmatch(pattern, _plain(name))]:
            return found
    return []


def column(names: Sequence[str], usual: Sequence[str], chosen: str | None, remedy: str) -> str | None:
    """The chosen column, else the one with a usual name, else None."""
    found = named(names, usual)
    if chosen:
        found = [name for name in names if name == chosen] or [name for name in names if _plain(name) == _plain(chosen)]
        if not found:
            raise Unreadable(f"there is no column '{excerpt(chosen)}' among {listed(names)}. {remedy}.")
    if len(found) > 1:
        raise Unreadable(f"any of the columns {listed(found)} could be meant. {remedy}.")
    return found[0] if found else None


def listed(names: Sequence[str]) -> str:
    return f"'{excerpt(', '.join(names))}'"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:100].lower())
