"""Random corpora, in random forms and under tiny budgets, give what the obvious program gives."""

import gzip
import random

import pytest

from phrasemill.budget import Budget
from phrasemill.reading.shards import split
from tests import reference
from tests.running import ranked

TOKENS = {
    "eng": ["The", "the", "of", "ﬁne", "fine", "Café", "don’t", "don't", "U.S.", "Mr.", "well-known", "™", "x_NOUN"],
    "heb": ["של", "שֶׁל", "סֵפֶר", "ספר", "היו״ר", 'היו"ר', "ג׳", "בן־אדם", "ן", "\u200fבית", "בית", "_START_", "word"],
}
ODD_TOKENS = ["", ",", "1999", "a b", "Account_", "._."]
LETTERS = {"eng": "abcdeF", "heb": "אבגדהמ"}
STOP_WORDS = {"the", "of", "של"}


def random_rows(rng, lang, words, count):
    vocabulary = TOKENS[lang] + ODD_TOKENS + ["".join(rng.choices(LETTERS[lang], k=2)) for _ in range(25)]
    rows = []
    for _ in range(count):
        ngram = " ".join(rng.choices(vocabulary, k=words)).strip() or "x"
        for year in sorted(rng.sample(range(1955, 2005), rng.randint(1, 6))):
            rows.append((ngram, year, rng.choice([0, 1, 1, 1, 2, 5, rng.randint(1, 500)])))
    return rows


def write_corpus(rng, folder, name, rows):
    """In up to four files, each with a layout and a container of its own, and perhaps shuffled."""
    rows = rng.sample(rows, len(rows)) if rng.random() < 0.5 else rows
    cuts = sorted(rng.sample(range(1, len(rows)), rng.randint(0, 3)))
    folder.mkdir(parents=True, exist_ok=True)
    for number, (start, end) in enumerate(zip([0, *cuts], [*cuts, len(rows)], strict=True)):
        layout = rng.choice(["{}\t{}\t{}\n", "{}\t{}\t{}\t7\t1\n", "{}\t{}\t{}\t1\n", "{}\t{},{},1\n"])
        text = "".join(layout.format(*row) for row in rows[start:end]).encode()
        (folder / f"{name}-{number}").write_bytes(rng.choice([bytes, gzip.compress])(text))


def shrink(monkeypatch, rng):
    budget = Budget(threads=rng.choice([1, 3]), partition_bytes=rng.choice([3_000, 20_000, 10**7]))
    range_bytes = rng.choice([2_000, 10**6])
    monkeypatch.setattr("tasks.engines.budget_for", lambda *_: budget)
    monkeypatch.setattr("phrasemill.steps.aggregate_decades.split", lambda file: split(file, range_bytes))


def ranked_twice(tmp_path, monkeypatch, rng, tables, **options):
    """The result from two forms of one corpus, which must not differ by a byte."""
    (tmp_path / "stop.txt").write_text("\n".join(STOP_WORDS), encoding="utf-8")
    results = []
    for folder in (tmp_path / "one", tmp_path / "other"):
        for name, rows in tables.items():
            write_corpus(rng, folder / "corpus", name, rows)
        shrink(monkeypatch, rng)
        results.append(ranked(folder, corpus=folder / "corpus", stopwords=tmp_path / "stop.txt", **options))
    assert results[0] == results[1]
    return results[0]


def common_options(rng):
    return {
        "lang": rng.choice(["eng", "heb"]),
        "tokens": rng.choice(["words", "words", "raw"]),
        "min_count": rng.choice([1, 1, 3]),
        "top": rng.choice([None, None, 1, 7]),
    }


@pytest.mark.parametrize("seed", range(12))
def test_npmi(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    options = common_options(rng) | {
        "period": rng.choice([10, 10, 1, 25, "all"]),
        "min_pmi": rng.choice([-1, 0.1234, 0.4321]),
        "rel_min_pmi": rng.choice([0.2123, 0.0123]),
    }
    rows, include = random_rows(rng, options["lang"], 2, 300), rng.choice([0, 1])
    result = ranked_twice(tmp_path, monkeypatch, rng, {"2gram": rows}, include_stopwords=include, **options)
    expected = reference.npmi_rows(rows, stop_words=() if include else STOP_WORDS, **options)
    assert expected
    assert [(decade, phrase, float(score)) for decade, phrase, score in result] == [
        (decade, phrase, pytest.approx(score, abs=1e-12)) for decade, phrase, score in expected
    ]


@pytest.mark.parametrize("seed", range(100, 110))
def test_keyphrase(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    options, include = common_options(rng), rng.choice([0, 1])
    sides = rng.sample([range(1990, 2000), range(1960, 1980)], 2)
    years = {name: f"{side[0]}-{side[-1]}" for name, side in zip(("foreground", "background"), sides, strict=True)}
    tables = {"2gram": random_rows(rng, options["lang"], 2, 300)}
    if seed % 2:
        tables["1gram"] = random_rows(rng, options["lang"], 1, 60)
    result = ranked_twice(
        tmp_path, monkeypatch, rng, tables, measure="keyphrase", include_stopwords=include, **years, **options
    )
    stop_words = () if include else STOP_WORDS
    expected = reference.keyphrase_rows(
        tables["2gram"], tables.get("1gram"), stop_words=stop_words, foreground=sides[0], background=sides[1], **options
    )
    assert expected
    assert [(phrase, *map(float, scores)) for phrase, *scores in result] == [
        (phrase, *(pytest.approx(score, abs=1e-12) for score in scores)) for phrase, *scores in expected
    ]


@pytest.mark.parametrize("top", [None, 700])
def test_a_hot_word_and_thousands_of_equal_scores_need_no_room(top, tmp_path, monkeypatch):
    rng = random.Random(0)
    rows = [(f"hot w{n}", 1990, 1) for n in range(1500)] + [(f"a{n} b{n}", 1990, 1) for n in range(1500)]
    options = {
        "lang": "eng",
        "tokens": "raw",
        "period": 10,
        "min_pmi": -1,
        "rel_min_pmi": 2,
        "min_count": 1,
        "top": top,
    }
    result = ranked_twice(tmp_path, monkeypatch, rng, {"2gram": rows}, **options)
    assert [row[1] for row in result] == [row[1] for row in reference.npmi_rows(rows, stop_words=(), **options)]
