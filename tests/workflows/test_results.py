"""The result file in its four formats, the limits on what it lists, and the preview."""

import csv
import json

import pyarrow.parquet as pq
import pytest

from phrasemill.budget import Budget
from phrasemill.errors import OptionError
from tests.running import build, ranked, rows_of, run_luigi, write_table

PAIRS = [("red wine", 1985, 6, 4), ("red car", 1995, 2, 1), ("red wine", 1995, 12, 2), ("old car", 1995, 6, 5)]
AWKWARD = ["בית ספר", 'היו"ר אמר', "=1+1 x", "+a b", "-a c", "@sum d", "back\\slash \x01", "a,b </script>"]
READERS = {
    ".csv": lambda path: list(csv.DictReader(path.read_text("utf-8-sig").split("\n"))),
    ".jsonl": lambda path: list(map(json.loads, path.read_text("utf-8").split("\n")[:-1])),
    ".parquet": lambda path: pq.read_table(path).to_pylist(),
}


def written(folder, suffix, rows=PAIRS, **options):
    out = folder / f"out{suffix}"
    build(folder, corpus=write_table(folder / "pairs.tsv", rows), out=out, **{"min_pmi": -1} | options)
    return READERS[suffix](out)


def as_written(suffix, rows):
    if suffix != ".csv":
        return rows
    return [{name: "" if value is None else str(value) for name, value in row.items()} for row in rows]


@pytest.mark.parametrize("suffix", READERS)
def test_rich_results_add_ranks_counts_and_flags_to_the_rows_of_the_tsv(suffix, tmp_path):
    found = written(tmp_path, suffix)
    scores = [float(row[2]) for row in ranked(tmp_path, corpus=tmp_path / "pairs.tsv", min_pmi=-1)]
    names = ["decade", "phrase", "npmi", "rank", "count", "volumes", "word1_count", "word2_count", "flags"]
    expected = [
        (1980, "red wine", scores[0], 1, 6, 4, 6, 6, ""),
        (1990, "old car", scores[1], 1, 6, 5, 6, 8, ""),
        (1990, "red wine", scores[2], 2, 12, 2, 14, 12, "few-volumes"),
        (1990, "red car", scores[3], 3, 2, 1, 14, 8, ""),
    ]
    assert list(found[0]) == names
    assert found == as_written(suffix, [dict(zip(names, row, strict=True)) for row in expected])


@pytest.mark.parametrize("suffix", READERS)
def test_a_contrast_shows_both_sides_and_no_volumes_where_there_are_none(suffix, tmp_path):
    first = written(tmp_path, suffix, [row[:3] for row in PAIRS], measure="keyphrase", flag_suspects=0)
    [row] = [row for row in first if row["phrase"] == "red wine"]
    sides = {"count": (12, 6), "volumes": (None, None), "word1_count": (14, 6), "word2_count": (12, 6)}
    expected = {side + name: n[i] for i, side in enumerate(("", "background_")) for name, n in sides.items()}
    assert list(row) == ["phrase", "total", "phraseness", "informativeness", "rank", *expected]
    assert [{name: row[name] for name in expected}] == as_written(suffix, [expected])


@pytest.mark.parametrize("suffix", READERS)
def test_ranks_run_on_across_partitions(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr("tasks.engines.budget_for", lambda *_: Budget(threads=2, partition_bytes=8_000))
    rows = [(f"a{n % 17} b{n}", year, n % 5 + 1) for n in range(200) for year in (1980, 1990)]
    assert [int(row["rank"]) for row in written(tmp_path, suffix, rows, tokens="raw")] == [*range(1, 201)] * 2


@pytest.mark.parametrize("suffix", READERS)
def test_awkward_tokens_stay_text(suffix, tmp_path):
    rows = [(phrase, 1990, 20 - place) for place, phrase in enumerate(AWKWARD)]
    found = [row["phrase"] for row in written(tmp_path, suffix, rows, tokens="raw", include_stopwords=1)]
    assert found == ["'" + phrase if suffix == ".csv" and phrase[0] in "=+-@" else phrase for phrase in AWKWARD]


def test_a_spreadsheet_is_told_that_the_csv_is_utf_8(tmp_path):
    written(tmp_path, ".csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfdecade,")


@pytest.mark.parametrize("suffix", READERS)
def test_an_empty_result_keeps_its_columns(suffix, tmp_path):
    assert written(tmp_path, suffix, min_count=99) == []
    if suffix == ".parquet":
        assert pq.read_schema(tmp_path / "out.parquet").names[-1] == "flags"
    if suffix == ".csv":
        assert (tmp_path / "out.csv").read_bytes().endswith(b",flags\r\n")


@pytest.mark.parametrize(("years", "decades"), [("1990-1999", ["1990"]), ("1987-1990", ["1980", "1990"]), ("1900", [])])
def test_years_list_the_periods_they_touch_and_change_no_score(years, decades, tmp_path):
    options = {"corpus": write_table(tmp_path / "pairs.tsv", PAIRS), "min_pmi": -1}
    assert ranked(tmp_path, years=years, **options) == [row for row in ranked(tmp_path, **options) if row[0] in decades]


def test_years_need_periods(tmp_path):
    with pytest.raises(OptionError, match="needs periods"):
        ranked(tmp_path, corpus=write_table(tmp_path / "pairs.tsv", PAIRS), period="all", years="1990")


@pytest.mark.parametrize(
    ("options", "introduction", "phrases"),
    [
        ({}, "latest decade, 1990, seen at least 5 times", ["old car", "red wine"]),
        ({"top": 1, "out": "out.csv"}, "the whole result", ["red wine", "old car"]),
        ({"measure": "log-odds"}, "the first rows", ["old car", "red car", "red wine"]),
    ],
)
def test_the_preview_is_what_the_summary_says(options, introduction, phrases, tmp_path):
    done = run_luigi(tmp_path, lang="eng", corpus=write_table(tmp_path / "pairs.tsv", PAIRS), min_pmi=-1, **options)
    assert introduction in done.stderr.splitlines()[-1]
    assert [row[-2] for row in rows_of(done.stdout)] == phrases


def test_a_result_never_replaces_the_metadata_table(tmp_path):
    table = write_table(tmp_path / "years.csv", [["file,date"], ["a.txt,1990"]])
    with pytest.raises(OptionError, match="is the metadata table"):
        build(tmp_path, metadata=table, out=table)


def test_the_summary_says_that_decade_counts_cannot_be_split(tmp_path):
    write_table(tmp_path / "pairs.tsv", [("red wine", 1980, 3), ("red wine", 1990, 4)])
    assert "whole decades" in run_luigi(tmp_path, lang="eng", corpus="pairs.tsv", period=5).stderr
