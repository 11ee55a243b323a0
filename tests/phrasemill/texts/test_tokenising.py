import numpy as np
import pytest

from phrasemill import arrays
from phrasemill.checkpoints.manifest import new_tally
from phrasemill.texts.counting import Batch, count_phrases
from phrasemill.texts.settings import TextReading


def phrases(*texts, lang="eng", tokens="words", words=2):
    batch = Batch(arrays.strings(texts), np.zeros(len(texts), np.int16))
    return set(count_phrases(batch, TextReading(1, lang, tokens, 10, words), new_tally()).keys.to_pylist())


@pytest.mark.parametrize("gap", [". ", ".", ", ", "; ", "—", "--", " - ", " (", '" ', "\n\n", "\r\r", " 12 ", "\u2029"])
def test_no_pair_crosses(gap):
    assert phrases(f"red wine{gap}green tea") == {"red wine", "green tea"}


def test_no_pair_crosses_from_one_document_to_the_next():
    assert phrases("red wine", "", "green tea-\n", "pot") == {"red wine", "green tea"}


@pytest.mark.parametrize("space", ["\n", "\r\n", "\r", " \n  ", "\t", "\u00a0", "\u2003", " \u200e "])
def test_a_pair_crosses_a_wrapped_line_and_any_space(space):
    assert phrases(f"Red{space}WINE") == {"red wine"}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("the U.S. Army met Mr. Smith", {"the u.s.", "u.s. army", "army met", "met mr.", "mr. smith"}),
        ("the U.S. We left", {"the u.s.", "we left"}),
        ("at last. Smith left", {"at last", "smith left"}),
        ("a well-\nknown ‘café’", {"a well-known"}),
        ("I don’t", {"i don't"}),
        ("buy Apple™ now", {"buy apple"}),
        ("a b " + "x" * 1001 + " c", {"a b"}),
    ],
)
def test_english(text, pairs):
    assert phrases(text) == pairs


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("בְּנֵי־אָדָם", {"בני אדם"}),
        ("כל בני-אדם", {"כל בני", "בני אדם"}),
        ("בני־\nאדם", {"בני אדם"}),
        ("אדוני היו״ר, חיילי צה''ל", {'אדוני היו"ר', 'חיילי צה"ל'}),
        ('סיעת ש"ס, קורס מ"כים, שני ח"כים', {'סיעת ש"ס', 'קורס מ"כים', 'שני ח"כים'}),
        ('של ה"עליהום" החדש', set()),
        ('גר ב"בית הלבן" שנה', {"בית הלבן"}),
        ('גר בְּ"בֵית לֶחֶם"', {"בית לחם"}),
        ("כיתה ג' החדשה", {"כיתה ג'", "ג' החדשה"}),
        ("'שלום' רב", set()),
        ("הוא נולד ב-1990 בעיר", {"הוא נולד"}),
        ("שלום - רב", set()),
    ],
)
def test_hebrew(text, pairs):
    assert phrases(text, lang="heb") == pairs


def test_raw_tokens_keep_case_digits_and_script_and_still_stop_at_punctuation():
    text = "The U.S. C++ 3.5, (#tag שָׁלוֹם). Windows 95--Mr. X"
    assert phrases(text, tokens="raw") == {"The U.S.", "U.S. C++", "C++ 3.5", "#tag שָׁלוֹם", "Windows 95", "Mr. X"}


def test_longer_phrases_and_single_words_follow_the_same_rules():
    assert phrases("Bank of America, of late", words=3) == {"bank of america"}
    assert phrases("Bank of 12, of", words=1) == {"bank", "of"}
    assert phrases("too short", words=5) == phrases("", words=5) == set()
