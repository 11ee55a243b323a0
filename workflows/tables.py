"""Results that are read back by a program, not by the user."""

from typing import TypeVar

from phrasemill.storage import name_of
from tasks.results import ResultTask

Task = TypeVar("Task", bound=ResultTask)


def as_table(task: Task, **changes: object) -> Task:
    """The same result, as Parquet in the work dir."""
    name = name_of(task.clone(out=None).result_address).removesuffix(task.default_ending)
    table: Task = task.clone(out=task.work / f"results/tables/{name}.parquet", **changes)
    return table
