"""File locks that let runs share a work dir. The system releases them when a process dies, however it dies."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from phrasemill.checkpoints.checkpoint import Checkpoint, WorkDir, fingerprint
from phrasemill.errors import StorageError
from phrasemill.storage import is_local


def lock_folder(work_dir: WorkDir) -> Path:
    """S3 has no locks, so those of a work dir there hold among the runs of one user on one machine."""
    if is_local(work_dir.address):
        return Path(work_dir / "locks")
    return Path(tempfile.gettempdir(), f"phrasemill-{os.getuid()}-{fingerprint(work_dir.address)}")


@contextmanager
def exclusive(checkpoint: Checkpoint, on_wait: Callable[[], None]) -> Iterator[None]:
    lock = FileLock(lock_folder(checkpoint.work_dir) / f"{checkpoint.step}-{checkpoint.fingerprint}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire()
    except OSError as error:
        raise StorageError(f"cannot write in the work dir {checkpoint.work_dir.address}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
