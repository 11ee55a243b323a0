"""The order of a result, against Python's own sort."""

import math
import random
from bisect import bisect_right

import numpy as np
import pytest

from phrasemill import arrays
from phrasemill.ranking.order import places_among, ranked_order

SCORES = [-1e300, -1.0, -5e-324, 0.0, 5e-324, 0.5, math.nextafter(0.5, 1), 0.5 + 1e-9, 1.0, math.inf]
PIECES = ["a", "b", " ", "\0", "בית", "😀", "eight by"]


def random_rows(rng, size):
    periods, scores = rng.sample([-1, 0, 1990, 2000, 2999], rng.randint(1, 3)), rng.sample(SCORES, rng.randint(1, 5))
    return [
        (
            rng.choice(periods),
            rng.choice([*scores, rng.uniform(-1, 1)]),
            rng.choice([1, 1, 2, 2**62]),
            "".join(rng.choices(PIECES, k=rng.randrange(5))),
        )
        for _ in range(size)
    ]


def table_of(rows):
    kinds = {"period": np.int16, "score": np.float64, "count": np.int64}
    numbers = {name: np.array([row[at] for row in rows], kind) for at, (name, kind) in enumerate(kinds.items())}
    return arrays.table({**numbers, "phrase": arrays.strings(row[3] for row in rows)})


def sort_key(row):
    period, score, count, phrase = row
    return period, -score, -count, phrase.encode()


@pytest.mark.parametrize("size", [0, 1, 2, 3, 17, 64, 1000])
def test_rows_are_ordered_and_placed_as_python_does(size):
    for seed in range(20):
        rng = random.Random(seed)
        rows = random_rows(rng, size + 50)
        rows, others = rows[:size], rows[size // 2 :]
        ranked = sorted(rows, key=sort_key)
        assert [rows[row] for row in ranked_order(table_of(rows))] == ranked
        places = [bisect_right(ranked, sort_key(row), key=sort_key) for row in others]
        assert places_among(table_of(ranked), table_of(others)).tolist() == places


@pytest.mark.parametrize("seed", range(20))
def test_long_runs_of_ties_are_ordered_as_python_orders_them(seed):
    rng = random.Random(seed)
    scores, counts = rng.sample(SCORES[5:8], rng.randint(1, 2)), rng.sample([0, 1, 2, 2**63 - 1], rng.randint(1, 3))
    start, pieces = rng.choice(["", "one long first word "]), rng.sample(PIECES, rng.randint(1, 3))
    rows = [
        (1990, rng.choice(scores), rng.choice(counts), start + "".join(rng.choices(pieces, k=rng.randrange(9))))
        for _ in range(5000)
    ]
    assert [rows[row] for row in ranked_order(table_of(rows))] == sorted(rows, key=sort_key)
