"""The commands that look after a work dir."""

from typing import Any


def add_commands(commands: Any) -> None:
    pass
