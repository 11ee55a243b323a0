"""What holds for every store that can write."""

import io
import random
import subprocess
import sys
import time

import pytest

from phrasemill.errors import StorageError
from phrasemill.storage import absolute, shown, store_for


@pytest.fixture(params=["local", "s3"])
def folder(request, tmp_path):
    return str(tmp_path) if request.param == "local" else request.getfixturevalue("s3")


@pytest.mark.parametrize("size", [0, 5, 300_000])
def test_a_written_file_reads_back(folder, size):
    store, address = store_for(folder), f"{folder}/תיקייה/a b+c%20?#@.txt"
    content = random.Random(size).randbytes(size)
    store.write(address, content)
    entry = store.stat(address)
    assert (entry.size, store.walk(folder), store.read(address)) == (size, [entry], content)
    assert entry.modified == pytest.approx(time.time(), abs=600)
    with store.open(entry) as file:
        assert file.read() == content


def test_what_is_missing_is_none_and_a_folder_is_no_file(folder):
    store = store_for(folder)
    store.write(f"{folder}/a/b", b"x")
    for address in (folder, f"{folder}/a", f"{folder}/missing", f"{folder}/missing/below"):
        assert (store.stat(address), store.read(address)) == (None, None)
    assert store.walk(f"{folder}/missing") == []


def test_a_walk_is_sorted_and_keeps_to_its_folder(folder):
    store = store_for(folder)
    for name in ("a/z", "a/b/c", "a/b.txt", "ab/c", "a.txt"):
        store.write(f"{folder}/{name}", b"x")

    def names(**options):
        return [entry.address.removeprefix(f"{folder}/a/") for entry in store.walk(f"{folder}/a", **options)]

    assert names() == ["b.txt", "b/c", "z"]
    assert names(skip=lambda address: address == f"{folder}/a/b") == ["b.txt", "z"]
    assert names(starting="b") == ["b.txt", "b/c"]


def test_a_failed_write_leaves_the_earlier_file_alone(folder):
    store, address = store_for(folder), f"{folder}/a"
    store.write(address, b"old")
    with pytest.raises(KeyboardInterrupt), store.create(address) as file, io.TextIOWrapper(file, "utf-8") as text:
        text.write("new")
        text.flush()
        assert store.read(address) == b"old"
        raise KeyboardInterrupt
    assert [store.read(entry.address) for entry in store.walk(folder)] == [b"old"]


def test_a_writer_may_be_closed_by_its_wrapper(folder):
    store, address = store_for(folder), f"{folder}/a"
    with store.create(address) as file, io.TextIOWrapper(file, "utf-8") as text:
        text.write("שלום")
    assert store.read(address) == "שלום".encode()


def test_a_reader_refuses_another_version(folder):
    store, address = store_for(folder), f"{folder}/a"
    store.write(address, b"old")
    entry = store.stat(address)
    store.write(address, b"newer")
    with pytest.raises(StorageError, match="changed while"):
        store.open(entry).read()


def test_deleting_spares_the_neighbours(folder):
    store = store_for(folder)
    for name in ("a/b/c", "a/d", "ab/c", "e"):
        store.write(f"{folder}/{name}", b"x")
    store.delete([f"{folder}/e", f"{folder}/missing"])
    store.delete_folder(f"{folder}/a")
    store.delete_folder(f"{folder}/missing")
    assert [entry.address for entry in store.walk(folder)] == [f"{folder}/ab/c"]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("s3n://b/k/", "s3://b/k"),
        ("S3A://b/K", "s3://b/K"),
        ("https://host/a?sig=x/", "https://host/a?sig=x/"),
        ("/a/./b/../c/", "/a/c"),
    ],
)
def test_an_address_has_one_spelling(address, expected):
    assert absolute(address) == expected


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://me:secret@host:8443/a.gz?sig=secret#secret", "https://host:8443/a.gz"),
        ("https://secret@host/a", "https://host/a"),
        ("https://host:8443/data@v2/a", "https://host:8443/data@v2/a"),
        ("https://me:secret@host/data@v2/a?user=a@secret", "https://host/data@v2/a"),
        ("https://host?user=a:b@secret", "https://host"),
        ("s3n://KEY:sec/ret@bucket/a?.gz", "s3n://bucket/a?.gz"),
        ("s3n://KEY:12/ret@bucket/a", "s3n://bucket/a"),
        ("s3://bucket/a:b@c", "s3://bucket/a:b@c"),
        ("/a:b@c?d", "/a:b@c?d"),
    ],
)
def test_secrets_are_not_shown(address, expected):
    assert shown(address) == expected


def test_an_unknown_scheme_is_refused():
    with pytest.raises(StorageError, match=r"^gs://bucket/a: unknown kind of address"):
        store_for("gs://me:secret@bucket/a")


def test_a_local_corpus_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.tsv").touch()
    program = f"""if True:
        import sys
        from phrasemill.corpus import find_corpus
        from phrasemill.languages import LANGUAGES
        find_corpus({str(tmp_path)!r}, LANGUAGES["eng"])
        print({{"boto3", "botocore", "urllib3", "tenacity", "numpy", "pyarrow"}} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
