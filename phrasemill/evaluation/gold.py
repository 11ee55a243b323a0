"""Reads a gold list: phrases with spaces or underscores between their words, one a line or a cell."""

import io
import re

from phrasemill.errors import InputError
from phrasemill.languages import Language
from phrasemill.reading.containers import opened
from phrasemill.reading.decoding import decoded, encoding_of
from phrasemill.reading.limits import MAX_WORD_LIST_BYTES, MB
from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import bare
from phrasemill.storage import shown, store_for
from phrasemill.words import fold


def read_gold(address: str, language: Language, folded: bool) -> frozenset[str]:
    """Entries of one word, such as ranks, counts and most headers, are no phrases and are left out."""
    file = store_for(address).stat(address)
    if file is None:
        raise InputError(f"there is no gold list at {shown(address)}. Give a file with one phrase a line")
    with opened(file) as stored:
        if file.size > MAX_WORD_LIST_BYTES:
            raise Unreadable(f"a gold list may take up to {MAX_WORD_LIST_BYTES // MB} MB. Is this the right file?")
        content = stored.read()
        text = "".join(decoded(io.BytesIO(content), encoding_of(content, language)))
    cells = (bare(cell).replace('""', '"').replace("_", " ") for cell in re.split(r"[\n\t,;]", text))
    entries = ((fold(cell) if folded else cell).split() for cell in cells)
    phrases = frozenset(" ".join(words) for words in entries if len(words) > 1)
    if not phrases:
        raise InputError(f"the gold list {shown(address)} has no phrase. Write one a line, as new york or new_york")
    return phrases
