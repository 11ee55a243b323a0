from types import SimpleNamespace

import boto3
import pytest
import tenacity
from luigi.configuration import get_config

from phrasemill.engines.emr import service
from tasks.emr import following
from tests.emr_account import Account
from tests.servers.spark import running_spark, spark_environment


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, s3_server):
    with running_spark(tmp_path_factory.mktemp("spark"), s3_server.endpoint) as running:
        yield running


@pytest.fixture
def java(monkeypatch):
    for name, value in spark_environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def emr_config():
    config = get_config()
    yield lambda **settings: [config.set("emr", name, str(value)) for name, value in settings.items()]
    config.remove_section("emr")


@pytest.fixture
def account(monkeypatch):
    """The scripted EMR. S3 stays real."""
    account, real_client = Account(boto3.Session().client("emr")), boto3.Session.client

    def client(session, name, *args, **kwargs):
        return account.client if name == "emr" else real_client(session, name, *args, **kwargs)

    monkeypatch.setattr(boto3.Session, "client", client)
    monkeypatch.setattr(service, "PAUSE", tenacity.wait_none())
    monkeypatch.setattr(following, "time", SimpleNamespace(sleep=lambda seconds: account.meanwhile()))
    yield account
    account.stubber.assert_no_pending_responses()
