"""Reads a shard of a count table into rows: one for each run of an n-gram, with its counts by period."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from phrasemill.languages import Language
from phrasemill.reading.containers import Member, members, opened
from phrasemill.reading.decoding import decoded
from phrasemill.reading.forms import form_of
from phrasemill.reading.limits import MAX_LINE_BYTES, MB
from phrasemill.reading.rearranging import rearranged
from phrasemill.reading.scanner import SPARE, Runs, Scanned, Scanner, whole_lines
from phrasemill.reading.shards import Shard
from phrasemill.reading.streams import joined
from phrasemill.reading.tidying import Form, Malformed, excerpt

MALFORMED_ROWS_KEPT = 10_000


@dataclass(frozen=True)
class TableOptions:
    period_width: int
    language: Language
    encoding: str | None = None
    buffer_bytes: int = 4 * MB
    """How much text is scanned at a time."""
    give_up_after: int = 1000
    """Reading stops once there are more malformed rows than this."""
    batch_bytes: int = 8 * MB
    """How much of the scan's rows is handed on at a time."""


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
    tagged: int = 0
    malformed_count: int = 0
    malformed: list[MalformedRow] = field(default_factory=list)
    """The first MALFORMED_ROWS_KEPT of them."""
    bytes_read: int = 0
    gave_up: bool = False


def read_table(
    shard: Shard, options: TableOptions, tally: TableTally, pulse: Callable[[int], None] = lambda size: None
) -> Iterator[Runs]:
    """Texts are as written, not folded. An n-gram, and a period within its row, may come more than once.
    A batch is written over once the next is asked for.

    `pulse` is called often, with the stored bytes that were read since.
    """
    scanner = Scanner(options.period_width)
    with opened(shard.file) as stored:
        for _ in _scan_members(shard, stored, scanner, options, tally):
            before, tally.bytes_read = tally.bytes_read, max(0, min(stored.tell(), shard.end) - shard.start)
            pulse(tally.bytes_read - before)
            if scanner.held_bytes >= options.batch_bytes:
                yield scanner.take()
    if scanner.held_bytes:
        yield scanner.take()
    if not tally.gave_up:
        tally.bytes_read = shard.end - shard.start


def _scan_members(
    shard: Shard, stored: BinaryIO, scanner: Scanner, options: TableOptions, tally: TableTally
) -> Iterator[None]:
    """Pauses after each buffer. One scanner serves all members of a zip, so that small ones fill a batch together."""
    for member in members(stored, shard.file.size):
        form = form_of(member.head, options.language, options.encoding)
        tally.layout = form.layout.name
        yield from _Reader(form, member.name, scanner, options, tally).read(_text_of(shard, member, form))
        if tally.gave_up:
            return


def _text_of(shard: Shard, member: Member, form: Form) -> BinaryIO:
    """The shard's lines in UTF-8. A saved table cannot be entered midway, so its first shard reads it all."""
    if member.read_range and not form.saved and shard.end - shard.start < shard.file.size:
        return member.read_range(shard.start, shard.end)
    if shard.start:
        return io.BytesIO()
    if not form.saved:
        return member.read()
    pieces = decoded(member.read(), form.encoding, "surrogateescape")
    # Text pasted from a page or a word processor has no-break spaces where spaces are meant.
    return joined(piece.replace("\u00a0", " ").encode(errors="surrogateescape") for piece in pieces)


class _Reader:
    """Scans one text, and tidies the lines that the scan sets aside so as to scan them again."""

    def __init__(self, form: Form, name: str, scanner: Scanner, options: TableOptions, tally: TableTally) -> None:
        self._form, self._scanner, self._options, self._tally = form, scanner, options, tally
        self._name, self._lines_above = name, tally.lines

    def read(self, stream: BinaryIO) -> Iterator[None]:
        tally = self._tally
        for _ in range(self._form.preamble):
            tally.lines += bool(stream.readline(MAX_LINE_BYTES))
        for buffer, size in whole_lines(stream, self._options.buffer_bytes):
            lines, untidy = self._first_pass(buffer, size)
            tidied = self._tidied(untidy)
            tally.lines += lines
            if tally.gave_up:
                break
            if tidied:
                rescanned = self._scan(tidied + bytes(SPARE), len(tidied), "\t")
                assert not len(rescanned.set_aside)
            yield

    def _first_pass(self, buffer: bytearray, size: int) -> tuple[int, Iterator[tuple[int, bytes]]]:
        """The number of lines, and those that the scan does not take at once, with their indexes."""
        if not self._form.columns:
            scanned = self._scan(buffer, size, self._form.separator)
            return scanned.lines, ((i, bytes(buffer[start:end])) for i, start, end in scanned.set_aside.tolist())
        count = buffer.count(b"\n", 0, size)
        lines = enumerate(line[:-1] for line in io.BytesIO(buffer[:size]))
        clean = rearranged(self._form, memoryview(buffer)[:size], count)
        if clean is None:
            return count, lines
        scanned = self._scan(clean + bytes(SPARE), len(clean), "\t")
        set_aside = set(scanned.set_aside[:, 0].tolist())
        return count, (line for line in (lines if set_aside else ()) if line[0] in set_aside)

    def _scan(self, buffer: bytearray, size: int, separator: str) -> Scanned:
        scanned = self._scanner.scan(buffer, size, self._form.layout, separator, self._form.saved)
        self._tally.rows += scanned.lines - len(scanned.set_aside)
        self._tally.zero_counts += scanned.zero_counts
        self._tally.tagged += scanned.tagged
        return scanned

    def _tidied(self, lines: Iterator[tuple[int, bytes]]) -> bytearray:
        tidied = bytearray()
        for index, raw in lines:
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
        if number == self._lines_above + 1 and not re.search(r"[\t,;]\W*\d", line):
            cause += (
                ". If this is a header, name its columns text, year and count; if a title, leave a blank line after it"
            )
        if self._name:
            cause += f" (line {number - self._lines_above} of {excerpt(self._name)})"
        tally.rows += 1
        tally.malformed_count += 1
        tally.gave_up = tally.malformed_count > self._options.give_up_after
        if len(tally.malformed) < MALFORMED_ROWS_KEPT:
            tally.malformed.append(MalformedRow(number, cause, excerpt(line)))
