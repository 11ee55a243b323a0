"""What the tasks of one run share."""

import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import luigi

from phrasemill.checkpoints.checkpoint import Checkpoint, WorkDir
from phrasemill.checkpoints.locks import Lease, leases_now
from phrasemill.errors import StorageError

Value = TypeVar("Value")


class Run:
    """One request for a result. It sees one state of the corpus and the stop list, however long it takes."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or os.urandom(4).hex()
        self.root: Any = None
        """The task that was asked for."""
        self.failure: BaseException | None = None
        self._memory: dict[Hashable, Any] = {}
        self._leases: dict[WorkDir, Lease] = {}

    def __str__(self) -> str:
        return self.name

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]  # type: ignore[no-any-return]

    def forget(self) -> None:
        self._memory.clear()
        self.failure = None

    def lease(self, checkpoint: Checkpoint) -> None:
        """Keep `prune` from a checkpoint and all that it is made from, until the run ends."""
        if checkpoint.work_dir not in self._leases:
            self._leases[checkpoint.work_dir] = Lease(checkpoint.work_dir)
        self._leases[checkpoint.work_dir].extend(checkpoint.lineage())

    def end(self) -> None:
        while self._leases:
            self._leases.popitem()[1].release()
        # A run that was killed after its last manifest left a lease, and its rerun has nothing else to do.
        with suppress(StorageError, OSError):
            leases_now(self.root.work)


class RunParameter(luigi.Parameter):  # type: ignore[misc]
    """Gives each run's tasks ids of their own.

    `luigid` would otherwise turn a run away while another holds a shared task, for a minute after a kill, and for
    ten seconds after a task was done. The checkpoints' locks see to it that shared steps still run once.
    """

    def normalize(self, value: Run | str | None) -> Run:
        return value if isinstance(value, Run) else Run(value)
