"""What a command costs, as a whole process with all its children."""

import resource
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import psutil

_POLL_SECONDS = 0.01
_SLOW_READ_SHARE = 0.01
"""The share of one core that may go to reading PSS, and again to listing children."""
_BLOCK_BYTES = 512


class BenchmarkError(Exception):
    """A command failed or gave a wrong result, so its time means nothing."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """The highest summed proportional set size (PSS) of the process tree."""
    written_bytes: int
    """All that was written to disk, also what was deleted again."""


def measure(command: Sequence[str], cwd: Path, env: Mapping[str, str] | None = None) -> Usage:
    ended = Event()
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with (
        subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as watcher,
    ):
        try:
            peak = watcher.submit(_peak_memory, psutil.Process(process.pid), ended)
            _, log = process.communicate()
            seconds = time.perf_counter() - start
        finally:
            ended.set()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        raise BenchmarkError(f"exit {process.returncode} from {' '.join(command)}\n{log.decode(errors='replace')}")
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Usage(seconds, cpu_seconds, peak.result(), (after.ru_oublock - before.ru_oublock) * _BLOCK_BYTES)


def _peak_memory(root: psutil.Process, ended: Event) -> int:
    """Reading PSS walks every page and stalls the process, while reading RSS is free.

    So RSS is read often, and the part of it that is shared with others, which changes little, now and then.
    """
    peak = 0
    shared: dict[psutil.Process, int] = {}
    tree = [root]
    list_at = read_at = 0.0
    while not ended.wait(_POLL_SECONDS):
        try:
            if (now := time.monotonic()) >= list_at:
                cpu = time.thread_time()
                tree = [root, *root.children(recursive=True)]
                list_at = now + (time.thread_time() - cpu) / _SLOW_READ_SHARE
            if now >= read_at or shared.keys() != set(tree):
                cpu = time.thread_time()
                shared = {process: _shared_bytes(process) for process in tree}
                read_at = now + (time.thread_time() - cpu) / _SLOW_READ_SHARE
            peak = max(peak, sum(max(0, process.memory_info().rss - part) for process, part in shared.items()))
        except psutil.NoSuchProcess:
            list_at = 0
    return peak


def _shared_bytes(process: psutil.Process) -> int:
    """RSS less PSS, from one reading: psutil takes them at two moments, between which the process may grow."""
    with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
        fields = Path(f"/proc/{process.pid}/smaps_rollup").read_text().split()
        return 1024 * (int(fields[fields.index("Rss:") + 1]) - int(fields[fields.index("Pss:") + 1]))
    return 0
