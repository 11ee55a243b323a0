"""The local engine: threads in this process. Arrow, NumPy and the kernels all release the GIL."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache

from phrasemill.allocator import reuse_freed_memory
from phrasemill.budget import Budget
from phrasemill.engines import Progress, Result, Runnable


class LocalEngine:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        reuse_freed_memory()

    @contextmanager
    def map(self, jobs: Sequence[Runnable[Result]], progress: Progress) -> Iterator[Iterator[Result]]:
        stopping = threading.Event()

        def run(job: Runnable[Result]) -> Result:
            reported = 0

            def pulse(weight: int) -> None:
                nonlocal reported
                if stopping.is_set():
                    raise CancelledError
                reported += weight
                progress.advance(weight)

            result = job(pulse)
            progress.advance(job.weight - reported)
            return result

        futures: list[Future[Result]] = []
        try:
            futures.extend(_threads(self.budget.threads, os.getpid()).submit(run, job) for job in jobs)
            yield (future.result() for future in futures)
        finally:
            stopping.set()
            wait([future for future in futures if not future.cancel()])


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """The same threads serve every step, since each new thread would grow a heap of its own. A fork has none."""
    return ThreadPoolExecutor(count)
