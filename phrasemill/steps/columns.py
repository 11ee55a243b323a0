"""Column names of the merged and scored checkpoints."""

HYPHENATED = "hyphenated_counts"
_SLOT_LETTERS = "xyzuv"


def word_column(field: str, slot: int) -> str:
    """By period, each count is a list: `word1_counts`, `word2_counts`."""
    return f"word{slot + 1}_{field}"


def side_column(side: str, field: str, slots: range) -> str:
    """In a contrast, each is a number: C for the foreground and B for the background, so Cxy, Bxy, Cx, Cy, Bx, By."""
    letters = _SLOT_LETTERS[slots.start : slots.stop]
    return ("C" if side == "foreground" else "B") + letters + ("" if field == "counts" else f"_{field}")
