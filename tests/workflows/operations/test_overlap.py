from collections import Counter

import pytest

from phrasemill.checkpoints.locks import exclusive
from tests.operating import (
    STEPS,
    Background,
    assert_refused,
    from_scratch,
    leftovers,
    random_rows,
    started,
    steps_run,
    succeed,
    usual,
    write_corpus,
)
from tests.running import luigi_command, run, write_table
from workflows import RankPhrases

WAITING = "waiting for another run"


@pytest.fixture(params=["local scheduler", "luigid"])
def start(request, tmp_path):
    if request.param == "luigid":
        request.getfixturevalue("luigid")

    def start(**options):
        command = luigi_command(**usual(tmp_path, corpus="google-2020", **options))
        process = Background([word for word in command if word != "--local-scheduler"], tmp_path)
        request.addfinalizer(lambda: process.__exit__(None, None, None))
        process.wait_for("Scheduler: luigid" if request.param == "luigid" else "Scheduler: local")
        return process

    return start


def test_overlapping_runs_share_their_steps_and_all_get_their_results(tmp_path, release, start):
    first = start()
    assert release.reached.wait(120)
    same, other = start(), start(out=tmp_path / "top.tsv", top=2)
    same.wait_for(WAITING)
    other.wait_for(WAITING)
    release.gate.set()
    steps = Counter(steps_run(first.finish() + same.finish() + other.finish()))
    assert steps == dict.fromkeys(STEPS, 1) | {"RankPhrases": 2}
    assert (tmp_path / "out.tsv").read_bytes() == from_scratch(tmp_path, corpus="google-2020")
    assert (tmp_path / "top.tsv").read_bytes() == from_scratch(tmp_path, corpus="google-2020", top=2)
    assert not leftovers(tmp_path)


def test_a_waiting_run_takes_over_from_a_killed_one(tmp_path, release, start):
    first = start()
    assert release.reached.wait(120)
    second = start()
    second.wait_for(WAITING)
    first.kill()
    release.gate.set()
    second.finish()
    assert (tmp_path / "out.tsv").read_bytes() == from_scratch(tmp_path, corpus="google-2020")


def test_runs_with_one_out_write_it_in_turn_and_neither_claims_the_others(finished):
    task = RankPhrases(**usual(finished))
    with exclusive(task.work, task._lock_names()[-1]):
        runs = {top: started(finished, top=top) for top in (1, 2)}
        for process in runs.values():
            process.wait_for(WAITING)
    for process in runs.values():
        process.finish()
    expected = {top: from_scratch(finished, top=top) for top in runs}
    [overwritten] = [top for top in runs if expected[top] != (finished / "out.tsv").read_bytes()]
    assert steps_run(succeed(finished, top=overwritten).stderr) == ["RankPhrases"]
    assert (finished / "out.tsv").read_bytes() == expected[overwritten]


def test_runs_before_and_after_a_new_file_read_each_shard_once(tmp_path):
    corpus = write_corpus(tmp_path)
    reading = RankPhrases(**usual(tmp_path))
    while reading.requires():
        reading = next(iter(reading.requires().values()))
    with exclusive(reading.work, reading._lock_names()[-1]):
        before = started(tmp_path, out=tmp_path / "before.tsv")
        before.wait_for(WAITING)
        write_table(corpus / "new.tsv", random_rows(9))
        after = started(tmp_path)
        after.wait_for(WAITING)
    assert (before.finish() + after.finish()).count("3 already read") == 1
    assert len(list(tmp_path.glob("work/AggregateDecades/shards/*.parquet"))) == 4


@pytest.mark.parametrize("options", [{}, {"top": 1}], ids=["nothing to do", "after work"])
def test_a_failure_while_concluding_is_no_success(finished, options):
    (finished / "work/latest.json").unlink()
    (finished / "work/latest.json").mkdir()
    assert_refused(run(luigi_command(**usual(finished, **options)), finished), "latest.json")
