"""The rules that find words in a chunk, which is what stands between two spaces."""

from enum import IntEnum
from functools import cache, lru_cache

import regex

from phrasemill.languages import LANGUAGES, Language
from phrasemill.prefixes import PREFIXES
from phrasemill.reading.word_lists import read_word_list
from phrasemill.words import as_word, fold


class Gap(IntEnum):
    """What no phrase crosses. Among word ids, these are the negative ones."""

    PUNCTUATION = -1
    NOT_A_WORD = -2
    IF_AFTER_DOT = -3
    """Stands before a function word with a capital, which shows that an abbreviation's dot ended a sentence too."""


Token = str | Gap

_SPACE = r"[^\S\u2029]+"
_LETTERS = r"[\p{L}\p{M}\p{Nd}]"
_HYPHENS = r"\-־\u2010\u2011"
_SINGLE_QUOTES = "'’׳"
_DOUBLE_QUOTES = '"״“”'
_FORMAT = regex.compile(r"\p{Cf}")
_RAW_PART = r"[^\s\p{P}\p{Cc}]|[#@%&_]"


@lru_cache(1 << 15)
def tokens_in(chunk: str, lang: str, raw: bool) -> tuple[Token, ...]:
    language = LANGUAGES[lang]
    if not raw:
        chunk = _FORMAT.sub("", chunk)
        if language.acronym_quotes:
            chunk = chunk.replace("''", '"')
    tokens: list[Token] = []
    for match in _pattern(language, raw).finditer(chunk):
        if match.lastgroup == "word":
            if match[0].istitle() and match[0].lower() in function_words(language):
                tokens.append(Gap.IF_AFTER_DOT)
            tokens += [match[0]] if raw else _words(match[0], language)
        elif match.lastgroup != "space":
            tokens.append(Gap.PUNCTUATION)
    return tuple(tokens)


@cache
def function_words(language: Language) -> frozenset[str]:
    """The built-in list, whatever `--stopwords` says: a new stop list must not change what was counted."""
    return frozenset(read_word_list(str(language.stop_list), language))


def _words(token: str, language: Language) -> list[Token]:
    parts = fold(token).rstrip("-").split("-") if language.hyphen_separates else [token]
    words = [as_word(part, language) for part in parts]
    # One part that is no word spoils the compound: the ב of ב-1990 is no word by itself.
    return [Gap.NOT_A_WORD] if None in words else [word for word in words if word]


@cache
def _pattern(language: Language, raw: bool) -> regex.Pattern:
    dotted = rf"(?i:{language.abbreviation})|" if language.abbreviation else ""
    ending, quoted_prefix, joiners = "", "", _HYPHENS + _SINGLE_QUOTES
    if language.acronym_quotes:
        joiners += _DOUBLE_QUOTES
        # A last ' belongs to the word (וכו'), unless it closes a quotation.
        ending = rf"(?:(?<!(?<!{_LETTERS})['‘’׳]\S*)[{_SINGLE_QUOTES}])?"
        quoted_prefix = f"{_prefix_before_quotation(language)}|"
    if raw:
        word = rf"(?:{_RAW_PART})(?:(?:(?!--|\.\.)[^\s\p{{Cc}}–—―…])*(?:{_RAW_PART}))?{ending}"
        return regex.compile(rf"(?P<space>{_SPACE})|(?P<word>(?:{dotted}(?!))(?!{_LETTERS})|{word})|(?s:.)", regex.V1)
    joiner = rf"[{_SINGLE_QUOTES}][{_HYPHENS}]|[{joiners}]" if language.acronym_quotes else f"[{joiners}]"
    word = rf"{_LETTERS}+(?:(?:{joiner}){_LETTERS}+)*{ending}" + "־?" * language.hyphen_separates
    return regex.compile(rf"(?P<space>{_SPACE})|{quoted_prefix}(?P<word>{dotted}{word})|(?s:.)", regex.V1)


def _prefix_before_quotation(language: Language) -> str:
    """Matches ה" in ה"בית". An acronym has one letter after its mark (ש"ס), or that and a plural ending (מ"כים)."""
    prefixes = "|".join("".join(rf"{letter}\p{{M}}*" for letter in prefix) for prefix in PREFIXES[language.code])
    return rf"(?:{prefixes})[{_DOUBLE_QUOTES}](?=(?:\p{{L}}\p{{M}}*){{2}})(?!(?<=[מש].)[א-ת]ים\b)"
