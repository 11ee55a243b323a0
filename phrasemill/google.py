"""Where Google's releases of the Books n-grams lie."""

from phrasemill.errors import InputError
from phrasemill.languages import Language
from phrasemill.storage import Entry

RELEASES = ("google-2009", "google-2012", "google-2020")
MAX_WORDS = 5


def release_files(release: str, language: Language, words: int) -> tuple[Entry, ...]:
    raise InputError(f"{release} cannot be read yet.")
