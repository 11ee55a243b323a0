import subprocess
import sys

import pytest

from benchmarks.usage import BenchmarkError, measure

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="PSS is read from /proc")
MB = 2**20
FORKING = """
import os, time
shared = b"s" * (100 << 20)
child = os.fork()
own = b"o" * (50 << 20)
time.sleep(1.5)
if child:
    os.wait()
"""


def test_the_peak_sums_the_process_tree_and_counts_shared_pages_once(tmp_path):
    assert 190 * MB < measure([sys.executable, "-c", FORKING], tmp_path).peak_bytes < 260 * MB


def test_a_failed_command_is_an_error_with_its_log(tmp_path):
    with pytest.raises(BenchmarkError, match=r"(?s)exit 1 .*ZeroDivisionError"):
        measure([sys.executable, "-c", "1 / 0"], tmp_path)


def test_the_timing_process_loads_no_library_whose_pages_it_would_share():
    code = "import sys, benchmarks.__main__ as main; main.all_cases(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "benchmarks.cases.reruns" in loaded
    assert not {"numpy", "pyarrow", "polars", "numba", "duckdb"} & set(loaded)
