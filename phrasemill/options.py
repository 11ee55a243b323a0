"""From an option's text to its value. Each parser raises ValueError with what it expected."""

import codecs
import math
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import TypeVar

from phrasemill.budget import LEAST_MEMORY, MB
from phrasemill.periods import ALL_YEARS, LAST_YEAR, Years
from phrasemill.storage import absolute, name_of

Value = TypeVar("Value")

RESULT_SUFFIXES = (".tsv", ".csv", ".jsonl", ".parquet")
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def nearest(text: str, choices: Collection[str]) -> str:
    """A suggestion to end a message with, or nothing."""
    lowered = text.lower()
    close = get_close_matches(lowered, choices, n=1) or [name for name in choices if lowered.startswith(name)]
    return f". Did you mean {close[0]}?" if close else ""


def one_of(choices: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}{nearest(text, choices)}")
        return text

    return parse


def optional(parse: Callable[[str], Value], unset: str = "") -> Callable[[str], Value | None]:
    return lambda text: None if text in ("", unset) else parse(text)


def several(parse: Callable[[str], Value]) -> Callable[[str], tuple[Value, ...]]:
    return lambda text: tuple(dict.fromkeys(parse(piece.strip()) for piece in text.split(",")))


def truth(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise ValueError("expected 0, 1, true or false")
    return _TRUTHS[text.lower()]


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("expected a number, such as 0.5")
    return value


def fraction(text: str) -> float:
    if not 0 <= number(text) <= 1:
        raise ValueError("expected a number from 0 to 1")
    return float(text)


def whole_number(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,19}", text) and least <= int(text) <= most):
            raise ValueError(f"expected a whole number from {least}" + (f" to {most}" if most < 2**32 else " up"))
        return int(text)

    return parse


def period_width(text: str) -> int:
    try:
        return ALL_YEARS if text == "all" else whole_number(1, LAST_YEAR + 1)(text)
    except ValueError as error:
        raise ValueError(f"{error}, or all") from None


def years(text: str) -> Years:
    found = re.fullmatch(r"([0-9]{1,4})(?:\s*[-–]\s*([0-9]{1,4}))?", text)
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= LAST_YEAR:
        raise ValueError(f"expected a first and a last year up to {LAST_YEAR}, such as 1990-1999")
    return Years(int(found[1]), int(found[2] or found[1]))


def memory_bytes(text: str) -> int:
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([kmgt])(?:i?b)?", text.lower())
    if not found:
        raise ValueError("expected a size, such as 512MB or 2GB")
    size = int(float(found[1]) * _UNITS[found[2]])
    if size < LEAST_MEMORY:
        raise ValueError(f"too little; the least that a run can keep within is {LEAST_MEMORY // MB}MB")
    return size


def encoding(text: str) -> str:
    try:
        b"x".decode(text, "ignore")
    except LookupError:
        raise ValueError("expected the name of a text encoding, such as utf-8 or cp1255") from None
    return codecs.lookup(text).name


def writable_address(text: str) -> str:
    if not text or text.startswith(("http://", "https://")):
        raise ValueError("expected a local path or an s3:// address")
    return absolute(text)


def suffix_of(address: str) -> str:
    return "." + name_of(address).rpartition(".")[2].lower()


def file_ending_in(*suffixes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if suffix_of(text) not in suffixes:
            raise ValueError(f"expected a file name that ends in {', '.join(suffixes)}")
        return writable_address(text)

    return parse
