"""What every kind of storage offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO


@dataclass(frozen=True)
class Entry:
    """A file as it was when it was listed."""

    address: str
    size: int
    version: str = ""
    """Changes whenever the content does: a modification time or an ETag. Empty for a file that never changes."""


class Store(ABC):
    @abstractmethod
    def stat(self, address: str) -> Entry | None:
        """The file at this address, or None if there is none."""

    @abstractmethod
    def walk(self, folder: str) -> list[Entry]:
        """Every file below a folder, sorted by address. A missing folder has none."""

    @abstractmethod
    def open(self, entry: Entry) -> BinaryIO:
        """A seekable reader. It fails rather than give bytes of another version."""

    @abstractmethod
    def create(self, address: str) -> AbstractContextManager[BinaryIO]:
        """A writer whose file appears whole on a clean exit, and not at all otherwise."""

    @abstractmethod
    def delete(self, addresses: Iterable[str]) -> None:
        """Remove files; those that are already gone are no error."""

    def read(self, address: str) -> bytes | None:
        """All of a small file, or None if there is none."""
        entry = self.stat(address)
        if entry is None:
            return None
        with self.open(entry) as file:
            return file.read()

    def write(self, address: str, content: bytes) -> None:
        with self.create(address) as file:
            file.write(content)
