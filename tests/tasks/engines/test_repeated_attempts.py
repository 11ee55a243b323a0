"""Spark may run a job again at any time, also after its checkpoint is complete."""

from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from phrasemill.engines.local import LocalEngine
from phrasemill.errors import StorageError
from tests.running import build


@pytest.mark.parametrize("moment", ["before the winner", "after the winner", "after the commit"])
def test_a_second_attempt_changes_no_result(tmp_path, monkeypatch, moment):
    def result(folder, **options):
        return Path(build(folder, **options).output().path).read_bytes()

    expected = result(tmp_path / "clean")
    zombies, repeated, real_map = [], [], LocalEngine.map

    def attempt(jobs):
        for job in jobs:
            with suppress(StorageError):  # Its input may have been swept away. Nobody listens to it any more.
                job(lambda weight: None)
                repeated.append(job)

    @contextmanager
    def map_twice(engine, jobs, progress):
        attempt(jobs if moment == "before the winner" else [])
        with real_map(engine, jobs, progress) as outcomes:
            winners = list(outcomes)
        attempt(jobs if moment == "after the winner" else [])
        zombies.extend(jobs if moment == "after the commit" else [])
        yield iter(winners)

    with monkeypatch.context() as patch:
        patch.setattr(LocalEngine, "map", map_twice)
        task = build(tmp_path)
    attempt(zombies)
    assert len(repeated) >= 7
    assert task.complete()
    assert Path(task.output().path).read_bytes() == expected

    # From the manifests, and then from the receipts, which now name the losers' files.
    Path(task.output().path).unlink()
    assert result(tmp_path) == expected
    for manifest in tmp_path.glob("work/*/*/manifest.json"):
        manifest.unlink()
    assert result(tmp_path) == expected
