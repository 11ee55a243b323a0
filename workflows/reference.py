"""Prints docs/options.md."""

import inspect
from collections.abc import Iterator

from tasks.parameters import Option
from workflows.cli import TASK_COMMANDS
from workflows.help import EXAMPLES, grouped
from workflows.rank import RankPhrases

INTRODUCTION = """\
# Options

This page is the output of `python -m workflows.reference`, and a test fails when it is out of date.

An option can be given on the command line, or once in the `[phrasemill]` section of your `luigi.cfg`, with `_` for `-`.
A section named after a task holds for that task alone. The command line wins over both. `--help` after a task or
command prints its options.
"""


def reference() -> Iterator[str]:
    yield INTRODUCTION
    yield "## Tasks\n\n| `luigi --module workflows …` | `phrasemill …` | what it does |\n|---|---|---|"
    short = {task: f"`{name}`" for name, task in TASK_COMMANDS.items()}
    for task in EXAMPLES:
        yield f"| `{task.task_family}` | {short.get(task, '')} | {inspect.getdoc(task)} |"
    yield "\n## RankPhrases"
    for title, options in grouped(RankPhrases).items():
        yield f"\n### {title}\n"
        yield from _table(options)
    usual = [option for options in grouped(RankPhrases).values() for option in options]
    for task in list(EXAMPLES)[1:]:
        own = [option for options in grouped(task).values() for option in options]
        lacking = ", ".join(f"`{option.flag}`" for option in usual if option.flag not in {o.flag for o in own})
        yield f"\n## {task.task_family}\n"
        yield "It takes the options of `RankPhrases`" + (f", except {lacking}." if lacking else ".")
        if added := [option for option in own if option.description not in {o.description for o in usual}]:
            yield "Its own are:\n"
            yield from _table(added)


def _table(options: list[Option[object]]) -> Iterator[str]:
    yield "| option | meaning |\n|---|---|"
    for option in options:
        cells = [f"`{option.flag} {option.metavar}`", option.description.replace("*", r"\*")]
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(*reference(), sep="\n")
