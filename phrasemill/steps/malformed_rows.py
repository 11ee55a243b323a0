"""Which malformed rows a run puts up with."""

import json
from typing import Any

from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.manifest import File
from phrasemill.errors import InputError
from phrasemill.phrasing import amount
from phrasemill.reading.shards import Shard
from phrasemill.storage import shown

ROWS_PER_MALFORMED_ROW = 1_000_000
GIVE_UP_AFTER = 10_000
"""No real file is long enough to excuse more, so its reader stops there."""


class MalformedRows:
    """Takes the shards of each file in order, since a line's number depends on the shards before it."""

    def __init__(self, allowed: int) -> None:
        self._allowed = allowed
        self._saved: list[dict[str, Any]] = []
        self._first = self._lines = self._rows = self._count = 0

    def add(self, shard: Shard, read: dict[str, Any]) -> None:
        if shard.start == 0:
            self._first, self._lines, self._rows, self._count = len(self._saved), 0, 0, 0
        file = shown(shard.file.address)
        self._saved += [{"file": file, **row, "line": self._lines + row["line"]} for row in read["malformed"]]
        self._lines += read["lines"]
        self._rows += read["rows"]
        self._count += read["malformed_count"]
        too_many = self._count > max(self._allowed, self._rows // ROWS_PER_MALFORMED_ROW)
        if read["gave_up"] or (shard.end == shard.file.size and too_many):
            row = self._saved[self._first]
            found = ("at least " if read["gave_up"] else "") + amount(self._count, "malformed row")
            raise InputError(
                f"{file}, line {row['line']}: {row['cause']}: {row['text']}\n"
                f"The file has {found} in {self._rows:,}. Mend it, or pass over N of them with --max-bad-rows N."
            )

    def save(self, work_dir: WorkDir, folder: str) -> list[File]:
        if not self._saved:
            return []
        content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self._saved).encode(errors="replace")
        return [work_dir.write(f"{folder}/malformed-rows.jsonl", [content])]
