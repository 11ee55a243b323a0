import re

import pytest

from tests.operating import (
    STEPS,
    assert_refused,
    checkpoint_of,
    files_in,
    from_scratch,
    held_run,
    phrasemill,
    random_rows,
    steps_run,
    succeed,
    usual,
    wait_until,
)
from tests.running import build, manifests, rows_of, write_table


def look(folder, *arguments):
    done = phrasemill(folder, *arguments, "--work-dir", "work")
    assert done.returncode == 0, done.stderr
    return done.stdout


def states(folder):
    rows = (re.split(r"  +", line) for line in look(folder, "status").splitlines() if re.match(r"\w+/", line))
    return {row[0]: row[1] for row in rows}


def test_status_shows_each_checkpoint_with_rows_size_age_and_origin(finished):
    rows = len((finished / "out.tsv").read_text().splitlines())
    status = look(finished, "status")
    assert set(re.findall(r"^(\w+)/\w{16} +latest ", status, re.MULTILINE)) == STEPS
    assert re.search(rf"RankPhrases/\w+ +latest +{rows} +[\d.]+ KB +\d+ (s|min) .*min_pmi=0.5.*from ScorePh", status)
    merged = checkpoint_of(finished, "MergeCounts")
    next(merged.glob("*.parquet")).unlink()
    assert states(finished)[f"MergeCounts/{merged.name}"] == "damaged"


def test_show_prints_the_first_rows_of_a_step_or_a_named_checkpoint(finished):
    header, *rows = rows_of(look(finished, "show", "FilterStopwords", "--rows", "3"))
    phrases = {row[0] for shard in range(3) for row in random_rows(shard)}
    assert [row[header.index("phrase")] in phrases for row in rows] == [True] * 3
    result = f"RankPhrases/{checkpoint_of(finished, 'RankPhrases').name}"
    assert rows_of(look(finished, "show", result)) == rows_of((finished / "out.tsv").read_text())[:10]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "MergeCount", "--work-dir=work"], "Did you mean MergeCounts?"),
        (["status"], "phrasemill-data has no checkpoints"),
        (["prune", "--work-dir=work", "--dry"], "--dry"),
    ],
)
def test_a_mistake_is_explained(finished, arguments, cause):
    assert_refused(phrasemill(finished, *arguments), cause)


def test_prune_frees_what_no_result_needs_and_nothing_else(finished):
    old = checkpoint_of(finished, "MergeCounts")
    theirs = [old / "notes-1990-1999.json", finished / "work/notes.json", old.with_name("copy") / "manifest.json"]
    theirs.append(old.with_name("copy") / next(old.glob("*.parquet")).name)
    for path in theirs:
        write_table(path, [["mine"]])
    write_table(finished / "corpus/0.tsv", random_rows(7))
    build(finished, **usual(finished))
    build(finished, **usual(finished, out=None, include_stopwords=1))
    before = files_in(finished / "work")
    assert "Would free" in look(finished, "prune", "--dry-run")
    assert files_in(finished / "work").keys() == before.keys()

    look(finished, "prune")
    assert all(path.exists() for path in theirs)
    assert list(files_in(old)) == [theirs[0].name]
    theirs[2].unlink()
    assert len(manifests(finished / "work")) == 2 * len(STEPS) - 1
    assert len(files_in(finished / "work/AggregateDecades/shards")) == 3 * 3  # rows, cells and a receipt
    assert "in 0 files" in look(finished, "prune")
    assert steps_run(succeed(finished, top=1).stderr) == ["RankPhrases"]
    write_table(finished / "corpus/new.tsv", random_rows(8))
    assert "in 1 shard, 3 already read" in succeed(finished).stderr


def test_prune_spares_a_living_run_and_frees_what_a_dead_one_left(finished, release):
    build(finished, **usual(finished, top=1))
    with held_run(finished, release, out=finished / "google.tsv") as process:
        assert look(finished, "prune").startswith("RankPhrases/")
        release.gate.set()
        process.finish()
    assert (finished / "google.tsv").read_bytes() == from_scratch(finished, corpus="google-2020")

    needed = set(finished.glob("work/AggregateDecades/shards/*"))
    release.gate.clear()
    with held_run(finished, release, period=5) as process:
        wait_until(lambda: len(list(finished.glob("work/AggregateDecades/shards/*.json"))) == 3 + 4 + 3)
        process.kill()
    look(finished, "prune")
    assert set(finished.glob("work/AggregateDecades/shards/*")) == needed
    assert not list(finished.glob("work/locks/*.lease"))
