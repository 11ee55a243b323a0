"""The options of a task, grouped by purpose, and the help that prints them."""

import argparse
import inspect
import sys
import textwrap
from pathlib import Path

from luigi.task_register import Register

from phrasemill.measures import MEASURES
from phrasemill.options import nearest
from tasks.options.ranking import CandidateOptions, ListingOptions, MeasureOptions, StopwordOptions
from tasks.options.reading import ReadingOptions
from tasks.options.running import RunOptions
from tasks.parameters import Option
from workflows.evaluate import EvaluateRanking
from workflows.rank import RankAllLists, RankPhrases
from workflows.report import BuildReport
from workflows.trends import FindTrends

EXAMPLES: dict[type[RunOptions], list[str]] = {
    RankPhrases: [
        "--lang heb",
        "--lang eng --corpus texts/ --measure collocation --top 20",
        "--lang eng --corpus sotu --measure distinctive --foreground 1990-1999 --out 1990s.csv",
    ],
    RankAllLists: ["--corpus 'ngrams/{lang}'"],
    FindTrends: ["--lang eng --corpus sotu --top 5"],
    BuildReport: ["--lang eng --corpus sotu --out report.html"],
    EvaluateRanking: ["--lang eng --corpus sotu --period all --gold phrases.txt"],
}
"""The tasks that users ask for."""
FIRST = ("lang", "corpus", "measure", "top", "out")
GROUPS: dict[type, str] = {
    ReadingOptions: "Reading the corpus",
    StopwordOptions: "Stop words and prefixes",
    MeasureOptions: "Scoring",
    CandidateOptions: "Scoring",
    ListingOptions: "What is listed",
    RunOptions: "Where it runs",
}
MAIN = "Main options"


def grouped(task: type[RunOptions]) -> dict[str, list[Option[object]]]:
    groups: dict[str, list[Option[object]]] = {title: [] for title in (MAIN, *GROUPS.values())}
    for name, option in task.get_params():
        if isinstance(option, Option) and option.meaning != argparse.SUPPRESS:
            owner = next(kind for kind in task.__mro__ if name in vars(kind))
            groups[MAIN if name in FIRST else GROUPS.get(owner, MAIN)].append(option)
    return {title: options for title, options in groups.items() if options}


def task_help(task: type[RunOptions], command: str) -> str:
    def wrapped(first: str, text: str) -> str:
        start = f"  {first:<25} "
        return textwrap.fill(text, 100, initial_indent=start, subsequent_indent=" " * 28, break_on_hyphens=False)

    lines = [f"usage: {command} [OPTIONS]", "", inspect.getdoc(task) or "", "", "Examples:"]
    lines += [f"  {command} {example}" for example in EXAMPLES[task]]
    for title, options in grouped(task).items():
        lines += ["", f"{title}:", *(wrapped(f"{o.flag} {o.metavar}", o.description) for o in options)]
    if any(name.endswith(("measure", "measures")) for name in task.get_param_names()):
        for title, compares in (
            ("Measures within a period", False),
            ("Measures of --foreground against --background", True),
        ):
            lines += [
                "",
                f"{title}:",
                *(wrapped(m.name, m.summary) for m in MEASURES.values() if m.compares == compares),
            ]
    lines += ["", "Any option can be set once in the [phrasemill] section of luigi.cfg. --help-all adds Luigi's own."]
    return "\n".join(lines)


def answer_or_refuse(task: type[RunOptions], command: str, arguments: list[str]) -> None:
    """Luigi's help prints each option twice and in no order, and it takes a misspelt one for an abbreviation."""
    if {"--help", "-h"} & set(arguments):
        print(task_help(task, command))
        sys.exit(0)
    own = ["--" + name.replace("_", "-") for name, _ in task.get_params()]
    luigis = {
        "--" + (name if plain else f"{family}_{name}").replace("_", "-")
        for family, plain, name, _ in Register.get_all_params()
    }
    for flag in (argument.partition("=")[0] for argument in arguments if argument.startswith("--")):
        if flag not in own and flag not in luigis:
            sys.exit(f"error: {task.task_family} has no option {flag}{nearest(flag, own) or '.'} See {command} --help")


def check_luigi_command() -> None:
    """Luigi imports this package while it reads its command line, and offers no later hook for the help."""
    if Path(sys.argv[0]).name == "luigi":
        for task in EXAMPLES:
            if task.task_family in sys.argv and "--help-all" not in sys.argv:
                answer_or_refuse(task, f"luigi --module workflows {task.task_family}", sys.argv[1:])
