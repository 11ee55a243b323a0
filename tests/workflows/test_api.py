"""The Python API, as a notebook uses it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import phrasemill
from tests.running import BIN, manifests, ranked, run, write_table
from workflows import BuildReport, FindTrends, RankPhrases, api

COUNTS = {"phrase": ["ka kb", "ka kc", "kd kb", "kd ke"], "year": [1990] * 4, "count": [3, 1, 1, 5]}
TEXTS = {"text": ["The white house. A white house!", 'Cold "war", cold war'], "date": ["1991-02-03", "1962-01-01"]}
FRAMES = [pa.table, pd.DataFrame, pl.DataFrame, dict]


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_call_gives_the_rows_of_the_command(tmp_path):
    options = {"lang": "heb", "measure": "llr", "top": 3, "years": "1980-1999"}
    table = phrasemill.rank_phrases("sample", **options)
    rows = [[str(row["decade"]), row["phrase"], repr(row["llr"])] for row in table.to_pylist()]
    assert rows == ranked(tmp_path, **options)
    assert table["rank"].to_pylist() == [1, 2, 3] * 2


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_of_counts(frame):
    table = phrasemill.rank_phrases(frame(COUNTS), lang="eng", min_pmi=-1)
    assert table["phrase"].to_pylist() == ["kd ke", "ka kb", "ka kc", "kd kb"]
    assert table["npmi"].to_pylist() == pytest.approx([0.736966, 0.522112, 0.397940, -0.380211], abs=1e-6)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_of_texts(frame):
    table = phrasemill.rank_phrases(frame(TEXTS), lang="eng").select(["decade", "phrase", "count"])
    assert [tuple(row.values()) for row in table.to_pylist()] == [(1960, "cold war", 1), (1990, "white house", 2)]


def test_frames_as_analysis_leaves_them():
    counts = pd.DataFrame(COUNTS).astype({"phrase": "category", "count": float}).iloc[[3, 0, 2]]
    assert phrasemill.rank_phrases(counts, lang="eng", min_pmi=-1)["count"].to_pylist() == [3, 5, 1]
    texts = pd.DataFrame(TEXTS).astype({"date": "datetime64[s]"}).set_index("date")
    assert phrasemill.rank_phrases(texts, lang="eng")["decade"].to_pylist() == [1960, 1990]
    quoted = pl.DataFrame({"phrase": ['היו"ר אמר', "בית ספר"], "count": [2, 1]})
    assert phrasemill.rank_phrases(quoted, lang="heb")["phrase"].to_pylist() == ['היו"ר אמר', "בית ספר"]


def test_calls_reuse_their_work_and_see_a_changed_corpus(tmp_path):
    first = phrasemill.rank_phrases(COUNTS, lang="eng")
    built = manifests("phrasemill-data")
    with ThreadPoolExecutor() as pool:
        assert pool.submit(phrasemill.rank_phrases, COUNTS, lang="eng").result() == first
    assert manifests("phrasemill-data") == built
    for pair in ("big tree", "small stone"):
        corpus = write_table(tmp_path / "pairs.tsv", [(pair, 1990, 1)])
        assert phrasemill.rank_phrases(corpus, lang="eng")["phrase"].to_pylist() == [pair]


def test_trends_and_the_report():
    counts = {"phrase": ["big tree", "big tree", "web site"], "year": [1980, 1990, 1990], "count": [900, 900, 50]}
    assert phrasemill.find_trends(counts, lang="eng").select(["trend", "phrase"]).to_pylist() == [
        {"trend": "new", "phrase": "web site"}
    ]
    assert "web site" in Path(phrasemill.build_report(counts, lang="eng", out="r.html")).read_text()


@pytest.mark.parametrize(
    ("corpus", "options", "error", "message"),
    [
        ("missing", {}, phrasemill.InputError, "does not exist"),
        (COUNTS, {"measure": "npni"}, phrasemill.OptionError, "Did you mean npmi"),
        (COUNTS, {"min_cuont": 2}, phrasemill.OptionError, "Did you mean min_count"),
        (COUNTS, {"measure": "keyphrase"}, phrasemill.InputError, "background 1960-1989 has no"),
        (COUNTS, {"out": "x.csv"}, phrasemill.OptionError, "returns a table"),
        (COUNTS | {"count": [3, None, 1, 5]}, {}, phrasemill.InputError, "line 3"),
        (["a text"], {}, phrasemill.InputError, "list of texts"),
    ],
)
def test_failures_raise(corpus, options, error, message):
    with pytest.raises(error, match=message):
        phrasemill.rank_phrases(corpus, lang="eng", **options)


def test_calls_print_nothing_and_leave_logging_alone(tmp_path):
    script = f"""
import contextlib, logging, sys, phrasemill
assert "luigi" not in sys.modules
assert len(phrasemill.rank_phrases({COUNTS}, lang="eng")) == 3
with contextlib.suppress(phrasemill.InputError):
    phrasemill.rank_phrases("missing", lang="eng")
assert not logging.getLogger().handlers + logging.getLogger("luigi-interface").handlers
"""
    done = run([sys.executable, "-c", script], tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("typed", "task"),
    [(api.RankOptions, RankPhrases), (api.TrendOptions, FindTrends), (api.ReportOptions, BuildReport)],
)
def test_the_typed_options_are_those_of_the_task(typed, task):
    assert set(typed.__annotations__) - {"out"} == set(task.get_param_names()) - {
        "lang",
        "corpus",
        "out",
        "run_id",
        "dry_run",
    }


@pytest.mark.services
def test_a_work_dir_on_s3(s3, tmp_path):
    assert phrasemill.rank_phrases(COUNTS, lang="eng", work_dir=s3)["phrase"][0].as_py() == "kd ke"
    assert phrasemill.build_report(COUNTS, lang="eng", work_dir=s3, other_measures=["pmi"]).startswith(s3)
    assert "rank 2" in run([BIN / "phrasemill", "explain", "ka kb", "--work-dir", s3], tmp_path).stdout
