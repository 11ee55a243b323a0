"""What is settled before any job runs."""

import socket
from types import SimpleNamespace

import pytest

from phrasemill.engines.archives import zipped
from phrasemill.engines.errors import ClusterError
from phrasemill.engines.spark.executor import Code, digest, package_files
from phrasemill.errors import OptionError
from tests.running import build

FILES = {"phrasemill/__init__.py": b"", "phrasemill/data/eng.txt": b"the"}


def test_a_mistyped_master_is_refused(tmp_path):
    with pytest.raises(OptionError, match=r"--spark-master locl: expected local\[N\]"):
        build(tmp_path, engine="spark", spark_master="locl")


def test_a_master_that_is_down_is_named(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        master = f"spark://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"no Spark master answers at {master}"):
            build(tmp_path, engine="spark", spark_master=master)


@pytest.fixture
def code(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return Code(digest(FILES), SimpleNamespace(value=zipped(FILES)))


def test_shipped_code_keeps_its_place_and_its_compiled_kernels(code):
    cache = code.unpacked() / "phrasemill/__pycache__"
    cache.mkdir()
    assert Code(code.digest, None).unpacked() == cache.parents[1]


def test_shipped_code_that_lost_a_file_is_unpacked_again(code):
    (code.unpacked() / "phrasemill/data/eng.txt").unlink()
    assert package_files(code.unpacked() / "phrasemill") == FILES


def test_no_code_is_run_from_a_folder_that_others_can_write_in(code):
    code.unpacked().parent.chmod(0o777)
    with pytest.raises(PermissionError, match="open to other users"):
        code.unpacked()
