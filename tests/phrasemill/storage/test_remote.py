"""Reading by ranges, from S3 and from web servers."""

import io
import multiprocessing
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from phrasemill.errors import OptionError, StorageError
from phrasemill.storage import store_for

MB = 1 << 20
CONTENT = random.Random(1).randbytes(3 * MB + 17)


class Remote:
    def __init__(self, server, address, write):
        self.server, self.address, self.write, self.store = server, address, write, store_for(address)

    def put(self, content):
        self.write(content)
        entry = self.store.stat(self.address)
        self.server.requests.clear()
        return entry

    def ranges(self):
        return [tuple(map(int, request.headers["Range"][6:].split("-"))) for request in self.server.requests]


@pytest.fixture(params=["s3", "http"])
def remote(request):
    if request.param == "s3":
        address = f"{request.getfixturevalue('s3')}/a"
        return Remote(request.getfixturevalue("s3_proxy"), address, lambda new: store_for(address).write(address, new))
    web = request.getfixturevalue("web")
    return Remote(web, f"{web.address}/a", lambda new: web.files.update({"/a": new}))


def test_seeks_and_reads_give_the_files_bytes(remote):
    chance = random.Random(2)
    with remote.store.open(remote.put(CONTENT)) as file:
        for _ in range(40):
            start = chance.choice([chance.randrange(len(CONTENT) + 9), file.tell(), file.tell() + 200_000])
            size = chance.choice([0, 1, 5000, 400_000, 2 * MB])
            file.seek(*chance.choice([(start, 0), (start - file.tell(), 1), (start - len(CONTENT), 2)]))
            assert file.read(size) == CONTENT[start : start + size]


@pytest.mark.parametrize("fault", [503, "drop", "reset", "short", "stall"])
def test_reading_outlasts_a_fault(remote, fault, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_TIMEOUT", "1" if fault == "stall" else "")
    entry = remote.put(CONTENT)
    remote.server.faults.append(fault)
    with remote.store.open(entry) as file:
        assert file.read() == CONTENT
    remote.server.faults.append(fault)
    assert remote.store.read(remote.address) == CONTENT
    assert len(remote.server.requests) >= 4


def test_reading_resumes_and_progress_renews_the_attempts(remote, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_ATTEMPTS", "2")
    entry = remote.put(CONTENT)
    remote.server.faults.extend(["short"] * 4)
    with remote.store.open(entry) as file:
        assert file.read() == CONTENT
    starts = [start for start, _ in remote.ranges()]
    assert len(starts) >= 5
    assert starts == sorted(set(starts))
    assert starts[1] >= MB


def test_a_server_that_stays_down_is_an_error(remote, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_ATTEMPTS", "2")
    entry = remote.put(CONTENT)
    remote.server.faults.extend([503] * 9)
    with pytest.raises(StorageError, match=f"Cannot read {remote.address}.*503"):
        remote.store.open(entry).read()
    assert len(remote.server.requests) == 2


def test_a_file_replaced_midway_is_never_spliced(remote):
    with remote.store.open(remote.put(CONTENT)) as file:
        file.read(100)
        remote.put(CONTENT[::-1])
        with pytest.raises(StorageError, match="changed while"):
            file.read()


def test_a_file_without_a_version_is_still_held_to_its_size(remote):
    entry = replace(remote.put(CONTENT), version="")
    assert remote.store.open(entry).read(9) == CONTENT[:9]
    remote.put(CONTENT + b"more")
    with pytest.raises(StorageError, match="changed while"):
        remote.store.open(entry).read(9)


def test_ranges_grow_in_sequence_and_shrink_after_a_seek(remote):
    with remote.store.open(remote.put(bytes(20 * MB))) as file:
        while file.read(50_000):
            pass
        file.seek(5)
        file.read(1)
    assert [round((last - first) / MB) for first, last in remote.ranges()] == [1, 8, 11, 1]


def test_a_small_file_takes_one_request(remote):
    with remote.store.open(remote.put(CONTENT[:100_000])) as file:
        file.seek(-8, 2)
        file.read()
        file.seek(0)
        assert file.read() == CONTENT[:100_000]
    assert len(remote.server.requests) == 1


def test_a_run_of_parquet_row_groups_takes_few_requests(remote):
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    numbers = np.random.default_rng(3).integers(1 << 60, size=(2, 400_000))
    table = pa.table({"a": numbers[0], "b": numbers[1]})
    sink = io.BytesIO()
    pq.write_table(table, sink, row_group_size=10_000)
    with remote.store.open(remote.put(sink.getvalue())) as file:
        parquet = pq.ParquetFile(file)
        groups = [parquet.read_row_group(number) for number in range(10, 25)]
    assert pa.concat_tables(groups) == table[100_000:250_000]
    assert len(remote.server.requests) == 3


def test_threads_and_forked_children_read_at_once(remote):
    entry = remote.put(CONTENT)

    def reads_right(start):
        with remote.store.open(entry) as file:
            file.seek(start)
            return file.read() == CONTENT[start:]

    def child():
        assert all(map(reads_right, range(5)))

    assert reads_right(0)  # Leaves an open connection for the children to inherit.
    children = [multiprocessing.get_context("fork").Process(target=child, daemon=True) for _ in range(2)]
    for process in children:
        process.start()
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(reads_right, range(12)))
    for process in children:
        process.join(60)
    assert [process.exitcode for process in children] == [0, 0]


def test_a_bad_setting_is_named(remote, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_ATTEMPTS", "many")
    with pytest.raises(OptionError, match="PHRASEMILL_ATTEMPTS is 'many'"):
        remote.store.stat(remote.address)
