"""What happens around a task that was asked for on Luigi's command line: scheduler, log, and closing summary."""

import atexit
import gc
import logging
import os
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import TracebackType

from luigi.cmdline_parser import CmdlineParser
from luigi.configuration import get_config
from luigi.interface import core
from luigi.rpc import RPCError
from luigi.task_register import Register, TaskClassException

from phrasemill.errors import PhrasemillError
from phrasemill.storage.local import explained
from tasks.options.running import RunOptions, refusal
from tasks.processes import keep_forking
from workflows.config import check_config
from workflows.interrupts import stop_on_signals
from workflows.scheduler import use_local_scheduler

log = logging.getLogger("phrasemill")


def install() -> None:
    keep_forking()
    RunOptions.run_hooks.append(_start)
    RunOptions.end_hooks.append(_conclude)
    logging.getLogger("luigi-interface").addFilter(_WithoutTracebacks())
    if Path(sys.argv[0]).name in ("luigi", "phrasemill"):
        sys.excepthook = _explain_uncaught
        # Luigi would build its parser of some 600 options nine times, which takes longer than a small run.
        CmdlineParser._build_parser = staticmethod(cache(CmdlineParser._build_parser))


def our_tasks() -> dict[str, type[RunOptions]]:
    tasks = {name: Register.get_task_cls(name) for name in Register.task_names()}
    return {name: kind for name, kind in tasks.items() if issubclass(kind, RunOptions)}


def _is_command(task: RunOptions) -> bool:
    command = CmdlineParser.get_instance()
    return bool(command and command.known_args.root_task == task.task_family and task is task.run_id.root)


def _start(task: RunOptions) -> None:
    if not _is_command(task):
        return
    _start_quickly()
    stop_on_signals(must_unwind=task.engine != "local")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False
    if not sys.stderr.isatty():
        log.info("%s: run %s, started %s", task.task_family, task.run_id, time.strftime("%Y-%m-%d %H:%M:%S %z"))
    # A step explains a checkpoint that vanished under it; Luigi's own check would end in a traceback.
    get_config().set("worker", "check_unfulfilled_deps", "false")
    tasks = our_tasks()
    try:
        check_config({option for kind in tasks.values() for option, _ in kind.get_params()}, tasks)
        _keep_to_one_worker()
        if use_local_scheduler():
            get_config().set("core", "local_scheduler", "true")
    except PhrasemillError as error:
        raise refusal(error) from None


def _start_quickly() -> None:
    """Nothing here multiplies matrices, and collecting garbage among freshly loaded modules finds none."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _keep_to_one_worker() -> None:
    """Steps run one at a time, so forked workers would only load every library again for each."""
    if core().workers > 1:
        log.info("Workers: one is enough, since each step uses every core")
        CmdlineParser.get_instance().known_args.core_workers = "1"


def _conclude(task: RunOptions) -> None:
    if not _is_command(task):
        return
    # A reader that leaves early, such as `head`, has seen enough.
    with explained("write", "the summary and preview"), suppress(BrokenPipeError):
        try:
            task.conclude()
            sys.stdout.flush()
        except OSError:
            # Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise


class _WithoutTracebacks(logging.Filter):
    """Shortens Luigi's report of an error that a user can cause, and makes it once though it fails several tasks."""

    _last: BaseException | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, PhrasemillError):
            record.msg, record.args, record.exc_info = "%s", (error,), None
            repeated, self._last = error is self._last, error
            return not repeated
        if isinstance(error, RPCError):
            advice = "Finished work is kept; start luigid, or run the command again without it"
            record.msg, record.args, record.exc_info = "the scheduler is gone: %s. %s", (error, advice), None
        elif str(record.msg).startswith("Failed connecting to remote scheduler"):
            record.exc_info = None
        return True


def _explain_uncaught(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """For what Luigi raises while it reads the command line, before any task exists."""
    if isinstance(error, TaskClassException):
        print(f"error: {error}", file=sys.stderr)
    elif not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, traceback)
