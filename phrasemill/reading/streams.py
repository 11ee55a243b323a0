"""Small adapters that let every source of text be read as one kind of stream."""

import io
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, cast

from phrasemill.reading.limits import MAX_LINE_BYTES, MB

Chunks = Iterable[bytes | memoryview]


class Unreadable(Exception):
    """What is wrong with a file's bytes. Whoever opened the file adds its name."""


class corrupt_on(AbstractContextManager[None]):
    """Report a codec's own errors as the standard library's unpackers do: by an OSError with no number."""

    def __init__(self, *errors: type[Exception]) -> None:
        self._errors = errors

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, self._errors):
            raise OSError(str(error)) from error


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Chunks, rest: BinaryIO, errors: tuple[type[Exception], ...]) -> None:
        self._chunks = iter(chunks)
        self._chunk = memoryview(b"")
        self._rest = cast(io.BufferedIOBase, rest)
        self._errors = errors
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, target: Any) -> int:
        with corrupt_on(*self._errors):
            size = self._fill(target)
        self._position += size
        return size

    def _fill(self, target: Any) -> int:
        while not self._chunk:
            chunk = next(self._chunks, None)
            if chunk is None:
                return self._rest.readinto(target)
            self._chunk = memoryview(chunk)
        size = min(len(target), len(self._chunk))
        target[:size] = self._chunk[:size]
        self._chunk = self._chunk[size:]
        return size


def joined(chunks: Chunks, rest: BinaryIO | None = None, *codec_errors: type[Exception]) -> BinaryIO:
    """The chunks and then `rest`, which is read straight into the caller's buffer."""
    return cast(BinaryIO, io.BufferedReader(_Joined(chunks, rest or io.BytesIO(), codec_errors)))


def lines_between(file: BinaryIO, start: int, end: int) -> BinaryIO:
    """The whole lines that begin in a byte range."""

    def parts() -> Iterator[bytes]:
        at = max(start - 1, 0)
        file.seek(at)
        if start:
            at += len(file.readline(MAX_LINE_BYTES + 1))
        chunk = b"\n"
        while at < end and (chunk := file.read(min(end - at, MB // 4))):
            at += len(chunk)
            yield chunk
        if not chunk:
            raise EOFError
        if not chunk.endswith(b"\n"):
            yield file.readline(MAX_LINE_BYTES + 1)

    return joined(parts())
