"""FindTrends against a slow and obvious version of its rules."""

import csv
import json
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from phrasemill.budget import Budget
from phrasemill.errors import InputError, OptionError
from tests.running import build, ranked, rows_of, run_luigi, write_table
from workflows.trends import FindTrends


def word_counts(pairs, pair):
    return [sum(count for other, count in pairs.items() if other[slot] == pair[slot]) for slot in (0, 1)]


def marked(pair, now, other, volumes, times):
    f, b, total, other_total = now[pair], other[pair], now.total(), other.total()
    if volumes[pair] < min(3, max(volumes.values())) or f * other_total < times * b * total:
        return 0
    both = total + other_total
    cells = [(f, f + b, total), (b, f + b, other_total)]
    cells += [(total - f, both - f - b, total), (other_total - b, both - f - b, other_total)]
    if 2 * sum(seen * math.log(seen * both / (row * column)) for seen, row, column in cells if seen) < 10.83:
        return 0
    x, y = word_counts(now, pair)
    npmi = 1 if f == x == y else math.log(f * total / (x * y)) / math.log(total / f)
    rise = math.log((f + 1) / (b * total / other_total + 1))
    return max(npmi, 0) ** 2 * rise * math.log1p(f) * math.log1p(volumes[pair])


def cause(pair, now, other):
    if not other[pair]:
        return ""
    rise = math.log((now[pair] + 1) / (other[pair] * now.total() / other.total() + 1))
    attraction = other[pair] * other.total() / math.prod(word_counts(other, pair))
    bond = math.log((now[pair] + 1) / (attraction * math.prod(word_counts(now, pair)) / now.total() + 1))
    return "association" if bond >= rise / 2 else "frequency"


def reference(rows, top):
    counts, volumes = defaultdict(Counter), defaultdict(Counter)
    for text, year, count, books in rows:
        counts[year // 10 * 10][tuple(text.split())] += count
        volumes[year // 10 * 10][tuple(text.split())] += books
    periods, result = sorted(counts), []
    for place, period in list(enumerate(periods))[1:]:
        now, previous = counts[period], counts[periods[place - 1]]
        earlier = sum((counts[other] for other in periods[:place]), Counter())
        new = {pair: marked(pair, now, earlier, volumes[period], 100) for pair in now}
        rising = {pair: marked(pair, now, previous, volumes[period], 2) for pair in now if new[pair] <= 0}
        fading = {pair: marked(pair, previous, now, volumes[periods[place - 1]], 2) for pair in previous}
        for trend, scores in {"new": new, "rising": rising, "fading": fading}.items():
            sides = {"new": (now, Counter()), "rising": (now, previous), "fading": (previous, now)}[trend]
            listed = sorted((p for p in scores if scores[p] > 0), key=lambda p: (-scores[p], -now[p], " ".join(p)))
            result += [[str(period), trend, " ".join(p), scores[p], cause(p, *sides)] for p in listed[:top]]
    return result


@pytest.mark.parametrize(("seed", "top", "most_volumes"), [(1, None, 6), (2, 3, 6), (3, None, 1)])
def test_random_corpora_give_the_lists_of_the_obvious_version(seed, top, most_volumes, tmp_path, monkeypatch):
    monkeypatch.setattr("tasks.engines.budget_for", lambda *_, **__: Budget(2, 16_000))
    chance, words = random.Random(seed), [a + b for a in "kqz" for b in "abcdefg"]
    pairs = {f"{chance.choice(words)} {chance.choice(words)}" for _ in range(200)}
    rows = [
        (pair, year, int(3 * chance.paretovariate(0.9)), chance.randint(1, most_volumes))
        for pair in sorted(pairs)
        for year in (1901, 1915, 1950, 1961, 1977)
        if chance.random() < 0.6
    ]
    corpus = write_table(tmp_path / "pairs.tsv", rows)
    found = ranked(tmp_path, kind=FindTrends, corpus=corpus, top=top, include_stopwords=1)
    expected = reference(rows, top)
    assert {row[1] for row in expected} == {"new", "rising", "fading"}
    assert [[*row[:3], pytest.approx(float(row[3])), row[4]] for row in found] == expected


@pytest.fixture
def changes(tmp_path):
    """`cold war` grows with both of its words; `red tape` takes over words that were there all along."""
    before = {"cold war": 20, "red tape": 20, "red wine": 400, "duct tape": 400, "steam boat": 300, "big tree": 90000}
    after = {"cold war": 300, "red tape": 400, "red wine": 400, "duct tape": 400, "web site": 200, "big tree": 90000}
    before |= {"cold tea": 2000, "long war": 2000}
    after |= {"cold tea": 9000, "long war": 9000}
    rows = [(pair, year, count) for year, counts in ((1980, before), (1990, after)) for pair, count in counts.items()]
    return write_table(tmp_path / "pairs.tsv", rows)


def test_a_change_in_association_is_told_from_one_in_frequency(tmp_path):
    before = {"cold war": 20, "red tape": 20, "red wine": 400, "duct tape": 400, "big tree": 9000}
    after = {"cold war": 80, "red tape": 300, "red wine": 120, "duct tape": 120, "big tree": 9000}
    before |= {"cold tea": 20, "long war": 20}
    after |= {"cold tea": 40, "long war": 40}
    rows = [(pair, year, count) for year, counts in ((1980, before), (1990, after)) for pair, count in counts.items()]
    found = ranked(tmp_path, kind=FindTrends, corpus=write_table(tmp_path / "pairs.tsv", rows))
    assert {row[2]: row[4] for row in found if row[1] == "rising"} == {
        "red tape": "association",
        "cold war": "frequency",
    }


def test_a_thin_period_lists_nothing(tmp_path):
    rows = [(f"k{a} q{a}", 1980, 500) for a in "abcdefgh"] + [("ka qa", 1990, 1), ("odd one", 1990, 1)]
    done = run_luigi(tmp_path, "FindTrends", lang="eng", corpus=write_table(tmp_path / "pairs.tsv", rows).name)
    assert (done.returncode, rows_of(done.stdout)[1:]) == (0, [])
    assert "0 rising, 0 fading" in done.stderr


def test_the_command_previews_the_last_period_and_sums_up(changes, tmp_path):
    done = run_luigi(tmp_path, "FindTrends", lang="eng", corpus=changes, out="trends.tsv")
    assert done.stdout == (tmp_path / "trends.tsv").read_text()
    assert ["1990", "new", "web site"] in [row[:3] for row in rows_of(done.stdout)]
    assert "1 new" in done.stderr


def test_the_rich_formats_agree(changes, tmp_path):
    def written(suffix, **options):
        return Path(build(tmp_path, FindTrends, corpus=changes, out=tmp_path / f"t{suffix}", **options).output().path)

    rows = pq.read_table(written(".parquet")).to_pylist()
    assert [json.loads(line) for line in written(".jsonl").read_text().splitlines()] == rows
    table = csv.DictReader(written(".csv").read_text("utf-8-sig").splitlines())
    assert [row["phrase"] for row in table] == [row["phrase"] for row in rows]
    [gone] = [row for row in rows if row["phrase"] == "steam boat"]
    assert (gone["trend"], gone["count"], gone["earlier_count"], gone["cause"]) == ("fading", 0, 300, None)
    assert gone["frequency_change"] < -8
    nothing = pq.read_table(written(".parquet", min_count=10**6))
    assert (len(nothing), nothing.column_names) == (0, list(gone))


def test_one_period_is_refused(tmp_path):
    corpus = write_table(tmp_path / "pairs.tsv", [("big tree", 1990, 5)])
    with pytest.raises(InputError, match="two periods or more, but the corpus has only 1990"):
        build(tmp_path, FindTrends, corpus=corpus)
    with pytest.raises(OptionError, match="--period all"):
        build(tmp_path, FindTrends, corpus=corpus, period="all")
