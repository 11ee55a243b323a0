"""Tasks that end in a file for the user."""

import re
import shutil
import sys
from typing import Any, ClassVar

from phrasemill import options
from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.checkpoints.latest import remember_latest
from phrasemill.corpus import NAMED, find_corpus
from phrasemill.errors import OptionError
from phrasemill.languages import LANGUAGES
from phrasemill.storage import Entry, name_of, resolved, store_for
from tasks.base import CheckpointTarget, CheckpointTask
from tasks.options.ranking import MeasureOptions
from tasks.options.running import RunOptions
from tasks.parameters import Option

_ALWAYS_NAMED = ("corpus", "lang", "measure", "include_stopwords")


def table_file() -> Option[str | None]:
    return Option(
        options.optional(options.file_ending_in(*options.RESULT_SUFFIXES)),
        "FILE",
        "the result: .tsv, .csv, .jsonl or .parquet, local or on s3:// (default: in the work dir's results folder)",
    )


class ResultTarget(CheckpointTarget):
    """A result file. It exists while it is the very file that its manifest describes."""

    def __init__(self, task: "ResultTask") -> None:
        super().__init__(task.checkpoint)
        self.path = task.result_address

    def exists(self) -> bool:
        manifest, file = self.checkpoint.whole_manifest(), store_for(self.path).stat(self.path)
        if not (manifest and file):
            return False
        published = manifest.record.detail("result")
        return (published["size"], published["version"]) == (file.size, file.version)


class ResultTask(CheckpointTask, MeasureOptions):
    out: Option[str | None]
    default_ending: ClassVar[str]

    @property
    def result_address(self) -> str:
        return self.out or self.work / f"results/{self._result_name()}{self.default_ending}"

    @property
    def recorded_address(self) -> str:
        """Relative where it lies in the work dir, which can therefore be moved."""
        return self.result_address.removeprefix(self.work / "")

    def output(self) -> ResultTarget:
        return ResultTarget(self)

    def check_options(self) -> None:
        super().check_options()
        for what, address in self.input_files().items():
            if self.out and address and resolved(self.out) == resolved(address):
                raise OptionError(f"--out {self.out} is the {what}; choose another name")

    def input_files(self) -> dict[str, str | None]:
        """Those besides the corpus, which the result must not replace."""
        return {"stop list": self.stopwords, "metadata table": self.metadata}

    def run(self) -> None:
        if self.out and not self.run_id.failure:
            # Before the result, so that it is known as ours even if the run is killed before its manifest.
            self.work.store.write(self._claim, self.out.encode())
        super().run()

    def own_files(self) -> list[str]:
        """An earlier result may lie in the corpus's folder. Any other file there is data, and is never replaced."""
        if not self.out or self.corpus in NAMED or not store_for(self.out).stat(self.out):
            return []
        files = find_corpus(self.corpus, LANGUAGES[self.lang], [self.work_dir]).files
        in_corpus = resolved(self.out) in {resolved(file.entry.address) for file in files}
        if in_corpus and not self.work.store.stat(self._claim):
            raise OptionError(f"--out {self.out} is a file of the corpus; choose another name")
        return [self.out]

    def remember_as_latest(self) -> None:
        remember_latest(self.checkpoint, {k: v for k, v in self.to_str_params().items() if k != "run_id"})

    def print_summary(self, lines: list[str]) -> None:
        print("", *lines, sep="\n", file=sys.stderr, flush=True)

    def print_preview(self) -> None:
        [file] = self.checkpoint.manifest().attachments
        with self.work.store.open(Entry(self.work / file.path, file.size)) as rows:
            shutil.copyfileobj(rows, sys.stdout.buffer)
        sys.stdout.flush()

    @property
    def _claim(self) -> str:
        return self.work / f"outs/{fingerprint(self.out)}"

    def _result_name(self) -> str:
        """Readable, the same on every run, and different for any options that give another result."""
        stop_words = "with-stopwords" if self.include_stopwords else "without-stopwords"
        pieces = [self.corpus if self.corpus in NAMED else _label(self.corpus), self.lang, self.measure, stop_words]
        for name, option in self.get_params():
            value: Any = getattr(self, name)
            if not (name in _ALWAYS_NAMED or hasattr(RunOptions, name) or option.is_default(value)):
                text = option.serialize(value)
                pieces.append(f"{name.replace('_', '')}{f'-{_label(text)}' if '/' in text else text}")
        return "-".join(pieces)


def _label(address: str) -> str:
    stem = re.sub(r"\W+", "_", name_of(address).partition(".")[0]).strip("_")[:24]
    return f"{stem or 'files'}-{fingerprint(address)[:6]}"
