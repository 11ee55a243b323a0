"""Reads a list of words, such as a stop list, as editors and spreadsheets save it."""

import csv
import io
import re

from phrasemill.errors import InputError
from phrasemill.languages import Language
from phrasemill.reading.containers import members, opened
from phrasemill.reading.decoding import ENCODING_HINT, decoded, encoding_of
from phrasemill.reading.limits import MAX_WORD_LIST_BYTES, MB
from phrasemill.reading.streams import Unreadable
from phrasemill.storage import store_for


def read_word_list(address: str, language: Language, encoding: str | None = None) -> list[str]:
    """The entries in the file's order, not folded."""
    file = store_for(address).stat(address)
    if file is None:
        raise InputError(f"There is no word list at {address}. Give a file with one word a line.")
    with opened(file) as stored:
        content = b"".join(member.read().read(MAX_WORD_LIST_BYTES + 1) for member in members(stored, file.size))
        return "".join(decoded(io.BytesIO(content), encoding_of(content, language, encoding))).split()
