"""The part of a plain file that belongs to one shard."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from phrasemill.reading.limits import MB
from phrasemill.reading.streams import joined
from phrasemill.texts.settings import MAX_ROW_BYTES

_MID_CHARACTER = re.compile(rb"[\x80-\xbf]{0,3}\n?")


def can_be_entered(encoding: str) -> bool:
    """Whether text in this encoding can be read from the middle."""
    return encoding in ("utf-8", "ascii") or encoding.startswith(("cp125", "iso8859"))


def character_start(stored: BinaryIO, at: int, size: int) -> int:
    """The next position that splits no character and no CRLF."""
    if not 0 < at < size:
        return min(max(at, 0), size)
    stored.seek(at)
    skipped = _MID_CHARACTER.match(stored.read(4))
    return at + (skipped.end() if skipped else 0)


def line_start(stored: BinaryIO, at: int) -> int:
    if not at:
        return 0
    stored.seek(at - 1)
    return at - 1 + len(stored.readline(MAX_ROW_BYTES + 1))


def between(stored: BinaryIO, start: int, end: int) -> BinaryIO:
    def pieces() -> Iterator[bytes]:
        stored.seek(start)
        for at in range(start, end, MB):
            piece = stored.read(min(MB, end - at))
            if len(piece) < min(MB, end - at):
                raise EOFError
            yield piece

    return joined(pieces())
