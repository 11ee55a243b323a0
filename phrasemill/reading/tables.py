"""Reads a shard of a count table into rows: one for each run of an n-gram, with its counts by period."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, cast

from phrasemill.languages import Language
from phrasemill.reading.bytewise import WINDOW
from phrasemill.reading.containers import Member, members, opened
from phrasemill.reading.decoding import decoded
from phrasemill.reading.forms import form_of
from phrasemill.reading.limits import MAX_LINE_BYTES, MB
from phrasemill.reading.scan import Scanned, Scanner
from phrasemill.reading.shards import Shard
from phrasemill.reading.streams import Unreadable, joined
from phrasemill.reading.tidying import Form, Malformed, shown
from phrasemill.series import Series

MALFORMED_ROWS_KEPT = 10_000
_LONG_LINE = (
    f"a line is longer than the limit of {MAX_LINE_BYTES // MB} MB. Is this a count table, with one row a line?"
)


@dataclass(frozen=True)
class TableOptions:
    period_width: int
    language: Language
    encoding: str | None = None
    buffer_bytes: int = 4 * MB
    """How much text is scanned at a time."""
    give_up_after: int = 1000
    """Reading stops once there are more malformed rows than this."""


@dataclass(frozen=True)
class MalformedRow:
    line: int
    """Counted from 1 within the shard."""
    cause: str
    text: str


@dataclass
class TableTally:
    """What reading a shard has met so far."""

    layout: str = ""
    lines: int = 0
    """Lines or records of every kind."""
    rows: int = 0
    """Data rows, malformed ones included."""
    zero_counts: int = 0
    malformed_count: int = 0
    malformed: list[MalformedRow] = field(default_factory=list)
    """The first MALFORMED_ROWS_KEPT of them."""
    bytes_read: int = 0
    gave_up: bool = False


def read_table(shard: Shard, options: TableOptions, tally: TableTally) -> Iterator[Series]:
    """Texts are as written, not folded. An n-gram, and a period within its row, may come more than once."""
    with opened(shard.file) as stored:
        for member in members(stored, shard.file.size):
            form = form_of(member.head, options.language, options.encoding)
            tally.layout = form.layout.name
            for series in _Reader(form, member.name, options, tally).read(_text_of(shard, member, form)):
                tally.bytes_read = max(0, min(stored.tell(), shard.end) - shard.start)
                if len(series.keys):
                    yield series
            if tally.gave_up:
                return
    tally.bytes_read = shard.end - shard.start


def _text_of(shard: Shard, member: Member, form: Form) -> BinaryIO:
    """The shard's lines in UTF-8. A saved table cannot be entered midway, so its first shard reads it all."""
    if member.read_range and not form.saved and shard.end - shard.start < shard.file.size:
        return member.read_range(shard.start, shard.end)
    if shard.start:
        return io.BytesIO()
    if not form.saved:
        return member.read()
    pieces = decoded(member.read(), form.encoding, "surrogateescape")
    return joined(piece.encode(errors="surrogateescape") for piece in pieces)


def _whole_lines(stream: BinaryIO, buffer_bytes: int) -> Iterator[tuple[bytearray, int]]:
    """One buffer again and again, with the size of the whole lines that it now starts with."""
    buffer = bytearray(buffer_bytes + WINDOW)
    filled = 0
    while True:
        if filled == len(buffer) - WINDOW:
            buffer = buffer + bytes(filled)
        size = cast(io.BufferedIOBase, stream).readinto(memoryview(buffer)[filled:-WINDOW])
        if not size:
            break
        filled += size
        if whole := buffer.rfind(b"\n", 0, filled) + 1:
            yield buffer, whole
            buffer[: filled - whole] = buffer[whole:filled]
            filled -= whole
        if filled > MAX_LINE_BYTES:
            raise Unreadable(_LONG_LINE)
    if filled:
        buffer[filled] = ord("\n")
        yield buffer, filled + 1


class _Reader:
    """Scans one text, and tidies the lines that the scan sets aside so as to scan them again."""

    def __init__(self, form: Form, name: str, options: TableOptions, tally: TableTally) -> None:
        self._form, self._options, self._tally = form, options, tally
        self._scanner = Scanner(form.layout, options.period_width, form.saved)
        self._name, self._lines_above = name, tally.lines

    def read(self, stream: BinaryIO) -> Iterator[Series]:
        tally = self._tally
        for _ in range(self._form.preamble):
            tally.lines += bool(stream.readline(MAX_LINE_BYTES))
        for buffer, size in _whole_lines(stream, self._options.buffer_bytes):
            if self._form.columns:
                lines = buffer.count(b"\n", 0, size)
                untidy = enumerate(line[:-1] for _, line in zip(range(lines), io.BytesIO(buffer), strict=False))
                tidied = self._tidied(untidy)
            else:
                scanned = self._scan(buffer, size, self._form.separator)
                lines = scanned.lines
                yield scanned.series
                tidied = self._tidied((int(index), bytes(buffer[start:end])) for index, start, end in scanned.set_aside)
            tally.lines += lines
            if tally.gave_up:
                return
            if tidied:
                scanned = self._scan(tidied + bytes(WINDOW), len(tidied), "\t")
                if len(scanned.set_aside):  # only by the quotes that tidying adds
                    raise Unreadable(_LONG_LINE)
                yield scanned.series

    def _scan(self, buffer: bytearray, size: int, separator: str) -> Scanned:
        scanned = self._scanner.scan(buffer, size, separator)
        self._tally.rows += scanned.lines - len(scanned.set_aside)
        self._tally.zero_counts += scanned.zero_counts
        return scanned

    def _tidied(self, lines: Iterator[tuple[int, bytes]]) -> bytearray:
        tidied = bytearray()
        for index, raw in lines:
            if len(raw) > MAX_LINE_BYTES:
                raise Unreadable(_LONG_LINE)
            line = raw.decode(errors="surrogateescape")
            try:
                if row := self._form.tidy(line):
                    tidied += f"{row}\n".encode()
            except Malformed as cause:
                self._refuse(self._tally.lines + index + 1, str(cause), line)
                if self._tally.gave_up:
                    break
        return tidied

    def _refuse(self, number: int, cause: str, line: str) -> None:
        tally = self._tally
        if self._name:
            cause += f" (line {number - self._lines_above} of {shown(self._name)})"
        tally.rows += 1
        tally.malformed_count += 1
        tally.gave_up = tally.malformed_count > self._options.give_up_after
        if len(tally.malformed) < MALFORMED_ROWS_KEPT:
            tally.malformed.append(MalformedRow(number, cause, shown(line)))
