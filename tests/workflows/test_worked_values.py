"""Values worked out by hand, and results that others published."""

import gzip

import pytest

from tests.running import ranked, rows_of, run_luigi, write_table


def corpus(folder, counts):
    return write_table(folder / "pairs.tsv", [(pair, 1990, count) for pair, count in counts.items()])


def scores(folder, counts, **options):
    options = {"include_stopwords": 1, "min_pmi": -1} | options
    return {phrase: float(score) for _, phrase, score in ranked(folder, corpus=corpus(folder, counts), **options)}


def test_four_pairs(tmp_path):
    expected = {"a b": 0.522112, "a c": 0.397940, "d b": -0.380211, "d e": 0.736966}
    assert scores(tmp_path, {"a b": 3, "a c": 1, "d b": 1, "d e": 5}) == pytest.approx(expected, abs=1e-6)


def test_a_repeated_word_counts_once_in_each_place(tmp_path):
    assert scores(tmp_path, {"ha ha": 5, "ha x": 1, "p q": 4})["ha ha"] == pytest.approx(0.736966, abs=1e-6)


@pytest.mark.parametrize("counts", [{"c d": 9, "a b": 1}, {"a b": 7}])
def test_words_that_occur_only_together_score_exactly_one(counts, tmp_path):
    rows = ranked(tmp_path, corpus=corpus(tmp_path, counts), include_stopwords=1, min_pmi=1, rel_min_pmi=2)
    assert rows == [["1990", pair, "1.0"] for pair in counts]


def test_stop_words_go_before_anything_is_counted(tmp_path):
    counts = {"white house": 10, "the house": 90, "big tree": 100}
    assert scores(tmp_path, counts)["white house"] == pytest.approx(0.231378, abs=1e-6)
    assert scores(tmp_path, counts, include_stopwords=0) == {"white house": 1.0, "big tree": 1.0}


def test_the_relative_rule_alone_can_list_a_pair(tmp_path):
    counts = {"a x": 9, "b y": 9, "a y": 1, "b x": 1}
    assert list(scores(tmp_path, counts, min_pmi=0.9, rel_min_pmi=1.8507)) == ["a x", "b y"]
    assert not scores(tmp_path, counts, min_pmi=0.9, rel_min_pmi=1.8509)
    done = run_luigi(tmp_path, lang="eng", corpus="pairs.tsv", include_stopwords=1, min_pmi=0.9)
    assert "2 passed by the relative rule alone" in done.stderr


def test_an_empty_list_is_a_success_that_says_why(tmp_path):
    corpus(tmp_path, dict.fromkeys(["a x", "b y", "a y", "b x"], 10))
    done = run_luigi(tmp_path, lang="eng", corpus="pairs.tsv", include_stopwords=1, out="out.tsv")
    assert (done.returncode, done.stdout, (tmp_path / "out.tsv").read_text()) == (0, "", "")
    assert "the highest score is 0," in done.stderr
    assert "no period's sum of scores is above 0" in done.stderr


def test_counts_whose_products_pass_64_bits(tmp_path):
    c, c1, c2, total = 1741529442, 7289667254, 12168453660, 283795232871
    counts = {"of the": c, "of x": c1 - c, "y the": c2 - c, "p q": total - c1 - c2 + c}
    assert scores(tmp_path, counts)["of the"] == pytest.approx(0.337237, abs=1e-6)


def test_the_published_apple_table(tmp_path, shared_data):
    done = run_luigi(
        tmp_path, lang="eng", corpus=shared_data / "apple", measure="keyphrase", include_stopwords=1, top=20
    )
    published = rows_of((shared_data / "apple-top20.tsv").read_text())
    assert [(phrase, *map(float, numbers)) for phrase, *numbers in rows_of(done.stdout)] == [
        (phrase, *(pytest.approx(float(number), abs=1e-12) for number in numbers)) for phrase, *numbers in published
    ]


def test_the_published_npmi_values_from_every_container(tmp_path, shared_data):
    options = {"tokens": "raw", "stopwords": shared_data / "course-stopwords-eng.txt", "rel_min_pmi": 2}
    text, *others = (
        ranked(tmp_path, corpus=shared_data / f"google-2009/eng-2gram-100k{ending}", **options)
        for ending in (".tsv.gz", "-zlib.seq", "-lzo.seq")
    )
    assert others == [text, text]
    with gzip.open(shared_data / "eng-2gram-100k-npmi.tsv.gz", "rt", encoding="utf-8") as file:
        published = {(decade, phrase): float(score) for decade, phrase, score in rows_of(file.read())}
    ours = {(decade, phrase): float(score) for decade, phrase, score in text}
    assert len(published) == 57_134
    assert max(abs(ours[key] - score) for key, score in published.items()) < 1e-9
    # The published run leaves out the six decades that have one pair.
    assert [ours[key] for key in ours.keys() - published.keys()] == [1.0] * 6


def test_real_rows_with_no_usable_pair_say_why(tmp_path, shared_data):
    done = run_luigi(tmp_path, lang="heb", corpus=shared_data / "google-2009/heb-2gram-10k.seq")
    assert done.returncode == 1
    assert "no usable pair" in done.stderr
    assert "empty word: 10,000" in done.stderr
