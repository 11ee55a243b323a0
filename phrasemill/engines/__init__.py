"""Engines decide where jobs run. What a job computes, and how rows move between steps, is the same on all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from phrasemill.budget import Budget

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


class Progress(Protocol):
    def begin(self, stage: str, pending: int, finished: int, weight: int) -> None:
        """A stage starts, with `pending` jobs of this weight in bytes, and `finished` ones from earlier."""

    def advance(self, weight: int) -> None:
        """May be called from any thread."""

    def say(self, message: str) -> None: ...


class Runnable(Protocol[Result_co]):
    @property
    def weight(self) -> int: ...

    def __call__(self, pulse: Callable[[int], None]) -> Result_co: ...


class Engine(Protocol):
    @property
    def budget(self) -> Budget: ...

    def map(self, jobs: Sequence[Runnable[Result]], progress: Progress) -> AbstractContextManager[Iterator[Result]]:
        """The jobs' results, in order. Leaving the context stops those that still run."""
