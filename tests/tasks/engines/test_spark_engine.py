"""The engine's contract, in one application on the standalone cluster."""

import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock
from urllib.parse import urlsplit

import psutil
import pytest

from phrasemill.budget import MB
from phrasemill.engines.errors import ClusterError
from phrasemill.engines.spark.session import spark_session
from phrasemill.errors import InputError
from tests.cluster_jobs import BAD_ROW, Fail, FailOnce, Hang, Report
from tests.servers.programs import eventually
from tests.servers.spark import spark_environment

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("spark")]


@pytest.fixture(scope="module")
def engine(cluster, tmp_path_factory):
    from phrasemill.engines.spark.engine import SparkEngine

    conf = tmp_path_factory.mktemp("conf")
    repository = Path(__file__).parents[3]
    (conf / "spark-defaults.conf").write_text(f"spark.executorEnv.PYTHONPATH {repository}\nspark.executor.memory 900m")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (spark_environment() | {"SPARK_CONF_DIR": str(conf)}).items():
            patch.setenv(name, value)
        with spark_session(cluster.master, "test") as session:
            patch.undo()
            yield SparkEngine(session, session.budget(0), "test")


def results(engine, *jobs, progress=None):
    with engine.map(jobs, progress or Mock()) as answers:
        return list(answers)


def test_results_come_in_order_from_reused_workers_with_progress(engine):
    progress = Mock()
    weights, workers = zip(*results(engine, Report(0, 1), *map(Report, range(1, 20)), progress=progress), strict=True)
    assert weights == tuple(range(20))
    assert len(set(workers)) <= 2
    assert sorted(call.args[0] for call in progress.advance.call_args_list) == list(range(20))


def test_the_budget_follows_the_cores_and_the_configured_memory(engine):
    eventually(lambda: len(engine.session.context._jsc.sc().statusTracker().getExecutorInfos()) == 3)
    budget = engine.session.budget(local_memory=2**40)
    assert budget.threads == 2
    assert 900 * MB / 32 < budget.partition_bytes < 900 * MB / 4


def test_an_input_error_arrives_as_itself_and_stops_the_other_jobs(engine, tmp_path):
    pid_file = tmp_path / "pid"
    with pytest.raises(InputError, match=r"^a\.tsv, line 3: no count$"):  # noqa: SIM117
        with engine.map([BAD_ROW, Hang(pid_file)], Mock()) as answers:
            pid = int(eventually(pid_file.read_text))
            next(answers)
    eventually(lambda: not psutil.pid_exists(pid), seconds=60)


def test_a_storage_error_is_tried_again(engine, tmp_path):
    assert results(engine, FailOnce(tmp_path / "tried")) == ["second attempt"]


def test_a_crash_names_its_cause(engine):
    with pytest.raises(ClusterError, match=r"(?s)Spark gave up.*MemoryError: no room") as raised:
        results(engine, Fail(MemoryError("no room")))
    assert "\tat org.apache" not in str(raised.value)


def test_a_missing_dependency_names_the_python_that_lacks_it(engine):
    with pytest.raises(ClusterError, match=f"{sys.executable} on .* lacks a dependency .*numba"):
        results(engine, Fail(ImportError("No module named numba")))


def test_a_folder_that_executors_cannot_see_is_refused(engine, tmp_path):
    with pytest.raises(ClusterError, match=r"cannot see .*elsewhere.*shared disk"):
        results(replace(engine, shared_paths=(str(tmp_path / "elsewhere"),)), Report(1))


def test_the_driver_listens_on_loopback_only(engine):
    context = engine.session.context
    listening = [c.laddr for c in psutil.Process(context._gateway.proc.pid).net_connections() if c.status == "LISTEN"]
    assert urlsplit(context.uiWebUrl).port in {address.port for address in listening}
    assert {address.ip.removeprefix("::ffff:") for address in listening} <= {"127.0.0.1", "::1"}
