"""Copies on S3 of inputs that lie on this machine."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from shutil import copyfileobj

from phrasemill.checkpoints.checkpoint import WorkDir, fingerprint
from phrasemill.storage import Entry, store_for

UPLOADS_AT_A_TIME = 4


@dataclass(frozen=True)
class LocalInput:
    work_dir: WorkDir
    path: str
    """A file, a folder or a glob."""
    files: Sequence[Entry]

    @property
    def address(self) -> str:
        """Whole paths are kept, since the names of files and folders can state a year or an n-gram order."""
        return self._root + self.path

    @property
    def _root(self) -> str:
        listing = fingerprint([(file.address, file.size, file.version) for file in self.files])
        return self.work_dir / f"emr/inputs/{listing}"

    def missing(self) -> list[Entry]:
        root = self._root
        uploaded = {entry.address for entry in self.work_dir.store.walk(root)}
        return [file for file in self.files if root + file.address not in uploaded]

    def upload(self, files: Sequence[Entry]) -> None:
        root, pool = self._root, ThreadPoolExecutor(UPLOADS_AT_A_TIME)
        try:
            list(pool.map(lambda file: copy(file, root + file.address), files))
        finally:
            pool.shutdown(cancel_futures=True)


def copy(source: Entry, address: str) -> None:
    with store_for(source.address).open(source) as reader, store_for(address).create(address) as writer:
        copyfileobj(reader, writer)
