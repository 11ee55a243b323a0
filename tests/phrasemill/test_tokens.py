import random

import pytest

from phrasemill import arrays
from phrasemill.tokens import split_words

PIECES = [" ", " ", "a", "בית", "x" * 31, "y" * 32, "z" * 33]


@pytest.mark.parametrize("seed", range(30))
def test_phrases_split_as_python_splits_them(seed):
    rng = random.Random(seed)
    phrases = ["".join(rng.choices(PIECES, k=rng.randrange(6))) for _ in range(seed + 1)]
    words = split_words(arrays.strings(phrases)[1:])
    assert words.to_pylist() == [word for phrase in phrases[1:] for word in phrase.split(" ")]
