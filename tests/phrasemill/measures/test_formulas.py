"""Each formula against NLTK, SciPy, values of the association-measures package, or exact arithmetic."""

import math
import random
from decimal import Decimal, localcontext

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures

from phrasemill.measures import MEASURES
from phrasemill.measures.counts import Counts


def counts(phrase, words=(1, 1), total=1, types=1):
    def one(value):
        return np.array([value], float)

    return Counts(one(phrase), one(0), {"counts": list(map(one, words))}, *map(one, (total, types, total, types)))


def score(measure, *sides, **options):
    return np.ravel(MEASURES[measure].function()(*sides, **options))[0]


def random_tables(largest):
    rng = random.Random(largest)
    for _ in range(200):
        both, first, second, neither = (int(largest ** rng.random()) for _ in range(4))
        yield both, (both + first, both + second), both + first + second + neither


def test_pairs_score_as_in_nltk():
    for c, words, total in random_tables(10**5):
        sign = np.sign(c * total - math.prod(words))
        expected = {
            "pmi": BigramAssocMeasures.pmi(c, words, total) * math.log(2),
            "llr": BigramAssocMeasures.likelihood_ratio(c, words, total) * sign,
            "chi2": BigramAssocMeasures.chi_sq(c, words, total) * sign,
            "t-score": BigramAssocMeasures.student_t(c, words, total),
            "logdice": 14 + math.log2(BigramAssocMeasures.dice(c, words, total)),
        }
        found = {measure: score(measure, counts(c, words, total)) for measure in expected}
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)


def test_three_words_score_as_in_nltk_and_against_all_other_phrases():
    from scipy.stats import chisquare, power_divergence

    table, marginals = counts(10, (100, 200, 50), 10**5), (10, None, (100, 200, 50), 10**5)
    cells = [10, 10**5 - 10], [1e-4, 10**5 - 1e-4]
    assert score("pmi", table) == pytest.approx(TrigramAssocMeasures.pmi(*marginals) * math.log(2))
    assert score("t-score", table) == pytest.approx(TrigramAssocMeasures.student_t(*marginals))
    assert score("llr", table) == pytest.approx(power_divergence(*cells, lambda_="log-likelihood").statistic)
    assert score("chi2", table) == pytest.approx(chisquare(*cells).statistic)
    assert score("npmi", table) == pytest.approx(0.625)


NEARLY_INDEPENDENT = (1_000_010_000_000, (10**13, 10**13), 10**14)


def test_counts_of_a_trillion_lose_no_digits():
    for c, words, total in [*random_tables(10**13), NEARLY_INDEPENDENT, (1, (1, 1), 10**12)]:
        with localcontext(prec=60):
            (x, y), n = map(Decimal, words), Decimal(total)
            observed = c, x - c, y - c, n - x - y + c
            chance = x * y / n, x * (n - y) / n, y * (n - x) / n, (n - x) * (n - y) / n
            cells, sign = list(zip(observed, chance, strict=True)), 1 if c > chance[0] else -1
            expected = {
                "pmi": float((c / chance[0]).ln()),
                "llr": float(sign * 2 * sum(o * (o / e).ln() for o, e in cells if o)),
                "chi2": float(sign * sum((o - e) ** 2 / e for o, e in cells)),
                "t-score": float((c - chance[0]) / Decimal(c).sqrt()),
            }
        found = {measure: score(measure, counts(c, words, total)) for measure in expected}
        assert found == pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("measure", ["pmi", "llr", "chi2", "t-score"])
def test_the_only_pair_of_a_period_is_just_as_expected(measure):
    assert score(measure, counts(5, (5, 5), 5)) == 0


# The log ratios are those of association-measures 0.3.2, with boundary="poisson" and vocab=1000.
# The log-odds were worked out to 60 digits.
@pytest.mark.parametrize(
    ("f", "b", "totals", "log_ratio", "log_odds"),
    [
        (100, 10, (1e6, 2e6), 2.316198445365906, 6.840492502913),
        (30, 0, (1e6, 2e6), 1.6851565971540567, 4.097816976894),
        (3, 1, (1e6, 2e6), 0, 0.9557271853419),
        (10, 500, (1e6, 2e6), -2.78410250301, -8.167016074914),
        (1e12, 1e12, (1e13, 3e13), 1.5849525204129786, 434227.1920821),
    ],
)
def test_two_periods(f, b, totals, log_ratio, log_odds):
    sides = counts(f, total=totals[0], types=1000), counts(b, total=totals[1], types=7)
    assert score("log-ratio", *sides) == pytest.approx(log_ratio, rel=1e-9)
    assert score("log-odds", *sides) == pytest.approx(log_odds, rel=1e-9)


def test_the_log_ratio_of_a_trillion_against_nothing_has_a_closed_form():
    expected = -math.log2(math.expm1(-math.log(0.001 / 2) / 1e12))
    assert score("log-ratio", counts(1e12, total=1e13), counts(0, total=1e13)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("measure", ["log-ratio", "log-odds", "distinctive"])
def test_the_only_pair_of_both_periods_marks_neither(measure):
    assert score(measure, counts(5, (5, 5), 5), counts(9, (9, 9), 9)) == 0


@pytest.mark.parametrize(("weight", "shares"), [(0.5, (1, 1)), (1, (2, 0)), (0, (0, 2)), (0.25, (0.5, 1.5))])
def test_the_weight_moves_the_total_between_phraseness_and_informativeness(weight, shares):
    sides = counts(30, (50, 70), 1000, 90), counts(2, (9, 9), 3000, 200)
    total, phraseness, informativeness = MEASURES["keyphrase"].function()(*sides, phraseness_weight=weight)
    assert total == shares[0] * phraseness + shares[1] * informativeness
