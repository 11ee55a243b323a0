import gzip
from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from benchmarks.corpora.vocabulary import STOP_RANKS, spell
from phrasemill.languages import LANGUAGES
from phrasemill.words import as_word


@pytest.fixture
def rows_of(tmp_path_factory):
    def rows(order=2, **recipe):
        paths = sorted(generate(Recipe(**recipe), tmp_path_factory.mktemp("corpora")).glob(f"{order}gram-*"))
        return [line.split("\t") for path in paths for line in gzip.decompress(path.read_bytes()).decode().splitlines()]

    return rows


def test_the_seed_decides_the_rows(rows_of):
    assert rows_of(rows=20_000) == rows_of(rows=20_000) != rows_of(rows=20_000, seed=2)


def test_a_corpus_has_the_size_and_the_mess_of_a_real_one(rows_of):
    rows = rows_of(lang="eng", layout="2012", rows=100_000)
    ngrams = [(ngram, len(list(years))) for ngram, years in groupby(row[0] for row in rows)]
    words = {word for ngram, _ in ngrams for word in ngram.split(" ")}
    assert len(rows) == pytest.approx(100_000, rel=0.1)
    assert (
        20 <= np.percentile([years for _, years in ngrams], 1) < np.percentile([years for _, years in ngrams], 95) <= 60
    )
    assert ngrams != sorted(ngrams)
    assert {"of", ",", '"'} <= words
    assert any(word.istitle() and word.lower() in words for word in words)
    assert any(f"{word}_NOUN" in words for word in words)
    unigrams = {row[0].lower() for row in rows_of(order=1, lang="eng", layout="2012", rows=100_000)}
    assert {word.lower() for word in words if "_" not in word} <= unigrams


def test_shuffling_changes_only_the_order(rows_of):
    grouped, shuffled = rows_of(rows=20_000), rows_of(rows=20_000, shape="shuffled")
    assert sorted(grouped) == sorted(shuffled)
    assert len(list(groupby(row[0] for row in shuffled))) > 0.95 * len(shuffled)


@pytest.mark.parametrize("lang", ["eng", "heb"])
def test_made_up_words_are_distinct_words_of_the_language(lang):
    words = spell(np.arange(STOP_RANKS, 300_000), lang)
    assert words.is_unique().all()
    assert all(as_word(word, LANGUAGES[lang]) == word for word in words.gather_every(500))


def test_the_extreme_shapes_have_their_size(rows_of):
    starts = Counter(ngram.split(" ")[0] for ngram in {row[0] for row in rows_of(shape="hub", rows=5000)})
    assert max(starts.values()) >= 5000
    assert len({word for row in rows_of(shape="distinct", rows=5000) for word in row[0].split(" ")}) == 10_000
    assert len({(row[0], int(row[1]) // 10) for row in rows_of(shape="sparse", rows=5000)}) == 5000
