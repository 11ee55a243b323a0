import shutil
import subprocess
import sys
from pathlib import Path

import phrasemill

KERNEL = """
from phrasemill.compiled import kernel
from phrasemill.periods import LAST_YEAR

@kernel
def last_year():
    return LAST_YEAR
"""


def test_a_kernel_is_cached_until_a_file_that_it_imports_changes(tmp_path):
    package = shutil.copytree(
        Path(phrasemill.__file__).parent, tmp_path / "phrasemill", ignore=shutil.ignore_patterns("data", "__pycache__")
    )
    (package / "probe.py").write_text(KERNEL)

    def result_and_hits():
        code = "from phrasemill.probe import last_year as f; print(f(), f.stats.cache_hits.total())"
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True).split()

    assert [result_and_hits(), result_and_hits()] == [["2999", "0"], ["2999", "1"]]
    with (package / "periods.py").open("a") as file:
        file.write("LAST_YEAR = 2100\n")
    assert result_and_hits() == ["2100", "0"]
