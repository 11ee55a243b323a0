"""The phrases of a dated corpus: `phrasemill.rank_phrases("sample", lang="eng", top=20)`.

This package is the library: readers, words, steps, measures, engines and storage. It holds no Luigi. The three
calls run the graph, so they live in `workflows.api` and load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from phrasemill.errors import InputError, OptionError, PhrasemillError, StorageError

__all__ = [
    "InputError",
    "OptionError",
    "PhrasemillError",
    "StorageError",
    "build_report",
    "find_trends",
    "rank_phrases",
]

if TYPE_CHECKING:
    from workflows.api import build_report, find_trends, rank_phrases
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("workflows.api"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
