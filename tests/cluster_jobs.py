"""Jobs that show what an engine does with them. Executors import this module."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from phrasemill.errors import InputError, StorageError


@dataclass(frozen=True)
class Report:
    weight: int
    seconds: float = 0

    def __call__(self, pulse):
        time.sleep(self.seconds)
        return self.weight, os.getpid()


@dataclass(frozen=True)
class Hang:
    pid_file: Path
    weight = 0

    def __call__(self, pulse):
        self.pid_file.write_text(str(os.getpid()))
        time.sleep(3600)


@dataclass(frozen=True)
class Fail:
    error: Exception
    weight = 0

    def __call__(self, pulse):
        raise self.error


@dataclass(frozen=True)
class FailOnce:
    mark: Path
    weight = 0

    def __call__(self, pulse):
        if not self.mark.exists():
            self.mark.touch()
            raise StorageError("the disk is full")
        return "second attempt"


BAD_ROW = Fail(InputError("a.tsv, line 3: no count"))
