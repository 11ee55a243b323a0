"""Reading a range of buckets."""

import numpy as np

from phrasemill import arrays
from phrasemill.budget import Budget
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.parts import Dataset


def test_rows_beside_a_hot_bucket_do_not_keep_it_in_memory(tmp_path):
    work_dir, buckets = WorkDir(str(tmp_path)), np.array([7] * 10_000 + [8], np.uint16)
    out = Output(work_dir, "part", Budget(1, 2**30), lambda weight: None)
    out.add(arrays.table({"number": np.arange(len(buckets)), "bucket": buckets}))
    rows = Dataset(work_dir, out.finish().parts).read(range(8, 9))
    assert rows["number"].to_pylist() == [10_000]
    assert rows.get_total_buffer_size() < 1000
