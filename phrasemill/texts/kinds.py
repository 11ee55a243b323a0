"""What a file holds, judged by its name and its first lines. Nothing heavy is imported for it."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import BinaryIO

from phrasemill.languages import Language
from phrasemill.reading.decoding import encoding_of, is_mostly_utf8
from phrasemill.reading.headers import COUNT_NAMES, is_header
from phrasemill.texts.columns import DATE, TEXT, named

_SAMPLE_BYTES = 1 << 16
_SAMPLE_LINES = 50
_TITLE_LINES = 8
_LONGEST_NGRAM = 5
_SEPARATORS = "\t,;|"
_TABLE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)
_JSON_NAME = re.compile(r"\.(nd)?jsonl?(\.\w+)?$", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^\W\d]\S* +){8}")
_COUNT = (COUNT_NAMES,)
_NO_COUNT = (r"|id|index|rank|row(number)?|unnamed\d",)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_NUMBER = re.compile(r"[-+]?\d[\d,. ]*")
_DIGIT_OR_TAB = re.compile(r"[0-9\t]")
_TEXT_CELL = re.compile(
    rf"(?:^|[{_SEPARATORS}])[\s\"]*(?:(?:full|raw)[ _])?(?:{'|'.join(TEXT)})[\s\"]*(?:[{_SEPARATORS}]|$)"
)
_ROW = re.compile(
    r"""
      \S\ *\t[ "]*[-+]?\d | ^\d+\t\S            # a number beside a tab
    | [^\d\s][,;|]"?[-+]?\d[\d.]*"?([,;|]|\s*$)  # a field that is a number
    | [,;|]\ *\d{4}\ *[,;|]\ *\d+\s*$ | ^(\S+\ +){1,5}\d{4}\ +\d+\s*$  # a year and a count, with spaces
    | ^\S+(\ \S+){0,4}\t\S+(\t\S*)*$            # an n-gram, and fields that should be numbers
    """,
    re.VERBOSE,
)


class Kind(Enum):
    EMPTY = auto()
    PROSE = auto()
    CSV = auto()
    JSON_LINES = auto()
    COUNTS = auto()
    DAMAGED_COUNTS = auto()
    """Or prose with a table in it: too few of its lines are rows to be sure."""
    AMBIGUOUS = auto()
    """A table with signs of both texts and counts."""


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    line: int
    """Counted from 1. Titles may stand above it."""


def encoding_for(head: bytes, language: Language, chosen: str | None) -> str:
    """Mostly sound UTF-8 is UTF-8: its damage is then reported, where a code page would garble it in silence."""
    sound = not chosen and b"\0" not in head and is_mostly_utf8(head)
    return "utf-8" if sound else encoding_of(head, language, chosen)


def first_lines(head: bytes, encoding: str) -> list[str]:
    text = io.TextIOWrapper(io.BytesIO(head[:_SAMPLE_BYTES]), encoding, "replace")
    return [line.removeprefix("\ufeff") for line in islice(text, _SAMPLE_LINES)]


def is_parquet(stored: BinaryIO) -> bool:
    start = stored.read(5)
    stored.seek(0)
    return start == b"PAR1\x15"


def is_json(name: str, lines: Sequence[str]) -> bool:
    if _JSON_NAME.search(name) or _JSON.match("".join(lines[:_TITLE_LINES])):
        return True
    return 2 * sum(bool(_JSON.match(line)) for line in lines) > len(lines)


def has_counts(names: Sequence[str]) -> bool:
    return bool(named(names, _COUNT))


def is_named_as_table(name: str) -> bool:
    return bool(_TABLE_NAME.search(name))


def find_header(lines: Sequence[str], usual: Sequence[str], chosen: str | None = None) -> Header | None:
    """The first line that has the chosen name, or a usual one, as a cell. One with other cells beside it wins."""
    alone = None
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        separator = max(_SEPARATORS, key=line.count) if re.search(f"[{_SEPARATORS}]", line) else ","
        names = [name.strip() for name in next(iter(_cells([line], separator)), [])]
        if chosen.lower() in map(str.lower, names) if chosen else named(names, usual):
            if len(names) > 1:
                return None if alone and alone.line == 1 and lines[1].strip() else Header(names, separator, number)
            alone = alone or Header(names, separator, number)
    return alone


def kind_of(name: str, lines: Sequence[str], text_column: str | None = None) -> Kind:
    filled = [line.rstrip("\n") for line in lines if line.strip()]
    if not filled:
        return Kind.EMPTY
    if is_json(name, filled):
        return Kind.JSON_LINES
    tabular = is_named_as_table(name)
    header = find_header(lines, TEXT, text_column) if tabular or text_column or _may_have_header(lines) else None
    if header and (tabular or text_column or named(header.names, DATE[:-1] + _COUNT)):
        return Kind.CSV if text_column else _kind_under(header, lines)
    rows = sum(bool(_ROW.search(line)) for line in filled if len(line) < 4096 and _DIGIT_OR_TAB.search(line))
    if tabular or 2 * rows > len(filled):
        sentences = sum(bool(_SENTENCE.search(line[:500])) for line in filled)
        if rows and 2 * sentences >= len(filled):
            return Kind.AMBIGUOUS
        return Kind.COUNTS if 2 * rows > len(filled) else Kind.DAMAGED_COUNTS
    headed = "\t" in filled[0] and is_header(filled[0].split("\t"), [])
    return Kind.DAMAGED_COUNTS if headed or 10 * rows > len(filled) else Kind.PROSE


def _may_have_header(lines: Sequence[str]) -> bool:
    """A quick look, which spares nearly all prose the search."""
    return any(_TEXT_CELL.search(line[:1000].lower()) for line in lines[:_TITLE_LINES])


def _kind_under(header: Header, lines: Sequence[str]) -> Kind:
    names = header.names
    at = names.index(named(names, TEXT)[0])
    rows = [row for row in _cells(lines[header.line :], header.separator) if len(row) > at and row[at].strip()]
    lengths = [len(row[at].split()) for row in rows]
    long = 2 * sum(length > _LONGEST_NGRAM for length in lengths) > len(lengths)
    if has_counts(names):
        return Kind.AMBIGUOUS if long else Kind.COUNTS
    known = {*named(names, TEXT), *named(names, DATE), *named(names, _NO_COUNT)}
    others = [place for place, name in enumerate(names) if name not in known]
    if long or not any(_NUMBER.fullmatch(row[place].strip()) for row in rows for place in others if place < len(row)):
        return Kind.CSV
    return Kind.COUNTS if len(set(lengths)) == 1 else Kind.AMBIGUOUS


def _cells(lines: Sequence[str], separator: str) -> list[list[str]]:
    with suppress(csv.Error):
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return []
