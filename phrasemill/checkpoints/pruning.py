"""Freeing what no current result and no living run needs."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from phrasemill.checkpoints.checkpoint import PARTIAL, WorkDir
from phrasemill.checkpoints.inventory import Inventory
from phrasemill.checkpoints.locks import PRUNING, exclusive, leased_folders, remove_locks
from phrasemill.checkpoints.manifest import CELLS
from phrasemill.storage import is_local


def prune(work_dir: WorkDir, steps: Collection[str], dry_run: bool = False) -> dict[str, int]:
    """The sizes of the files removed, by path. A run that starts meanwhile waits."""
    with exclusive(work_dir, PRUNING):
        # Leases come first: a run that ends after they were read is covered by its lease, any other by its result.
        leased = leased_folders(work_dir)
        inventory = Inventory(work_dir, steps)
        sizes = {path: inventory.sizes[path] for path in inventory.unneeded_files(leased)}
        if not leased:
            sizes |= {path: size for path, size in work_dir.sizes("results").items() if PARTIAL.search(path)}
        if not dry_run:
            work_dir.store.delete(work_dir / path for path in sizes)
            emptied = [name for name, folder in inventory.folders.items() if folder.entries.keys() <= sizes.keys()]
            remove_locks(work_dir, emptied)
            for name in emptied if is_local(work_dir.address) else ():
                for folder in (f"{name}/{CELLS}", name):
                    with suppress(OSError):  # It has no cells, or somebody has a folder of their own in it.
                        Path(work_dir / folder).rmdir()
        return sizes
