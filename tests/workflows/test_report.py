"""What BuildReport puts in its file."""

import json
import random
import re
from pathlib import Path

import pytest

from phrasemill.errors import InputError
from phrasemill.report import content
from tests.running import build, ranked, run_luigi, write_table
from workflows import BuildReport


def data_of(task):
    html = Path(task.output().path).read_text("utf-8")
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', html)[1]), html


@pytest.fixture
def corpus(tmp_path):
    chance, words = random.Random(1), [a + b for a in "kqz" for b in "abcdefg"]
    pairs = sorted({f"{chance.choice(words)} {chance.choice(words)}" for _ in range(200)})
    rows = [(pair, year, int(chance.paretovariate(0.7))) for pair in pairs for year in (1975, 1985, 1995)]
    return write_table(tmp_path / "pairs.tsv", [*rows, ("ka ,", 1995, 3)])


def test_lists_histories_and_distributions_are_those_of_the_ranking(corpus, tmp_path):
    data, html = data_of(build(tmp_path, BuildReport, corpus=corpus, measure="llr", top=10))
    llr, npmi, *_, keyphrase, _ = data["measures"]
    for measure, period in ((llr, "1990"), (keyphrase, "-1")):
        rows = ranked(tmp_path, corpus=corpus, measure=measure["name"], top=10)
        expected = [row[1] for row in rows if row[0] == period] or [row[0] for row in rows]
        assert [data["phrases"][row[0]] for row in measure["lists"][period][:10]] == expected
    lines = [line.split("\t") for line in corpus.read_text().splitlines()]
    assert data["histories"]["0"][1] == [int(count) for pair, _, count in lines if pair == data["phrases"][0]]
    above = sum(count for place, count in npmi["distributions"]["1990"]["bins"].items() if int(place) >= 4)
    assert above == len(ranked(tmp_path, corpus=corpus, min_pmi=0.1, rel_min_pmi=1e9, years="1990")) > 0
    assert "dropped: not a word" in html
    assert "pairs.tsv" in html
    assert str(tmp_path) not in html


def test_a_report_is_cut_to_its_limits_and_says_so(corpus, tmp_path, monkeypatch):
    assert content.LIST_BYTES + content.HISTORY_BYTES < 4_500_000
    monkeypatch.setattr(content, "LIST_BYTES", 8000)
    monkeypatch.setattr(content, "HISTORY_BYTES", 500)
    data, html = data_of(build(tmp_path, BuildReport, corpus=corpus))
    assert 0 < data["top"] < 50
    assert f"at most its first {data['top']} phrases" in html
    assert f"{len(data['phrases']) - len(data['histories'])} of the lower-ranked phrases have no history" in html
    assert len(html.encode()) < 5_300_000, "the chart library has grown, and leaves the data too little of 10 MB"


def test_other_years_are_compared_only_where_no_contrast_measure_was_asked_for(tmp_path):
    corpus = write_table(tmp_path / "pairs.tsv", [("big tree", 2001, 5), ("web site", 2011, 5)])
    data, html = data_of(build(tmp_path, BuildReport, corpus=corpus))
    assert data["measures"][-1]["contrast"] == "2010-2019 against 2000-2009"
    assert "do not allow 1990-1999 against 1960-1989" in html
    for options in ({"measure": "keyphrase"}, {"foreground": "1900-1909"}):
        with pytest.raises(InputError, match="the foreground"):
            build(tmp_path, BuildReport, corpus=corpus, **options)


def test_changed_unigrams_make_a_new_report(tmp_path):
    write_table(tmp_path / "corpus" / "2gram.tsv", [("big tree", 1980, 5), ("web site", 1990, 5)])
    scores = []
    for count in (5, 5000):
        write_table(tmp_path / "corpus" / "1gram.tsv", [("big", 1980, 5), ("web", 1990, 5), ("stone", 1990, count)])
        data, _ = data_of(build(tmp_path, BuildReport, corpus=tmp_path / "corpus", other_measures="keyphrase"))
        scores.append(data["measures"][1]["lists"])
    assert scores[0] != scores[1]


def test_a_cap_with_no_room_for_the_page_is_refused_with_one_that_has(corpus, tmp_path):
    done = run_luigi(tmp_path, "BuildReport", lang="eng", corpus=corpus, memory="400MB")
    assert (done.returncode, done.stderr) == (1, "error: --memory is too little; BuildReport needs at least 408MB\n")
    assert build(tmp_path, BuildReport, corpus=corpus, memory="408MB").complete()


def test_the_summary_points_to_the_report(corpus, tmp_path):
    done = run_luigi(tmp_path, "BuildReport", lang="eng", corpus=corpus, out="my report.html")
    assert (done.returncode, done.stdout) == (0, "")
    assert f"Report:     {(tmp_path / 'my report.html').as_uri()}" in done.stderr


def test_a_history_keeps_the_periods_where_the_phrase_is_a_fragment(tmp_path):
    for year, text in {1980: "Hot pepper. " * 2, 1990: "Red hot pepper. " * 3}.items():
        write_table(tmp_path / "texts" / f"{year}.txt", [[text]])
    data, _ = data_of(build(tmp_path, BuildReport, corpus=tmp_path / "texts", max_words=3, other_measures="npmi"))
    counts = {phrase: data["histories"][str(number)][1] for number, phrase in enumerate(data["phrases"])}
    assert counts == {"hot pepper": [2, 3], "red hot pepper": [3]}
