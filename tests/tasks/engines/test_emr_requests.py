import json

import pytest
from moto.server import ThreadedMotoServer

from phrasemill.engines.emr.service import Emr
from phrasemill.errors import OptionError
from tasks.emr.twins import Twins
from tests.running import luigi_command, run
from workflows import RankPhrases

OPTIONS = {"lang": "eng", "corpus": "google-2009", "engine": "emr", "work_dir": "s3://bucket/work"}


def launch(**options):
    return Twins(RankPhrases(**OPTIONS | options)).launch


@pytest.fixture
def moto(monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    yield
    server.stop()


def test_moto_starts_and_ends_the_configured_cluster(emr_config, moto):
    emr_config(release="emr-7.12.0", worker_type="c6i.4xlarge", workers=5, spot="yes", subnet="subnet-1a")
    emr_config(service_role="service", instance_profile="nodes", log_uri="s3://logs/here")
    emr = Emr(launch())
    ids = emr.start()
    cluster = emr.client.describe_cluster(ClusterId=ids.cluster)["Cluster"]
    groups = emr.client.list_instance_groups(ClusterId=ids.cluster)["InstanceGroups"]
    emr.end(ids)
    assert emr.status(ids).ended
    machines = cluster["Ec2InstanceAttributes"]
    assert (cluster["ReleaseLabel"], cluster["ServiceRole"]) == ("emr-7.12.0", "service")
    assert (machines["IamInstanceProfile"], machines["Ec2SubnetId"]) == ("nodes", "subnet-1a")
    assert (cluster["LogUri"], cluster["AutoTerminate"]) == ("s3://logs/here", True)
    assert {(g["InstanceType"], g["RequestedInstanceCount"], g["Market"]) for g in groups} == {
        ("m6i.xlarge", 1, "ON_DEMAND"),
        ("c6i.4xlarge", 5, "SPOT"),
    }


def test_moto_takes_a_step_for_a_given_cluster(emr_config, moto):
    client = Emr(launch()).client
    request = launch().request()[1] | {"Steps": [], "Name": "theirs"}
    request["Instances"]["KeepJobFlowAliveWhenNoSteps"] = True
    emr_config(cluster_id=client.run_job_flow(**request)["JobFlowId"])
    ids = Emr(launch()).start()
    assert client.describe_step(ClusterId=ids.cluster, StepId=ids.step)["Step"]["Name"] == launch().name


def test_a_dry_run_prints_the_request_and_contacts_nothing(tmp_path, s3_proxy):
    (tmp_path / "luigi.cfg").write_text("[emr]\nidle_seconds = 120\n")
    options = OPTIONS | {"corpus": f"{s3_proxy.address}/2gram.gz?signature=hush"}
    done = run([*luigi_command(**options), "--dry-run"], tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["run_job_flow"]["AutoTerminationPolicy"] == {"IdleTimeout": 120}
    assert "hush" not in done.stdout + done.stderr
    assert not s3_proxy.requests


def test_only_the_same_result_shares_a_cluster():
    assert launch().name == launch(memory="8GB").name != launch(top=5).name


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({"worker": 3}, {}, r"no option worker in \[emr\]. Did you mean workers"),
        ({"idle_seconds": 5}, {}, "idle_seconds = 5 .* from 60"),
        ({"release": "emr-6.15.0"}, {}, "release 7 or later"),
        ({}, {"work_dir": "here"}, "needs --work-dir s3://"),
        ({}, {"stopwords": "missing.txt"}, "--stopwords .*missing.txt: no such file"),
        ({}, {"engine": "local"}, "goes with no other engine"),
    ],
)
def test_what_cannot_work_is_refused(emr_config, settings, options, message):
    emr_config(**settings)
    with pytest.raises(OptionError, match=message):
        RankPhrases(**OPTIONS | options, dry_run=True)
