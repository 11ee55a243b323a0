"""What the names in a table's header mean."""

import re
from dataclasses import replace

from phrasemill.reading.layouts import BY_FIELDS, DECADE_COUNTS, GOOGLE_2012, UNDATED
from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import Form, excerpt

COUNT_NAMES = r"(match|ngram|total|raw)?counts?|matches|freq(uency)?|occurrences|hits|n|total|שכיחות|מופעים|כמות"
_NAMES = {
    "text": r"text|(n|uni|bi|tri|\d)?grams?|phrases?|words?|(word)?pairs?|terms?|tokens?|collocations?"
    r"|ביטוי|צירוף|מילה",
    "year": r"years?|yr|decades?|period|date|שנה|עשור",
    "count": COUNT_NAMES,
    "rank": r"rank|id|index|rownumber",
    "pages": r"pages|pagecount",
    "volumes": r"(volume|book|doc|document)(s|count)|ספרים|כרכים",
}
_PLACEHOLDER = re.compile(r"(v|x|_?c|col|column|field|var)[ _]?\d+", re.IGNORECASE)


def _meaning(name: str) -> str | None:
    name = re.sub(r"\(.*\)|[\W_]", "", name[:100].lower())
    return next((meaning for meaning, pattern in _NAMES.items() if re.fullmatch(pattern, name)), None)


def is_header(cells: list[str], below: list[str]) -> bool:
    """Whether a line names columns, and so cannot be a row whose numbers are damaged."""
    if len(cells) < 2 or any(re.fullmatch(r"[-+\d\s.,]+", cell) for cell in cells[1:]):
        return False
    meanings = set(map(_meaning, cells)) - {None}
    if len(meanings) > 1 or all(map(_PLACEHOLDER.fullmatch, cells)):
        return True
    worded = " " not in cells[0] and all(re.match(r"[^\W\d]", cell) for cell in cells[1:])
    return bool(meanings) and worded and len(cells) == len(below) and any(cell[:1].isdigit() for cell in below)


def refuse_years_as_columns(cells: list[str]) -> None:
    """The header of such a table would pass for a row, and its first column of counts for years."""
    years = [int(cell) for cell in cells[1:] if re.fullmatch(r"[12]\d{3}", cell)]
    if len(years) == len(cells) - 1 > 1 and years == sorted(set(years)) and _meaning(cells[0] or "text") == "text":
        raise Unreadable("the table has a column for each year. Save it with a row for each text, year and count.")


def with_header(form: Form, names: list[str]) -> Form:
    """The form of the table under this header. Known names decide; where there are too few, position does."""
    form = replace(form, header=tuple(names))
    if form.layout.repeats:
        return form
    meanings = [_meaning(name) for name in names]
    known = {meaning: column for column, meaning in enumerate(meanings) if meaning}
    if len(known) == len(list(filter(None, meanings))):
        positional = BY_FIELDS.get(len(names))
        usual = ("text", *positional.numbers) if positional else ()
        in_place = positional and all(meaning in (None, role) for meaning, role in zip(meanings, usual, strict=True))
        named = {"text", "year", "count"} <= known.keys()
        if positional and in_place and (None not in meanings or not named):
            return replace(form, layout=positional)
        # An unknown column could be the year, so a table is undated only if all of its other columns are known.
        if named or ({"text", "count"} <= known.keys() and all(map(_meaning, filter(None, names)))):
            layout = UNDATED if not named else GOOGLE_2012 if "volumes" in known else DECADE_COUNTS
            return replace(form, layout=layout, columns=tuple(known[role] for role in ("text", *layout.numbers)))
    raise Unreadable(
        f"the header '{excerpt(', '.join(names))}' does not say which column is which. "
        "Name one column 'text', one 'count' and, if there is one, one 'year'."
    )
