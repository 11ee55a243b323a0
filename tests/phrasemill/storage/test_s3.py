import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from phrasemill.errors import StorageError
from phrasemill.storage.s3 import S3Store
from phrasemill.storage.s3_upload import PART, Upload

LARGE = random.Random(1).randbytes(2 * PART + 5)
store = S3Store()


def unfinished_uploads(s3_server, s3):
    return s3_server.client.list_multipart_uploads(Bucket=s3.removeprefix("s3://"), Prefix="a").get("Uploads", [])


@pytest.mark.parametrize("size", [PART, len(LARGE)])
def test_an_upload_in_parts_outlasts_faults(s3, s3_proxy, size):
    s3_proxy.faults.extend([None, 503, None, "drop"])
    with store.create(f"{s3}/a") as file:
        file.write(LARGE[:7])
        file.write(memoryview(LARGE)[7:size])
        assert file.tell() == size
    assert not s3_proxy.faults
    assert store.read(f"{s3}/a") == LARGE[:size]


def test_an_upload_holds_about_one_part_in_memory(s3):
    store.write(f"{s3}/a", b"loads the client")
    tracemalloc.start()
    with store.create(f"{s3}/a") as file:
        for _ in range(3):
            file.write(LARGE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert store.stat(f"{s3}/a").size == 3 * len(LARGE)
    assert peak < 3 * PART


def test_parquet_can_be_written_straight_to_an_object(s3):
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.table({"phrase": ["בית ספר", "new york"]})
    with store.create(f"{s3}/a") as file:
        pq.write_table(table, file)
    assert pq.ParquetFile(store.open(store.stat(f"{s3}/a"))).read() == table


def test_a_failed_upload_is_aborted(s3, s3_server):
    with pytest.raises(KeyboardInterrupt), store.create(f"{s3}/a") as file:
        file.write(LARGE)
        assert len(unfinished_uploads(s3_server, s3)) == 1
        raise KeyboardInterrupt
    assert (store.stat(f"{s3}/a"), unfinished_uploads(s3_server, s3)) == (None, [])


def test_a_sweep_aborts_a_killed_upload_of_that_object_only(s3, s3_server):
    for name in ("a", "ab"):
        Upload(f"{s3}/{name}").write(LARGE[:PART])
    store.sweep(f"{s3}/a")
    left = s3_server.client.list_multipart_uploads(Bucket=s3.removeprefix("s3://"))["Uploads"]
    assert [upload["Key"] for upload in left] == ["ab"]


@pytest.mark.slow
def test_listing_and_deleting_go_past_one_page(s3):
    addresses = [f"{s3}/many/{number:04}" for number in range(1003)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda address: store.write(address, b""), addresses))
    assert [entry.address for entry in store.walk(f"{s3}/many")] == addresses
    store.delete(addresses)
    assert store.walk(s3) == []


def test_a_consoles_folder_marker_is_no_file(s3, s3_server):
    s3_server.client.put_object(Bucket=s3.removeprefix("s3://"), Key="folder/")
    store.write(f"{s3}/folder/a", b"x")
    assert [entry.address for entry in store.walk(s3)] == [f"{s3}/folder/a"]


@pytest.mark.parametrize("action", [store.walk, store.read, lambda address: store.write(address, b"x")])
def test_a_missing_bucket_is_named(s3, action):
    with pytest.raises(StorageError, match=f"{s3}-missing/a.*NoSuchBucket"):
        action(f"{s3}-missing/a")


def test_missing_credentials_are_named(s3, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(StorageError, match=f"{s3}/a: no AWS credentials"):
        store.stat(f"{s3}/a")


def test_wrong_credentials_are_not_taken_for_a_missing_file(s3, s3_server, monkeypatch):
    if not s3_server.checks_credentials:
        pytest.skip("moto accepts any credentials")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(StorageError, match="SignatureDoesNotMatch"):
        store.stat(f"{s3}/a")


@pytest.mark.parametrize(
    ("setting", "cause"), [("AWS_PROFILE", r"profile \(nonsense\)"), ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL")]
)
def test_a_bad_setting_is_named(monkeypatch, setting, cause):
    monkeypatch.setenv(setting, "nonsense")
    with pytest.raises(StorageError, match=cause):
        store.stat("s3://bucket/a")


@pytest.mark.parametrize(
    ("address", "message"),
    [("s3n://KEY:sec/ret@bucket/a", "^s3n://bucket/a: credentials do not belong"), ("s3://", "names no bucket")],
)
def test_a_bad_address_is_refused(address, message):
    with pytest.raises(StorageError, match=message):
        store.stat(address)
