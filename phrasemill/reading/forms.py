"""Finds out from a table's first lines how it is written: its encoding, separator, header and layout."""

import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from phrasemill.languages import Language
from phrasemill.reading.decoding import decoded, encoding_of, is_mostly_utf8
from phrasemill.reading.headers import is_header, refuse_years_as_columns, with_header
from phrasemill.reading.layouts import BY_FIELDS, DECADE_COUNTS, GOOGLE_2020, UNDATED, Layout
from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import BROKEN, Form, Malformed, bare, cells_of

_SAMPLE_LINES = 200
_FEW_LINES, _LONG_ROW = 25, 200
"""Rows of the 2020 layout are so long that taking many apart would slow every shard."""
_FEW_BYTES = 3
_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"[-+]?\d[\d,.'’_\s]*(s|[eE][-+]?\d+)?")
_YEAR_GROUP = re.compile(r"(?![1-9]\d{0,2},\d{3},\d{3}$)\d+,\d+,\d+")
_LIKELY_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_WRAPPED = re.compile(r'"[^ "].*[^ "]"\t')
_MARKED_TITLE = re.compile(r"#[^\t]*[^\t\d]$|sep=.$")
_ROW_WITH_SPACES = re.compile(r" \d{4} +\d+$")


def form_of(head: bytes, language: Language, chosen_encoding: str | None) -> Form:
    if chosen_encoding:
        return _form_in(head, encoding_of(head, language, chosen_encoding))
    return _form_in(head, "utf-8" if _is_utf8_but_for_damage(head) else encoding_of(head, language))


def _is_utf8_but_for_damage(head: bytes) -> bool:
    """A few broken bytes must not turn a UTF-8 file, least of all one of Google's, into one in a code page."""
    if head.isascii() or is_mostly_utf8(head):
        return True
    broken_bytes = len(head) - len(head.decode(errors="ignore").encode())
    lines = [line for line in _sample(head, "utf-8") if line.strip()]
    few = broken_bytes <= _FEW_BYTES or 2 * sum(bool(BROKEN.search(line)) for line in lines) <= len(lines)
    with suppress(Unreadable):
        return few and "\0" not in "".join(lines[:1]) and not _form_in(head, "utf-8").saved
    return False


def _sample(head: bytes, encoding: str) -> list[str]:
    lines = next(decoded(io.BytesIO(head), encoding, "surrogateescape")).split("\n", _SAMPLE_LINES)
    long_rows = sum(map(len, lines[:_FEW_LINES])) > _FEW_LINES * _LONG_ROW
    return lines[: _FEW_LINES if long_rows else _SAMPLE_LINES]


def _form_in(head: bytes, encoding: str) -> Form:
    lines = _sample(head, encoding)
    votes = {}
    for separator in _SEPARATORS:
        votes[separator] = Counter(filter(None, (_layout(line, separator) for line in lines)))
        if 2 * votes["\t"].total() >= len(lines):
            break  # No other can win.
    # A row split at the commas of its numbers looks like a row too, so the comma yields to a tab or a semicolon.
    most = max(vote.total() for vote in votes.values())
    separator = next(separator for separator, vote in votes.items() if 2 * vote.total() >= most)
    if not most:
        separator = max(_SEPARATORS, key=lambda separator: sum(separator in line for line in lines))
    layout = votes[separator].most_common(1)[0][0] if most else DECADE_COUNTS
    form = _below_preamble(Form(layout, separator, encoding), lines)
    rows = [line for line in lines[form.preamble :] if separator in line]
    if not form.header and rows:
        form = _checked_for_years(form, rows)
    if form.header and rows and not form.columns and not form.layout.repeats and rows[0].endswith('"'):
        form = replace(form, columns=tuple(range(len(form.header))))
    first_line = head.partition(b"\n")[0]
    saved = (
        form != Form(form.layout)
        or b"\r" in first_line
        or first_line.startswith("\ufeff".encode())
        or ("volumes" not in layout.numbers and any("\u00a0" in row and " " not in row for row in rows))
        or (len(rows) > 1 and all(map(_WRAPPED.match, rows)))
    )
    return replace(form, saved=saved)


def _checked_for_years(form: Form, lines: list[str]) -> Form:
    """With no header to say otherwise, a last column that is all years holds no counts."""
    cells_in = partial(_cells, separator=form.separator)
    if all(cells and _LIKELY_YEAR.fullmatch(cells[-1]) for cells in map(cells_in, lines)):
        if form.layout is UNDATED:
            return replace(form, layout=DECADE_COUNTS)
        rows = list(map(cells_in, lines))
        if form.layout is DECADE_COUNTS and len(rows) > 2 and all(len(row) == 3 and len(row[1]) < 4 for row in rows):
            raise Unreadable("the years seem to stand after the counts. Add a header that names text, count and year.")
    return form


def _cells(line: str, separator: str) -> list[str]:
    with suppress(Malformed):
        return [bare(cell) for cell in cells_of(line, separator)]
    return [line]


def _layout(line: str, separator: str) -> Layout | None:
    """The layout that a line would have by itself."""
    if separator not in line:
        return None
    fields = _cells(line, separator)[1:]
    if fields and _YEAR_GROUP.fullmatch(fields[0]):
        return GOOGLE_2020
    return BY_FIELDS.get(1 + len(fields)) if any(map(_NUMBER.fullmatch, fields)) else None


def _below_preamble(form: Form, lines: list[str]) -> Form:
    """Pass over titles and a header. A line that may be a damaged row stays, to be reported as one."""
    cells_in = cache(partial(_cells, separator=form.separator))
    for index, cells in enumerate(map(cells_in, lines)):
        refuse_years_as_columns(cells)
        if cells and _is_row(form, lines[index]):
            break
        if is_header(cells, next(filter(None, map(cells_in, lines[index + 1 :])), [])):
            return replace(with_header(form, cells), preamble=index + 1)
    # With no header below it, a title is known by its mark, by empty cells beside it, or by a blank line after it.
    preamble = 0
    for index, line in enumerate(lines):
        cells, marked = cells_in(line), bool(_MARKED_TITLE.match(line))
        if (len(cells) > 1 and not marked) or _ROW_WITH_SPACES.search(line):
            return replace(form, preamble=preamble if any(map(cells_in, lines[:preamble])) else 0)
        if not cells or marked or line.endswith(2 * form.separator):
            preamble = index + 1
    return form


def _is_row(form: Form, line: str) -> bool:
    with suppress(Malformed):
        return form.tidy(line) is not None
    return False
