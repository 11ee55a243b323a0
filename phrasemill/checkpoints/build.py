"""Making one checkpoint: run its work on an engine, skip what an earlier attempt finished, write the manifest."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol

from phrasemill.budget import Budget
from phrasemill.checkpoints.checkpoint import MANIFEST, PARTIAL, Checkpoint, WorkDir
from phrasemill.checkpoints.manifest import Manifest, Outcome, Record, decode, encode
from phrasemill.checkpoints.output import Output, Pulse
from phrasemill.checkpoints.partitions import Step, plan
from phrasemill.checkpoints.parts import Dataset
from phrasemill.engines import Engine, Progress, Result

RECEIPT = ".json"


class Work(Protocol):
    """A shard or a partition: the unit of parallel work, and of what a crash can cost."""

    @property
    def name(self) -> str:
        """Equal names in one folder mean equal rows."""

    @property
    def weight(self) -> int: ...

    def __call__(self, out: Output) -> None: ...


@dataclass(frozen=True)
class Job:
    """Work as an engine runs it. Its receipt is written last, and lets a later attempt skip it."""

    work: Work
    work_dir: WorkDir
    prefix: str
    receipt: str
    budget: Budget

    @property
    def weight(self) -> int:
        return self.work.weight

    def __call__(self, pulse: Pulse) -> Outcome:
        out = Output(self.work_dir, self.prefix, self.budget, pulse)
        self.work(out)
        outcome = out.finish()
        if not outcome.tally.get("unfinished"):
            self.work_dir.store.write(self.work_dir / self.receipt, encode(outcome))
        return outcome


@dataclass(frozen=True)
class Question(Generic[Result]):
    """Work that leaves no file, only a small answer."""

    ask: Callable[[Output], Result]
    work_dir: WorkDir
    budget: Budget
    weight: int = 0

    def __call__(self, pulse: Pulse) -> Result:
        return self.ask(Output(self.work_dir, "", self.budget, pulse))


class Build:
    """Its caller holds the checkpoint's lock."""

    def __init__(self, checkpoint: Checkpoint, engine: Engine, progress: Progress, run: str) -> None:
        self.checkpoint, self.engine, self.progress, self.run = checkpoint, engine, progress, run
        self.work_dir = checkpoint.work_dir
        self.manifests = {name: upstream.manifest() for name, upstream in checkpoint.inputs.items()}
        self.reused = 0
        self._started = time.monotonic()
        self._folders = {checkpoint.folder}
        self._receipts: list[str] = []

    def input(self, name: str) -> Dataset:
        return Dataset(self.work_dir, self.manifests[name].parts)

    def dataset(self, outcome: Outcome) -> Dataset:
        return Dataset(self.work_dir, outcome.parts)

    def apply(self, step: Step, inputs: Mapping[str, Dataset], stage: str = "part") -> Outcome:
        """Run a step on every partition of its inputs. Each stage of one checkpoint has a name of its own."""
        return Outcome.combine(self.perform(plan(step, inputs, self.engine.budget), stage))

    def compute(self, ask: Callable[[Output], Result]) -> Result:
        """Run it on the engine, so that no rows pass through this process."""
        with self.engine.map([Question(ask, self.work_dir, self.engine.budget)], self.progress) as answers:
            return next(answers)

    def perform(self, works: Sequence[Work], stage: str, shared_folder: str | None = None) -> Iterator[Outcome]:
        """The outcome of each piece of work, in order. Work in a shared folder serves other checkpoints too."""
        folder = shared_folder or self.checkpoint.folder
        self._folders.add(folder)
        owner = f"-{self.checkpoint.fingerprint}" if shared_folder else ""
        stems = [f"{folder}/{stage}-{work.name}" for work in works]
        jobs = [
            Job(work, self.work_dir, stem + owner, stem + RECEIPT, self.engine.budget)
            for work, stem in zip(works, stems, strict=True)
        ]
        self._receipts = [job.receipt for job in jobs]
        sizes = self.work_dir.sizes(folder)
        finished = [self._finished(job, sizes) for job in jobs]
        pending = [job for job, outcome in zip(jobs, finished, strict=True) if outcome is None]
        self.reused += len(jobs) - len(pending)
        self.progress.begin(stage, len(pending), len(jobs) - len(pending), sum(job.weight for job in pending))
        with self.engine.map(pending, self.progress) as outcomes:
            for outcome in finished:
                yield outcome or next(outcomes)

    def commit(self, outcome: Outcome, rows_in: int | None = None, rows_out: int | None = None) -> None:
        """Write the manifest, and sweep away all else that this or an earlier attempt wrote."""
        checkpoint = self.checkpoint
        record = Record(
            step=checkpoint.step,
            version=checkpoint.version,
            fingerprint=checkpoint.fingerprint,
            parameters=checkpoint.parameters,
            inputs={name: upstream.folder for name, upstream in checkpoint.inputs.items()},
            run=self.run,
            finished=time.time(),
            seconds=round(time.monotonic() - self._started, 3),
            rows_in=sum(m.record.rows_out for m in self.manifests.values()) if rows_in is None else rows_in,
            rows_out=outcome.rows if rows_out is None else rows_out,
            tally=outcome.tally,
            details=outcome.details,
        )
        upstream = {earlier.fingerprint: earlier for m in self.manifests.values() for earlier in m.history}
        manifest = Manifest(record, list(upstream.values()), outcome.parts, outcome.attachments)
        path = f"{checkpoint.folder}/{MANIFEST}"
        # The last stage's receipts stay, so that a lost part costs one partition. Sweeping comes first, since no
        # later run looks into a complete checkpoint.
        self._sweep({path, *(file.path for file in outcome.files), *(self._receipts if outcome.parts else ())})
        self.work_dir.store.write(self.work_dir / path, encode(manifest))

    def _sweep(self, kept: set[str]) -> None:
        def is_left_over(path: str) -> bool:
            return path not in kept and (self.checkpoint.fingerprint in path or PARTIAL.sub(r"/\1", path) in kept)

        written = (path for folder in self._folders for path in self.work_dir.sizes(folder))
        self.work_dir.store.delete([self.work_dir / path for path in written if is_left_over(path)])

    def _finished(self, job: Job, sizes: dict[str, int]) -> Outcome | None:
        fields = decode(self.work_dir.store.read(self.work_dir / job.receipt)) if job.receipt in sizes else None
        outcome = Outcome.from_json(fields) if fields else None
        if outcome and all(sizes.get(file.path) == file.size for file in outcome.files):
            return outcome if self.work_dir.intact(outcome.files) else None
        return None
