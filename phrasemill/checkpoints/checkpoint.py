"""A checkpoint's name and place. The name is a fingerprint of all that went into it, so stale data is never read."""

import hashlib
import io
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO

from isal.isal_zlib import crc32

from phrasemill.checkpoints.manifest import CELLS, FORMAT, File, Manifest, decode
from phrasemill.errors import StorageError
from phrasemill.storage import Entry, Store, is_local, store_for

MANIFEST = "manifest.json"
PARTIAL = re.compile(r"/\.([^/]+)\.[0-9a-f]{8}\.partial$")
"""What a killed writer leaves on a disk, around the name of the file that it was writing."""


def fingerprint(*content: Any) -> str:
    text = json.dumps([FORMAT, *content], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class NewFile(io.RawIOBase):
    """Takes the size and the checksum of what passes through, while it is still in the processor's cache."""

    def __init__(self, path: str, target: BinaryIO) -> None:
        self._path, self._target = path, target
        self._size = self._crc32 = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        size = self._target.write(data)
        self._size, self._crc32 = self._size + size, crc32(data, self._crc32)
        return size

    def written(self) -> File:
        return File(self._path, self._size, crc32=self._crc32)


@dataclass(frozen=True)
class WorkDir:
    address: str

    @property
    def store(self) -> Store:
        return store_for(self.address)

    def __truediv__(self, path: str) -> str:
        return f"{self.address}/{path}"

    def sizes(self, folder: str) -> dict[str, int]:
        """The size of each file below a folder, by its path in the work dir."""
        return {entry.address.removeprefix(self / ""): entry.size for entry in self.store.walk(self / folder)}

    def holds(self, files: Iterable[File]) -> bool:
        """Whether all these files are here and whole, at the cost of one listing a folder."""
        files = list(files)
        sizes: dict[str, int] = {}
        for folder in {posixpath.dirname(file.path).removesuffix(f"/{CELLS}") for file in files}:
            sizes |= self.sizes(folder)
        return all(sizes.get(file.path) == file.size for file in files)

    @contextmanager
    def create(self, path: str) -> Iterator[NewFile]:
        with self.store.create(self / path) as file:
            yield NewFile(path, file)

    def write(self, path: str, chunks: Iterable[Any]) -> File:
        with self.create(path) as file:
            file.writelines(chunks)
        return file.written()

    def delete(self, files: Iterable[File]) -> None:
        self.store.delete(self / file.path for file in files)

    def intact(self, files: Iterable[File]) -> bool:
        """Whether these files hold the bytes that were written. It reads them all."""
        return not is_local(self.address) or all(f.crc32 is None or f.crc32 == self._crc32(f) for f in files)

    def _crc32(self, file: File) -> int:
        checksum = 0
        with self.store.open(Entry(self / file.path, file.size)) as content:
            while chunk := content.read(2**18):
                checksum = crc32(chunk, checksum)
        return checksum

    def manifest(self, folder: str) -> Manifest | None:
        fields = decode(self.store.read(self / f"{folder}/{MANIFEST}"))
        return Manifest.from_json(fields) if fields else None


@dataclass(frozen=True)
class Checkpoint:
    work_dir: WorkDir
    step: str
    version: int
    parameters: dict[str, Any]
    inputs: Mapping[str, "Checkpoint"]

    @cached_property
    def fingerprint(self) -> str:
        inputs = {name: checkpoint.fingerprint for name, checkpoint in self.inputs.items()}
        return fingerprint(self.step, self.version, self.parameters, inputs)

    @property
    def folder(self) -> str:
        return f"{self.step}/{self.fingerprint}"

    def lineage(self) -> set[str]:
        """Its folder, and those of all that it is made from."""
        return {self.folder}.union(*(checkpoint.lineage() for checkpoint in self.inputs.values()))

    def whole_manifest(self) -> Manifest | None:
        """The manifest, if it and every file that it lists are whole."""
        manifest = self.work_dir.manifest(self.folder)
        return manifest if manifest and self.work_dir.holds(manifest.files) else None

    def manifest(self) -> Manifest:
        manifest = self.work_dir.manifest(self.folder)
        if manifest is None:
            raise StorageError(f"{self.work_dir / self.folder} was removed during the run; run the command again")
        return manifest
