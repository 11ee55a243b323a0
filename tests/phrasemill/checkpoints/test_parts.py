"""Writing parts, and reading a range of buckets."""

import random
from dataclasses import replace

import numpy as np
import pytest

from phrasemill import arrays
from phrasemill.budget import Budget
from phrasemill.checkpoints import footers
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.errors import StorageError


def written(folder, *tables, partition_bytes=2**30):
    out = Output(WorkDir(str(folder)), "part", Budget(1, partition_bytes), lambda weight: None)
    for table in tables:
        out.add(table)
    return Dataset(out.work_dir, out.finish().parts)


def random_table(rng, rows):
    offsets = arrays.offsets_from(rng.integers(0, 5, rows))
    return arrays.table({
        "phrase": arrays.strings(map(str, rng.random(rows))),
        "counts": arrays.lists(offsets, rng.integers(0, 2**63, offsets[-1])),
        "scores": arrays.lists(offsets, rng.random(offsets[-1])),
        "bucket": rng.choice([0, 7, 7, 7, 65_535, *rng.integers(0, 2**16, 9)], rows).astype(np.uint16),
    })  # fmt: skip


@pytest.mark.parametrize("seed", range(20))
def test_any_range_and_columns_read_back_as_written(seed, tmp_path):
    rng, choose = np.random.default_rng(seed), random.Random(seed)
    tables = [random_table(rng, choose.randint(1, 200)) for _ in range(4)]
    dataset = written(tmp_path, *tables, partition_bytes=2 ** choose.randint(12, 20))
    buckets = range(*sorted(choose.sample([0, 7, 8, 30_000, 2**16], 2)))
    columns = ["phrase", *choose.sample(["counts", "scores"], choose.randint(0, 2))]
    rows = (row for table in tables for row in table.select([*columns, "bucket"]).to_pylist())
    found = [row for batch in dataset.select(*columns).batches(buckets, 4000) for row in batch.to_pylist()]
    by_phrase = {row["phrase"]: row for row in rows if row["bucket"] in buckets}
    assert {row["phrase"]: row for row in found} == by_phrase
    assert len(found) == len(by_phrase)
    assert dataset.select(*columns).read(buckets).to_pylist() == found


def test_a_range_of_a_remote_part_costs_one_request_for_each_file(tmp_path, s3, s3_proxy, monkeypatch):
    table, buckets = random_table(np.random.default_rng(0), 50_000), range(7, 30_000)
    local, remote = (written(folder, table, partition_bytes=2**23) for folder in (tmp_path, s3))

    def requests():
        s3_proxy.requests.clear()
        assert remote.read(buckets).equals(local.read(buckets))
        return len(s3_proxy.requests)

    assert requests() == 2
    footers.FOOTERS.forget()
    assert [requests(), requests()] == [4, 2]
    footers.FOOTERS.forget()
    monkeypatch.setattr(footers, "MOST_BYTES", 100)
    assert [requests(), requests()] == [4, 4]


def test_the_cells_of_another_part_are_refused(tmp_path):
    rng = np.random.default_rng(0)
    one, other = (written(tmp_path, random_table(rng, rows)) for rows in (100, 10))
    mixed_up = replace(one.parts[0], cells=other.parts[0].cells)
    with pytest.raises(StorageError, match=f"{mixed_up.cells.path} .it does not match its rows"):
        replace(one, parts=[*one.parts, mixed_up, *one.parts]).read(BUCKETS)


def test_rows_beside_a_hot_bucket_do_not_keep_it_in_memory(tmp_path):
    buckets = np.array([7] * 10_000 + [8], np.uint16)
    rows = written(tmp_path, arrays.table({"number": np.arange(len(buckets)), "bucket": buckets})).read(range(8, 9))
    assert rows["number"].to_pylist() == [10_000]
    assert rows.get_total_buffer_size() < 1000
