"""What a work dir holds, and which of it the current results need."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from phrasemill.checkpoints.checkpoint import MANIFEST, PARTIAL, WorkDir
from phrasemill.checkpoints.latest import latest_run
from phrasemill.checkpoints.manifest import CELLS, Manifest, Outcome, decode
from phrasemill.errors import InputError
from phrasemill.storage import Entry, is_local, store_for

_PLACE = re.compile(rf"(\w+/([0-9a-f]{{16}}|shards))(/{CELLS})?/[^/]+")
_RECEIPT = re.compile(r"-([0-9a-f]{4}-[0-9a-f]{4}|[0-9a-f]{16})\.json$")
_ATTEMPT = re.compile(r"-[0-9a-f]{8}-\d+\.\w+$")


@dataclass(frozen=True)
class Folder:
    """One checkpoint, or the shards that the checkpoints of a step share."""

    work_dir: WorkDir
    name: str
    entries: dict[str, Entry]
    """By their paths in the work dir."""

    @property
    def step(self) -> str:
        return self.name.partition("/")[0]

    @property
    def is_shared(self) -> bool:
        return self.name.endswith("/shards")

    @cached_property
    def manifest(self) -> Manifest | None:
        return self.work_dir.manifest(self.name) if f"{self.name}/{MANIFEST}" in self.entries else None

    @cached_property
    def listed(self) -> set[str]:
        return {file.path for file in self.manifest.files} if self.manifest else set()

    def receipt(self, path: str) -> Outcome | None:
        fields = decode(self.work_dir.store.read(self.work_dir / path)) if _RECEIPT.search(path) else None
        return Outcome.from_json(fields) if fields else None

    def wrote(self, path: str) -> bool:
        """False for a file that somebody else put here."""
        named = path in self.listed or path == f"{self.name}/{MANIFEST}" or _ATTEMPT.search(path)
        return bool(named or PARTIAL.search(path) or self.receipt(path))

    @property
    def result_address(self) -> str | None:
        """Where its result was published, if it is a result's checkpoint."""
        published = self.manifest and self.manifest.record.detail("result")
        if not (self.manifest and published):
            return None
        # A result inside the work dir moves with it.
        address: str = self.manifest.record.parameters.get("out") or published["address"]
        return self.work_dir / address if is_local(address) and not address.startswith("/") else address

    def is_current_result(self) -> bool:
        address = self.result_address
        file = store_for(address).stat(address) if address else None
        if not (file and self.manifest):
            return False
        published = self.manifest.record.detail("result")
        return (published["size"], published["version"]) == (file.size, file.version)


class Inventory:
    """Only the folders of these steps are looked at, so the work dir may hold anything else."""

    def __init__(self, work_dir: WorkDir, steps: Collection[str]) -> None:
        self.work_dir = work_dir
        found: dict[str, dict[str, Entry]] = defaultdict(dict)
        for step in steps:
            for entry in work_dir.store.walk(work_dir / step):
                path = entry.address.removeprefix(work_dir / "")
                if place := _PLACE.fullmatch(path):
                    found[place[1]][path] = entry
        self.folders = {name: Folder(work_dir, name, entries) for name, entries in found.items()}
        self.sizes = {path: entry.size for entries in found.values() for path, entry in entries.items()}

    def latest(self) -> set[str]:
        """The checkpoints of the latest run."""
        with suppress(InputError):
            return self._lineage(latest_run(self.work_dir).folder)
        return set()

    def needed(self) -> set[str]:
        """The checkpoints of the latest run, and of every result that still lies where it was published."""
        results = (name for name, folder in self.folders.items() if folder.is_current_result())
        return self.latest().union(*map(self._lineage, results))

    def unneeded_files(self, leased: set[str]) -> list[str]:
        needed = self.needed()
        busy_steps = {name.partition("/")[0] for name in leased}
        kept = set[str]().union(*(self.folders[name].listed for name in needed & self.folders.keys()))

        def stays(folder: Folder, path: str) -> bool:
            if folder.name in leased or path in kept:
                return True
            if folder.is_shared:
                return folder.step in busy_steps or _vouches(folder.receipt(path), kept)
            # A needed checkpoint that lost its manifest is rebuilt from its receipts.
            return folder.name in needed and (path.endswith(".json") or not folder.manifest)

        files = ((folder, path) for folder in self.folders.values() for path in folder.entries)
        return [path for folder, path in files if not stays(folder, path) and folder.wrote(path)]

    def _lineage(self, name: str) -> set[str]:
        manifest = self.folders[name].manifest if name in self.folders else None
        return {f"{record.step}/{record.fingerprint}" for record in manifest.history} if manifest else set()


def _vouches(receipt: Outcome | None, kept: set[str]) -> bool:
    """Whether a shard's receipt lets a later run reuse it. One with no usable row has no files, and so always does."""
    return receipt is not None and all(file.path in kept for file in receipt.files)
