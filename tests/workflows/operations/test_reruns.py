import os
import sys

import pytest

from tasks.scoring import MergeCounts
from tests.operating import (
    STEPS,
    checkpoint_of,
    files_in,
    from_scratch,
    leftovers,
    random_rows,
    steps_run,
    succeed,
    usual,
    write_corpus,
)
from tests.running import build, flags, manifests, run, write_table

HEAVY = {"numpy", "pyarrow", "numba", "pandas", "polars", "duckdb", "boto3", "pyspark"}


def test_with_nothing_changed_nothing_runs_or_is_written_or_loaded(finished):
    before = files_in(finished)
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import luigi.cmdline as c; c.luigi_run()"
    )
    arguments = ["--module", "workflows", "RankPhrases", "--local-scheduler", *flags(**usual(finished))]
    done = run([sys.executable, "-c", script, *arguments], finished)
    assert done.returncode == 0
    assert "nothing had to run" in done.stderr
    assert files_in(finished) == before
    assert "workflows.rank" in done.stdout.split()
    assert not HEAVY & set(done.stdout.split())


def test_importing_the_workflows_loads_no_heavy_library_and_opens_no_socket(tmp_path):
    script = (
        "import sys, luigi\n"  # Luigi's own import binds a socket, to see whether there is IPv6.
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and print(event))\n"
        "import workflows\n"
        "print(*sys.modules)"
    )
    words = set(run([sys.executable, "-c", script], tmp_path).stdout.split())
    assert "workflows.rank" in words
    assert not HEAVY & words
    assert not [word for word in words if word.startswith("socket.")]


def test_one_new_shard_among_a_hundred_reads_one(tmp_path):
    corpus = write_corpus(tmp_path, shards=100, rows=5)
    build(tmp_path, **usual(tmp_path))
    write_table(corpus / "new.tsv", random_rows(100))
    assert "in 1 shard, 100 already read" in succeed(tmp_path).stderr
    assert (tmp_path / "out.tsv").read_bytes() == from_scratch(tmp_path)


@pytest.mark.parametrize(
    ("change", "reading"),
    [
        (lambda shard: shard.write_text(shard.read_text().replace("qa", "qb")), "in 1 shard, 2 already read"),
        (lambda shard: shard.unlink(), "in 0 shards, 2 already read"),
    ],
    ids=["edited to the same size", "removed"],
)
def test_a_changed_shard_refreshes_the_result_and_no_other_is_read(finished, change, reading):
    earlier = (finished / "out.tsv").read_bytes()
    change(finished / "corpus/1.tsv")
    assert reading in succeed(finished).stderr
    assert earlier != (finished / "out.tsv").read_bytes() == from_scratch(finished)


def test_a_stop_list_counts_by_its_content_and_never_causes_reading(finished):
    stop_list = write_table(finished / "stop.txt", [["qaaa"]])
    build(finished, **usual(finished, stopwords=stop_list))
    os.utime(stop_list, (0, 0))
    assert not steps_run(succeed(finished, stopwords=stop_list).stderr)
    word = (finished / "out.tsv").read_text().split()[1]
    write_table(stop_list, [[word]])
    assert set(steps_run(succeed(finished, stopwords=stop_list).stderr)) == STEPS - {"AggregateDecades"}
    assert word not in (finished / "out.tsv").read_text()


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({"memory": "512MB"}, set()),
        ({"min_pmi": 0.9}, {"RankPhrases"}),
        ({"measure": "keyphrase"}, STEPS - {"AggregateDecades", "FilterStopwords"}),
        ({"period": 5}, STEPS),
    ],
    ids=["memory", "threshold", "measure", "period"],
)
def test_a_changed_option_recomputes_what_depends_on_it(finished, options, steps):
    assert set(steps_run(succeed(finished, **options).stderr)) == steps
    assert (finished / "out.tsv").read_bytes() == from_scratch(finished, **options)


def test_going_back_to_earlier_options_restores_the_earlier_result(finished):
    earlier = (finished / "out.tsv").read_bytes()
    build(finished, **usual(finished, top=1))
    assert steps_run(succeed(finished).stderr) == ["RankPhrases"]
    assert (finished / "out.tsv").read_bytes() == earlier


def test_a_new_version_of_a_step_recomputes_it_and_all_after_it(tmp_path, monkeypatch):
    write_corpus(tmp_path)
    monkeypatch.setattr(MergeCounts, "version", MergeCounts.version - 1)
    build(tmp_path, **usual(tmp_path))
    assert steps_run(succeed(tmp_path).stderr) == ["MergeCounts", "ScorePhrases", "RankPhrases"]


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("damage", [os.unlink, truncate, flip_a_bit])
def test_damaged_files_that_a_run_needs_are_rebuilt(finished, damage):
    expected = (finished / "out.tsv").read_bytes()
    damage(finished / "out.tsv")
    damage(next(checkpoint_of(finished, "ScorePhrases").glob("*.parquet")))
    damage(next(checkpoint_of(finished, "FilterStopwords").glob("cells/*.parquet")))
    damage(checkpoint_of(finished, "MergeCounts") / "manifest.json")
    damage(next(finished.glob("work/AggregateDecades/shards/*.parquet")))
    log = succeed(finished).stderr
    assert steps_run(log) == ["AggregateDecades", "FilterStopwords", "MergeCounts", "ScorePhrases", "RankPhrases"]
    assert "in 1 shard, 2 already read" in log
    assert (finished / "out.tsv").read_bytes() == expected
    assert not leftovers(finished)


def test_all_lists_read_each_corpus_once(tmp_path):
    done = succeed(tmp_path, "RankAllLists", lang=None, corpus=None, out=None)
    assert steps_run(done.stderr).count("AggregateDecades") == 2
    read = [record for record in manifests(tmp_path / "work") if record["step"] == "AggregateDecades"]
    assert sorted(record["parameters"]["lang"] for record in read) == ["eng", "heb"]
    assert len(list(tmp_path.glob("work/results/*.tsv"))) == done.stderr.count("Result:") == 4
