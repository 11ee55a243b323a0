"""Builds a task's checkpoint on the engine that the run chose."""

from phrasemill.budget import budget_for
from phrasemill.engines.local import LocalEngine
from phrasemill.errors import OptionError
from tasks.base import CheckpointTask
from tasks.progress import TaskProgress


def build_checkpoint(task: CheckpointTask, progress: TaskProgress) -> None:
    if task.engine != "local":
        raise OptionError(f"--engine {task.engine} is not available")
    engine = LocalEngine(budget_for(task.memory))

    from phrasemill.checkpoints.build import Build

    task.build(Build(task.checkpoint, engine, progress, task.run_id.name))
