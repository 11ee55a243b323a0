"""The years of documents: from a table's date column, a metadata table, or a file's path."""

import posixpath
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow.compute as pc

from phrasemill.arrays import Array
from phrasemill.reading.containers import members, opened
from phrasemill.reading.decoding import decoded
from phrasemill.reading.limits import MB
from phrasemill.reading.shards import Shard
from phrasemill.reading.streams import Unreadable
from phrasemill.storage import Entry
from phrasemill.texts.columns import DATE, FILE, column, listed
from phrasemill.texts.kinds import encoding_for, find_header, first_lines, is_json, is_parquet
from phrasemill.texts.lexicon import numbered
from phrasemill.texts.records import Fault
from phrasemill.texts.settings import TextReading
from phrasemill.texts.tables import Rows, csv_rows, json_rows, parquet_rows
from phrasemill.texts.years import NO_YEARS, TIME_OF_DAY, year_in_path, year_of

UNDATED = -1
CHOOSE_DATE = "Name the column of dates with --date-column"
_CONFLICT = -2
_NAME_COLUMNS = "Name one column 'file', and one 'year' or 'date'"


def years_in(rows: Rows) -> Array:
    """The year of each row, from the last column."""
    dates, places = numbered(pc.replace_substring_regex(rows.columns[-1], TIME_OF_DAY, " "))
    years = np.empty(len(dates), np.int16)
    for place, date in enumerate(dates.to_pylist()):
        try:
            year = year_of(date)
        except Unreadable as error:
            raise Fault(rows.where(int(np.argmax(places == place))), str(error)) from None
        years[place] = UNDATED if year is None else year
    return years[places]


@dataclass(frozen=True)
class Metadata:
    """Years by file, as the table names them."""

    years: Mapping[str, int]

    def about(self, path: str) -> "Metadata":
        """The part that a file needs, so that a change to one row reads one shard again."""
        return Metadata({name: self.years[name] for name in _spellings(path) if name in self.years})

    def year(self, path: str) -> int:
        year = next((self.years[name] for name in _spellings(path) if name in self.years), None)
        if year is None:
            raise Unreadable(f"the metadata table has no row for this file. Add one; {NO_YEARS}.")
        if year == _CONFLICT:
            raise Unreadable("the metadata table gives this file several years. Name each file once, by its path.")
        return year


def year_of_file(path: str, metadata: Metadata | None, reading: TextReading) -> tuple[int, str]:
    """The year, and where it was found."""
    if metadata:
        return metadata.year(path), "the metadata table"
    year = year_in_path(path, reading.years_from) if reading.needs_years else None
    return UNDATED if year is None else year, "file and folder names"


def read_metadata(file: Entry, root: str, reading: TextReading) -> Metadata:
    years: dict[str, int] = {}
    with opened(file) as stored:
        for rows in _metadata_rows(stored, file, reading):
            for name, year in zip(rows.columns[0].to_pylist(), years_in(rows).tolist(), strict=True):
                path = _canonical(name.strip().replace("\\", "/").removeprefix(f"{root}/"))
                years[path] = year if years.get(path, year) == year else _CONFLICT
    return Metadata(years)


def _metadata_rows(stored: BinaryIO, file: Entry, reading: TextReading) -> Iterator[Rows]:
    def choose(names: Sequence[str]) -> list[str]:
        name, date = column(names, FILE, None, _NAME_COLUMNS), column(names, DATE, reading.date_column, CHOOSE_DATE)
        if not (name and date):
            raise Unreadable(f"the metadata table has the columns {listed(names)}. {_NAME_COLUMNS}.")
        return [name, date]

    if is_parquet(stored):
        yield from parquet_rows(stored, Shard(file, 0, file.size), choose, MB)
        return
    for member in members(stored, file.size):
        encoding = encoding_for(member.head, reading.language, reading.encoding)
        lines, text = first_lines(member.head, encoding), decoded(member.read(), encoding)
        if is_json(file.address, lines):
            yield from json_rows(text, "".join(lines), choose, MB, lambda: 0)
        elif header := find_header(lines, FILE):
            yield from csv_rows(text, header, choose, MB)
        else:
            raise Unreadable(f"the metadata table has no header that says which column is which. {_NAME_COLUMNS}.")


def _canonical(path: str) -> str:
    """macOS stores accents in names apart from their letters; spreadsheets do not."""
    return unicodedata.normalize("NFC", posixpath.normpath(path))


def _spellings(path: str) -> Iterator[str]:
    """How a table may name a file: by its path or an end of it, with or without its extensions."""
    parts = _canonical(path).split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        yield name
        for _ in range(2):
            name, extension = posixpath.splitext(name)
            if extension[1:2].isalpha():
                yield name
