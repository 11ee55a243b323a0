import random

import pytest

from phrasemill import arrays
from phrasemill.languages import LANGUAGES
from phrasemill.steps.views import undated
from phrasemill.tokens import Verdict, apply_word_rules, split_words
from phrasemill.words import as_word

PIECES = [" ", " ", "a", "בית", "x" * 31, "y" * 32, "z" * 33]


@pytest.mark.parametrize("seed", range(30))
def test_phrases_split_as_python_splits_them(seed):
    rng = random.Random(seed)
    phrases = ["".join(rng.choices(PIECES, k=rng.randrange(6))) for _ in range(seed + 1)]
    words = split_words(arrays.strings(phrases)[1:])
    assert words.to_pylist() == [word for phrase in phrases[1:] for word in phrase.split(" ")]


def obvious_rules(ngram, words, language):
    """The folded n-gram, or why it is dropped."""
    tokens = ngram.split(" ")
    if len(tokens) != words:
        return Verdict.WRONG_NUMBER_OF_WORDS
    if "" in tokens:
        return Verdict.EMPTY_WORD
    folded = [as_word(token, language) for token in tokens] if language else tokens
    return " ".join(folded) if all(folded) else Verdict.NOT_A_WORD


@pytest.mark.parametrize("language", [*LANGUAGES.values(), None], ids=[*LANGUAGES, "raw"])
@pytest.mark.parametrize("words", [1, 2, 3])
def test_the_rules_judge_a_column_as_they_judge_each_token(language, words):
    rng = random.Random(words)
    pieces = [*"    azZ{`אתםך׳'-.,éÉ×™😀\u05b8\u05eb", "בית", "the", "u.s."]
    ngrams = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(20_000)]
    for some in (ngrams, ngrams[:1], []):
        judged, verdicts = apply_word_rules(undated(arrays.strings(some), {}), words, language)
        found = [verdict or key for key, verdict in zip(judged.keys.to_pylist(), verdicts, strict=True)]
        assert found == [obvious_rules(ngram, words, language) for ngram in some]
