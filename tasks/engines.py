"""Builds a task's checkpoint on the engine that the run chose."""

import atexit
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any, TypeVar

import luigi

from phrasemill.budget import budget_for
from phrasemill.engines import Engine
from phrasemill.engines.local import LocalEngine
from phrasemill.google import RELEASES
from phrasemill.storage import is_local, shown
from tasks.base import CheckpointTask
from tasks.options.running import RunOptions
from tasks.progress import TaskProgress

Held = TypeVar("Held")

_held: dict[tuple[str, str], Any] = {}
_release = ExitStack()


def build_checkpoint(task: CheckpointTask, progress: TaskProgress) -> None:
    if task.engine == "emr":
        return _follow(task, progress)
    engine = _spark_engine(task, progress) if task.engine == "spark" else _local_engine(task)

    from phrasemill.checkpoints.build import Build

    return task.build(Build(task.checkpoint, engine, progress, task.run_id.name))


def _local_engine(task: CheckpointTask) -> Engine:
    addresses = (task.corpus, task.work_dir, getattr(task.run_id.root, "out", None) or "")
    remote = task.corpus in RELEASES or not all(map(is_local, addresses))
    return LocalEngine(budget_for(task.memory - task.run_id.root.own_memory, remote))


def _spark_engine(task: CheckpointTask, progress: TaskProgress) -> Engine:
    from phrasemill.engines.spark.session import Session, spark_session

    def start() -> AbstractContextManager[Session]:
        progress.say(f"starting Spark on {shown(task.spark_master)}, and waiting for an executor")
        return spark_session(task.spark_master, f"phrasemill {task.run_id.root.task_family} {task.run_id}")

    session = _held_for_run(task, start)
    if task.set_tracking_url and session.context.uiWebUrl:
        task.set_tracking_url(session.context.uiWebUrl)

    from phrasemill.engines.spark.engine import SparkEngine

    read = [] if task.requires() else [file.entry.address for file in task.corpus_files.files[:1]]
    shared = tuple(filter(is_local, [task.work_dir, *read]))
    return SparkEngine(session, session.budget(task.memory), task.task_family, shared)


def _follow(task: CheckpointTask, progress: TaskProgress) -> None:
    from tasks.emr.following import Follower, adopt
    from tasks.emr.twins import Twins

    follower = _held_for_run(task, lambda: closing(Follower(Twins(task.run_id.root))))
    try:
        twin = follower.wait_for(task, progress.say)
    except BaseException:
        release()  # Luigi reports Ctrl-C as no failure, and a notebook lives on after it.
        raise
    if not task.output().exists():
        adopt(task, twin, progress)


def _held_for_run(task: CheckpointTask, start: Callable[[], AbstractContextManager[Held]]) -> Held:
    """A Spark application or an EMR cluster serves all tasks of a run, and is given back when the run ends."""
    key = (task.run_id.name, task.engine)
    if key not in _held:
        release()
        _held[key] = _release.enter_context(start())
    return _held[key]  # type: ignore[no-any-return]


@atexit.register
def release() -> None:
    _held.clear()
    _release.close()


@RunOptions.event_handler(luigi.Event.FAILURE)  # type: ignore[untyped-decorator]
def _release_on_failure(task: RunOptions, error: BaseException) -> None:
    release()


@RunOptions.event_handler(luigi.Event.SUCCESS)  # type: ignore[untyped-decorator]
def _release_on_success(task: RunOptions) -> None:
    if task is task.run_id.root:
        release()
