"""The options that every task has."""

import configparser
from argparse import SUPPRESS
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import luigi
from luigi.cmdline_parser import CmdlineParser
from luigi.parameter import MissingParameterException, ParameterVisibility, UnknownParameterException

from phrasemill import options
from phrasemill.budget import LEAST_MEMORY, MB
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.errors import OptionError, PhrasemillError
from phrasemill.options import one_of
from tasks.emr.dry_run import DryRunFlag
from tasks.parameters import Option
from tasks.run import Run, RunParameter


class RunOptions(luigi.Task):  # type: ignore[misc]
    """Where and how a run works. None of these changes a result."""

    _visible_in_registry = False
    run_hooks: ClassVar[list[Callable[["RunOptions"], None]]] = []
    """Called with the task that starts a run. Unlike the handlers of Luigi's events, they may stop it."""
    end_hooks: ClassVar[list[Callable[["RunOptions"], None]]] = []
    """Called with that task once it is complete. An error in one fails the run."""

    own_memory: ClassVar[int] = 0
    """What a run of this task needs beside the steps' threads, and keeps back from them."""

    work_dir = Option(options.writable_address, "FOLDER", "where checkpoints and results go: a folder or s3://")
    memory = Option(
        options.memory_bytes,
        "SIZE",
        "cap on the peak memory of a local run",
        unparse=lambda size: f"{size // MB}MB",
    )
    engine = Option(one_of(("local", "spark", "emr")), "NAME", "where the steps run: local, spark or emr")
    spark_master = Option(str, "URL", "the master of --engine spark")
    dry_run = DryRunFlag("print the requests of --engine emr, and start nothing")
    run_id: Run = RunParameter(default=None, positional=False, description=SUPPRESS)

    def __init_subclass__(cls) -> None:
        # Only what can run is offered as a task, and costs time in Luigi's argument parser.
        cls._visible_in_registry = "requires" in vars(cls)

    @classmethod
    @cache
    def get_params(cls) -> Any:
        """Luigi would search the class for them anew, some hundred times in a run."""
        return super().get_params()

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
        except ValueError as error:
            if not isinstance(error.__cause__, configparser.Error):
                raise
            raise refusal(OptionError(f"in the Luigi config, {error.__cause__}")) from None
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

    def trigger_event(self, event: str, *args: Any, **kwargs: Any) -> None:
        # Luigi logs an error in an event's handler and goes on to report success, so the hooks are no handlers.
        if self is self.run_id.root and event in (luigi.Event.SUCCESS, luigi.Event.DEPENDENCY_PRESENT):
            try:
                self.remember()
                for hook in self.end_hooks:
                    hook(self)
            except PhrasemillError as error:
                raise (error if event == luigi.Event.SUCCESS else refusal(error)) from None
            finally:
                self.run_id.end()
        super().trigger_event(event, *args, **kwargs)

    def _get_param_visibilities(self) -> dict[str, int]:
        """The scheduler's page names a task by its options, and so shows only those that were chosen."""
        hidden = (
            name
            for name, option in self.get_params()
            if isinstance(option, Option) and name != "corpus" and option.is_default(getattr(self, name))
        )
        return {**super()._get_param_visibilities(), **dict.fromkeys(hidden, ParameterVisibility.HIDDEN.serialize())}

    def check_options(self) -> None:
        """Refuse options that do not go together."""
        if self.memory < (least := LEAST_MEMORY + self.own_memory):
            raise OptionError(f"--memory is too little; {self.task_family} needs at least {least // MB}MB")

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
