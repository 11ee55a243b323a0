"""The `phrasemill` command."""

import argparse
import sys

from luigi.retcodes import run_with_retcodes

from phrasemill.errors import PhrasemillError
from workflows import housekeeping


def main() -> None:
    parser = argparse.ArgumentParser(prog="phrasemill", description="Find the phrases in a dated corpus.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    extract = commands.add_parser(
        "extract",
        help="list each decade's collocations",
        description="The short form of `luigi --module workflows RankPhrases`. Any of its options may follow.",
        allow_abbrev=False,
    )
    for name in _EXTRACT_ARGUMENTS:
        extract.add_argument(name)
    extract.set_defaults(command=_extract)
    housekeeping.add_commands(commands)
    arguments, rest = parser.parse_known_args()
    try:
        arguments.command(arguments, rest)
    except PhrasemillError as error:
        sys.exit(f"error: {error}")


_EXTRACT_ARGUMENTS = ("min-pmi", "rel-min-pmi", "lang", "include-stopwords")


def _extract(arguments: argparse.Namespace, rest: list[str]) -> None:
    given = [f"--{name}={getattr(arguments, name)}" for name in _EXTRACT_ARGUMENTS]
    run_with_retcodes(["--module", "workflows", "RankPhrases", *given, *rest])
