"""What a case works with: corpora, timed runs of phrasemill and of the peers, and checks of their results."""

import filecmp
import multiprocessing
import os
import pkgutil
import shutil
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import PEERS, Job
from benchmarks.usage import BenchmarkError, Usage, measure

REPOSITORY = Path(__file__).parents[1]
_WARM_UP_ROWS = 20_000


@dataclass(frozen=True)
class Settings:
    scale: float
    seed: int
    repeats: int


@dataclass(frozen=True)
class Run:
    """Of the repeats: the times of the fastest, and the highest peak."""

    program: str
    work: str
    usage: Usage
    result: Path | None = None
    kept_bytes: int = 0
    """The size of the work dir afterwards."""

    @property
    def seconds(self) -> float:
        return self.usage.seconds


@dataclass
class Bench:
    settings: Settings
    corpora: Path
    scratch: Path
    outside_peers: Sequence[Path] = ()
    runs: list[Run] = field(default_factory=list)
    """Every run that was asked for, in order."""
    _ours: dict[tuple[Job, ...], list[Run]] = field(default_factory=dict)
    _peers: dict[tuple[str, Job], Run] = field(default_factory=dict)

    def corpus(self, recipe: Recipe) -> Path:
        """The recipe's folder at this scale and seed, in the page cache, so that the first reader is not slower."""
        folder = self._generated(recipe.scaled(self.settings.scale))
        for path in folder.iterdir():
            with path.open("rb") as file, Path(os.devnull).open("wb") as nowhere:
                shutil.copyfileobj(file, nowhere)
        return folder

    def folder(self) -> Path:
        """A new, empty folder that lasts until the benchmark ends."""
        return Path(mkdtemp(dir=self.scratch))

    def time(self, program: str, work: str, command: Sequence[str], env: Mapping[str, str] | None = None) -> Run:
        """Any command. Each repeat starts in an empty folder, so relative paths in it are always new."""
        run = Run(program, work, _best([self._measure(command, env) for _ in range(self.settings.repeats)]))
        self.runs.append(run)
        return run

    def ours(self, *jobs: Job) -> list[Run]:
        """phrasemill doing the jobs one after another, in a work dir that starts empty. Cases share these runs."""
        if jobs not in self._ours:
            # Kernels compile on first use, which has a case of its own.
            tiny = self._generated(replace(jobs[0].corpus, rows=_WARM_UP_ROWS))
            self._measure(jobs[0].our_command(tiny, Path("work"), Path(f"result{jobs[0].suffix}")))
            repeats = [self._in_one_work_dir(jobs) for _ in range(self.settings.repeats)]
            self._ours[jobs] = [
                replace(runs[0], usage=_best([run.usage for run in runs])) for runs in zip(*repeats, strict=True)
            ]
        self.runs += self._ours[jobs]
        return self._ours[jobs]

    def fastest_peer(self, job: Job, ours: Run) -> Run:
        """Times each peer on the job, and checks our result against each."""
        commands = {name: ["-m", module] for name, module in PEERS.items()}
        if job.is_basic:
            commands |= {script.name: [str(script)] for script in self.outside_peers}
        return min((self.peer(name, job, ours, command) for name, command in commands.items()), key=lambda r: r.seconds)

    def peer(self, name: str, job: Job, ours: Run, command: Sequence[str] = ()) -> Run:
        """Times one peer on the job, and checks our result against it."""
        whole = replace(job, top=None, options=())
        if (name, whole) not in self._peers:
            result = self.folder() / "result.tsv"
            arguments = [*(command or ["-m", PEERS[name]]), *whole.peer_arguments(self.corpus(job.corpus), result)]
            timed = self.time(name, str(whole), [sys.executable, *arguments], {"PYTHONPATH": str(REPOSITORY)})
            self._peers[name, whole] = self.runs[-1] = replace(timed, result=result)
        run = self._peers[name, whole]
        self.runs.append(run)
        if difference := isolated("benchmarks.compare:difference", ours.result, run.result, job):
            raise BenchmarkError(f"phrasemill and {name} disagree on {job}: {difference}")
        return run

    def _in_one_work_dir(self, jobs: Sequence[Job]) -> list[Run]:
        work_dir, results = self.folder(), self.folder()
        corpora = {recipe: self.corpus(recipe) for recipe in {job.corpus for job in jobs}}
        runs = []
        for number, job in enumerate(jobs):
            result = results / f"{jobs.index(job)}{job.suffix}"
            usage = self._measure(job.our_command(corpora[job.corpus], work_dir, result))
            work = f"then {job}" if number else str(job)
            runs.append(Run("phrasemill", work, usage, result, size_of(work_dir, "**/*")))
        shutil.rmtree(work_dir)
        return runs

    def _measure(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> Usage:
        folder = self.folder()
        # Installed programs have their bytecode cached, as the peers' libraries do here.
        usage = measure(command, folder, {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})})
        shutil.rmtree(folder)
        return usage

    def _generated(self, recipe: Recipe) -> Path:
        recipe = replace(recipe, seed=self.settings.seed)
        if not (self.corpora / recipe.name).exists():
            print(f"  generating {recipe.name}", file=sys.stderr)
            isolated("benchmarks.corpora.files:generate", recipe, self.corpora)
        return self.corpora / recipe.name


def require_same_bytes(one: Run, other: Run) -> None:
    if not (one.result and other.result and filecmp.cmp(one.result, other.result, shallow=False)):
        raise BenchmarkError(f"the results of {one.work} and {other.work} differ")


def size_of(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file())


def isolated(function: str, *arguments: object) -> Any:
    """Calls `module:function` in a process of its own.

    Libraries loaded here would share their pages with the timed programs, and lower those programs' PSS.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: object) -> Any:
    return pkgutil.resolve_name(function)(*arguments)


def _best(repeats: Sequence[Usage]) -> Usage:
    return replace(min(repeats, key=lambda usage: usage.seconds), peak_bytes=max(u.peak_bytes for u in repeats))
