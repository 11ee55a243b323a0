"""What every step's task does: name its checkpoint, and build it once under its lock."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, ClassVar

import luigi

from phrasemill.checkpoints.checkpoint import MANIFEST, Checkpoint, fingerprint
from phrasemill.checkpoints.locks import exclusive
from phrasemill.corpus import Corpus, find_corpus
from phrasemill.errors import PhrasemillError
from phrasemill.languages import LANGUAGES
from phrasemill.options import whole_number
from phrasemill.storage import is_local, resolved
from tasks.options.reading import ReadingOptions
from tasks.parameters import Option
from tasks.processes import die_with_parent
from tasks.progress import TaskProgress

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class CheckpointTarget(luigi.Target):  # type: ignore[misc]
    """A checkpoint's manifest. It exists when the manifest and every file that it lists are whole."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.path = checkpoint.work_dir / f"{checkpoint.folder}/{MANIFEST}"

    def __str__(self) -> str:
        return self.path

    def exists(self) -> bool:
        return self.checkpoint.whole_manifest() is not None


class CheckpointTask(ReadingOptions):
    version: ClassVar[int]
    """Raise it when the step would write other rows than before. All later steps then run again too."""

    def parameters(self) -> dict[str, Any]:
        """What the step's rows depend on, besides its inputs."""
        return {}

    def build(self, build: "Build") -> None:
        raise NotImplementedError

    def own_files(self) -> list[str]:
        """What is no part of the corpus, even if it lies in the corpus's folder."""
        return []

    @property
    def checkpoint(self) -> Checkpoint:
        def name() -> Checkpoint:
            inputs = {name: task.checkpoint for name, task in self.requires().items()}
            return Checkpoint(self.work, self.task_family, self.version, self.parameters(), inputs)

        return self.run_id.once(self.task_id, name)

    @property
    def corpus_files(self) -> Corpus:
        def find() -> Corpus:
            own = [self.work_dir, *filter(None, [getattr(self.run_id.root, "stopwords", None)])]
            if isinstance(self.run_id.root, CheckpointTask):
                own += self.run_id.root.own_files()
            return find_corpus(self.corpus, LANGUAGES[self.lang], own)

        return self.run_id.once((self.corpus, self.lang), find)

    @property
    def resources(self) -> dict[str, int]:
        """One task computes at a time, on all cores, so `--memory` also holds with several Luigi workers."""
        return {f"phrasemill-{self.run_id}": 1}

    def output(self) -> CheckpointTarget:
        return CheckpointTarget(self.checkpoint)

    def complete(self) -> bool:
        if self is self.run_id.root:
            self.run_id.forget()
        try:
            done = self._is_done()
            if not done and not self.run_id.failure:
                self.run_id.lease(self.checkpoint)
        except PhrasemillError as error:
            # Raised from run(), it fails the task like any other error, and shows in the scheduler's page.
            self.run_id.failure = error
            return False
        return done

    def deps(self) -> list[luigi.Task]:
        return [] if self.run_id.failure else super().deps()

    def run(self) -> None:
        from tasks.engines import build_checkpoint

        if self.run_id.failure:
            raise self.run_id.failure
        die_with_parent()
        with TaskProgress(self) as progress, ExitStack() as locks:
            for name in self._lock_names():
                locks.enter_context(exclusive(self.work, name, progress.waiting))
            if not self._is_done():
                build_checkpoint(self, progress)
                progress.finished(self.checkpoint.manifest().record)

    def on_failure(self, exception: BaseException) -> str:
        self.run_id.failure = exception
        self.run_id.end()
        return str(exception) if isinstance(exception, PhrasemillError) else str(super().on_failure(exception))

    def _is_done(self) -> bool:
        """Luigi asks only about checkpoints that the run is about to read, so only those have their bytes checked."""
        if not self.output().exists():
            return False
        manifest = self.work.manifest(self.checkpoint.folder) if is_local(self.work_dir) else None
        if manifest is None or manifest.record.run == self.run_id.name:
            return True
        build = (self.checkpoint.folder, manifest.record.finished)
        return self.run_id.once(build, lambda: self.work.intact(manifest.files))

    def _lock_names(self) -> list[str]:
        """Every task takes its locks in this order, so no two wait for each other."""
        names, target = [self.checkpoint.folder], self.output()
        if not self.checkpoint.inputs:
            # Runs that saw a corpus before and after a file was added share all other shards.
            reading = (self.corpus, self.lang, self.tokens, self.period, getattr(self, "words", None))
            names.append(f"reading-{fingerprint(self.task_family, *reading)}")
        if target.path != CheckpointTarget(self.checkpoint).path:
            # Otherwise a run could record as its own the file that another has just put in its place.
            names.append(f"writing-{fingerprint(resolved(target.path))}")
        return names


class NgramTask(CheckpointTask):
    words = Option(whole_number(1, 5), "N", "the number of words in a phrase", default="2")
