"""The `phrasemill` command."""

import argparse
import inspect
import sys
from functools import partial

from luigi.retcodes import run_with_retcodes

from phrasemill.errors import PhrasemillError
from phrasemill.options import nearest
from tasks.options.running import RunOptions
from workflows import BuildReport, EvaluateRanking, FindTrends, RankPhrases, housekeeping, inquiry
from workflows.help import answer_or_refuse

TASK_COMMANDS: dict[str, type[RunOptions]] = {
    "rank": RankPhrases,
    "trends": FindTrends,
    "report": BuildReport,
    "evaluate": EvaluateRanking,
}
_EXTRACT_ARGUMENTS = {
    "min-pmi": "list a pair whose npmi is at least this, such as 0.5",
    "rel-min-pmi": "or whose share of its decade's sum is at least this, such as 0.2",
    "lang": "heb or eng",
    "include-stopwords": "1 keeps pairs with a stop word, 0 removes them",
}
_FIRST_STEPS = """\
first steps, on the bundled synthetic sample:
  phrasemill rank --lang eng --measure collocation
  phrasemill explain "new york"
  phrasemill report --lang eng --out report.html

Add --corpus for your own texts or count tables, or for Google's n-grams.
`phrasemill COMMAND --help` lists a command's options. `phrasemill rank` is
short for `luigi --module workflows RankPhrases`."""


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="phrasemill",
        description="Find the phrases in a dated corpus: each decade's collocations,\n"
        "the key phrases of a period, and what is new, rising and fading.",
        epilog=_FIRST_STEPS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, task in TASK_COMMANDS.items():
        summary = (inspect.getdoc(task) or "").rstrip(".")
        command = commands.add_parser(name, help=summary[0].lower() + summary[1:], add_help=False)
        command.set_defaults(command=partial(_run_task, name))
    extract = commands.add_parser(
        "extract",
        help="the short form of rank, as in: extract 0.5 0.2 heb 1",
        description="List each decade's collocations by npmi. Any option of `phrasemill rank` may follow.",
        allow_abbrev=False,
    )
    for name, meaning in _EXTRACT_ARGUMENTS.items():
        extract.add_argument(name, help=meaning)
    extract.set_defaults(command=_extract)
    inquiry.add_commands(commands)
    housekeeping.add_commands(commands)
    asked = sys.argv[1] if sys.argv[1:] else None
    if asked is None:
        parser.exit(2, parser.format_help())
    if asked not in (*commands.choices, "-h", "--help"):
        sys.exit(f"error: no command {asked}{nearest(asked, commands.choices) or '.'} See phrasemill --help")
    arguments, rest = parser.parse_known_args()
    try:
        arguments.command(arguments, rest)
    except PhrasemillError as error:
        sys.exit(f"error: {error}")


def _run_task(name: str, arguments: argparse.Namespace, rest: list[str]) -> None:
    answer_or_refuse(TASK_COMMANDS[name], f"phrasemill {name}", rest)
    run_with_retcodes(["--module", "workflows", TASK_COMMANDS[name].task_family, *rest])


def _extract(arguments: argparse.Namespace, rest: list[str]) -> None:
    given = [f"--{name}={getattr(arguments, name)}" for name in _EXTRACT_ARGUMENTS]
    _run_task("rank", arguments, ["--measure=npmi", *given, *rest])
