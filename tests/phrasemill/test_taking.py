import random

import numpy as np
import pyarrow as pa
import pytest

from phrasemill.taking import take, take_rows


@pytest.mark.parametrize("seed", range(30))
def test_rows_are_taken_as_arrow_takes_them(seed):
    rng = random.Random(seed)
    texts = ["é" * rng.choice([0, 1, 15, 16, 17, 200]) + str(row) * rng.randrange(2) for row in range(seed + 2)]
    table = pa.table({"text": texts, "number": range(len(texts)), "gaps": [text or None for text in texts]})
    table = rng.choice([table.slice(1), pa.concat_tables([table, table])])
    chosen = np.array(rng.choices(range(len(table)), k=rng.choice([0, 1, 50])), rng.choice([np.int8, np.int64]))
    assert take(table, chosen).equals(table.take(chosen))


def test_more_than_a_column_holds_is_refused():
    with pytest.raises(OverflowError):
        take_rows(np.array([0, 2**20], np.int32), [np.zeros(2**20, np.uint8)], np.zeros(2**12, np.int64))
