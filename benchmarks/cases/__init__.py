"""The cases. To add one, put a function marked `@case` in any module of this package.

It takes a `Bench`, runs what it needs through it, and yields a `Verdict` for each row of the table. Its module must
import no heavy library at the top (see `bench.isolated`).
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator

from benchmarks.bench import Bench
from benchmarks.verdicts import Verdict

Case = Callable[[Bench], Iterator[Verdict]]
_CASES: dict[str, Case] = {}


def case(function: Case) -> Case:
    _CASES[function.__name__.replace("_", "-")] = function
    return function


def all_cases() -> dict[str, Case]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return _CASES
