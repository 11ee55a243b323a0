"""The pieces of a corpus of texts that are counted, and checkpointed, one by one."""

import re
import zlib
from collections.abc import Iterable, Iterator

from phrasemill.reading.containers import opened
from phrasemill.reading.limits import MB
from phrasemill.reading.shards import Shard, split
from phrasemill.storage import Entry, shown
from phrasemill.texts.dating import Metadata
from phrasemill.texts.documents import Source
from phrasemill.texts.kinds import is_parquet

GROUP_BYTES = 12 * MB
_OPENING_BYTES = 4096
"""Opening a file costs about as much as counting this much text."""


def shards_of(files: Iterable[Entry], root: str, metadata: Metadata | None) -> Iterator[tuple[Source, ...]]:
    """A large file in ranges, and small ones in groups.

    A group ends where a file's own name and size say so. A new file therefore changes its group, and leaves the rest.
    """
    group: list[Source] = []
    held = 0
    for file in files:
        path = _path_within(file, root)
        known = metadata if not metadata or path.lower().endswith(".zip") else metadata.about(path)
        if file.size >= GROUP_BYTES:
            yield from ((Source(shard, path, known),) for shard in _ranges(file))
            continue
        group.append(Source(Shard(file, 0, file.size), path, known))
        weight = file.size + _OPENING_BYTES
        held += weight
        if _lot(path) < weight / GROUP_BYTES or held >= 2 * GROUP_BYTES:
            yield tuple(group)
            group, held = [], 0
    if group:
        yield tuple(group)


def _lot(path: str) -> float:
    """Evenly spread between 0 and 1, also over names that differ by one digit."""
    return zlib.crc32(path.encode(errors="replace")) * 0x9E3779B1 % 2**32 / 2**32


def _path_within(file: Entry, root: str) -> str:
    """The corpus's own folder dates its files only if its whole name is a year: `thesis-2024` dates nothing."""
    path, folder = shown(file.address).removeprefix(f"{root}/"), root.rpartition("/")[2]
    return f"{folder}/{path}" if re.fullmatch(r"\d{4}s?", folder) else path


def _ranges(file: Entry) -> list[Shard]:
    with opened(file) as stored:
        count = min(file.size // GROUP_BYTES, 1024) if is_parquet(stored) and file.splittable else 0
    return [Shard(file, file.size * i // count, file.size * (i + 1) // count) for i in range(count)] or split(file)
