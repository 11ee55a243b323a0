"""The compose stack without containers: each service's own command, on loopback and on ports that are free."""

import json
import os
import re
import subprocess
import urllib.request
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path

import boto3
import pytest

from tests.running import BIN, build
from tests.servers import free_port
from tests.servers.programs import eventually, program, running
from tests.servers.spark import spark_environment

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("spark")]

REPOSITORY = Path(__file__).parents[1]
SECRET = "a-test-secret"


def compose_config(**env):
    command = [program("docker-compose"), "--env-file", os.devnull, "--profile", "spark", "config", "--format", "json"]
    return subprocess.run(command, cwd=REPOSITORY, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(S3_SECRET=SECRET, ENGINE="spark")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def test_there_is_no_default_password():
    done = compose_config()
    assert done.returncode
    assert "choose a password" in done.stderr


def test_services_are_unprivileged_watched_and_published_on_loopback_only(services):
    assert {service["user"] for service in services.values()} == {"1000:1000"}
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["bucket"]


def test_each_services_command_runs_and_the_runner_makes_the_list(services, tmp_path):
    ports = defaultdict(free_port)

    def here(text, name="runner"):
        text = re.sub(r"0\.0\.0\.0|^spark-master$|(?<=//)(s3|scheduler|spark-master)(?=:)", "127.0.0.1", text)
        text = re.sub(r"\b(1?[789][0-9]{3})\b", lambda port: str(ports[port[0]]), text)
        return text.replace("/data", str(tmp_path / name)).replace("/etc/phrasemill", str(tmp_path))

    for name in ("cron.yaml", "luigi.cfg"):
        (tmp_path / name).write_text(here((REPOSITORY / "docker" / name).read_text()))
    # One executor, since two would only take longer to start.
    (tmp_path / "spark-defaults.conf").write_text("spark.cores.max 1")
    image = os.environ | spark_environment() | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_CONF_DIR": str(tmp_path)}
    folders = [BIN, *(program(name).parent for name in ("weed", "yacron", "curl"))]
    image |= {"PATH": os.pathsep.join([*map(str, folders), image["PATH"]]), "TMPDIR": str(tmp_path)}

    with ExitStack() as stack:
        for name in TopologicalSorter({n: s.get("depends_on", ()) for n, s in services.items()}).static_order():
            service, log = services[name], tmp_path / f"{name}.log"
            (tmp_path / name).mkdir()
            env = image | {key: here(value, name) for key, value in service.get("environment", {}).items()}
            command = [here(word, name) for word in service["command"]]
            process = stack.enter_context(running(command, log, env=env, cwd=tmp_path / name))
            if check := service.get("healthcheck"):
                probe = partial(subprocess.run, list(map(here, check["test"][1:])), env=env, capture_output=True)
                eventually(lambda probe=probe: probe().returncode == 0, log.read_text)
            else:
                assert process.wait(120) == 0, log.read_text()

        log = tmp_path / "runner.log"
        eventually(lambda: "exit code" in log.read_text(), log.read_text, seconds=600)
        assert "exit code 0" in log.read_text(), log.read_text()
        endpoint = here("http://s3:8333")
        s3 = boto3.Session("phrasemill", SECRET).client("s3", endpoint_url=endpoint)
        expected = Path(build(tmp_path, lang="heb").output().path)
        result = s3.get_object(Bucket="phrasemill", Key=f"work/results/{expected.name}")["Body"].read()
        assert result == expected.read_bytes()
        with pytest.raises(OSError, match="403"):
            urllib.request.urlopen(f"{endpoint}/phrasemill/work/results/{expected.name}")

        with urllib.request.urlopen(here("http://scheduler:8082/api/graph")) as answer:
            tasks = json.load(answer)["response"].values()
        [spark_ui] = {task["tracking_url"] for task in tasks if task["name"] != "RankAllLists"}
        assert re.fullmatch(r"http://(127\.0\.0\.1|localhost):\d+", spark_ui)
        with urllib.request.urlopen(here("http://scheduler:8082/history")) as page:
            assert b"MergeCounts" in page.read()
