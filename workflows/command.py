"""What happens around a task that was asked for on Luigi's command line: scheduler, log, and closing summary."""

import logging
import os
import sys

import luigi
from luigi.cmdline_parser import CmdlineParser
from luigi.configuration import get_config
from luigi.task_register import Register

from phrasemill.errors import PhrasemillError
from tasks.options.running import RunOptions, refusal
from workflows.config import check_config
from workflows.scheduler import use_local_scheduler

log = logging.getLogger("phrasemill")


def install() -> None:
    RunOptions.run_hooks.append(_start)
    RunOptions.event_handler(luigi.Event.SUCCESS)(_conclude)
    RunOptions.event_handler(luigi.Event.DEPENDENCY_PRESENT)(_conclude)
    logging.getLogger("luigi-interface").addFilter(_without_traceback)


def _is_command(task: RunOptions) -> bool:
    command = CmdlineParser.get_instance()
    return bool(command and command.known_args.root_task == task.task_family and task is task.run_id.root)


def _start(task: RunOptions) -> None:
    if not _is_command(task):
        return
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    tasks = {name: Register.get_task_cls(name) for name in Register.task_names()}
    ours = {name: kind for name, kind in tasks.items() if issubclass(kind, RunOptions)}
    try:
        check_config({option for kind in ours.values() for option, _ in kind.get_params()}, ours)
    except PhrasemillError as error:
        raise refusal(error) from None
    if use_local_scheduler():
        get_config().set("core", "local_scheduler", "true")


def _conclude(task: RunOptions) -> None:
    if task is not task.run_id.root:
        return
    task.remember()
    if _is_command(task):
        try:
            task.conclude()
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _without_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, PhrasemillError):
        record.msg, record.args, record.exc_info = "%s", (error,), None
    return True
