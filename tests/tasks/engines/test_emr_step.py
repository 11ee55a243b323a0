"""The step's exact arguments and uploads, run on the standalone cluster by EMR's Python with nothing installed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from phrasemill.engines.emr.settings import Settings
from tests.running import build, write_table
from tests.servers.programs import tool
from tests.servers.spark import spark_environment

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("spark")]

AWS_S3_CP = f"""#!{sys.executable}
import sys, boto3
*command, source, target = sys.argv[1:]
assert command == ["s3", "cp", "--only-show-errors"]
boto3.client("s3").download_file(*source.removeprefix("s3://").split("/", 1), target)
"""


def test_the_step_gives_the_local_engines_bytes(cluster, s3, account, emr_config, tmp_path, monkeypatch):
    node = tmp_path / "node"
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tool("emr/wheels")))
    subprocess.run([tool("emr/bin/python"), "-m", "venv", "--without-pip", node], check=True)
    emr_config(python=node / "bin" / Path(Settings.python).name, architecture=os.uname().machine)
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
