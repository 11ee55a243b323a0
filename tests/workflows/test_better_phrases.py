"""Our own measures, longer phrases, prefixes and flags: against the obvious program, under tiny budgets."""

import random

import pyarrow.parquet as pq
import pytest

from phrasemill.budget import Budget
from phrasemill.errors import InputError, OptionError
from tests import slow_ranking as slow
from tests.running import build, ranked, write_table

STOP_WORDS = {"the", "so", "של"}
SIDES = {"foreground": "1990-1999", "background": "1980-1989"}


def result(folder, rows, monkeypatch=None, seed=0, **options):
    """Each listed row by (phrase, period). Rows with 0 volumes are written in a layout that has none."""
    for words in {len(row[0].split()) for row in rows}:
        own = [row if row[3] else row[:3] for row in rows if len(row[0].split()) == words]
        for shard in (0, 1)[: len(own)]:
            write_table(folder / f"corpus/{words}gram-{shard}.tsv", own[shard::2])
    if monkeypatch:
        budget = Budget(threads=1 + seed % 3, partition_bytes=[4_000, 12_000, 10**7][seed % 3])
        monkeypatch.setattr("tasks.engines.budget_for", lambda *_: budget)
    stop_list = write_table(folder / "stop.txt", [[word] for word in STOP_WORDS])
    build(folder, corpus=folder / "corpus", stopwords=stop_list, out=folder / "out.parquet", min_pmi=-1, **options)
    listed = pq.read_table(folder / "out.parquet").to_pylist()
    by_cell = {(tuple(row["phrase"].split()), row.get("decade", 1990)): row for row in listed}
    assert len(by_cell) == len(listed)
    return by_cell


def column(rows, name):
    return {cell: row[name] for cell, row in rows.items()}


def random_rows(rng, vocabulary, lengths, count, volumes=True, largest=20):
    return [
        (phrase, year, int(largest ** rng.random()), rng.randint(1, 4) * volumes)
        for phrase in (" ".join(rng.choices(vocabulary, k=rng.choice(lengths))) for _ in range(count))
        for year in rng.sample([1970, 1980, 1990, 2000], rng.randint(1, 3))
    ]


@pytest.mark.parametrize(("seed", "max_words"), [(0, 2), (1, 3), (2, 5)])
@pytest.mark.parametrize("measure", ["collocation", "distinctive"])
def test_each_length_is_scored_alone_and_fragments_give_way(measure, seed, max_words, tmp_path, monkeypatch):
    rng, lengths = random.Random(seed), range(2, max_words + 1)
    rows = random_rows(rng, ["the", "x", "y", "z", "w", "x-y", "y-x-z"], lengths, 60 * len(lengths), volumes=seed != 1)
    found = result(tmp_path, rows, monkeypatch, seed, measure=measure, max_words=max_words, flag_suspects=0, **SIDES)
    cells, scores = {}, {}
    for words in lengths:
        own = slow.table(rows, words, STOP_WORDS)
        cells |= own
        scores |= slow.collocation(own) if measure == "collocation" else slow.distinctive(own, 1990, 1980)
    fragments = slow.fragments(cells)
    assert bool(fragments & scores.keys()) == (max_words > 2)
    expected = {cell: score for cell, score in scores.items() if cell not in fragments}
    assert column(found, measure) == pytest.approx(expected, abs=1e-12)
    for (phrase, period), row in found.items():
        peers = slow.in_period({cell: n for cell, n in cells.items() if len(cell[0]) == len(phrase)}, period)
        word_counts = [*map(sum, slow.slots(phrase, peers)), *[None] * (max_words - len(phrase))]
        assert [row[f"word{word + 1}_count"] for word in range(max_words)] == word_counts
        assert row["count"] == cells[phrase, period]["count"]


BANKS = [("bank america", 1990, 1, 1), ("united states", 1990, 90, 9), ("states congress", 1990, 8, 4)]
BANKS += [("united states congress", 1990, 6, 3), ("bank the america", 1990, 9, 3), ("the united states", 1990, 90, 9)]


def test_a_stop_word_may_stand_inside_and_a_fragment_gives_way(tmp_path):
    phrases = {row["phrase"] for row in result(tmp_path, BANKS, max_words=3).values()}
    assert phrases == {"bank america", "united states", "united states congress", "bank the america"}
    phrases = {row["phrase"] for row in result(tmp_path, BANKS, max_words=3, min_words=3).values()}
    assert phrases == {"united states congress", "bank the america"}


def test_lengths_that_cannot_be_listed_are_refused(tmp_path):
    with pytest.raises(InputError, match="no file of 4-grams"):
        result(tmp_path, BANKS, max_words=4)
    with pytest.raises(OptionError, match="raise --max-words"):
        result(tmp_path, BANKS, min_words=3)


@pytest.mark.parametrize("seed", range(3))
def test_prefixes_are_grouped_before_words_are_counted(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    firsts = [prefix + word for prefix in ("", "ה", "ל", "ו", "וה", "לה", "כש") for word in ("בית", "ית", "שר")]
    rows = [(f"{rng.choice(firsts)} {second}", *rest) for second, *rest in random_rows(rng, "אבגדהוזחט", [1], 70)]
    found = result(tmp_path, rows, monkeypatch, seed, lang="heb", measure="collocation", group_prefixes=1)
    cells = slow.grouped(slow.table(rows, 2))
    assert len(cells) < len(slow.table(rows, 2))
    assert column(found, "count") == {cell: counts["count"] for cell, counts in cells.items()}
    assert column(found, "collocation") == pytest.approx(slow.collocation(cells), abs=1e-12)


def test_a_word_that_merely_begins_like_a_prefix_is_left_alone(tmp_path):
    counts = {"חבר הכנסת": 50, "לחבר הכנסת": 9, "בית ספר": 40, "ית ספר": 1, "משה כהן": 3}
    found = result(tmp_path, [(pair, 1990, n, 1) for pair, n in counts.items()], lang="heb", group_prefixes=1)
    expected = {"חבר הכנסת": 59, "בית ספר": 40, "ית ספר": 1, "משה כהן": 3}
    assert {row["phrase"]: row["count"] for row in found.values()} == expected


def test_nothing_to_group_changes_nothing(tmp_path):
    corpus = write_table(tmp_path / "pairs.tsv", [("חבר הכנסת", 1990, 5)])
    assert ranked(tmp_path, lang="heb", corpus=corpus, group_prefixes=1) == [["1990", "חבר הכנסת", "1.0"]]


MISREAD = {"so far": 900, "fo far": 3, "concomitant x": 30, "concom itant": 2, "x ניםן": 1, "fome thing": 50}
MISREAD |= {"some thing": 60, "x possess": 900, "x poffefs": 1, "the first": 2000, "the firft": 2, "firft x": 1}


@pytest.mark.parametrize("seed", range(3))
def test_flags(seed, tmp_path, monkeypatch):
    rng, stop_words, max_words = random.Random(seed), STOP_WORDS if seed else (), 2 + seed % 2
    rows = random_rows(rng, ["the", "a", "b", "ab", "fa", "sa", "ba", "x", "y"], [2, 2, 3], 90, largest=300)
    rows += [(pair, 1990, count, 3) for pair, count in MISREAD.items()]
    options = {"tokens": "raw", "include_stopwords": not stop_words, "max_words": max_words}
    found = column(result(tmp_path, rows, monkeypatch, seed, **options), "flags")
    expected = {}
    for words in (2, 3):
        expected |= slow.flags(slow.table(rows, words, stop_words), slow.table(rows, 2))
    assert found == {cell: expected[cell] for cell in found}
    assert {"few-volumes", "burst", ""} <= set(found.values())
    named = {"fo far": "long-s", "x poffefs": "long-s", "concom itant": "split-word", "x ניםן": "final-letter"}
    assert {pair: found[tuple(pair.split()), 1990] for pair in named} == named


def test_a_contrast_flags_its_foreground(tmp_path):
    rows = [("so far", 1980, 900, 9), ("fo far", 1990, 3, 1), ("new deal", 1990, 50, 2), ("x y", 2000, 1, 1)]
    found = result(tmp_path, [*rows, ("x y", 1980, 1, 1)], measure="log-odds", **SIDES)
    assert {row["phrase"]: row["flags"] for row in found.values()} == {"fo far": "long-s", "new deal": "few-volumes"}


def test_min_volumes_hides_phrases_and_needs_volumes(tmp_path):
    assert [row["phrase"] for row in result(tmp_path, BANKS, min_volumes=5).values()] == ["united states"]
    with pytest.raises(OptionError, match="gives counts only"):
        result(tmp_path, [(*row[:3], 0) for row in BANKS], min_volumes=1)


def test_apple_computer_is_more_distinctive_than_the_apple(tmp_path, shared_data):
    rows = ranked(tmp_path, corpus=shared_data / "apple", measure="distinctive", include_stopwords=1)
    ranks = {phrase: rank for rank, (phrase, _) in enumerate(rows, 1)}
    assert ranks["apple computer"] <= 20
    assert min(ranks["the apple"], ranks["an apple"]) > 1000


def test_longer_phrases_of_texts(tmp_path):
    sentences = ["Bank of America grew.", "The United States Congress met.", "The United States won."] * 3
    write_table(tmp_path / "texts/1990.txt", [[sentence] for sentence in sentences])
    write_table(tmp_path / "texts/1991.txt", [["We praised the Bank of America in spring."]])
    phrases = {row[1] for row in ranked(tmp_path, corpus=tmp_path / "texts", measure="llr", max_words=3)}
    assert {"bank of america", "united states", "united states congress"} <= phrases
    assert not phrases & {"states congress", "bank of", "the united states"}
