"""The work dir's note of its latest run, which the commands that inspect a run default to."""

import json
from dataclasses import dataclass

from phrasemill.checkpoints.checkpoint import Checkpoint, WorkDir
from phrasemill.checkpoints.manifest import FORMAT, decode
from phrasemill.errors import InputError

LATEST = "latest.json"


@dataclass(frozen=True)
class LatestRun:
    folder: str
    """The checkpoint of its result."""
    options: dict[str, str]


def remember_latest(result: Checkpoint, options: dict[str, str]) -> None:
    work_dir = result.work_dir
    content = json.dumps({"format": FORMAT, "folder": result.folder, "options": options}, indent=1).encode()
    if work_dir.store.read(work_dir / LATEST) != content:
        work_dir.store.write(work_dir / LATEST, content)


def latest_run(work_dir: WorkDir) -> LatestRun:
    fields = decode(work_dir.store.read(work_dir / LATEST))
    if not fields:
        raise InputError(f"no run has finished in {work_dir.address}; run RankPhrases first, or give --work-dir")
    return LatestRun(fields["folder"], fields["options"])
