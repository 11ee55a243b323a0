"""The local engine: threads in this process. Arrow, NumPy and the kernels all release the GIL."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from phrasemill.allocator import shared_heap
from phrasemill.budget import Budget
from phrasemill.engines import Progress, Result, Runnable


@dataclass(frozen=True)
class LocalEngine:
    budget: Budget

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

        pool = ThreadPoolExecutor(self.budget.threads)
        try:
            with shared_heap(self.budget):
                yield pool.map(run, jobs)
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
