"""The word rules: how a token is folded, and which tokens are words."""

import unicodedata
from functools import cache

import regex

from phrasemill.languages import Language

_MARKS = str.maketrans({"’": "'", "׳": "'", "״": '"', "“": '"', "”": '"', "־": "-", "\u2010": "-", "\u2011": "-"})
_INVISIBLE = regex.compile(r"[\p{Cf}[\p{Script=Hebrew}&&\p{Mn}]]", regex.V1)
_SYMBOL = regex.compile(r"\p{S}")


def fold(token: str) -> str:
    """The one spelling under which all spellings of a token are counted."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", token).lower()).translate(_MARKS)  # type: ignore[no-any-return]


def as_word(token: str, language: Language) -> str | None:
    """The folded token, or None if it is no word of the language."""
    folded = fold(token)
    # NFKC turns some symbols, such as ™, into letters.
    return folded if _word_pattern(language.word).fullmatch(folded) and not _SYMBOL.search(token) else None


@cache
def _word_pattern(word: str) -> regex.Pattern:
    return regex.compile(word, regex.V1)
