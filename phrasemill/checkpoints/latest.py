"""The work dir's note of its latest run, which the commands that inspect a run default to."""

from dataclasses import dataclass

from phrasemill.checkpoints.checkpoint import Checkpoint, WorkDir
from phrasemill.checkpoints.locks import exclusive
from phrasemill.checkpoints.manifest import decode, encode
from phrasemill.errors import InputError

LATEST = "latest.json"


@dataclass(frozen=True)
class LatestRun:
    folder: str
    """The checkpoint of its result."""
    options: dict[str, str]


def remember_latest(result: Checkpoint, options: dict[str, str]) -> None:
    work_dir = result.work_dir
    content = encode(LatestRun(result.folder, options))
    if work_dir.store.read(work_dir / LATEST) != content:
        with exclusive(work_dir, LATEST):
            work_dir.store.sweep(work_dir / LATEST)
            work_dir.store.write(work_dir / LATEST, content)


def latest_run(work_dir: WorkDir) -> LatestRun:
    fields = decode(work_dir.store.read(work_dir / LATEST))
    if not fields:
        raise InputError(f"no run has finished in {work_dir.address}; run RankPhrases first, or give --work-dir")
    return LatestRun(fields["folder"], fields["options"])
