"""Every option, in the group of the first step that depends on it. Later tasks inherit the earlier groups."""

from argparse import SUPPRESS
from collections.abc import Callable
from typing import Any, ClassVar

import luigi
from luigi.cmdline_parser import CmdlineParser
from luigi.parameter import MissingParameterException, UnknownParameterException

from phrasemill import options
from phrasemill.budget import MB
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.corpus import canonical_name
from phrasemill.errors import OptionError, PhrasemillError
from phrasemill.languages import LANGUAGES
from phrasemill.measures import MEASURES
from phrasemill.options import one_of, optional, whole_number
from phrasemill.periods import ALL_YEARS, Contrast
from phrasemill.storage import absolute
from tasks.parameters import Option
from tasks.run import Run, RunParameter


class RunOptions(luigi.Task):  # type: ignore[misc]
    """Where and how a run works. None of these changes a result."""

    _visible_in_registry = False
    run_hooks: ClassVar[list[Callable[["RunOptions"], None]]] = []
    """Called with the task that starts a run. Unlike the handlers of Luigi's events, they may stop it."""

    work_dir = Option(options.writable_address, "FOLDER", "where checkpoints and results go: a folder or s3://")
    memory = Option(
        options.memory_bytes,
        "SIZE",
        "cap on the peak memory of a local run",
        unparse=lambda size: f"{size // MB}MB",
    )
    engine = Option(one_of(("local", "spark", "emr")), "NAME", "where the steps run: local, spark or emr")
    spark_master = Option(str, "URL", "the master of --engine spark")
    run_id: Run = RunParameter(default=None, positional=False, description=SUPPRESS)

    def __init_subclass__(cls) -> None:
        # Only what can run is offered as a task, and costs time in Luigi's argument parser.
        cls._visible_in_registry = "requires" in vars(cls)

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> Any:
        try:
            return super().get_param_values(params, args, kwargs)
        except MissingParameterException as error:
            name = str(error).split("'")[-2]
            raise refusal(OptionError(f"{getattr(cls, name).flag} is required: {getattr(cls, name).meaning}")) from None
        except UnknownParameterException as error:
            name = str(error).split()[-1]
            raise refusal(OptionError(f"no option {name}{options.nearest(name, dict(params))}")) from None
        except PhrasemillError as error:
            raise refusal(error) from None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        try:
            self.check_options()
        except PhrasemillError as error:
            raise refusal(error) from None
        if self.run_id.root is None:
            self.run_id.root = self
            for hook in self.run_hooks:
                hook(self)

    def check_options(self) -> None:
        """Refuse options that do not go together."""

    def remember(self) -> None:
        """Note in the work dir that this task was asked for, and is complete."""

    def conclude(self) -> None:
        """Tell the user of a command what came of it."""

    @property
    def work(self) -> WorkDir:
        return WorkDir(self.work_dir)


def refusal(error: PhrasemillError) -> BaseException:
    """Luigi's command shows a traceback for any exception but this one."""
    return SystemExit(f"error: {error}") if CmdlineParser.get_instance() else error


class ReadingOptions(RunOptions):
    lang = Option(one_of(LANGUAGES), "CODE", f"the corpus's language: {' or '.join(LANGUAGES)}")
    corpus = Option(
        canonical_name,
        "WHERE",
        "sample, google-2009, google-2012, google-2020, or a file, folder, glob, s3:// or https:// address",
    )
    tokens = Option(
        one_of(("words", "raw")), "MODE", "words folds tokens and keeps words only; raw keeps all as written"
    )
    period = Option(
        options.period_width,
        "YEARS",
        "the width of a period in years, or all",
        unparse=lambda width: "all" if width == ALL_YEARS else str(width),
    )
    encoding = Option(optional(options.encoding), "NAME", "the corpus's encoding, where it is not recognised")
    max_bad_rows = Option(whole_number(0), "N", "malformed rows to pass over in a file, if more than one in a million")


class StopwordOptions(ReadingOptions):
    include_stopwords = Option(
        options.truth,
        "0|1",
        "1 keeps phrases with a stop word; 0 removes them before anything is counted",
        unparse=lambda truth: str(int(truth)),
    )
    stopwords = Option(optional(absolute), "FILE", "a stop list with one word a line, in place of the built-in one")


class MeasureOptions(StopwordOptions):
    measure = Option(one_of(MEASURES), "NAME", f"how phrases are scored: {', '.join(MEASURES)}")
    foreground = Option(options.years, "YEARS", "the years whose key phrases are wanted")
    background = Option(options.years, "YEARS", "the years that they are compared with")

    @property
    def contrast(self) -> Contrast | None:
        return Contrast(self.foreground, self.background) if MEASURES[self.measure].compares else None

    def check_options(self) -> None:
        if self.contrast:
            self.contrast.check(self.period)


class ListingOptions(MeasureOptions):
    min_pmi = Option(options.number, "X", "npmi lists a pair whose score is at least this")
    rel_min_pmi = Option(options.number, "X", "npmi also lists a pair with at least this share of its period's sum")
    min_count = Option(whole_number(0), "N", "hide phrases seen fewer times")
    min_volumes = Option(whole_number(0), "N", "hide phrases seen in fewer volumes or documents")
    years = Option(optional(options.years, "all"), "YEARS", "list only the periods that touch these years")
    top = Option(optional(whole_number(1), "all"), "N", "list only the first N phrases of each period")
