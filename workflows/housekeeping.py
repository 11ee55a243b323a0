"""The commands that look after a work dir and the scheduler. Each imports what it needs only when it runs."""

import os
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.latest import latest_run
from phrasemill.checkpoints.locks import leases_now
from phrasemill.errors import InputError, OptionError
from phrasemill.options import nearest, whole_number
from phrasemill.phrasing import amount, size
from phrasemill.storage import shown
from tasks.options.running import RunOptions
from tasks.parameters import Option
from workflows.command import our_tasks
from workflows.scheduler import LOOPBACK, start_scheduler, usual_port

if TYPE_CHECKING:
    from phrasemill.checkpoints.inventory import Inventory


def add_commands(commands: Any) -> None:
    def add(name: str, handler: Callable[[Namespace], None]) -> ArgumentParser:
        parser: ArgumentParser = commands.add_parser(
            name, help=handler.__doc__, description=handler.__doc__, allow_abbrev=False
        )

        def command(arguments: Namespace, rest: list[str]) -> None:
            if rest:
                parser.error(f"unrecognized arguments: {' '.join(rest)}")
            handler(arguments)

        parser.set_defaults(command=command)
        return parser

    status, show, prune = add("status", _status), add("show", _show), add("prune", _prune)
    for parser in (status, show, prune):
        parser.add_argument("--work-dir", metavar="FOLDER", help="a folder or s3:// (default: as for a run)")
    show.add_argument("step", metavar="STEP", help="a step of the latest run, or a checkpoint as status names it")
    show.add_argument("--rows", metavar="N", default="10", help="how many (default: 10)")
    prune.add_argument("--dry-run", action="store_true", help="only say what would be removed")
    scheduler = add("scheduler", _scheduler)
    scheduler.add_argument("--port", help="default: PHRASEMILL_SCHEDULER_PORT, or 8082")
    scheduler.add_argument("--address", default=LOOPBACK, help="luigid has no passwords (default: this machine only)")
    scheduler.add_argument("--state-dir", metavar="FOLDER", type=Path, help="default: ~/.local/state/phrasemill")


def _status(arguments: Namespace) -> None:
    """list the checkpoints in a work dir"""
    from phrasemill.checkpoints.describing import status_lines

    inventory = _inventory(arguments)
    total = f"\n{size(sum(inventory.sizes.values()))} of checkpoints in {shown(inventory.work_dir.address)}"
    _print([*status_lines(inventory, leases_now(inventory.work_dir)), total])


def _show(arguments: Namespace) -> None:
    """print the first rows of a checkpoint"""
    from phrasemill.checkpoints.describing import first_rows

    count = _number("--rows", arguments.rows, 2**31)
    inventory, name = _inventory(arguments), arguments.step
    if "/" in name:
        names = {folder.name: folder.name for folder in inventory.folders.values() if folder.manifest}
    else:
        result = inventory.work_dir.manifest(latest_run(inventory.work_dir).folder)
        # Of a step that ran for phrases and again for words, the first is shown.
        names = {}
        for record in result.history if result else ():
            names.setdefault(record.step, f"{record.step}/{record.fingerprint}")
    if name not in names:
        known = "" if "/" in name else f" in the latest run, which has {', '.join(names)}"
        raise OptionError(f"no checkpoint {name}{known}{nearest(name, names)}")
    folder = inventory.folders.get(names[name])
    if not (folder and folder.manifest):
        raise InputError(f"{names[name]} was removed; a run that needs it rebuilds it")
    _print(first_rows(folder, count))


def _prune(arguments: Namespace) -> None:
    """remove the checkpoints that no current result needs"""
    from phrasemill.checkpoints.pruning import prune

    sizes = prune(_inventory(arguments).work_dir, our_tasks(), arguments.dry_run)
    folders = sorted({path.rpartition("/")[0] for path in sizes})
    verb = "Would free" if arguments.dry_run else "Freed"
    _print([*folders, f"{verb} {size(sum(sizes.values()))} in {amount(len(sizes), 'file')}"])


def _scheduler(arguments: Namespace) -> None:
    """start Luigi's central scheduler and its web page"""
    port = _number("--port", arguments.port, 2**16 - 1) if arguments.port else usual_port()
    states = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    start_scheduler(arguments.address, port, (arguments.state_dir or states / "phrasemill").absolute())


def _inventory(arguments: Namespace) -> "Inventory":
    from phrasemill.checkpoints.inventory import Inventory

    option: Option[str] = vars(RunOptions)["work_dir"]
    given = arguments.work_dir
    address = option.task_value("RankPhrases", "work_dir") if given is None else option.normalize(given)
    inventory = Inventory(WorkDir(address), our_tasks())
    if not inventory.folders:
        raise InputError(f"{shown(address)} has no checkpoints; run RankPhrases first, or give --work-dir")
    return inventory


def _number(flag: str, text: str, most: int) -> int:
    try:
        return whole_number(1, most)(text)
    except ValueError as error:
        raise OptionError(f"{flag} {text}: {error}") from None


def _print(lines: Iterable[str]) -> None:
    text = "\n".join(lines)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A reader such as `head` may leave early.
    print(text, flush=True)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
