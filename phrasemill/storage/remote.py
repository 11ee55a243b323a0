"""What S3 and HTTP share: retries, and a seekable reader over range requests."""

import io
import os
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol, TypeVar

import tenacity

from phrasemill.errors import OptionError, StorageError
from phrasemill.storage.addresses import shown
from phrasemill.storage.base import Entry, Store

T = TypeVar("T")

CONNECTIONS = 32
BUFFER = 128 << 10
PIECE = 256 << 10
"""The most that is read in one call, and so the most that a dropped connection can waste."""
FIRST_RANGE = 1 << 20
LARGEST_RANGE = 64 << 20
NEAR = 1 << 20
"""Reading through a gap of this size is quicker than a new request."""


class Interrupted(Exception):
    """A failure that trying again may cure."""


def attempts() -> int:
    return _setting("PHRASEMILL_ATTEMPTS", 8)


def timeout() -> int:
    return _setting("PHRASEMILL_TIMEOUT", 30)


def _setting(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise OptionError(f"{name} is {text!r}. Set it to a whole number above 0.")
    return int(text)


def retried(address: str, read: Callable[[], T]) -> T:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Interrupted),
        stop=tenacity.stop_after_attempt(attempts()),
        wait=tenacity.wait_random_exponential(multiplier=0.25, max=30),
        reraise=True,
    )
    try:
        return retrying(read)
    except Interrupted as error:
        raise StorageError(
            f"Cannot read {shown(address)} after {attempts()} attempts: {error}. "
            "Check the address and the network, then run the same command again."
        ) from None


class Body(Protocol):
    def read(self, amt: int) -> bytes: ...
    def close(self) -> None: ...


@dataclass
class Stream:
    """A response that has yet to give the bytes from `position` to `stop`."""

    body: Body
    position: int
    stop: int


class RemoteStore(Store):
    @abstractmethod
    def fetch(self, entry: Entry, start: int, stop: int) -> Stream:
        """Request at least these bytes of this version."""

    @abstractmethod
    def explained(self, action: str, address: str) -> AbstractContextManager[None]:
        """Turns the client library's failures into `Interrupted` or `StorageError`."""

    def open(self, entry: Entry) -> BinaryIO:
        reader = io.BufferedReader(RangeReader(self, entry), BUFFER)
        if entry.size > FIRST_RANGE:
            return reader
        with reader:  # One request, however the caller seeks.
            return io.BytesIO(reader.read())

    def open_until(self, entry: Entry, stop: int) -> BinaryIO:
        """One request, which is read to its end, so that the connection serves the next one too."""
        return io.BufferedReader(RangeReader(self, entry, stop), BUFFER)


class RangeReader(io.RawIOBase):
    """Streams ranges that grow while the reading stays sequential, and start small again after a seek."""

    def __init__(self, store: RemoteStore, entry: Entry, until: int = 0) -> None:
        self._store = store
        self._entry = entry
        self._until = until
        self._position = 0
        self._stream: Stream | None = None
        self._range = FIRST_RANGE
        self._piece = PIECE

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._entry.size)[whence]
        if position < 0:
            raise OSError("negative seek position")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self._entry.size - self._position)
        if wanted <= 0:
            return 0
        self._piece = PIECE
        data = retried(self._entry.address, lambda: self._read(wanted))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        self._range = LARGEST_RANGE
        return b"".join(iter(lambda: self.read(PIECE), b""))

    def close(self) -> None:
        self._drop_stream()
        super().close()

    def _read(self, wanted: int) -> bytes:
        try:
            with self._store.explained("read", self._entry.address):
                stream = self._stream_for(wanted)
                while stream.position < self._position:
                    self._take(stream, min(PIECE, self._position - stream.position))
                return self._take(stream, min(self._piece, wanted))
        except BaseException:
            self._drop_stream()
            self._piece = max(
                1, self._piece // 16
            )  # A piece is lost whole, so a line that keeps failing needs small ones.
            raise

    def _stream_for(self, wanted: int) -> Stream:
        if stream := self._stream:
            gap = self._position - stream.position
            sequential = gap >= 0 and (gap <= NEAR or not self._entry.splittable)
            if sequential and self._position < stream.stop:
                return stream
            self._range = min(8 * self._range, LARGEST_RANGE) if sequential else FIRST_RANGE
            self._drop_stream()
        stop = self._until if self._position < self._until else self._position + max(wanted, self._range)
        self._stream = self._store.fetch(self._entry, self._position, min(stop, self._entry.size))
        return self._stream

    @staticmethod
    def _take(stream: Stream, size: int) -> bytes:
        data = stream.body.read(min(size, stream.stop - stream.position))
        if not data:
            raise Interrupted("the response ended early")
        stream.position += len(data)
        return data

    def _drop_stream(self) -> None:
        if self._stream:
            self._stream.body.close()
            self._stream = None
