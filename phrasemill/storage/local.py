"""Files on this machine's disks."""

import errno
import glob
import io
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from phrasemill.errors import StorageError
from phrasemill.storage.base import Entry, Skip, Store, changed, skip_nothing

_ADVICE = {
    errno.ENOSPC: "Free some space or choose another place, then run the same command again.",
    errno.EDQUOT: "Free some space or choose another place, then run the same command again.",
    errno.EACCES: "Check its permissions and those of the folders above it.",
    errno.EROFS: "Choose another place.",
    errno.ENOTDIR: "A file stands where this path needs a folder.",
    errno.EEXIST: "A file stands where this path needs a folder.",
}


@contextmanager
def explained(action: str, address: str) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file and the cause."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0, "")
        raise StorageError(f"Cannot {action} {address}: {error.strerror or error}. {advice}".strip()) from error


class NamedWriter(io.FileIO):
    """Explains its own failures, so that a writer's other OSErrors are not blamed on this file."""

    def __init__(self, file: Path | int, address: str) -> None:
        super().__init__(file, "w+")
        self._address = address

    def write(self, data: Any) -> int:
        with explained("write", self._address):
            return super().write(data)


class LocalStore(Store):
    def stat(self, address: str) -> Entry | None:
        with explained("read", address):
            try:
                status = Path(address).stat()
            except (FileNotFoundError, NotADirectoryError):
                return None
        return None if stat.S_ISDIR(status.st_mode) else _entry(address, status)

    def walk(self, folder: str, skip: Skip = skip_nothing, starting: str = "") -> list[Entry]:
        return sorted(self._below(folder, skip, starting, {}), key=lambda entry: entry.address)

    def _below(self, folder: str, skip: Skip, starting: str, seen: dict[str, str]) -> Iterator[Entry]:
        first = seen.setdefault(os.path.realpath(folder), folder)
        if first != folder:
            raise StorageError(f"{first} and {folder} are one folder, which would be read twice. Remove the link.")
        with explained("list", folder):
            try:
                children = sorted(os.scandir(folder), key=lambda child: child.name)
            except (FileNotFoundError, NotADirectoryError):
                return
        for child in children:
            if not child.name.startswith(starting) or skip(child.path):
                continue
            if entry := self.stat(child.path):
                yield entry
            elif child.is_dir():
                yield from self._below(child.path, skip, "", seen)
            elif child.is_symlink():
                raise StorageError(f"{child.path} is a link to a file that is missing. Mend the link or remove it.")

    def open(self, entry: Entry) -> BinaryIO:
        with explained("read", entry.address):
            file = Path(entry.address).open("rb")  # noqa: SIM115 - the caller closes it
        if entry.version and _entry(entry.address, os.fstat(file.fileno())) != entry:
            file.close()
            raise changed(entry)
        return file

    def read(self, address: str) -> bytes | None:
        # One system call picks the version, so a file that is being replaced reads as the old or the new.
        with explained("read", address):
            try:
                return Path(address).read_bytes()
            except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                return None

    @contextmanager
    def create(self, address: str) -> Iterator[BinaryIO]:
        path = Path(os.path.realpath(address))
        partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
        with explained("write", address):
            if Path(address).exists() and not path.is_file():
                raise StorageError(f"Cannot write {address}: it is a folder or a device. Name a file.")
            path.parent.mkdir(parents=True, exist_ok=True)
            file = io.BufferedWriter(NamedWriter(partial, address))
        try:
            with explained("write", address), suppress(FileNotFoundError):
                shutil.copymode(path, partial)  # A result that its owner made private stays private.
            yield file
            with explained("write", address):
                file.close()
                partial.replace(path)
        finally:
            with suppress(StorageError, OSError):  # On a full disk, closing fails again and would hide the first error.
                file.close()
            partial.unlink(missing_ok=True)

    def delete(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            with explained("delete", address):
                Path(address).unlink(missing_ok=True)

    def delete_folder(self, folder: str) -> None:
        with explained("delete", folder), suppress(FileNotFoundError):
            shutil.rmtree(folder)  # It does not follow links, as a walk would.

    def sweep(self, address: str) -> None:
        path = Path(os.path.realpath(address))
        self.delete(map(str, path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial")))


def _entry(address: str, status: os.stat_result) -> Entry:
    if not stat.S_ISREG(status.st_mode):
        raise StorageError(f"{address} is a pipe or a device, not a file. Name a file.")
    return Entry(address, status.st_size, str(status.st_mtime_ns), status.st_mtime)
