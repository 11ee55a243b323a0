"""Files on this machine's disks."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from phrasemill.storage.base import Entry, Store


class LocalStore(Store):
    @staticmethod
    def absolute(address: str) -> str:
        return os.path.abspath(Path(address).expanduser())  # noqa: PTH100 - resolve() would follow links

    def stat(self, address: str) -> Entry | None:
        try:
            status = Path(address).stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return Entry(address, status.st_size, str(status.st_mtime_ns)) if stat.S_ISREG(status.st_mode) else None

    def walk(self, folder: str) -> list[Entry]:
        paths = sorted(f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)
        return [entry for entry in map(self.stat, paths) if entry]

    def open(self, entry: Entry) -> BinaryIO:
        return Path(entry.address).open("rb")

    @contextmanager
    def create(self, address: str) -> Iterator[BinaryIO]:
        path = Path(address)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def delete(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            Path(address).unlink(missing_ok=True)
