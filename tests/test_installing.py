"""The package works outside its checkout."""

import os
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.running import rows_of, run

LUIGI = "import luigi.cmdline, workflows, sys; print(workflows.__file__, file=sys.stderr); luigi.cmdline.luigi_run()"


def test_the_wheel_holds_all_that_a_run_and_a_report_need(tmp_path):
    [wheel] = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}

    def luigi(task):
        done = run(
            [sys.executable, "-c", LUIGI, "--module", "workflows", task, "--lang", "heb"], tmp_path, env=environment
        )
        assert done.returncode == 0, done.stderr
        assert done.stderr.startswith(str(tmp_path / "site"))
        return done

    assert len(rows_of(luigi("RankPhrases").stdout)) == 20
    assert "sample" in luigi("BuildReport").stderr
