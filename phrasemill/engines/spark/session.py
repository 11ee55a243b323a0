"""Starting and ending a Spark application, and what its executors can hold."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import phrasemill
from phrasemill.budget import IMPORTS, LEAST_MEMORY, MB, WORKING_COPIES, Budget
from phrasemill.engines.archives import zipped
from phrasemill.engines.errors import ClusterError
from phrasemill.engines.spark import executor
from phrasemill.engines.spark.masters import check_master, is_local, is_on_this_machine

JVM_BYTES = 256 * MB
"""What an executor's JVM uses of its memory. It holds no rows, so the rest is for its Python workers."""
PYSPARK_BYTES = 48 * MB
"""An allowance, not a measurement, for what a Python worker takes beyond a local run."""
LEAST_PER_WORKER = LEAST_MEMORY + PYSPARK_BYTES
MOST_PARTITION_BYTES = 256 * MB
FINEST_ROW_GROUP_BYTES = MB // 8
DEFAULTS = {
    "spark.log.level": "ERROR",
    # A standalone executor would else take all cores of its machine, and still only one executor's memory.
    "spark.executor.cores": "1",
    "spark.executor.memory": "1g",
    "spark.driver.maxResultSize": "0",
}
"""Spark's own configuration (spark-defaults.conf, spark-submit) wins over these."""


@dataclass(frozen=True)
class ClusterBudget(Budget):
    @property
    def part_bytes(self) -> int:
        """After a shuffle every job reads from every part, so larger parts mean fewer requests."""
        return min(self.partition_bytes, 128 * MB)

    @property
    def row_group_bytes(self) -> int:
        """After a shuffle, a step has no more jobs than a part has row groups. Many cores need finer ones."""
        coarse = super().row_group_bytes
        return min(coarse, max(2 * coarse // self.threads, FINEST_ROW_GROUP_BYTES))


@dataclass(frozen=True)
class Session:
    context: Any
    code: executor.Code

    @property
    def last_attempt(self) -> int:
        return (
            0 if is_local(self.context.master) else int(self.context.getConf().get("spark.task.maxFailures", "4")) - 1
        )

    def budget(self, local_memory: int) -> Budget:
        """Each core has a Python worker of its own. A local master has no executors, so they share `local_memory`."""
        cores = self.context.defaultParallelism
        share = max(local_memory // cores, LEAST_PER_WORKER) if is_local(self.context.master) else self._worker_memory()
        return ClusterBudget(cores, min((share - IMPORTS - PYSPARK_BYTES) // WORKING_COPIES, MOST_PARTITION_BYTES))

    def _worker_memory(self) -> int:
        conf = self.context.getConf()
        workers = max(int(conf.get("spark.executor.cores")) // int(conf.get("spark.task.cpus", "1")), 1)
        memory = conf.get("spark.executor.memory")
        megabytes = self.context._jvm.org.apache.spark.network.util.JavaUtils.byteStringAsMb(memory)
        share: int = (megabytes * MB - JVM_BYTES) // workers
        if share < LEAST_PER_WORKER:
            least = (JVM_BYTES + workers * LEAST_PER_WORKER) // MB
            raise ClusterError(
                f"spark.executor.memory is {memory}, too little for {workers} tasks at a time. "
                f"Give it at least {least}m, or lower spark.executor.cores"
            )
        return share


@contextmanager
def spark_session(master: str, name: str) -> Iterator[Session]:
    check_master(master)
    try:
        from py4j.protocol import Py4JError  # type: ignore[import-untyped, unused-ignore]
        from pyspark import cloudpickle
        from pyspark.errors import PySparkRuntimeError
    except ImportError:
        raise ClusterError("--engine spark needs PySpark. Install phrasemill with its spark extra") from None
    warnings.filterwarnings("ignore", "PySpark .* pandas")  # No job uses it.
    with ExitStack() as stack:
        try:
            with _environment(master), _own_interrupt_handler():
                context = stack.enter_context(_context(master, name))
            files = executor.package_files(Path(phrasemill.__file__).parent)
            code = executor.Code(executor.digest(files), context.broadcast(zipped(files)))
            cloudpickle.register_pickle_by_value(executor)
            # Until an executor has joined, the cluster's cores are unknown.
            context._jsc.parallelize([0], 1).count()
        except PySparkRuntimeError as error:
            advice = "Check --spark-master, and that Java 17 or later is on the PATH or in JAVA_HOME"
            raise ClusterError(f"Spark did not start ({error}). {advice}") from None
        except Py4JError as error:
            raise ClusterError(f"Spark did not start on {master}: {cause_of(error)}. Check --spark-master") from None
        yield Session(context, code)


def cause_of(error: Exception) -> str:
    """A Java exception's message, without the stack trace."""
    lines = str(error).splitlines()
    return "\n".join(line.removeprefix(": ") for line in lines[len(lines) > 1 :] if line and line[0] != "\t")


def _context(master: str, name: str) -> Any:
    from pyspark import SparkConf, SparkContext

    # Only a running JVM has read the user's configuration.
    SparkContext._ensure_initialized()
    conf = SparkConf().setMaster(master).setAppName(name).set("spark.python.worker.reuse", "true")
    conf.set("spark.ui.showConsoleProgress", "false")
    for key, value in DEFAULTS.items():
        conf.setIfMissing(key, value)
    return SparkContext(conf=conf)


@contextmanager
def _environment(master: str) -> Iterator[None]:
    """Spark's ports, its UI among them, ask for no password. They stay on loopback unless other machines need them."""
    wanted = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    added = {name: wanted[name] for name in wanted.keys() - os.environ} if is_on_this_machine(master) else {}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]


@contextmanager
def _own_interrupt_handler() -> Iterator[None]:
    """PySpark puts in a handler of Ctrl-C that outlives its context, and then fails."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
