"""Numbers and tables for a terminal."""

from collections.abc import Sequence


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Aligned to the right, but for the last. Text goes there, where right-to-left script disturbs nothing."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]).rstrip() for row in rows]


def printable(text: str) -> str:
    """A raw token can hold a terminal's control codes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
