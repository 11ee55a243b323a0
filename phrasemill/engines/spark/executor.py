"""What runs in an executor's Python worker.

This module travels by value and arrives before the rest of the package, so it imports only the standard library.
"""

import gc
import hashlib
import io
import os
import socket
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from zipfile import ZipFile
from zipimport import zipimporter

PACKAGE = "phrasemill"


def package_files(package: Path) -> dict[str, bytes]:
    """A package's code and data, by their names in an archive."""
    paths = (path for path in sorted(package.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}


def digest(files: Mapping[str, bytes]) -> str:
    hashes = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Code:
    """The driver's copy of the package."""

    digest: str
    archive: Any
    """A broadcast of its zip file, which only the executors that need it fetch."""

    def install(self) -> None:
        if PACKAGE in sys.modules:
            return
        found = find_spec(PACKAGE)
        if not (found and found.origin and digest(package_files(Path(found.origin).parent)) == self.digest):
            sys.path.insert(0, str(self.unpacked()))

    def unpacked(self) -> Path:
        """In a folder that outlives the application, so that Numba compiles once a machine and not once a run."""
        home = Path(tempfile.gettempdir(), f"{PACKAGE}-code-{os.getuid()}")
        home.mkdir(mode=0o700, exist_ok=True)
        if (status := home.lstat()).st_uid != os.getuid() or status.st_mode & 0o077:
            raise PermissionError(f"{home} is open to other users, so no code is run from it; remove it")
        folder = home / self.digest
        # A cleaner of temporary files may have left only a part of it.
        while folder.exists() and digest(package_files(folder / PACKAGE)) != self.digest:
            folder = folder.with_name(f"{folder.name}+")
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=home) as scratch, ZipFile(io.BytesIO(self.archive.value)) as archive:
                archive.extractall(Path(scratch, "code"))
                with suppress(OSError):  # Another worker was first.
                    Path(scratch, "code").rename(folder)
        return folder


Letters = list[tuple[int, Any]]


class Mailbox:
    """An action's results come at its end. An accumulator's come task by task, and only from the winning attempt."""

    def zero(self, value: object) -> Letters:
        return []

    def addInPlace(self, held: Letters | SimpleQueue[tuple[int, Any]], letters: Letters) -> object:
        if isinstance(held, list):
            return held + letters
        for letter in letters:
            held.put(letter)
        return held


@dataclass(frozen=True)
class Stage:
    """Runs jobs by their numbers, and posts each one's result or refusal to the driver."""

    code: Code
    jobs: Any
    """One broadcast of all jobs: they share their inputs' indexes, which would else be sent once a job."""
    mailbox: Any
    settings: Mapping[str, str]
    shared_paths: tuple[str, ...]
    last_attempt: int

    def __call__(self, numbers: Iterable[int]) -> None:
        modules = len(sys.modules)
        self.code.install()
        for name, value in self.settings.items():
            os.environ.setdefault(name, value)
        for number in numbers:
            self.mailbox.add([(number, self._answer(number))])
        _spare_the_next_task(imported=len(sys.modules) > modules)

    def _answer(self, number: int) -> Any:
        from pyspark import TaskContext

        from phrasemill.allocator import reuse_freed_memory
        from phrasemill.engines.errors import ClusterError
        from phrasemill.errors import PhrasemillError, StorageError

        reuse_freed_memory()
        host = socket.gethostname()
        for path in self.shared_paths:
            if not Path(path).exists():
                return ClusterError(f"the executor on {host} cannot see {path}. Put it on s3:// or on a shared disk")
        try:
            return self.jobs.value[number](lambda weight: None)
        except ImportError as error:
            return ClusterError(
                f"{sys.executable} on {host} lacks a dependency ({error}). "
                "Install phrasemill's dependencies on the executors, and name their Python in PYSPARK_PYTHON"
            )
        except PhrasemillError as error:
            # Another machine may have better luck with a disk or a server, but not with bad input.
            if isinstance(error, StorageError) and TaskContext.get().attemptNumber() < self.last_attempt:
                raise
            return error


def _spare_the_next_task(imported: bool) -> None:
    """Between tasks PySpark collects garbage and reads each zip importer's index again, which can outlast a job."""
    if imported:
        gc.collect()
        gc.freeze()
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimporter):
            del sys.path_importer_cache[path]
