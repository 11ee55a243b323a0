"""Damaged files, read with Numba's bounds checks on. That takes a process, and a cache, of their own."""

import gzip
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from phrasemill.errors import InputError
from phrasemill.reading.lzo import unpack_lzo
from tests.sequencefile_writer import write_sequencefile
from tests.table_reading import read, saved

TAILS = [b"\t5", b"\t1990\t5", b"\t1990\t5\t12345", b"\t1990\t5\t4\t3", b"\t1990,5,3\t2000,1,1"]
TEXTS = [b"a b", b'""" a"', "בית ספר™".encode(), b"x" * 200, b" ", b""]
INSERTS = [b"\t", b"\n", b"\r", b'"', b",", b"\0" * 40, b"\xff" * 4, b"\xf0", b"9" * 70, b"\x8c\x7f\xff\xff\xff"]


def damaged_file(rng, folder):
    tail = rng.choice(TAILS)
    lines = [text + tail for text in rng.choices(TEXTS, k=rng.randint(1, 12))]
    content = b"\n".join(lines)
    kind = rng.choice(["plain", "plain", "csv", "gzip", "lzo", "lzo", "lzo", "snappy", "zlib"])
    if kind == "csv":
        content = rng.choice([b"", b"year,text,count\n"]) + content.replace(b"\t", b",")
    elif kind == "gzip":
        content = gzip.compress(content, mtime=0)
    elif kind != "plain":
        mode = rng.choice(["none", "record", "block", "block"])
        content = write_sequencefile(folder / "data", lines, kind, mode, 300, 150).read_bytes()
    for _ in range(rng.randint(1, 3)):
        at = int(rng.triangular(0, len(content), len(content)))
        insert = rng.choice([rng.randbytes(1), rng.choice(INSERTS)])
        content = content[:at] + insert + content[at + rng.choice([0, len(insert), len(insert), len(content)]) :]
    return saved(folder, content)


def fuzz(folder, cases):
    with pytest.raises(IndexError):  # with no padding, which shows that the checks are on
        unpack_lzo(np.ones(8, np.uint8), 0, 8, np.ones(99, np.uint8), 0)
    outcomes = Counter()
    for seed in range(cases):
        rng = random.Random(seed)
        try:
            options = {"buffer_bytes": rng.choice([1, 50, 5000]), "range_bytes": rng.choice([None, 400])}
            table = read(damaged_file(rng, folder), **options)
        except InputError:
            outcomes["refused"] += 1
            continue
        kept = table.rows.total() + table.total("zero_counts") + table.total("malformed_count")
        assert kept == table.total("rows"), seed
        outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > cases // 10


def test_damaged_files_are_read_or_refused_within_their_buffers(tmp_path):
    root = Path(__file__).parents[3]
    checks = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(root)}
    subprocess.run([sys.executable, __file__, tmp_path, "1500"], env=os.environ | checks, check=True, timeout=300)


if __name__ == "__main__":
    fuzz(Path(sys.argv[1]), int(sys.argv[2]))
