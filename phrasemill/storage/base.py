"""What every kind of storage offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import BinaryIO

from phrasemill.errors import StorageError
from phrasemill.storage.addresses import shown

Skip = Callable[[str], bool]
"""Given the address of a file or a folder, says whether a walk leaves it out."""


def skip_nothing(address: str) -> bool:
    return False


@dataclass(frozen=True)
class Entry:
    """A file as it was when it was listed."""

    address: str
    size: int
    version: str = ""
    """Changes whenever the content does: a modification time or an ETag. Empty for a file that never changes."""
    modified: float = field(default=0.0, compare=False)
    """Seconds since the epoch, or 0 where the server does not say."""
    splittable: bool = field(default=True, compare=False)
    """False where the server ignores ranges, so that reading from the middle downloads the start as well."""

    def __repr__(self) -> str:
        return f"Entry({shown(self.address)!r}, {self.size}, {self.version!r})"


def changed(entry: Entry) -> StorageError:
    return StorageError(f"{shown(entry.address)} changed while the run was using it. Run the same command again.")


class Store(ABC):
    @abstractmethod
    def stat(self, address: str) -> Entry | None:
        """The file at this address, or None if there is none."""

    @abstractmethod
    def walk(self, folder: str, skip: Skip = skip_nothing, starting: str = "") -> list[Entry]:
        """Every file below a folder, sorted by address. A missing folder has none.

        Of the folder's own children, only those whose name begins with `starting` are looked at.
        """

    @abstractmethod
    def open(self, entry: Entry) -> BinaryIO:
        """A seekable reader. It fails rather than give bytes of another version."""

    def open_until(self, entry: Entry, stop: int) -> BinaryIO:
        """A reader for one who will read on from some place to `stop`."""
        return self.open(entry)

    @abstractmethod
    def create(self, address: str) -> AbstractContextManager[BinaryIO]:
        """A writer whose file appears whole on a clean exit, and not at all otherwise."""

    @abstractmethod
    def delete(self, addresses: Iterable[str]) -> None:
        """Remove files; those that are already gone are no error."""

    def delete_folder(self, folder: str) -> None:
        """Remove a folder and all below it; a missing one is no error."""
        self.delete(entry.address for entry in self.walk(folder))

    def sweep(self, address: str) -> None:  # noqa: B027 - a store that cannot write has nothing to sweep
        """Remove what killed writers of this file left behind. Call it only while nobody else writes the file."""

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
