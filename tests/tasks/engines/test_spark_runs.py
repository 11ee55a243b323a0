"""Whole commands on the standalone cluster, with their work dir on S3."""

import json
import urllib.request

import pytest

from phrasemill.storage import store_for
from tests.running import build, run_luigi
from tests.servers.spark import WatchedS3

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("spark")]


def on_spark(cluster, folder, work_dir, **options):
    out = folder / "spark.tsv"
    done = run_luigi(folder, engine="spark", spark_master=cluster.master, work_dir=work_dir, out=out, **options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("starting Spark") == 1
    return out.read_bytes(), done.stderr


def locally(folder, **options):
    build(folder, out=folder / "local.tsv", **options)
    content = (folder / "local.tsv").read_bytes()
    assert content.count(b"\n") > 100
    return content


def test_npmi_is_the_same_when_executors_are_killed_during_a_step(cluster, java, s3, tmp_path, monkeypatch):
    killed = []

    def kill_before_the_receipt(request):
        if request.method == "PUT" and "/MergeCounts/" in request.path and ".json" in request.path and not killed:
            killed.extend(cluster.executors())
            for executor in killed:
                executor.kill()

    monkeypatch.setattr(cluster.s3, "before", kill_before_the_receipt)
    result, _ = on_spark(cluster, tmp_path, s3, lang="heb")
    assert killed
    assert result == locally(tmp_path, lang="heb")
    # The local engine goes on from Spark's checkpoints.
    task = build(tmp_path, lang="heb", work_dir=s3, min_pmi=0.8)
    made_here = [record.step for record in task.checkpoint.manifest().history if record.run == task.run_id.name]
    assert made_here == ["RankPhrases"]
    assert store_for(s3).read(task.output().path) == locally(tmp_path, lang="heb", min_pmi=0.8)


def test_keyphrase_is_the_same_and_no_rows_pass_the_driver(cluster, java, s3, s3_server, tmp_path, monkeypatch):
    pages = []

    def look_at_the_ui(request):
        if "/ScorePhrases/" in request.path and not pages:
            [application] = cluster.state()["activeapps"]
            with urllib.request.urlopen(f"{cluster.page}/app/?appId={application['id']}") as page:
                ui = page.read().decode().partition('">Application Detail UI')[0].rpartition('"')[2]
            for name in ("environment", "jobs"):
                with urllib.request.urlopen(f"{ui}/api/v1/applications/{application['id']}/{name}") as page:
                    pages.append(json.dumps(json.load(page)))

    monkeypatch.setattr(cluster.s3, "before", look_at_the_ui)
    with WatchedS3(s3_server.endpoint) as driver:
        monkeypatch.setenv("AWS_ENDPOINT_URL", driver.address)
        result, log = on_spark(cluster, tmp_path, s3, lang="eng", measure="keyphrase")
    assert result == locally(tmp_path, measure="keyphrase")
    assert driver.requests
    assert not [request.path for request in driver.requests if ".parquet" in request.path]
    assert "MergeCounts" in pages[1]
    assert "testing-secret" not in "".join([log, *pages])
