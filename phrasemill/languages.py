"""What differs between languages. A new language is one more row here, and its stop list."""

from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    plain_letters: str
    """A regex class of letters that folding leaves alone; it only speeds up the common case."""
    plain_initials: str
    """Those of `plain_letters` that may start a word."""
    word: str
    """A regex for a whole folded word."""
    code_page: str
    """The Windows code page of spreadsheets in this language."""
    google_2009: str
    """The language's name in Google's 2009 and 2012 releases."""
    google_2020: str
    right_to_left: bool = False
    abbreviation: str = ""
    """A regex for the words that end in a dot, in lower case. It suits both `regex` and RE2."""
    hyphen_separates: bool = False
    """In running text, a hyphen stands between two words of a phrase."""
    acronym_quotes: bool = False
    """Words have `"` inside and `'` at their end."""

    @property
    def stop_list(self) -> Path:
        return DATA / "stopwords" / f"{self.code}.txt"


_LATIN = r"[\p{Script=Latin}&&\p{L}]+"
_HEBREW = r"[\p{Script=Hebrew}&&\p{L}]+"
_ENGLISH_ABBREVIATION = r"(?:\p{Latin}\.){2,}|(?:mr|mrs|ms|dr|st)\."

LANGUAGES = {
    language.code: language
    for language in (
        Language(
            code="eng",
            name="English",
            plain_letters="[a-z]",
            plain_initials="[a-z]",
            word=rf"{_LATIN}(?:['-]{_LATIN})*|{_ENGLISH_ABBREVIATION}",
            code_page="cp1252",
            google_2009="eng-us-all",
            google_2020="eng-us",
            abbreviation=_ENGLISH_ABBREVIATION,
        ),
        Language(
            code="heb",
            name="Hebrew",
            plain_letters="[א-ת]",
            plain_initials="[א-יכלמנ-עפצ-ת]",
            word=rf"(?![ךםןףץ]){_HEBREW}(?:['\"-]{_HEBREW})*'?",
            code_page="cp1255",
            google_2009="heb-all",
            google_2020="heb",
            right_to_left=True,
            hyphen_separates=True,
            acronym_quotes=True,
        ),
    )
}
