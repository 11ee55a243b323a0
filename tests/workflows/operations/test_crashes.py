import errno
import io
import os
import random
import resource
import shutil
import signal
import sys
import time
from itertools import count

import pytest

from phrasemill.checkpoints.locks import exclusive
from phrasemill.errors import StorageError
from phrasemill.storage.local import NamedWriter, explained
from tests.operating import (
    Background,
    assert_refused,
    files_in,
    from_scratch,
    held_run,
    leftovers,
    started,
    succeed,
    usual,
    wait_until,
    write_corpus,
)
from tests.running import build, luigi_command, run

EARLIER = b"an earlier result\n"


def kill_at_random(folder, draw, options):
    """Whether the kill came before the end. Moments count written files, so they fall in the work on any machine."""
    seen, files = set(files_in(folder / "work")), draw.randint(1, 30)
    last = len(seen) + files

    def due():
        seen.update(files_in(folder / "work"))
        return len(seen) >= last or process.poll() is not None

    with started(folder, **options) as process:
        wait_until(due, pause=0.001)
        time.sleep(draw.random() / 200)
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL), process.log
        return process.returncode != 0


def receipts(folder):
    return {path: written for path, written in files_in(folder / "work").items() if path.endswith(".json")}


@pytest.mark.parametrize(
    ("seed", "kills"), [(0, 3), *(pytest.param(seed, 10, marks=pytest.mark.slow) for seed in range(1, 6))]
)
def test_runs_killed_at_random_moments_resume_to_the_same_bytes(tmp_path, seed, kills):
    draw, out = random.Random(seed), tmp_path / "out.tsv"
    options = {"measure": ["npmi", "keyphrase"][seed % 2], "memory": "400MB"}
    write_corpus(tmp_path, shards=6, rows=10_000)
    expected = from_scratch(tmp_path, **options)
    while kills > 0:
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        out.write_bytes(EARLIER)
        finished = {}
        while kills > 0 and kill_at_random(tmp_path, draw, options):
            kills -= 1
            assert out.read_bytes() in (EARLIER, expected)
            finished = receipts(tmp_path) | finished
        succeed(tmp_path, **options)
        assert out.read_bytes() == expected
        assert not leftovers(tmp_path)
        kept = receipts(tmp_path)
        assert not [path for path in finished.keys() & kept.keys() if kept[path] != finished[path]], "work was redone"


def test_what_killed_writers_left_is_swept(finished):
    receipt = next(finished.glob("work/AggregateDecades/shards/*.json"))
    next(finished.glob("work/AggregateDecades/*/manifest.json")).unlink()
    for file in (finished / "out.tsv", finished / "work/latest.json", receipt):
        file.with_name(f".{file.name}.0123abcd.partial").write_text("half")
    succeed(finished, include_stopwords=1)
    assert not leftovers(finished)


def test_a_run_with_nothing_to_do_sweeps_the_lease_of_one_killed_at_its_end(finished):
    for ending in ("lease", "held"):
        (finished / f"work/locks/{'0' * 16}.{ending}").touch()
    assert "nothing had to run" in succeed(finished).stderr
    assert not list(finished.glob("work/locks/0000*"))


def test_a_refused_write_is_a_clear_error_and_the_earlier_result_stays(tmp_path):
    write_corpus(tmp_path, rows=3000)
    expected = from_scratch(tmp_path)
    (tmp_path / "out.tsv").write_bytes(EARLIER)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert_refused(run(luigi_command(**usual(tmp_path)), tmp_path, preexec_fn=limit_files), "Cannot write")
    assert (tmp_path / "out.tsv").read_bytes() == EARLIER
    assert "Reused:     AggregateDecades" in succeed(tmp_path).stderr
    assert (tmp_path / "out.tsv").read_bytes() == expected
    assert not leftovers(tmp_path)


def test_a_disk_that_fills_at_any_write_costs_nothing_but_a_rerun(tmp_path, monkeypatch):
    write_corpus(tmp_path, shards=1)
    expected, out = from_scratch(tmp_path), tmp_path / "out.tsv"

    def write_until_full(file, data):
        with explained("write", str(file.name)):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return io.FileIO.write(file, data)

    for room in count():  # noqa: B007 - the writer reads it
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        out.write_bytes(EARLIER)
        with monkeypatch.context() as patch:
            writes = count()
            patch.setattr(NamedWriter, "write", write_until_full)
            try:
                build(tmp_path, **usual(tmp_path))
                break
            except StorageError as error:
                assert "No space left" in str(error)
        assert out.read_bytes() in (EARLIER, expected)
        build(tmp_path, **usual(tmp_path))
        assert out.read_bytes() == expected
        assert not leftovers(tmp_path)
    assert room > 20
    assert (tmp_path / "work/latest.json").exists()


@pytest.mark.parametrize(
    ("number", "flags"),
    [(signal.SIGINT, []), (signal.SIGTERM, ["--workers=2"]), (signal.SIGINT, ["--worker-force-multiprocessing"])],
    ids=["Ctrl-C", "SIGTERM", "Ctrl-C with a forked worker"],
)
def test_a_signal_ends_a_run_whose_server_is_silent(tmp_path, release, number, flags):
    with held_run(tmp_path, release, *flags) as process:
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        assert process.wait(60) == -number
        wait_until(lambda: not process.session())
        assert "Interrupted" in process.log
        assert "Traceback" not in process.log
    assert not (tmp_path / "out.tsv").exists()
    release.gate.set()
    assert "in 1 shard, 3 already read" in succeed(tmp_path, corpus="google-2020").stderr


def test_a_checkpoint_removed_during_a_run_is_a_clear_error(tmp_path):
    write_corpus(tmp_path)
    task = build(tmp_path, **usual(tmp_path))
    shutil.rmtree(tmp_path / "work/RankPhrases")
    with exclusive(task.work, task.checkpoint.folder):
        process = started(tmp_path)
        process.wait_for("waiting for another run")
        shutil.rmtree(tmp_path / "work/ScorePhrases")
    assert process.wait(120) == 1
    assert "was removed during the run" in process.log
    assert "Traceback" not in process.log


def test_forked_workers_die_with_a_killed_parent(tmp_path, release):
    task = "RankPhrases(lang='eng', corpus='google-2020')"
    script = f"import luigi; from workflows import RankPhrases; luigi.build([{task}], workers=2, local_scheduler=True)"
    with Background([sys.executable, "-c", script], tmp_path) as process:
        assert release.reached.wait(120)
        assert len(process.session()) > 1
        process.kill()
        wait_until(lambda: not process.session())


def test_two_workers_give_one_summary_and_the_right_exit_code(finished):
    done = succeed(finished, workers=2, include_stopwords=1)
    assert done.stderr.count("Result:") == 1
    (finished / "corpus/0.tsv").write_text("qaaa qbbb\t1990\t1\t1\nqaaa qbbb\t1990\t-1\t1\n")
    assert_refused(run(luigi_command(**usual(finished, workers=2)), finished), "0.tsv, line 2")
