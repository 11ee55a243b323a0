"""The documents in a shard of one file, with their years."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from phrasemill.arrays import Array
from phrasemill.reading.containers import Container, Member, container_of, members, opened
from phrasemill.reading.decoding import decoded
from phrasemill.reading.limits import MB
from phrasemill.reading.shards import Shard
from phrasemill.reading.streams import Unreadable
from phrasemill.storage import name_of
from phrasemill.texts import kinds, ranges
from phrasemill.texts.columns import DATE, TEXT, column, listed
from phrasemill.texts.dating import CHOOSE_DATE, UNDATED, Metadata, year_of_file, years_in
from phrasemill.texts.kinds import Kind
from phrasemill.texts.settings import MAX_ROW_BYTES, TextReading
from phrasemill.texts.survey import METADATA_NAME
from phrasemill.texts.tables import Rows, csv_rows, json_rows, parquet_rows

MARGIN = 1 << 15
"""The context on each side of a window on a long text: room for the longest phrase of the longest chunks."""
_CHOOSE_TEXT = "Name the column of texts with --text-column"
_FORCE = "or read it as it is with --corpus-format texts"
_MARKUP = re.compile(r"\s*(<\?xml|<!doctype|<html|<TEI|\{\\rtf)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    shard: Shard
    path: str
    """The file's path within the corpus, which may give its year."""
    metadata: Metadata | None = None


@dataclass(frozen=True)
class Prose:
    """One document of any length, or a shard's part of it with the text on either side."""

    pieces: Iterable[str]
    year: int
    dated_by: str
    name: str
    empty: bool = False
    context: tuple[str, str] | None = None


@dataclass(frozen=True)
class Documents:
    """Some rows of a table."""

    rows: Rows
    years: Array
    dated_by: str

    @property
    def texts(self) -> pa.StringArray:
        return self.rows.columns[0]


class DocumentReader:
    def __init__(self, source: Source, reading: TextReading, block_bytes: int) -> None:
        self._source, self._shard, self._reading, self._block_bytes = source, source.shard, reading, block_bytes
        self._in_ranges = self._shard.end - self._shard.start < self._shard.file.size
        self._path, self._date_column = source.path, ""

    def read(self, stored: BinaryIO) -> Iterator[Prose | Documents]:
        if kinds.is_parquet(stored):
            yield from self._dated(parquet_rows(stored, self._shard, self._choose, self._block_bytes))
            return
        self._in_ranges &= container_of(stored.read(16)) is Container.PLAIN
        stored.seek(0)
        for member in members(stored, self._shard.file.size):
            if not member.name:
                yield from self._read_member(member, stored)
                continue
            # The archive's own name gives a year only to members that have none.
            inner = re.search(r"\d{4}", member.name)
            self._path = member.name if inner else f"{self._source.path}/{member.name}"
            try:
                if not METADATA_NAME.fullmatch(name_of(member.name)):
                    yield from self._read_member(member, stored)
                elif self._reading.needs_years and not self._source.metadata:
                    raise Unreadable("a metadata table is not read from an archive. Unpack it, and give --metadata.")
            except Unreadable as error:
                raise Unreadable(f"{member.name}: {error}") from error

    def _read_member(self, member: Member, stored: BinaryIO) -> Iterator[Prose | Documents]:
        reading, shard = self._reading, self._shard
        encoding = kinds.encoding_for(member.head, reading.language, reading.encoding)
        lines = kinds.first_lines(member.head, encoding)
        kind = self._kind(lines)
        in_ranges = self._in_ranges and kind is not Kind.CSV and ranges.can_be_entered(encoding)
        if shard.start and not in_ranges:
            return
        if kind is Kind.CSV:
            header = kinds.find_header(lines, TEXT, reading.text_column)
            if not header:
                raise Unreadable(f"no column of texts is found in {listed(lines[:1])}. {_CHOOSE_TEXT}.")
            text = decoded(member.read(), encoding)
            yield from self._dated(csv_rows(text, header, self._choose, self._block_bytes))
        elif kind is Kind.JSON_LINES:
            yield from self._dated(self._json_rows(member, stored, encoding, in_ranges))
        elif not member.head.strip() and len(member.head) < MB:
            yield Prose((), UNDATED, "", member.name, empty=True)
        else:
            year, dated_by = year_of_file(self._path, self._source.metadata, reading)
            if not in_ranges:
                yield Prose(decoded(member.read(), encoding), year, dated_by, member.name)
                return
            borders = shard.start - MARGIN, shard.start, shard.end, shard.end + MARGIN
            low, start, end, high = (ranges.character_start(stored, at, shard.file.size) for at in borders)
            before, after = (
                "".join(decoded(ranges.between(stored, *r), encoding)) for r in ((low, start), (end, high))
            )
            yield Prose(
                decoded(ranges.between(stored, start, end), encoding), year, dated_by, "", context=(before, after)
            )

    def _kind(self, lines: list[str]) -> Kind:
        kind = kinds.kind_of(self._path, lines, self._reading.text_column)
        forced = self._reading.corpus_format == "texts"
        if any("\0" in line for line in lines):
            raise Unreadable("this is no text, or is UTF-16 with no byte-order mark. Move it away, or give --encoding.")
        tabular = kinds.is_named_as_table(self._path)
        if kind in (Kind.COUNTS, Kind.AMBIGUOUS) or (tabular and kind is Kind.DAMAGED_COUNTS):
            if not (forced or (tabular and self._reading.text_column)):
                raise Unreadable(f"this could be a count table, among texts. Move it away, {_FORCE}.")
            return Kind.CSV if tabular or kinds.find_header(lines, TEXT) else Kind.PROSE
        if lines and _MARKUP.match(lines[0]) and not forced:
            raise Unreadable(f"its markup would be counted as words. Save it as plain text, {_FORCE}.")
        return kind

    def _json_rows(self, member: Member, stored: BinaryIO, encoding: str, in_ranges: bool) -> Iterator[Rows]:
        start = ranges.line_start(stored, self._shard.start) if in_ranges else 0
        if in_ranges:
            stream = ranges.between(stored, start, ranges.line_start(stored, self._shard.end))
        else:
            stream = member.read()

        def lines_above() -> int:
            with opened(self._shard.file) as again:
                above = ranges.between(again, 0, start)
                return sum(piece.count(b"\n") for piece in iter(lambda: above.read(MB), b""))

        head = member.head
        if b"\n" not in head.strip() and len(head) >= MB:
            head = self._first_line(member.name)
        text = head.decode(encoding, "ignore").removeprefix("\ufeff").replace("\r", "\n")
        return json_rows(decoded(stream, encoding), text, self._choose, self._block_bytes, lines_above)

    def _first_line(self, name: str) -> bytes:
        with opened(self._shard.file) as again:
            found = members(again, self._shard.file.size)
            return next(member for member in found if member.name == name).read().readline(MAX_ROW_BYTES)

    def _choose(self, names: Sequence[str]) -> list[str]:
        reading = self._reading
        text = column(names, TEXT, reading.text_column, _CHOOSE_TEXT)
        if not text:
            raise Unreadable(f"no column of texts is found in {listed(names)}. {_CHOOSE_TEXT}.")
        if kinds.has_counts(names) and reading.corpus_format != "texts" and not reading.text_column:
            raise Unreadable(f"the columns {listed(names)} could be counts. Save counts as CSV or TSV, {_FORCE}.")
        by_column = reading.needs_years and reading.years_from == "auto" and not self._source.metadata
        self._date_column = (by_column and column(names, DATE, reading.date_column, CHOOSE_DATE)) or ""
        return [text, self._date_column] if self._date_column else [text]

    def _dated(self, blocks: Iterable[Rows]) -> Iterator[Documents]:
        for rows in blocks:
            if self._date_column:
                yield Documents(rows, years_in(rows), f"the column '{self._date_column}'")
            else:
                year, dated_by = year_of_file(self._path, self._source.metadata, self._reading)
                yield Documents(rows, np.full(len(rows.columns[0]), year, np.int16), dated_by)
