import pytest

from benchmarks.compare import difference
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import Job

A, B, C, D = (1980, "a b", 0.9), (1980, "c d", 0.7), (1980, "e f", 0.7), (1990, "a b", 0.8)


@pytest.fixture
def compared(tmp_path):
    def compare(ours, theirs, **options):
        for name, rows in (("ours", ours), ("theirs", theirs)):
            (tmp_path / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        return difference(tmp_path / "ours", tmp_path / "theirs", Job(Recipe(), **options))

    return compare


@pytest.mark.parametrize(
    "ours", [[A, C, B, D], [(1980, "a b", 0.9 + 1e-12), B, C, D], [A, B, C, D, (1990, "at threshold", 0.5)]]
)
def test_the_order_of_ties_and_rounding_make_no_difference(compared, ours):
    assert compared(ours, [A, B, C, D]) is None


@pytest.mark.parametrize(
    ("ours", "complaint"),
    [
        ([], "rows differ"),
        ([A, B, D], "e f"),
        ([A, B, C, D, (1990, "x y", 0.51)], "x y"),
        ([(1980, "a b", 0.9 + 1e-8), B, C, D], "a b"),
        ([A, B, C, (1990, "a b", "NaN")], "a b"),
        ([A, B, B, C, D], "twice"),
        ([B, A, C, D], "out of order"),
        ([D, A, B, C], "out of order"),
    ],
)
def test_a_wrong_result_is_found(compared, ours, complaint):
    assert complaint in compared(ours, [A, B, C, D])


def test_two_empty_results_prove_nothing(compared):
    assert "empty" in compared([], [])


def test_a_top_list_may_cut_ties_anywhere_but_must_be_the_top(compared):
    assert compared([A, C, D], [A, B, C, D], top=2) is None
    for wrong in ([B, C, D], [A, D], [A, B, C, D], [A, (1980, "x y", 0.7), D]):
        assert compared(wrong, [A, B, C, D], top=2)


def test_tiny_keyphrase_scores_are_compared_by_ratio(compared):
    row = ("a b", 3e-7, 2e-7, 1e-7)
    assert compared([row], [row], measure="keyphrase") is None
    assert compared([("a b", 3e-7, 2e-7, 1.0001e-7)], [row], measure="keyphrase")
