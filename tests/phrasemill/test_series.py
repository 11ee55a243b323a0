"""Summing and looking up by key, against dictionaries."""

import random
from collections import Counter
from itertools import chain, product

import numpy as np
import pytest

from phrasemill import arrays, series
from phrasemill.cells import DROPPED
from phrasemill.errors import InputError
from phrasemill.keys import Keys
from phrasemill.series import Series
from phrasemill.totals import sum_by_period

PERIODS = [-1, 0, 1, 1990, 2000, 2999]


def series_of(rows):
    cells = [cell for _, row in rows for cell in row]
    return Series(
        arrays.strings(key for key, _ in rows),
        arrays.offsets_from(np.array([len(row) for _, row in rows], np.int32)),
        np.array([period for period, _ in cells], np.int16),
        {"counts": np.array([count for _, count in cells], np.int64)},
    )


def cells_of(series, values):
    keys = np.repeat(np.array(series.keys.to_pylist(), object), series.lengths)
    return list(zip(zip(keys, series.periods.tolist(), strict=True), values.tolist(), strict=True))


def random_rows(rng):
    keys = ["", "a", "ab", "ba", "בית ספר", "x" * 300, *map(str, range(rng.randint(0, 40)))]
    cells = [[(rng.choice(PERIODS), rng.randint(0, 2**50)) for _ in range(rng.randint(1, 5))] for _ in range(60)]
    for row in cells[::7]:
        row[:] = [(period, rng.randint(0, 2**50)) for period in range(rng.choice([15, 16, 17, 32, 33, 40]))]
        row[rng.randrange(len(row))] = rng.choice(row)
    return [(rng.choice(keys), row) for row in cells[: rng.randint(0, 60)]]


@pytest.mark.parametrize("seed", range(30))
def test_sums_and_look_ups(seed):
    rng = random.Random(seed)
    rows, wanted = random_rows(rng), series_of(random_rows(rng))
    kept = [rng.random() < 0.8 for _ in rows]
    expected = Counter()
    for (key, row), keep in zip(rows, kept, strict=True):
        for period, count in row if keep else ():
            expected[key, period] += count

    sums = series_of(rows).sum_by_key(np.array(kept, bool))
    in_order = sorted(expected.items(), key=lambda cell: (sums.keys.to_pylist().index(cell[0][0]), cell[0][1]))
    assert cells_of(sums, sums.values["counts"]) == in_order
    assert Keys(sums.keys).buckets().tolist() == sorted(Keys(sums.keys).buckets())

    found = cells_of(wanted, sums.look_up("counts", Keys(sums.keys).find(Keys(wanted.keys)), wanted))
    assert found == [(cell, expected[cell]) for cell, _ in found]


@pytest.mark.parametrize("seed", range(30))
def test_sums_by_word(seed):
    rng = random.Random(seed)
    rows, slots, expected = random_rows(rng), rng.randint(1, 5), Counter()
    words = [[rng.choice(["a", "b", "בית", key]) for _ in range(slots)] for key, _ in rows]
    for phrase, (_, row) in zip(words, rows, strict=True):
        for (slot, word), (period, count) in product(enumerate(phrase), row):
            expected[f"counts{slot}", (word, period)] += count

    sums = series_of(rows).sum_by_word(arrays.strings(chain(*words)), slots, "{}{}".format)
    found = [((name, cell), count) for name, values in sums.values.items() for cell, count in cells_of(sums, values)]
    assert sorted(cell for cell in found if cell[1]) == sorted(expected.items())


@pytest.mark.parametrize("seed", range(30))
def test_sums_by_label(seed):
    rng = random.Random(seed)
    rows, labels, expected = random_rows(rng), np.full_like(series.PERIODS, DROPPED), Counter()
    labels[np.array(PERIODS) + 1] = rng.choices([DROPPED, 5, 1990], k=len(PERIODS))
    for number, (_, row) in enumerate(rows):
        for period, count in row:
            expected[number, labels[period + 1]] += count

    sums = series_of(rows).sum_by_label(labels)
    in_order = [((rows[row][0], label), count) for (row, label), count in sorted(expected.items()) if label != DROPPED]
    assert cells_of(sums, sums.values["counts"]) == in_order
    assert sums.lengths.all()


@pytest.mark.parametrize("seed", range(30))
def test_rows_of_any_length_are_taken_whole(seed):
    rng = random.Random(seed)
    lengths = [rng.choice([0, 1, 1, 2, 4, 17, 200]) for _ in range(rng.randint(1, 30))]
    rows = [(str(row), [(n, rng.getrandbits(60)) for n in range(length)]) for row, length in enumerate(lengths)]
    chosen = rng.choices(range(len(rows)), k=rng.randint(0, 50))
    taken = series_of(rows).take(np.array(chosen, np.intp))
    assert taken.to_table("key").equals(series_of([rows[row] for row in chosen]).to_table("key"))


def test_a_sum_past_63_bits_is_an_error():
    with pytest.raises(InputError, match="add up to more than"):
        series_of([("a", [(1990, 2**62)])] * 4).sum_by_key()


def test_totals_are_exact_past_64_bits():
    values = np.array([2**63 - 1, 2**63 - 1, 2**63 - 1, -5], np.int64)
    assert sum_by_period(np.array([1990, 1990, 1990, -1], np.int16), values) == {"1990": 3 * (2**63 - 1), "-1": -5}
