"""A run as the cluster sees it: the same tasks and options, with all that is local replaced by its copy on S3."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from luigi.configuration import get_config
from luigi.task import flatten

from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.corpus import NAMED
from phrasemill.engines.emr.dependencies import requirements
from phrasemill.engines.emr.inputs import LocalInput
from phrasemill.engines.emr.launch import Launch
from phrasemill.engines.emr.settings import Settings
from phrasemill.errors import OptionError
from phrasemill.storage import is_local, name_of, store_for
from tasks.base import CheckpointTask
from tasks.options.running import RunOptions
from tasks.parameters import Option
from tasks.results import ResultTask
from tasks.run import Run

_CLIENT_ONLY = ("engine", "spark_master", "dry_run", "memory")


@dataclass(frozen=True)
class Goal:
    """A task that was asked for."""

    task: CheckpointTask

    @cached_property
    def local_inputs(self) -> dict[str, LocalInput]:
        """By option. Besides the corpus, an option names a local input if its value is an absolute path."""
        task, inputs = self.task, {}
        corpus = [file.entry for file in task.corpus_files.files] if is_local(task.corpus) else []
        if corpus:
            path = task.corpus_files.root if task.corpus in NAMED else task.corpus
            inputs["corpus"] = LocalInput(task.work, path, corpus)
        for name, path in self._given().items():
            if name not in ("corpus", "out") and path.startswith("/"):
                if not (file := store_for(path).stat(path)):
                    raise OptionError(f"{getattr(type(task), name).flag} {path}: no such file")
                # A metadata table among the texts must stay among them, or its copy there would be read as one.
                inputs[name] = LocalInput(task.work, path, corpus if file in corpus else [file])
        return inputs

    @cached_property
    def options(self) -> dict[str, str]:
        options = self._given() | {name: local.address for name, local in self.local_inputs.items()}
        if isinstance(self.task, ResultTask):
            options["out"] = self.task.result_address
            if is_local(options["out"]):
                options["out"] = self.task.work / f"emr/results/{fingerprint(options)}/{name_of(options['out'])}"
        return options

    def _given(self) -> dict[str, str]:
        # Not `to_str_params`, which leaves out the signature of an address.
        return {
            name: option._text(getattr(self.task, name))
            for name, option in self.task.get_params()
            if isinstance(option, Option) and name not in _CLIENT_ONLY
        }


class Twins:
    def __init__(self, root: RunOptions) -> None:
        if is_local(root.work_dir):
            raise OptionError(f"--engine emr needs --work-dir s3://BUCKET/FOLDER; a cluster cannot see {root.work_dir}")
        self.root, self.goals = root, _goals(root)
        config = get_config()
        keys = set(config.options("emr")) - set(config.defaults()) if config.has_section("emr") else set()
        settings = Settings.from_config({key: config.get("emr", key) for key in keys})
        name = f"phrasemill-{fingerprint(self._wanted())}"
        self.launch = Launch(settings, root.work, name, requirements(settings))

    def order(self) -> bytes:
        """What the cluster is told to do."""
        order = {"run": self.root.run_id.name, "tasks": self._wanted(), "failure": self.launch.file("failure.txt")}
        return json.dumps(order).encode()

    @cached_property
    def by_task_id(self) -> dict[str, CheckpointTask]:
        """The twin of each task of the run. Its checkpoint has another name only where it has a copy for an input."""
        run, twins = Run(), {}
        run.root = self.root  # No twin is to start a run of its own here.

        def pair(task: CheckpointTask, twin: CheckpointTask) -> None:
            twins[task.task_id] = twin
            for name, upstream in task.requires().items():
                if upstream.task_id not in twins:
                    pair(upstream, twin.requires()[name])

        for goal in self.goals:
            pair(goal.task, goal.task.clone(**goal.options, run_id=run))
        return twins

    def _wanted(self) -> list[dict[str, Any]]:
        return [
            {"module": type(goal.task).__module__, "name": type(goal.task).__name__, "options": goal.options}
            for goal in self.goals
        ]


def _goals(task: RunOptions) -> list[Goal]:
    if isinstance(task, CheckpointTask):
        return [Goal(task)]
    return [goal for wrapped in flatten(task.requires()) for goal in _goals(wrapped)]
