"""A task's part in a run on EMR: see that the step is on its way, wait for the twin's manifest, and adopt it."""

import logging
import time
from collections.abc import Callable

from phrasemill.checkpoints.manifest import Outcome
from phrasemill.checkpoints.results import result_detail
from phrasemill.engines.emr.dependencies import upload_dependencies
from phrasemill.engines.emr.inputs import copy
from phrasemill.engines.emr.service import Emr, Status, StepId
from phrasemill.engines.errors import ClusterError
from phrasemill.errors import PhrasemillError
from phrasemill.phrasing import size
from phrasemill.storage import Entry, store_for
from tasks.base import CheckpointTarget, CheckpointTask
from tasks.emr.step import bundle
from tasks.emr.twins import Twins
from tasks.progress import TaskProgress
from tasks.results import ResultTask

log = logging.getLogger("phrasemill")

POLL_SECONDS = 15
Say = Callable[[str], None]


class Follower:
    def __init__(self, twins: Twins) -> None:
        self.twins, self.launch, self.store = twins, twins.launch, twins.launch.work_dir.store
        self.emr = Emr(self.launch)
        self._step: StepId | None = None
        self._attached = False

    def wait_for(self, task: CheckpointTask, say: Say) -> CheckpointTask:
        """The task's twin, once it is complete."""
        if not self._attached:
            self._upload_inputs(say)
        twin = self.twins.by_task_id[task.task_id]
        goals = [self.twins.by_task_id[goal.task.task_id] for goal in self.twins.goals]
        if not twin.output().exists():
            for goal in goals:
                task.run_id.lease(goal.checkpoint)
            self._watch(twin.output().exists, say)
        if self._attached and all(goal.output().exists() for goal in goals):
            # The step is given its last seconds, so that EMR records it as completed.
            while self._step and not self.emr.status(self._step).ended:
                time.sleep(POLL_SECONDS)
            self.close(cancel=False)
        return twin

    def close(self, cancel: bool = True) -> None:
        """End a cluster that was started for this run. On one that the user named, at most cancel the step."""
        if not self._attached:
            return
        self._attached = False
        try:
            if (cancel or not self.launch.settings.cluster_id) and (step := self._step or self.emr.find()):
                self.emr.end(step)
        except PhrasemillError as error:
            log.error("%s\nLook at %s in the EMR console; it ends when its step does.", error, self.launch.name)

    def _watch(self, is_done: Callable[[], bool], say: Say) -> None:
        step, told = self._attach(say), ""
        while True:
            status = self.emr.status(step)
            if is_done():
                return
            if status.ended:
                raise ClusterError(self._explain(status))
            if status.summary != told:
                say(told := status.summary)
            time.sleep(POLL_SECONDS)

    def _attach(self, say: Say) -> StepId:
        if not self._step:
            if found := self.emr.find():
                say(f"reattaching to the EMR cluster {found.cluster}")
            else:
                self._prepare_step(say)
            self._attached = True  # First, since Ctrl-C can come between a request and its answer.
            self._step = found or self.emr.start()
        return self._step

    def _upload_inputs(self, say: Say) -> None:
        for local in (local for goal in self.twins.goals for local in goal.local_inputs.values()):
            if missing := local.missing():
                say(f"uploading {local.path} ({size(sum(file.size for file in missing))})")
                local.upload(missing)

    def _prepare_step(self, say: Say) -> None:
        launch = self.launch
        if not self.store.stat(launch.dependencies):
            say("fetching and uploading the dependencies, once for this work dir")
            upload_dependencies(launch.requirements, launch.settings, launch.dependencies)
        self.store.write(launch.file("bundle.zip"), bundle(self.twins.order()))
        # A result that the cluster still has would keep it from making the checkpoints that this run waits for.
        wanted = (
            self.twins.by_task_id[goal.task.task_id] for goal in self.twins.goals if not goal.task.output().exists()
        )
        self.store.delete([launch.file("failure.txt"), *(CheckpointTarget(twin.checkpoint).path for twin in wanted)])

    def _explain(self, status: Status) -> str:
        if not status.failure:
            return f"{status.summary}, but this checkpoint is missing. Did an input change? Run the same command again."
        reason = (self.store.read(self.launch.file("failure.txt")) or b"").decode() or status.failure
        logs = f"Logs: {status.logs}" if status.logs else "The cluster keeps no logs on S3"
        return f"{status.summary}: {reason}\n{logs}\nThe same command resumes from the finished work."


def adopt(task: CheckpointTask, twin: CheckpointTask, progress: TaskProgress) -> None:
    """Give the twin's files a manifest under the task's own name, and fetch its result."""
    from phrasemill.budget import budget_for
    from phrasemill.checkpoints.build import Build
    from phrasemill.engines.local import LocalEngine

    manifest = twin.checkpoint.manifest()
    record, details = manifest.record, manifest.record.details
    build = Build(task.checkpoint, LocalEngine(budget_for(task.memory)), progress, task.run_id.name)
    if isinstance(task, ResultTask):
        address, store = task.result_address, store_for(task.result_address)
        if (published := Entry(**record.detail("result"))).address != address:
            store.sweep(address)
            copy(published, address)
        details = [detail | result_detail(address) if "result" in detail else detail for detail in details]
    build.commit(Outcome(manifest.parts, manifest.attachments, record.tally, details), record.rows_in, record.rows_out)
