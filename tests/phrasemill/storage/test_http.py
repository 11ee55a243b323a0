import base64
import gzip
import os
import random
import traceback

import pytest

from phrasemill.errors import StorageError
from phrasemill.storage.http import HttpStore
from tests.servers.web import WebServer

CONTENT = random.Random(1).randbytes(3_000_000)
store = HttpStore()


@pytest.mark.parametrize(
    "lacks", [(), ("etags",), ("ranges",), ("ranges", "etags"), ("ranges", "etags", "lengths")], ids=str
)
def test_a_plain_server_is_read_right_and_a_change_is_noticed(web, lacks):
    for feature in lacks:
        setattr(web, feature, False)
    web.files["/a"] = CONTENT
    entry = store.stat(f"{web.address}/a")
    assert (entry.size, entry.splittable) == (len(CONTENT), "ranges" not in lacks)
    web.faults.append("short")
    with store.open(entry) as file:
        file.seek(1_000_000)
        assert file.read() == CONTENT[1_000_000:]
        file.seek(3)
        assert file.read(5) == CONTENT[3:8]
    assert store.stat(entry.address) == entry
    web.files["/a"] = CONTENT[::-1]
    assert store.stat(entry.address) != entry


def test_a_server_without_ranges_sends_the_file_once(web):
    web.ranges, web.files["/a"] = False, CONTENT
    with store.open(store.stat(f"{web.address}/a")) as file:
        file.read(10)
        file.seek(2_900_000)
        assert file.read() == CONTENT[2_900_000:]
    assert len(web.requests) == 2


def test_the_modification_time_serves_as_a_version(web):
    web.etags, web.files["/a"] = False, CONTENT
    web.headers["Last-Modified"] = "Fri, 02 Jan 1970 00:00:00 GMT"
    entry = store.stat(f"{web.address}/a")
    assert (entry.modified, len(web.requests)) == (86400, 1)
    web.headers["Last-Modified"] = "Sat, 03 Jan 1970 00:00:00 GMT"
    with pytest.raises(StorageError, match="changed while"):
        store.open(entry).read()


def test_missing_and_empty_files(web):
    web.files["/empty"] = b""
    assert (store.stat(f"{web.address}/a"), store.read(f"{web.address}/a")) == (None, None)
    assert store.open(store.stat(f"{web.address}/empty")).read() == b""


def test_a_gzip_file_arrives_as_stored(web):
    web.files["/a.gz"] = gzip.compress(b"a b\t1990\t3\n" * 99)
    web.headers["Content-Encoding"] = "gzip"
    assert store.open(store.stat(f"{web.address}/a.gz")).read() == web.files["/a.gz"]


def test_a_password_goes_to_its_own_server_only(web):
    with WebServer() as other:
        other.files["/b"], web.redirects["/a"] = b"content", f"{other.address}/b"
        entry = store.stat(web.address.replace("//", "//me:p%40ss@") + "/a")
        assert store.open(entry).read() == b"content"
    assert web.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]


@pytest.mark.parametrize(
    ("fault", "cause"), [(403, "403 Forbidden"), (503, "503"), ("drop", "reset"), (None, "too many redirects")]
)
def test_a_failure_names_its_cause_and_no_secret(web, monkeypatch, fault, cause):
    monkeypatch.setenv("PHRASEMILL_ATTEMPTS", "1")
    web.faults.append(fault)
    web.redirects["/a"] = "/a?signature=hidden"
    address = web.address.replace("//", "//me:hidden@") + "/a?signature=hidden"
    with pytest.raises(StorageError, match=f"Cannot read {web.address}/a.*{cause}") as failure:
        store.stat(address)
    assert "hidden" not in "".join(traceback.format_exception(failure.value))


def test_a_refused_connection_is_named(monkeypatch):
    monkeypatch.setenv("PHRASEMILL_ATTEMPTS", "1")
    with pytest.raises(StorageError, match="Connection refused"):
        store.stat(os.environ["PHRASEMILL_GOOGLE_URL"] + "/a")


def test_a_web_page_is_not_taken_for_data(web):
    web.files["/a"], web.headers["Content-Type"] = b"<html>Please sign in</html>", "text/html; charset=utf-8"
    with pytest.raises(StorageError, match="is a web page"):
        store.stat(f"{web.address}/a")


def test_the_proxy_of_the_environment_is_used(web, monkeypatch):
    with WebServer() as proxy:
        proxy.files["/a"] = b"from the proxy"
        monkeypatch.setenv("http_proxy", proxy.address)
        assert store.read(f"{web.address}/a") is None
        monkeypatch.setenv("no_proxy", "")
        assert store.read(f"{web.address}/a") == b"from the proxy"


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    import ssl

    import trustme

    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = WebServer()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.files["/a"] = CONTENT
    address = server.address.replace("http:", "https:") + "/a"
    with server:
        with pytest.raises(StorageError, match="certificate verify failed"):
            store.stat(address)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        entry = store.stat(address)
        server.faults.extend(["reset", "short"])
        assert store.open(entry).read() == CONTENT


def test_writing_is_refused(web):
    with pytest.raises(StorageError, match="read only"):
        store.write(f"{web.address}/a", b"x")
    assert web.requests == []
