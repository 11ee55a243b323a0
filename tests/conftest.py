"""Fixtures for the whole suite, and an environment in which no test can reach a real service."""

import os
import socket
import uuid
from pathlib import Path

import pytest

from tests.servers.s3 import ACCESS_KEY, SECRET_KEY, running_s3
from tests.servers.web import Proxy, WebServer


def pytest_configure(config):
    """Set before collection, so that fixtures of every scope and every subprocess inherit it."""
    # Bound and never listening: a test that forgot its server is refused at once, by a port that is ours.
    nowhere = socket.socket()
    nowhere.bind(("127.0.0.1", 0))
    config.add_cleanup(nowhere.close)
    for name in list(os.environ):
        if name.startswith(("AWS_", "PHRASEMILL_GOOGLE_")):
            del os.environ[name]
    address = f"http://127.0.0.1:{nowhere.getsockname()[1]}"
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ACCESS_KEY_ID=ACCESS_KEY,
        AWS_SECRET_ACCESS_KEY=SECRET_KEY,
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        BOTO_CONFIG=os.devnull,
        AWS_ENDPOINT_URL=address,
        PHRASEMILL_GOOGLE_URL=address,
        PHRASEMILL_SCHEDULER_PORT=str(nowhere.getsockname()[1]),
        no_proxy=",".join(
            filter(None, ["127.0.0.1", "localhost", os.environ.get("no_proxy") or os.environ.get("NO_PROXY")])
        ),
    )


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    with running_s3(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def s3(s3_server, monkeypatch):
    """The address of a fresh bucket, which this process and its children can reach."""
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_server.endpoint)
    bucket = f"test-{uuid.uuid4().hex}"
    s3_server.client.create_bucket(Bucket=bucket)
    return f"s3://{bucket}"


@pytest.fixture
def s3_proxy(s3, s3_server, monkeypatch):
    """Stands before the `s3` bucket, records requests, and fails as its `faults` say."""
    with Proxy(s3_server.endpoint) as proxy:
        monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.address)
        yield proxy


@pytest.fixture
def web(monkeypatch):
    """Serves its `files`, fails as its `faults` say, and stands in for Google Storage."""
    with WebServer() as server:
        monkeypatch.setenv("PHRASEMILL_GOOGLE_URL", server.address)
        yield server
