"""What the peers for texts share: `FOLDER STOP_LIST OUT` becomes each decade's pairs with an NPMI of 0.5 or more."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

MIN_NPMI = 0.5
_BREAK = re.compile(r"[.,;]|\n\n")
"""All that the generated texts need. With `str.split`, it is the cheapest tokeniser that gives the same pairs."""

Scored = tuple[str, str, int, float]
"""Two words, their count and their score."""


def run(collocations: Callable[[Iterable[list[str]], frozenset[str]], Iterable[Scored]]) -> None:
    folder, stop_list, out = map(Path, sys.argv[1:])
    stop_words = frozenset(stop_list.read_text(encoding="utf-8").split())
    decades = defaultdict(list)
    for path in sorted(folder.iterdir()):
        decades[path.name[:3] + "0"].append(path)
    with out.open("w", encoding="utf-8") as file:
        for decade, paths in decades.items():
            rows = sorted(collocations(_clauses(paths), stop_words), key=lambda row: -row[3])
            file.writelines(f"{decade}\t{first} {second}\t{count}\t{score}\n" for first, second, count, score in rows)


def _clauses(paths: list[Path]) -> Iterator[list[str]]:
    for path in paths:
        yield from map(str.split, _BREAK.split(path.read_text(encoding="utf-8").lower()))
