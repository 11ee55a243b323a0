import os
import sys
from pathlib import Path

import pytest

from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from phrasemill.budget import LEAST_MEMORY, MB
from tests.running import build, luigi_command, run_with_peak


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes the compiler's pages back")
def test_a_first_run_compiles_its_kernels_within_the_least_cap(tmp_path):
    options = {"lang": "heb", "corpus": generate(Recipe(rows=2_000_000), tmp_path / "corpora")}
    command = luigi_command(**options, memory=f"{LEAST_MEMORY // MB}MB", out="capped.tsv")
    done, peak = run_with_peak(command, tmp_path, env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "kernels")})
    assert done.returncode == 0, done.stderr
    assert any((tmp_path / "kernels").iterdir())
    assert peak <= LEAST_MEMORY
    assert (tmp_path / "capped.tsv").read_bytes() == Path(build(tmp_path, **options).output().path).read_bytes()
