import json
import os
from functools import partial
from pathlib import Path

import pytest

from phrasemill.errors import InputError
from phrasemill.reading import shards
from phrasemill.steps import aggregate_decades
from tests.operating import assert_refused, succeed, usual
from tests.running import build, luigi_command, run, run_with_peak, write_table

GOOD = "qaaa qbbb\t1990\t1\t1\n"
BAD = "qaaa qbbb\t1990\tmany\t1\n"


@pytest.mark.parametrize(
    ("task", "options", "config", "cause"),
    [
        ("RankPhrases", {"lang": "hebrew"}, "", "Did you mean heb?"),
        ("RankPhrases", {"lang": None}, "", "--lang is required"),
        ("RankPhrases", {"min_pmi": "nan"}, "", "--min-pmi nan"),
        ("RankPhrases", {"corpus": ""}, "", "the value is empty"),
        ("RankPhrases", {"colour": "red"}, "", "--colour"),
        ("RankPhrases", {"workers": "many"}, "", "'many'"),
        ("RankPhrases", {"corpus": "absent"}, "", "absent does not exist"),
        ("RankPhrases", {"stopwords": "absent.txt"}, "", "absent.txt"),
        ("RankPhrases", {"work_dir": "luigi.cfg/work"}, "", "luigi.cfg/work"),
        ("RankPhrases", {}, "[phrasemill]\ntop = few", "--top few"),
        ("RankPhrases", {}, "[phrasemill]\nmin_pm = 1", "Did you mean min_pmi?"),
        ("RankPhrases", {}, "[phrasemil]\ntop = 1", "Did you mean [phrasemill]?"),
        ("RankPhrases", {}, "[phrasemill]\nstopwords = a%20b", "Luigi config"),
        ("RankPhrase", {}, "", "RankPhrases"),
        ("RankAllLists", {"lang": None, "out": None, "corpus": "absent"}, "", "absent does not exist"),
    ],
)
def test_a_bad_request_is_refused_by_its_cause_and_leaves_nothing(tmp_path, task, options, config, cause):
    (tmp_path / "luigi.cfg").write_text(config)
    done = run(luigi_command(task, **usual(tmp_path, **{"corpus": "sample", **options})), tmp_path)
    assert_refused(done, cause)
    assert done.stderr.lower().count("error:") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["luigi.cfg"]


def test_a_missing_config_file_does_not_select_the_sample(tmp_path):
    done = run(luigi_command(lang="eng"), tmp_path, env=os.environ | {"LUIGI_CONFIG_PATH": "absent.cfg"})
    assert_refused(done, "absent.cfg, which is no readable file")


def test_a_malformed_row_is_named_and_the_earlier_result_stays_until_it_is_allowed(finished):
    earlier = (finished / "out.tsv").read_bytes()
    (finished / "corpus/bad.tsv").write_text(GOOD * 50 + BAD + GOOD + BAD)
    for allowed in (0, 1):
        done = run(luigi_command(**usual(finished, max_bad_rows=allowed)), finished)
        assert_refused(done, "bad.tsv, line 51", "2 malformed rows", "--max-bad-rows")
    assert (finished / "out.tsv").read_bytes() == earlier
    assert "2 rows passed over and saved in" in succeed(finished, max_bad_rows=2).stderr
    [saved] = finished.glob("work/AggregateDecades/*/malformed-rows.jsonl")
    assert [json.loads(row)["line"] for row in saved.read_text().splitlines()] == [51, 53]


def test_one_malformed_row_in_a_million_passes_and_lines_are_counted_across_byte_ranges(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.write_text(GOOD * 1_900_000 + BAD + GOOD * 99_998 + BAD)
    done = succeed(tmp_path)
    assert "in 2 shards" in done.stderr
    assert "2 rows passed over" in done.stderr
    os.truncate(corpus, corpus.stat().st_size - len(GOOD + BAD))
    with corpus.open("a") as file:
        file.write(BAD)
    assert_refused(run(luigi_command(**usual(tmp_path)), tmp_path), "line 1900001", "2 malformed rows in 1,999,999")
    corpus.unlink()


@pytest.mark.parametrize("line", [2, 10, 11, 12, 100])
def test_a_line_number_does_not_depend_on_where_ranges_end(tmp_path, monkeypatch, line):
    monkeypatch.setattr(aggregate_decades, "split", partial(shards.split, range_bytes=10 * len(GOOD)))
    (tmp_path / "corpus").write_text(GOOD * (line - 1) + BAD + GOOD * (100 - line))
    with pytest.raises(InputError, match=f"line {line}:"):
        build(tmp_path, **usual(tmp_path))


def test_a_gigabyte_with_no_newline_is_refused_within_the_memory_cap(tmp_path):
    corpus = write_table(tmp_path / "corpus", [("qaaa qbbb", 1990, 1, 1)] * 100_000)
    os.truncate(corpus, 2**30)  # Sparse, so it costs no disk.
    done, peak = run_with_peak(luigi_command(**usual(tmp_path, memory="512MB")), tmp_path)
    assert_refused(done, "past the limit")
    assert peak < 512 * 2**20
    corpus.unlink()


def test_a_spreadsheets_table_and_stop_list_give_the_result_of_the_clean_files(tmp_path):
    rows = [("בית ספר", 1990, 1200), ("בית חולים", 1990, 30), ("חבר כנסת", 1990, 7), ("של בית", 1990, 9)]
    write_table(tmp_path / "clean.tsv", rows)
    stop_list = write_table(tmp_path / "clean.txt", [["של"], ["על"]])
    clean = build(tmp_path, lang="heb", corpus=tmp_path / "clean.tsv", stopwords=stop_list, min_pmi=-1)
    saved = "phrase;decade;count\r\n" + "".join(f'"{text}";{year};{count}\r\n' for text, year, count in rows) + "\r\n"
    (tmp_path / "saved.csv").write_bytes(saved.encode("utf-8-sig"))
    (tmp_path / "saved.txt").write_bytes("של \r\n\r\nעל\r\n".encode("utf-16"))
    succeed(tmp_path, lang="heb", corpus="saved.csv", stopwords="saved.txt", min_pmi=-1)
    assert (tmp_path / "out.tsv").read_bytes() == Path(clean.output().path).read_bytes()
    assert len((tmp_path / "out.tsv").read_bytes().splitlines()) == 3
