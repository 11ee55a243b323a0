"""The pieces of a corpus that are read, and checkpointed, one by one."""

from dataclasses import dataclass

from phrasemill.reading.containers import Container, container_of, opened
from phrasemill.reading.limits import MB
from phrasemill.storage import Entry


@dataclass(frozen=True)
class Shard:
    """The rows of a file that begin in the bytes `start:end`, or in a block that does."""

    file: Entry
    start: int
    end: int


def split(file: Entry, range_bytes: int | None = None) -> list[Shard]:
    """Even ranges of a plain file or SequenceFile. They depend on the file alone, so checkpoints serve any machine."""
    range_bytes = range_bytes or min(max(file.size // 16, 16 * MB), 256 * MB)
    count = round(file.size / range_bytes)
    if count > 1 and file.splittable:
        with opened(file) as stored:
            if container_of(stored.read(16)) in (Container.PLAIN, Container.SEQUENCEFILE):
                return [Shard(file, file.size * i // count, file.size * (i + 1) // count) for i in range(count)]
    return [Shard(file, 0, file.size)]
