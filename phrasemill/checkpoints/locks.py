"""File locks that let runs share a work dir. The system releases them when a process dies, however it dies."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from phrasemill.checkpoints.checkpoint import WorkDir, fingerprint
from phrasemill.storage import is_local
from phrasemill.storage.local import LocalStore, explained

if TYPE_CHECKING:
    from filelock import BaseFileLock

PRUNING = "pruning"
"""The lock under which leases are taken, read and removed."""


def lock_folder(work_dir: WorkDir) -> Path:
    """S3 has no locks, so those of a work dir there hold among the runs of one user on one machine."""
    if is_local(work_dir.address):
        return Path(work_dir / "locks")
    return Path(tempfile.gettempdir(), f"phrasemill-{os.getuid()}-{fingerprint(work_dir.address)}")


@contextmanager
def exclusive(work_dir: WorkDir, name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    lock = _lock(_lock_file(work_dir, name))
    with explained("write in the work dir", work_dir.address):
        if not _acquired(lock):
            on_wait()
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


class Lease:
    """The checkpoints that a living run may read or write, which `prune` therefore leaves alone."""

    def __init__(self, work_dir: WorkDir) -> None:
        self._work_dir, self._owner = work_dir, os.getpid()
        self._file = lock_folder(work_dir) / f"{os.urandom(8).hex()}.lease"
        self._lock = _lock(self._file.with_suffix(".held"))
        self._folders: set[str] = set()

    def extend(self, folders: set[str]) -> None:
        if folders <= self._folders:
            return
        with exclusive(self._work_dir, PRUNING), explained("write in the work dir", self._work_dir.address):
            if not self._folders:
                self._lock.acquire()
            self._folders |= folders
            self._file.write_text("\n".join(self._folders))

    def release(self) -> None:
        # A forked worker shares the lock of a parent that may have more to do.
        if self._folders and os.getpid() == self._owner:
            self._lock.release(force=True)
            _remove_lease(self._file)
            self._folders = set()


def leased_folders(work_dir: WorkDir) -> set[str]:
    """What living runs have leased. The caller holds the `PRUNING` lock."""
    folders: set[str] = set()
    for held in lock_folder(work_dir).glob(f"{'[0-9a-f]' * 16}.held"):
        lock, lease = _lock(held), held.with_suffix(".lease")
        if _acquired(lock):
            lock.release()
            _remove_lease(lease)
        else:
            folders.update((LocalStore().read(str(lease)) or b"").decode().split())
    return folders


def leases_now(work_dir: WorkDir) -> set[str]:
    """It sweeps the leases of killed runs, and writes nothing where there is no lease."""
    if not any(lock_folder(work_dir).glob("*.held")):
        return set()
    with exclusive(work_dir, PRUNING):
        return leased_folders(work_dir)


def remove_locks(work_dir: WorkDir, names: Iterable[str]) -> None:
    """Those of checkpoints that nobody has leased, and so nobody holds or waits for."""
    for name in names:
        _lock_file(work_dir, name).unlink(missing_ok=True)


def _lock_file(work_dir: WorkDir, name: str) -> Path:
    return lock_folder(work_dir) / f"{name.replace('/', '-')}.lock"


def _lock(file: Path) -> "BaseFileLock":
    from filelock import FileLock  # A run with nothing to do is spared the import.

    return FileLock(file, thread_local=False)


def _acquired(lock: "BaseFileLock") -> bool:
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        return False
    return True


def _remove_lease(file: Path) -> None:
    file.unlink(missing_ok=True)
    file.with_suffix(".held").unlink(missing_ok=True)
