"""Numbers as messages give them."""

from collections import Counter


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def kind_of_phrase(words: int) -> str:
    return {1: "word", 2: "pair"}.get(words, f"phrase of {words} words")


def reasons(dropped: Counter[str]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common() if count)


def size(count: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if count < 1000:
            return f"{count:.{0 if unit == 'B' or count >= 10 else 1}f} {unit}"
        count /= 1000
    return f"{count:.1f} TB"
