"""The driver's side of running jobs."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from py4j.protocol import Py4JError  # type: ignore[import-untyped, unused-ignore]

from phrasemill.budget import Budget
from phrasemill.engines import Progress, Result, Runnable
from phrasemill.engines.errors import ClusterError
from phrasemill.engines.spark.executor import Mailbox, Stage
from phrasemill.engines.spark.session import Session, cause_of
from phrasemill.errors import PhrasemillError

POLL_SECONDS = 0.1
FORWARDED = (
    *("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_EC2_METADATA_DISABLED"),
    *("PHRASEMILL_ATTEMPTS", "PHRASEMILL_TIMEOUT"),
)
"""What executors take from the driver unless they have their own. No keys: Spark's traffic is plain by default."""


@dataclass(frozen=True)
class SparkEngine:
    session: Session
    budget: Budget
    label: str
    """What Spark's UI calls the jobs."""
    shared_paths: tuple[str, ...] = ()
    """Local files and folders that executors must see too."""

    @contextmanager
    def map(self, jobs: Sequence[Runnable[Result]], progress: Progress) -> Iterator[Iterator[Result]]:
        if not jobs:
            yield iter(())
            return
        context, group = self.session.context, os.urandom(8).hex()
        inbox: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        with _explained():
            settings = {name: os.environ[name] for name in FORWARDED if name in os.environ}
            broadcast = context.broadcast(list(jobs))
            mailbox = context.accumulator(inbox, Mailbox())
            stage = Stage(self.session.code, broadcast, mailbox, settings, self.shared_paths, self.session.last_attempt)

        def submit() -> None:
            context.setJobGroup(group, self.label, interruptOnCancel=True)
            context.parallelize(range(len(jobs)), len(jobs)).foreachPartition(stage)

        with ThreadPoolExecutor(1) as pool:
            action = pool.submit(submit)
            try:
                yield _in_order(jobs, inbox, action, progress)
            finally:
                with suppress(Py4JError):
                    # Again and again, since Spark passes over the cancelling of what it has not yet been given.
                    while wait([action], POLL_SECONDS).not_done:
                        context.cancelJobGroup(group)
                    broadcast.destroy()


def _in_order(
    jobs: Sequence[Runnable[Result]], inbox: SimpleQueue[tuple[int, Any]], action: Future[None], progress: Progress
) -> Iterator[Result]:
    early: dict[int, Result | PhrasemillError] = {}
    for number in range(len(jobs)):
        while number not in early:
            ended = action.done()
            try:
                sender, early[sender] = inbox.get(timeout=POLL_SECONDS)
                progress.advance(jobs[sender].weight)
            except Empty:
                if ended:
                    with _explained():
                        action.result()
                    raise ClusterError("Spark lost a task's answer. Run the same command again") from None
        answer = early.pop(number)
        if isinstance(answer, PhrasemillError):
            raise answer
        yield answer


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Py4JError as error:
        raise ClusterError(f"Spark gave up: {cause_of(error)}\nThe same command resumes from here.") from None
