"""Cuts a table into blocks of whole records.

Arrow's streaming readers hold dozens of blocks, and let a stray quote swallow the rows after it without a word.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from phrasemill.arrays import Array
from phrasemill.compiled import kernel
from phrasemill.reading.limits import MB
from phrasemill.reading.streams import Unreadable
from phrasemill.texts.kinds import Header
from phrasemill.texts.settings import MAX_ROW_BYTES

_QUOTE, _LINE_FEED, _SPACE = b'"\n '
_STRAY_QUOTE = -1
_QUOTING = 'Put a text that holds separators, quotes or line ends in "…", with inner quotes doubled.'
_LONG_ROW = f"the row is past the limit of {MAX_ROW_BYTES // MB} MB. Save so long a text as a file of its own."


class Fault(Unreadable):
    """What is wrong at one place in a table."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")


def whole_records(
    text: Iterable[str], size: int, cut: Callable[[bytes, bool], int], line: int = 1
) -> Iterator[tuple[bytes, int]]:
    """Blocks, each with its first line's number. `cut` finds the last record's end, and is told if no more follows."""
    held, wanted = bytearray(), size
    for piece in text:
        held += piece.encode()
        if len(held) >= wanted:
            if end := cut(block := bytes(held), False):
                del held[:end]
                yield block[:end], line
                line += block.count(b"\n", 0, end)
            if len(held) > MAX_ROW_BYTES:
                raise Fault(f"line {line}", _LONG_ROW)
            wanted = min(max(size, 2 * len(held)), MAX_ROW_BYTES + 1)
    if held.strip():
        block = bytes(held) + b"\n"
        yield block[: cut(block, True)], line


def csv_records(text: Iterable[str], header: Header, size: int) -> Iterator[tuple[bytes, Array, bool]]:
    """Blocks of sound records below the header, the line of each record, and whether quotes wrap fields."""
    scan = _CsvScan(header)
    for _ in whole_records(_below(text, header.line), size, scan.cut, header.line + 1):
        if len(scan.lines):
            yield scan.clean, scan.lines, scan.quoted


class _CsvScan:
    def __init__(self, header: Header) -> None:
        self._header, self._line = header, header.line + 1
        self.quoted, self.clean, self.lines = True, b"", np.empty(0, np.int64)

    def cut(self, block: bytes, last: bool) -> int:
        separator, fields = self._header.separator, len(self._header.names)
        clean = np.empty(len(block), np.uint8)
        lines = np.empty(block.count(b"\n"), np.int64)
        form = ord(separator), fields, self.quoted
        end, filled, count, line, fault = _scan(np.frombuffer(block, np.uint8), form, clean, lines)
        if last and end < len(block) and not fault:
            fault = _STRAY_QUOTE
        if fault == _STRAY_QUOTE and separator == "\t" and self.quoted:
            # Many programs write tabs and no quoting at all.
            self.quoted = False
            return self.cut(block, last)
        if fault:
            found = "a quote is not closed" if fault < 0 else f"the row has {fault} fields, but the header has {fields}"
            raise Fault(f"line {self._line + line}", f"{found}. {_QUOTING}")
        self.clean, self.lines = clean[:filled].tobytes(), lines[:count] + self._line
        self._line += line
        return end


def _below(text: Iterable[str], lines: int) -> Iterator[str]:
    for piece in text:
        *above, rest = piece.split("\n", lines)
        lines -= len(above)
        if not lines:
            yield rest


@kernel
def _scan(text: Array, form: tuple[int, int, bool], clean: Array, lines: Array) -> tuple[int, int, int, int, int]:
    """Copy the whole records that are not blank, less the spaces around quoted fields, and note each one's line.

    Returns the bytes taken, the bytes copied, the number of records, the line after them, and what is wrong with the
    record on that line: its number of fields, _STRAY_QUOTE or 0.
    """
    separator, expected, quoting = form
    taken = copied = filled = count = first_line = line = 0
    fields, inside, closed, opening, blank = 1, False, False, True, True
    for at in range(len(text)):
        byte = text[at]
        line += byte == _LINE_FEED
        if inside:
            inside, closed = byte != _QUOTE, byte == _QUOTE
        elif byte == _LINE_FEED:
            if not blank and fields != expected:
                return taken, copied, count, first_line, fields
            if not blank:
                clean[filled], lines[count] = byte, first_line
                copied, count = filled + 1, count + 1
            taken, filled, first_line = at + 1, copied, line
            fields, closed, opening, blank = 1, False, True, True
            continue
        elif byte == separator:
            fields, closed, opening = fields + 1, False, True
        elif byte == _SPACE and (opening or closed):
            continue
        elif byte == _QUOTE and quoting and (opening or (closed and text[at - 1] == _QUOTE)):
            inside, opening, blank = True, False, False
        elif closed:
            return taken, copied, count, first_line, _STRAY_QUOTE
        else:
            opening = blank = False
        clean[filled] = byte
        filled += 1
    return taken, copied, count, first_line, 0
