import gzip
import ssl

import pytest
import trustme

from phrasemill.storage import store_for
from tests.operating import assert_refused, from_scratch, phrasemill, random_rows, steps_run, succeed, usual
from tests.running import luigi_command, run, write_table
from tests.sequencefile_writer import write_sequencefile
from tests.servers.s3 import running_s3
from tests.servers.web import WebServer

ROWS = random_rows(0, 2000)


def lines(layout, rows=ROWS):
    return [layout.format(*row).encode() for row in rows]


def packed(layout="{}\t{}\t{}\t{}\n", rows=ROWS):
    return gzip.compress(b"".join(lines(layout, rows)))


@pytest.fixture
def expected(tmp_path):
    write_table(tmp_path / "corpus/all.tsv", ROWS)
    return from_scratch(tmp_path)


@pytest.mark.services
def test_corpus_work_dir_and_result_can_all_lie_on_s3(tmp_path, s3, s3_proxy, expected):
    store, places = store_for(s3), {"corpus": f"s3n{s3[2:]}/in", "work_dir": f"{s3}/work", "out": f"{s3}/out.tsv"}
    store.write(f"{s3}/in/0.gz", packed(rows=ROWS[:900]))
    succeed(tmp_path, **places)
    store.write(f"{s3}/in/1.gz", packed(rows=ROWS[900:]))
    s3_proxy.faults.extend([None, 503, None, "drop", None, "short"])
    assert "in 1 shard, 1 already read" in succeed(tmp_path, **places).stderr
    assert store.read(f"{s3}/out.tsv") == expected

    assert phrasemill(tmp_path, "prune", "--work-dir", f"{s3}/work").returncode == 0
    assert len([file for file in store.walk(f"{s3}/work") if file.address.endswith("manifest.json")]) == 8
    assert not steps_run(succeed(tmp_path, **places).stderr)
    store.delete([f"{s3}/out.tsv", *(file.address for file in store.walk(f"{s3}/work/ScorePhrases"))])
    assert steps_run(succeed(tmp_path, **places).stderr) == ["ScorePhrases", "RankPhrases"]
    assert store.read(f"{s3}/out.tsv") == expected


def test_an_https_corpus_is_read_through_faults(tmp_path, expected, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    server = WebServer()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.files["/counts.gz"] = packed()
    server.faults.extend([503, None, "reset", "short", "drop"])
    address = f"https://127.0.0.1:{server.server_port}"
    with server:
        assert "KB in 1 shard" in succeed(tmp_path, corpus=f"{address}/counts.gz?token=secret").stderr
        assert not server.faults
        assert_refused(run(luigi_command(**usual(tmp_path, corpus=f"{address}/absent.gz")), tmp_path), "absent.gz")
    assert (tmp_path / "out.tsv").read_bytes() == expected
    assert not [file for file in tmp_path.glob("work/**/*.json") if "secret" in file.read_text()]


@pytest.mark.services
def test_google_2009_is_read_from_its_public_bucket(tmp_path, expected, monkeypatch):
    write_sequencefile(tmp_path / "counts", lines("{}\t{}\t{}\t1\t{}"))
    bucket = "datasets.elasticmapreduce"
    with running_s3(tmp_path) as server:  # Its own, since the bucket's name is fixed.
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.endpoint)
        server.create_public_bucket(bucket)
        key = "ngrams/books/20090715/eng-us-all/2gram/data"
        server.client.put_object(Bucket=bucket, Key=key, Body=(tmp_path / "counts").read_bytes(), ACL="public-read")
        succeed(tmp_path, corpus="google-2009")
    assert (tmp_path / "out.tsv").read_bytes() == expected


@pytest.mark.parametrize(
    ("release", "name", "layout"),
    [
        ("google-2012", "googlebooks-eng-us-all-2gram-20120701-q{letter}.gz", "{}\t{}\t{}\t{}\n"),
        ("google-2020", "20200217/eng-us/2-0000{index}-of-00002.gz", "{}\t{},{},{}\n"),
    ],
)
def test_later_releases_are_read_under_their_real_names(tmp_path, web, expected, release, name, layout):
    for index, letter in enumerate("ab"):
        web.files[f"/books/ngrams/books/{name.format(index=index, letter=letter)}"] = packed(layout, ROWS[index::2])
    web.faults.extend([503, None, "reset"])
    assert "KB in 2 shards" in succeed(tmp_path, corpus=release).stderr
    assert (tmp_path / "out.tsv").read_bytes() == expected
