"""From bytes to text, for files that editors and spreadsheets saved."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from phrasemill.errors import OptionError
from phrasemill.languages import Language
from phrasemill.reading.containers import HEAD_BYTES
from phrasemill.reading.streams import Unreadable

ENCODING_HINT = "Save the file as UTF-8, or name its encoding with --encoding"
_CHARACTERS_AT_A_TIME = 1 << 16


def encoding_of(head: bytes, language: Language, chosen: str | None = None) -> str:
    """Python's name for the user's encoding, or else for the one that fits: UTF-8, UTF-16 or the code page."""
    if chosen:
        try:
            io.TextIOWrapper(io.BytesIO(), chosen)
        except LookupError:
            raise OptionError(f"--encoding {chosen} is no known encoding. Try utf-8 or {language.code_page}.") from None
        return codecs.lookup(chosen).name
    from charset_normalizer import from_bytes

    if len(head) >= HEAD_BYTES:
        # The head may end inside a character. An even length next to a line's end suits UTF-16 too.
        head = head[: (max(map(head.rfind, b"\n\r ")) + 1) & ~1]
    # Lists of words look like noise to the library, so none of the candidates is refused for that.
    candidates = ["utf_8", "utf_16", language.code_page]
    matches = from_bytes(head, cp_isolation=candidates, threshold=100, preemptive_behaviour=False)
    fits = {name for match in matches for name in match.could_be_from_charset}
    for candidate in candidates:
        if candidate in fits:
            return codecs.lookup(candidate).name
    raise Unreadable(f"the text is not in UTF-8, UTF-16 or {language.code_page}. {ENCODING_HINT}.")


def is_mostly_utf8(head: bytes) -> bool:
    """Whether sound characters of several bytes outweigh broken bytes. A code page would garble such a text."""
    text = head.decode(errors="ignore")
    sound = len(text.encode())
    return len(head) - sound <= sound - len(text)


def decoded(stream: BinaryIO, encoding: str, errors: str = "strict") -> Iterator[str]:
    """The text in pieces, with every line ending as a line feed and no byte-order mark."""
    text = io.TextIOWrapper(stream, encoding, errors)
    try:
        yield text.read(_CHARACTERS_AT_A_TIME).removeprefix("\ufeff")
        while piece := text.read(_CHARACTERS_AT_A_TIME):
            yield piece
    except UnicodeError as error:
        raise Unreadable(f"the text is not valid {encoding}. {ENCODING_HINT}.") from error
