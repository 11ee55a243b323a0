"""A standalone Spark cluster on loopback: a master and two workers, each a process of its own."""

import json
import os
import urllib.request
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tests.servers import free_port
from tests.servers.programs import eventually, program, running
from tests.servers.web import Proxy

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def spark_environment():
    home = Path(find_spec("pyspark").origin).parent
    path = os.pathsep.join([str(program("java").parent), str(home / "bin"), os.environ["PATH"]])
    return {"PATH": path, "SPARK_HOME": str(home), "JAVA_TOOL_OPTIONS": QUICK_START}


class WatchedS3(Proxy):
    def before(self, request):
        """Replace it to act at an exact moment of a step."""

    def answer(self, request):
        self.before(request)
        return super().answer(request)


@dataclass
class Cluster:
    master: str
    page: str
    workers: list
    s3: WatchedS3
    """What stands between the executors and the S3 server."""

    def state(self):
        with urllib.request.urlopen(f"{self.page}/json/", timeout=30) as answer:
            return json.load(answer)

    def executors(self):
        return [child for worker in self.workers for child in worker.children()]


@contextmanager
def running_spark(folder, s3_endpoint):
    port, page_port = free_port(), free_port()
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:
        s3 = stack.enter_context(WatchedS3(s3_endpoint))
        own = {"SPARK_LOCAL_IP": "127.0.0.1", "AWS_ENDPOINT_URL": s3.address, "TMPDIR": str(folder)}
        own |= {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false", "SPARK_LOCAL_DIRS": str(folder)}
        env = os.environ | spark_environment() | own

        def start(name, role, *arguments):
            command = ["spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1", *map(str, arguments)]
            return stack.enter_context(running(command, folder / f"{name}.log", env=env, cwd=folder))

        start("master", "master.Master", "--port", port, "--webui-port", page_port)
        size = ["--cores", 1, "--memory", "1g", "--webui-port", 0]
        workers = [start(name, "worker.Worker", *size, "--work-dir", folder / name, master) for name in ("one", "two")]
        cluster = Cluster(master, f"http://127.0.0.1:{page_port}", workers, s3)
        eventually(lambda: cluster.state()["aliveworkers"] == 2, (folder / "master.log").read_text)
        yield cluster
