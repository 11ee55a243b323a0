"""A task's progress, as the scheduler's page, a terminal and a log each want it."""

import logging
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self

import luigi
from luigi.rpc import RPCError

from phrasemill.checkpoints.manifest import Record
from phrasemill.phrasing import amount, size

log = logging.getLogger("phrasemill")

SCHEDULER_SECONDS = 0.5
LOG_SECONDS = 60


class TaskProgress:
    def __init__(self, task: luigi.Task) -> None:
        self._task = task
        words = getattr(task, "words", 2)
        self._name = task.task_family + ("" if words == 2 else f" ({words}-grams)")
        self._lock = threading.Lock()
        self._bar: Any = None
        self._done = self._total = 0
        self._began = self._logged = time.monotonic()
        self._message: str | None = "starting"
        """None while the numbers say it all."""
        self._ended = threading.Event()
        # A scheduler that is slow or being restarted must not hold up the work.
        self._messenger = threading.Thread(target=self._keep_scheduler_told, daemon=True)

    def __enter__(self) -> Self:
        self._messenger.start()
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._close_bar()
        self._ended.set()
        if not failure:
            self._messenger.join()
            self._tell_scheduler()

    def begin(self, stage: str, pending: int, finished: int, weight: int) -> None:
        self._close_bar()
        self._done, self._total, self._began = 0, weight, time.monotonic()
        if stage == "shard":
            self.say(
                f"reading {size(weight)} in {amount(pending, 'shard')}"
                + f", {finished:,} already read" * (finished > 0)
            )
        elif finished:
            self.say(f"resuming after {finished:,} of {amount(pending + finished, 'partition')}")
        else:
            self._message = None
        if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
            from tqdm import tqdm

            # Its default lock is a semaphore between processes, which a killed run would leak.
            tqdm.set_lock(threading.RLock())
            self._bar = tqdm(desc=self._name, total=weight, unit="B", unit_scale=True, leave=False, delay=0.3)

    def advance(self, weight: int) -> None:
        with self._lock:
            self._done, self._message = self._done + weight, None
            if self._bar is not None:
                self._bar.update(weight)
            elif time.monotonic() - self._logged >= LOG_SECONDS:
                self._logged = time.monotonic()
                log.info("%s: %s", self._name, self._status())

    def say(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        log.info("%s: %s", self._name, message)
        self._message = message

    def waiting(self) -> None:
        self.say("waiting for another run that is doing the same work")

    def finished(self, record: Record) -> None:
        self._close_bar()
        self._done = self._total = 1
        self.say(f"{amount(record.rows_in, 'row')} in, {record.rows_out:,} out, {record.seconds:.1f} s")

    def _status(self) -> str:
        status = f"{size(self._done)} of {size(self._total)}"
        if self._done:
            rate = self._done / max(time.monotonic() - self._began, 1e-3)
            left = timedelta(seconds=round(max(self._total - self._done, 0) / rate))
            status += f", {size(rate)}/s, about {left} left"
        return status

    def _keep_scheduler_told(self) -> None:
        while not self._ended.wait(SCHEDULER_SECONDS):
            self._tell_scheduler()

    def _tell_scheduler(self) -> None:
        set_message, set_percentage = self._task.set_status_message, self._task.set_progress_percentage
        if set_message and set_percentage:
            with suppress(RPCError):
                set_message(self._message or self._status())
                set_percentage(min(100 * self._done // max(self._total, 1), 100))

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
