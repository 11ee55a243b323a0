"""Rows as people save them, one at a time: each is rewritten as a clean row, or refused with its cause."""

import csv
import re
from dataclasses import dataclass
from decimal import Decimal

from phrasemill.periods import LAST_YEAR
from phrasemill.reading.decoding import ENCODING_HINT
from phrasemill.reading.layouts import Layout

BROKEN = re.compile("[\ud800-\udfff\0]")
"""What decoding leaves of bytes that are no text."""
_WHOLE = re.compile(
    r"\+?(?P<digits>\d+|[1-9]\d{0,2}(?P<mark>[,.'’_ \u00a0\u2009\u202f])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?P<decimals>(?!(?P=mark))[.,](?:00?|0{4,}))?",
    re.ASCII,
)
_EXPONENT = re.compile(r"(?P<whole>\d)(?:\.(?P<decimals>\d+))?(?P<e>[eE])\+(?P<power>\d\d)", re.ASCII)
_SHOWN_CHARACTERS = 80


class Malformed(Exception):
    """Why a row cannot be read."""


@dataclass(frozen=True)
class Form:
    """How one table is written."""

    layout: Layout
    separator: str = "\t"
    encoding: str = "utf-8"
    saved: bool = False
    """A spreadsheet or an editor wrote it, so its quotes are wrapping and its lines may end in any way."""
    preamble: int = 0
    """How many lines stand above the first row."""
    header: tuple[str, ...] = ()
    columns: tuple[int, ...] = ()
    """Where the text and the layout's numbers stand, if they are quoted, in another order or among other columns."""

    def tidy(self, line: str) -> str | None:
        """The row with tabs and bare digits, or None for a line that holds no row."""
        if BROKEN.search(line):
            raise Malformed(f"the row is not valid {self.encoding.upper()}. {ENCODING_HINT}")
        cells = cells_of(line, self.separator)
        if not cells or (self.header and tuple(map(bare, cells)) == self.header):
            return None
        if self.columns:
            if not max(self.columns) < len(cells) <= len(self.header):
                raise Malformed(f"the row has {len(cells)} fields, but the header has {len(self.header)}")
            cells = [cells[column] for column in self.columns]
        text, *fields = cells
        if self.separator != "\t":
            if "\t" in text:
                raise Malformed("the text holds a tab")
            text = '"' + text.strip(" ").replace('"', '""') + '"'
        if self.layout.repeats and fields:
            return "\t".join([text, *(",".join(self._numbers(bare(field).split(","))) for field in fields)])
        return "\t".join([text, *self._numbers(fields)])

    def _numbers(self, fields: list[str]) -> list[str]:
        names = self.layout.numbers
        if len(fields) == len(names):
            return [self._number(name, bare(field)) for name, field in zip(names, fields, strict=True)]
        if self.layout.repeats:
            raise Malformed(f"expected fields of {','.join(names)} after the text, found '{excerpt(','.join(fields))}'")
        raise Malformed(f"expected {len(names) + 1} fields (text, {', '.join(names)}), found {len(fields) + 1}")

    def _number(self, name: str, field: str) -> str:
        match = _WHOLE.fullmatch(_without_exponent(field.removesuffix("s") if name == "year" else field))
        if not match:
            fault = "is negative" if re.match(r"[-−]\d", field) else "is no whole number"
            raise Malformed(f"the {name} '{excerpt(field)}' {fault}" if field else f"the {name} is missing")
        digits, mark = match["digits"], match["mark"]
        if mark:
            # Spreadsheets separate with semicolons where the comma is the decimal mark.
            decimal_marks = ".," if self.separator == ";" else "."
            if mark in decimal_marks and digits.count(mark) == 1 and not match["decimals"]:
                raise Malformed(f"the {name} '{field}' may be a fraction or thousands. Save it without separators")
            digits = digits.replace(mark, "")
        digits = digits.lstrip("0") or "0"
        largest = LAST_YEAR if name == "year" else 2**63 - 1
        if len(digits) > len(str(largest)) or int(digits) > largest:
            raise Malformed(f"the {name} '{excerpt(field)}' is outside 0–{largest}")
        return digits


def _without_exponent(field: str) -> str:
    if not (match := _EXPONENT.fullmatch(field)):
        return field
    # R writes an exact 100000 as 1e+05. A spreadsheet writes 1.23E+11 for whatever it has rounded.
    if match["e"] == "E" and len(match["decimals"] or "") < int(match["power"]):
        raise Malformed(f"the number '{field}' has lost digits to rounding. Save it with all of them")
    value = Decimal(field)
    return str(int(value)) if value == int(value) else field


def cells_of(line: str, separator: str) -> list[str]:
    """A line's cells, less the empty ones at its end. Between tabs, quotes stay: a lone one is a token."""
    line = line.removesuffix("\r")
    try:
        cells = (
            line.split("\t")
            if separator == "\t"
            else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        )
    except csv.Error as error:
        raise Malformed(f"the row is no valid CSV ({error})") from None
    while cells and not bare(cells[-1]):
        cells.pop()
    return cells


def bare(cell: str) -> str:
    """A number or a column's name without the spaces and quotes around it."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def excerpt(text: str) -> str:
    """Text that is short, and safe to print on a terminal."""
    start = (
        text[:_SHOWN_CHARACTERS].replace("\t", "⇥").encode(errors="surrogateescape").decode(errors="backslashreplace")
    )
    printable = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in start)
    return printable + "…" * (len(text) > _SHOWN_CHARACTERS)
