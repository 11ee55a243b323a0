"""The step's exact arguments and uploads, run on the standalone cluster by a Python that has nothing installed."""

import os
import subprocess
import sys
import venv
from importlib import metadata
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from tests.running import build, write_table
from tests.servers.spark import spark_environment

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("spark")]

AWS_S3_CP = f"""#!{sys.executable}
import sys, boto3
*command, source, target = sys.argv[1:]
assert command == ["s3", "cp", "--only-show-errors"]
boto3.client("s3").download_file(*source.removeprefix("s3://").split("/", 1), target)
"""


def repack(name, folder):
    """What is installed here as wheels again, so that pip needs no index."""
    installed = metadata.distribution(name)
    tag = next(line[5:] for line in installed.read_text("WHEEL").splitlines()[::-1] if line.startswith("Tag: "))
    wheel = folder / f"{installed.name.replace('-', '_')}-{installed.version}-{tag}.whl"
    if name != "phrasemill" and not wheel.exists():
        with ZipFile(wheel, "w", strict_timestamps=False) as archive:
            for file in installed.files:
                if not {"..", "__pycache__", "tests", "include"} & set(file.parts):
                    archive.write(file.locate(), file)
    for needed in map(Requirement, installed.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            repack(needed.name, folder)


def test_the_step_gives_the_local_engines_bytes(cluster, s3, account, emr_config, tmp_path, monkeypatch):
    node, wheels = tmp_path / "node", tmp_path / "wheels"
    wheels.mkdir()
    repack("phrasemill", wheels)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheels))
    venv.create(node, symlinks=True)
    emr_config(python=node / f"bin/python3.{sys.version_info.minor}", architecture=os.uname().machine)
    (node / "bin/aws").write_text(AWS_S3_CP)
    (node / "bin/aws").chmod(0o755)
    (node / "spark-defaults.conf").write_text(f"spark.master {cluster.master}\nspark.cores.max 1\n")

    def run_the_step():
        env = spark_environment() | {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
        env |= {"PATH": f"{node}/bin:{env['PATH']}", "SPARK_CONF_DIR": str(node), "SPARK_LOCAL_IP": "127.0.0.1"}
        env |= {"TMPDIR": str(node)}
        [step] = account.asked("RunJobFlow")[0]["Steps"]
        done = subprocess.run(step["HadoopJarStep"]["Args"], cwd=node, env=env, capture_output=True, timeout=900)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()[-5000:]

    account.meanwhile = run_the_step
    account.starts_a_cluster()
    account.runs_the_step()
    account.expects_termination()
    stop_list = write_table(tmp_path / "stop.txt", [["the"], ["york"]])
    build(tmp_path, engine="emr", work_dir=s3, stopwords=stop_list, out=tmp_path / "emr.tsv")
    build(tmp_path, stopwords=stop_list, out=tmp_path / "local.tsv")
    result = (tmp_path / "emr.tsv").read_bytes()
    assert result == (tmp_path / "local.tsv").read_bytes()
    assert b"united states" in result
    assert b"new york" not in result
