"""The commands that answer a question about the work dir's latest run."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from phrasemill import options
from phrasemill.allocator import reuse_freed_memory
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.latest import latest_run
from phrasemill.corpus import SAMPLE
from phrasemill.errors import OptionError, PhrasemillError
from phrasemill.languages import LANGUAGES
from phrasemill.periods import LAST_YEAR
from tasks.counting import FilterStopwords
from workflows.rank import RankPhrases

if TYPE_CHECKING:
    from phrasemill.inquiry.lookup import FinishedRun


def add_commands(commands: Any) -> None:
    explain, collocates = (
        commands.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        for name, command in (("explain", _explain), ("collocates", _collocates))
    )
    explain.add_argument("phrase", metavar="PHRASE", nargs="+", help='such as "white house"')
    explain.add_argument("--year", help="work the formula for its period (default: where the phrase is most frequent)")
    collocates.add_argument("word", metavar="WORD")
    collocates.add_argument("--top", metavar="N", default="5", help="how many for each period (default: 5)")
    collocates.add_argument("--min-count", metavar="N", help="hide rarer phrases (default: 5, or 1 if none is left)")
    collocates.add_argument("--years", metavar="YEARS", help="only the periods that touch these, such as 1950-1999")
    for parser, command in ((explain, _explain), (collocates, _collocates)):
        parser.add_argument("--work-dir", metavar="FOLDER", help="a folder or s3:// (default: as for a run)")
        parser.set_defaults(command=command, parser=parser)


def _explain(arguments: Namespace, rest: list[str]) -> None:
    """show a phrase's counts, formula and rank, or why it is missing"""
    year = _parsed("--year", arguments.year, options.whole_number(0, LAST_YEAR))
    task, run = _latest(arguments, rest)

    from phrasemill.inquiry.explain import explain

    def stop_words() -> frozenset[str]:
        with suppress(PhrasemillError):  # The list may be gone; the checkpoints still show what it did.
            return task.clone(FilterStopwords).stop_words()  # type: ignore[no-any-return]
        return frozenset()

    _print(task, explain(run, " ".join(arguments.phrase), year, stop_words))


def _collocates(arguments: Namespace, rest: list[str]) -> None:
    """show a word's strongest partners in each period"""
    top = _parsed("--top", arguments.top, options.whole_number(1))
    min_count = _parsed("--min-count", arguments.min_count, options.whole_number(0))
    years = _parsed("--years", arguments.years, options.years)
    task, run = _latest(arguments, rest)

    from phrasemill.inquiry.collocates import collocates

    _print(task, collocates(run, arguments.word, top, min_count, years))


def _parsed(flag: str, text: str | None, parse: Callable[[str], Any]) -> Any:
    try:
        return None if text is None else parse(text)
    except ValueError as error:
        raise OptionError(f"{flag} {text}: {error}") from None


def _latest(arguments: Namespace, rest: list[str]) -> tuple[RankPhrases, "FinishedRun"]:
    """The task serves only to read the run's options: the corpus is not looked at, and may be gone."""
    reuse_freed_memory()  # Before Arrow loads.

    from phrasemill.inquiry.lookup import FinishedRun, checkpoint

    if rest:
        arguments.parser.error(f"unrecognized arguments: {' '.join(rest)}")
    known = dict(RankPhrases.get_params())
    given = (
        known["work_dir"].task_value("RankPhrases", "work_dir") if arguments.work_dir is None else arguments.work_dir
    )
    work_dir = WorkDir(known["work_dir"].normalize(given))
    latest = latest_run(work_dir)
    task = RankPhrases(**{name: text for name, text in latest.options.items() if name in known} | {"out": ""})
    inputs = checkpoint(work_dir, latest.folder).record.inputs
    ranked = checkpoint(work_dir, inputs.get("scored") or inputs[task.measure])
    return task, FinishedRun(work_dir, task.listing, LANGUAGES[task.lang], task.tokens == "raw", ranked)


def _print(task: RankPhrases, lines: list[str]) -> None:
    from phrasemill.inquiry.layout import printable

    corpus = "the bundled synthetic sample" if task.corpus == SAMPLE else task.corpus
    print(f"From the latest run, on {corpus}", file=sys.stderr)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A reader such as `head` may leave early.
    print("\n".join(map(printable, lines)), flush=True)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
