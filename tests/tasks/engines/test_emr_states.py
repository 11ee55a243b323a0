"""The client's conduct as a cluster goes through its states. Here the local engine does the cluster's work."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import luigi
import pytest
from luigi.task_register import Register

from phrasemill.engines.emr.service import ATTEMPTS
from phrasemill.engines.errors import ClusterError
from phrasemill.storage import store_for
from tasks import engines
from tasks.emr import following
from tasks.emr.twins import Twins
from tests.emr_account import CLUSTER, STEP
from tests.running import build, write_table
from workflows import RankAllLists, RankPhrases
from workflows.report import BuildReport

ROWS = [("white house", 1990, 10), ("the house", 1990, 90), ("x y", 1990, 100), ("a b", 1980, 3), ("c d", 1980, 1)]


@pytest.fixture
def options(tmp_path, s3, account, monkeypatch):
    monkeypatch.setattr(following, "upload_dependencies", lambda wanted, settings, to: store_for(to).write(to, b""))
    corpus = write_table(tmp_path / "corpus/counts.tsv", ROWS)
    options = {"lang": "eng", "corpus": corpus.parent, "work_dir": s3, "engine": "emr", "out": tmp_path / "out.tsv"}

    def do_the_order():
        [bundle] = (file.address for file in store_for(s3).walk(s3) if file.address.endswith("bundle.zip"))
        with monkeypatch.context() as patch:  # As in another process: with its own locks, and its own end.
            patch.setattr(engines, "release", lambda: None)
            patch.setattr("tempfile.tempdir", str(tmp_path))
            for task in json.loads(ZipFile(io.BytesIO(store_for(s3).read(bundle))).read("order.json"))["tasks"]:
                assert not any(text.startswith("/") for text in task["options"].values())
                assert luigi.build([Register.get_task_cls(task["name"])(**task["options"])], local_scheduler=True)

    account.meanwhile = do_the_order
    return options


def failure_of(folder, options):
    with pytest.raises(ClusterError) as raised:
        build(folder, **options)
    assert not options["out"].exists()
    return str(raised.value)


def expected(folder, options):
    here = options | {"engine": "local", "work_dir": folder / "work", "out": folder / "expected.tsv"}
    content = Path(build(folder, **here).output().path).read_bytes()
    assert content
    return content


def test_success_fetches_the_result_and_ends_the_cluster(tmp_path, account, options):
    options["stopwords"] = write_table(tmp_path / "stop.txt", [["x"]])
    account.starts_a_cluster()
    account.runs_the_step()
    account.expects_termination()
    assert build(tmp_path, **options).complete()
    assert options["out"].read_bytes() == expected(tmp_path, options)
    assert b"x y" not in options["out"].read_bytes()

    # A lost result is fetched again, with no cluster.
    options["out"].unlink()
    build(tmp_path, **options)
    assert options["out"].read_bytes() == expected(tmp_path, options)
    assert len(account.asked("RunJobFlow")) == 1

    # If the scores are lost too, the cluster has work again, though it still has its result.
    options["out"].unlink()
    store_for(options["work_dir"]).delete_folder(f"{options['work_dir']}/ScorePhrases")
    account.starts_a_cluster()
    account.runs_the_step()
    account.expects_termination()
    build(tmp_path, **options)
    assert options["out"].read_bytes() == expected(tmp_path, options)


def test_all_lists_share_one_cluster(tmp_path, account, options):
    write_table(tmp_path / "eng/counts.tsv", ROWS)
    write_table(tmp_path / "heb/counts.tsv", [("בית ספר", 1990, 3)])
    account.starts_a_cluster()
    account.runs_the_step()
    account.expects_termination()
    task = RankAllLists(corpus=tmp_path / "{lang}", work_dir=options["work_dir"], engine="emr")
    assert luigi.build([task], local_scheduler=True)
    assert [wanted.output().exists() for wanted in task.requires()] == [True] * 4


def test_a_report_on_local_texts_is_fetched(tmp_path, account, options):
    texts = write_table(tmp_path / "texts/speech.txt", [["Free trade helps. Free trade and human rights."]]).parent
    metadata = write_table(texts / "years.tsv", [("file", "year"), ("speech.txt", 1995)])
    account.starts_a_cluster()
    account.runs_the_step()
    account.expects_termination()
    options |= {"corpus": texts, "metadata": metadata, "other_measures": "npmi", "out": tmp_path / "report.html"}
    assert build(tmp_path, BuildReport, **options).complete()
    assert "free trade" in options["out"].read_text()


def test_a_failed_step_shows_its_reason_and_log(tmp_path, account, options):
    account.starts_a_cluster()
    details = {"Reason": "Out of memory", "Message": "killed by YARN", "LogFile": "s3://logs/stderr.gz"}
    account.reports("TERMINATING", "FAILED", {"Code": "STEP_FAILURE"}, FailureDetails=details)
    account.expects_termination()
    assert "Out of memory: killed by YARN\nLogs: s3://logs/stderr.gz" in failure_of(tmp_path, options)


def test_the_steps_own_words_come_before_those_of_emr(tmp_path, account, options):
    note = Twins(RankPhrases(**options)).launch.file("failure.txt")
    account.meanwhile = lambda: store_for(note).write(note, b"a.tsv, line 3: no count")
    account.starts_a_cluster()
    account.reports("RUNNING", "RUNNING")
    account.reports("RUNNING", "FAILED", FailureDetails={"Reason": "Unknown Error."})
    account.expects_termination()
    assert f"line 3: no count\nLogs: s3://logs/emr/{CLUSTER}/steps/{STEP}/" in failure_of(tmp_path, options)


@pytest.mark.parametrize(("code", "step"), [("BOOTSTRAP_FAILURE", "CANCELLED"), ("INSTANCE_FAILURE", "RUNNING")])
def test_a_failed_bootstrap_or_a_lost_cluster_shows_why(tmp_path, account, options, code, step):
    account.meanwhile = lambda: None
    account.starts_a_cluster()
    account.reports("BOOTSTRAPPING", "PENDING")
    account.reports("TERMINATED_WITH_ERRORS", step, {"Code": code, "Message": "on i-1"})
    account.expects_termination()
    assert f"{code}: on i-1\nLogs: s3://logs/emr/{CLUSTER}/" in failure_of(tmp_path, options)


def test_a_completed_step_that_left_no_checkpoint_is_no_success(tmp_path, account, options):
    account.starts_a_cluster()
    account.reports("TERMINATING", "COMPLETED")
    account.expects_termination()
    assert "checkpoint is missing" in failure_of(tmp_path, options)


def test_throttling_is_waited_out(tmp_path, account, options):
    account.throttles("list_clusters")
    account.starts_a_cluster()
    account.throttles("describe_cluster")
    account.runs_the_step()
    account.throttles("terminate_job_flows")
    account.expects_termination()
    assert build(tmp_path, **options).complete()


def test_endless_throttling_is_an_error_that_still_ends_the_cluster(tmp_path, account, options):
    account.starts_a_cluster()
    for _ in range(ATTEMPTS):
        account.throttles("describe_cluster")
    account.expects_termination()
    assert "Rate exceeded" in failure_of(tmp_path, options)


def test_a_start_whose_answer_was_lost_is_not_repeated(tmp_path, account, options):
    name = Twins(RankPhrases(**options)).launch.name
    account.has_no_cluster()
    account.has_no_cluster()
    account.stubber.add_client_error("run_job_flow", "InternalServerError", http_status_code=500)
    account.lists("list_clusters", "Clusters", [(CLUSTER, name)])
    account.lists("list_steps", "Steps", [(STEP, name)])
    account.runs_the_step()
    account.expects_termination()
    assert build(tmp_path, **options).complete()


def test_a_rerun_reattaches_across_pages(tmp_path, account, options):
    twins = Twins(RankPhrases(**options))
    name, bundle = twins.launch.name, twins.launch.file("bundle.zip")
    store_for(bundle).write(bundle, following.bundle(twins.order()))  # By the client that was killed.
    account.lists("list_clusters", "Clusters", [("j-OTHER", "phrasemill-other")], [(CLUSTER, name)])
    account.lists("list_steps", "Steps", [("s-OTHER", "debugging")], [(STEP, name)])
    account.runs_the_step()
    account.expects_termination()
    build(tmp_path, **options)
    assert options["out"].read_bytes() == expected(tmp_path, options)
    assert not account.asked("RunJobFlow")


def interrupt():
    raise KeyboardInterrupt


def test_ctrl_c_ends_our_cluster(tmp_path, account, options):
    account.meanwhile = interrupt
    account.starts_a_cluster()
    account.reports("STARTING", "PENDING")
    account.expects_termination()
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, **options)


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_given_cluster_is_left_running(tmp_path, account, options, emr_config, interrupted):
    emr_config(cluster_id=CLUSTER)
    account.lists("list_steps", "Steps", [])
    account.lists("list_steps", "Steps", [])
    account.stubber.add_response("add_job_flow_steps", {"StepIds": [STEP]})
    if interrupted:
        account.meanwhile = interrupt
        account.reports("RUNNING", "RUNNING")
        account.stubber.add_response("cancel_steps", {}, {"ClusterId": CLUSTER, "StepIds": [STEP]})
        with pytest.raises(KeyboardInterrupt):
            build(tmp_path, **options)
    else:
        account.runs_the_step()
        assert build(tmp_path, **options).complete()
    assert account.asked("AddJobFlowSteps")[0]["Steps"][0]["ActionOnFailure"] == "CONTINUE"
    assert not account.asked("TerminateJobFlows")
