import json
import subprocess
import sys

import pytest

from benchmarks.bench import REPOSITORY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="PSS is read from /proc")


def benchmark(data, *arguments):
    command = [sys.executable, "-m", "benchmarks", "--scale", "0.0002", "--data", str(data), *arguments]
    return subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)


@pytest.mark.slow
def test_a_case_is_timed_checked_and_kept_until_a_rerun_finds_a_wrong_result(tmp_path):
    run = benchmark(tmp_path, "npmi")
    assert run.returncode == 0, run.stderr
    [figures] = tmp_path.glob("figures/*/npmi.json")
    assert [timed["program"] for timed in json.loads(figures.read_text())["runs"]] == ["phrasemill", "Polars", "DuckDB"]
    assert "| at least 2× faster |" in run.stdout
    assert benchmark(tmp_path, "--report").stdout == run.stdout

    (tmp_path / "npmi_wrong.py").write_text(r"import sys; open(sys.argv[4], 'w').write('1990\tno such\t0.9\n')")
    rerun = benchmark(tmp_path, "npmi", "--peers", str(tmp_path))
    assert rerun.returncode == 1
    assert "phrasemill and npmi_wrong.py disagree" in rerun.stderr
    assert "**failed**" in rerun.stdout


def test_an_unknown_case_is_refused_with_the_known_ones(tmp_path):
    run = benchmark(tmp_path, "nmpi")
    assert run.returncode == 2
    assert "no case is named nmpi; choose from npmi" in run.stderr
