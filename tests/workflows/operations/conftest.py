import socket

import pytest

from tests.operating import SlowRelease, usual, write_corpus
from tests.running import build
from tests.servers import free_port
from tests.servers.luigid import running_luigid


@pytest.fixture(autouse=True)
def no_luigid(monkeypatch):
    """The usual port is one of ours on which nothing listens, so a developer's own luigid is never asked."""
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PHRASEMILL_SCHEDULER_PORT", str(nowhere.getsockname()[1]))
        yield nowhere.getsockname()[1]


@pytest.fixture
def luigid(no_luigid, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("PHRASEMILL_SCHEDULER_PORT", str(port))
    with running_luigid(tmp_path, port) as server:
        yield server


@pytest.fixture
def finished(tmp_path):
    """A folder with a corpus, a work dir and the result of one run."""
    write_corpus(tmp_path)
    build(tmp_path, **usual(tmp_path))
    return tmp_path


@pytest.fixture
def release(monkeypatch):
    with SlowRelease() as server:
        monkeypatch.setenv("PHRASEMILL_GOOGLE_URL", server.address)
        yield server
        server.gate.set()
