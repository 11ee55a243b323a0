"""A task's progress, as the scheduler's page, a terminal and a log each want it."""

import logging
import sys
import threading
import time
from typing import Any, Self

import luigi

from phrasemill.checkpoints.manifest import Record
from phrasemill.phrasing import amount, size

log = logging.getLogger("phrasemill")

SCHEDULER_SECONDS = 1
LOG_SECONDS = 60


class TaskProgress:
    def __init__(self, task: luigi.Task) -> None:
        self._task = task
        words = getattr(task, "words", 2)
        self._name = task.task_family + ("" if words == 2 else f" ({words}-grams)")
        self._lock = threading.Lock()
        self._bar: Any = None
        self._done = self._total = 0
        self._began = self._told_scheduler = self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_bar()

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
        if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
            from tqdm import tqdm

            self._bar = tqdm(desc=self._name, total=weight, unit="B", unit_scale=True, leave=False, delay=0.3)
        self._tell_scheduler(self._status())

    def advance(self, weight: int) -> None:
        with self._lock:
            self._done += weight
            now = time.monotonic()
            if self._bar is not None:
                self._bar.update(weight)
            elif now - self._logged >= LOG_SECONDS:
                self._logged = now
                log.info("%s: %s", self._name, self._status())
            if now - self._told_scheduler >= SCHEDULER_SECONDS:
                self._tell_scheduler(self._status())

    def say(self, message: str) -> None:
        log.info("%s: %s", self._name, message)
        self._tell_scheduler(message)

    def waiting(self) -> None:
        self.say("waiting for another run that is making the same checkpoint")

    def finished(self, record: Record) -> None:
        self._close_bar()
        self._done = self._total = 1
        self.say(f"{amount(record.rows_in, 'row')} in, {record.rows_out:,} out, {record.seconds:.1f} s")

    def _status(self) -> str:
        status = f"{size(self._done)} of {size(self._total)}"
        if self._done:
            rate = self._done / max(time.monotonic() - self._began, 1e-3)
            status += f", {size(rate)}/s, about {(self._total - self._done) / rate:,.0f} s left"
        return status

    def _tell_scheduler(self, message: str) -> None:
        self._told_scheduler = time.monotonic()
        if self._task.set_status_message:
            self._task.set_status_message(message)
            self._task.set_progress_percentage(100 * self._done // max(self._total, 1))

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
