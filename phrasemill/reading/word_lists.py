"""Reads a list of words, such as a stop list, as editors and spreadsheets save it."""

import io
import re

from phrasemill.errors import InputError
from phrasemill.languages import Language
from phrasemill.reading.containers import members, opened
from phrasemill.reading.decoding import ENCODING_HINT, decoded, encoding_of
from phrasemill.reading.limits import MAX_WORD_LIST_BYTES, MB
from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import Malformed, bare, cells_of, excerpt
from phrasemill.storage import shown, store_for

_HEADER = re.compile(r"(stop[ _-]?)?(words?|terms?|tokens?)|stop[ _-]?list|מילה|מילים|מילו?ת עצירה", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#\S.*\s.*|(^|\s)[#|]+\s+\S.*|^sep=.$")
_TITLE_ROWS = 5
_FIX = "Save it with one word a line"

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


def read_word_list(address: str, language: Language, encoding: str | None = None) -> list[str]:
    """The entries in the file's order, not folded."""
    file = store_for(address).stat(address)
    if file is None:
        raise InputError(f"There is no word list at {shown(address)}. Give a file with one word a line.")
    words, left = [], MAX_WORD_LIST_BYTES
    with opened(file) as stored:
        for member in members(stored, file.size):
            content = member.read().read(left + 1)
            if (left := left - len(content)) < 0:
                raise Unreadable(f"a word list may take up to {MAX_WORD_LIST_BYTES // MB} MB. Is this the right file?")
            words += _words("".join(decoded(io.BytesIO(content), encoding_of(content, language, encoding))))
    return words


def _words(text: str) -> list[str]:
    if "\0" in text:
        raise Unreadable(f"the file holds zero bytes, so it is no text or is in another encoding. {ENCODING_HINT}.")
    if re.match(r"""\s*[\[{]\s*["']\w""", text):
        raise Unreadable(f"this is JSON or program code. {_FIX}.")
    rows = _rows(text)
    # A title has several words, and so could never match a token. The header is the last title or the line below.
    titles = next((index for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if " " not in cells[0]), 0)
    for index in (titles, titles - 1):
        if 0 <= index < len(rows) - 1:
            for column, name in enumerate(rows[index][1]):
                if _HEADER.fullmatch(name):
                    return [word for _, cells in rows[index + 1 :] for word in cells[column : column + 1] if word]
    rows = rows[titles:]
    words: list[str] = []
    for number, cells in rows:
        # Numbers beside a word are its rank or its count.
        entries = [cell for cell in cells if cell and (len(cells) == 1 or not re.fullmatch(r"[\d.,%]+", cell))]
        if len(entries) > 1 and len(rows) > 1:
            found = excerpt(", ".join(cells))
            raise Unreadable(f"line {number} has several columns ({found}). {_FIX}, or head the words' column 'word'.")
        words += entries
    if 2 * sum(" " in word for word in words) > len(words):
        raise Unreadable(f"most entries are several words, such as '{excerpt(max(words, key=len))}'. {_FIX}.")
    return words


def _rows(text: str) -> list[Row]:
    lines = [(number, _COMMENT.sub("", line)) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line.strip()]
    # A mark that few lines have, or that stands alone, is itself an entry or a part of one.
    common = (
        mark for mark in "\t;," if 2 * sum(mark in line and line.strip() != mark for _, line in lines) >= len(lines)
    )
    separator = next(common, "\t")
    try:
        rows = [(number, [_entry(cell) for cell in cells_of(line, separator)]) for number, line in lines]
    except Malformed as cause:
        raise Unreadable(f"{cause}. {_FIX}.") from None
    return [(number, cells) for number, cells in rows if cells]


def _entry(cell: str) -> str:
    word = bare(cell)
    return word if word == cell.strip() else word.replace('""', '"')
