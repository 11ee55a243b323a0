import pytest

from phrasemill.languages import LANGUAGES
from phrasemill.words import fold


def stop_words(code):
    return LANGUAGES[code].stop_list.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_list_has_one_folded_word_a_line_in_order(code):
    words = stop_words(code)
    assert words == sorted({fold(word) for line in words for word in line.split()})


@pytest.mark.parametrize(
    ("code", "function_words", "content_words"),
    [
        ("eng", "the of and s t ll don't", "new york united states world war computer coal mine"),
        ("heb", "של את על ועל שלא כשהוא", "בית ספר איכות סביבה ועד שאל שמן בעל בינה שם"),
    ],
)
def test_a_list_holds_function_words_and_no_content_words(code, function_words, content_words):
    words = set(stop_words(code))
    assert set(function_words.split()) <= words
    assert not set(content_words.split()) & words
