import numpy as np
import pytest
from scipy import stats as scipy_stats

from episodica import stats

ONE_STRATUM = np.zeros(10, int)
HALVES = np.arange(10) < 5


def difference_test(values, labellings):
    contrasts = labellings / labellings.sum(1, keepdims=True) - ~labellings / (~labellings).sum(
        1, keepdims=True
    )
    return stats.invert_permutations(contrasts @ values, contrasts @ labellings[0])


def test_wilson_interval_is_scipys():
    for successes in (0, 3, 50):
        expected = scipy_stats.binomtest(successes, 50).proportion_ci(method="wilson")
        assert stats.proportion_interval(successes, 50)[1:] == pytest.approx(tuple(expected), abs=1e-12)


def test_the_jackknife_of_a_mean_is_students_interval():
    values = np.random.default_rng(0).normal(size=9)
    left_out = (values.sum() - values) / 8
    assert stats.jackknife_interval(values.mean(), left_out) == pytest.approx(stats.mean_interval(values))


def test_the_spread_holds_one_more_sample_95_times_in_100():
    samples = np.random.default_rng(0).normal(size=(2000, 6))
    intervals = np.array([stats.prediction_interval(row[1:]) for row in samples])
    held = (intervals[:, 1] < samples[:, 0]) & (samples[:, 0] < intervals[:, 2])
    assert held.mean() == pytest.approx(0.95, abs=0.015)


def test_an_estimate_that_chance_reaches_has_zero_in_its_interval():
    chance = np.linspace(-1, 1, 201)
    assert (
        stats.interval_against_chance(0.9, chance).low < 0 < stats.interval_against_chance(0.99, chance).low
    )


@pytest.mark.parametrize(("strata", "count"), [(ONE_STRATUM, 252), (np.arange(10) % 5, 32)])
def test_few_labellings_are_each_tried_once(strata, count):
    rows = stats.relabellings(HALVES, strata, 1000, np.random.default_rng(0))
    assert len(np.unique(rows, axis=0)) == len(rows) == count
    assert (rows[0] == HALVES).all()


def test_random_labellings_keep_each_pair_split():
    rows = stats.relabellings(np.arange(40) < 20, np.arange(40) % 20, 500, np.random.default_rng(0))
    assert rows.shape == (501, 40)
    assert (rows[:, :20] != rows[:, 20:]).all()
    assert rows.mean(axis=0) == pytest.approx(0.5, abs=0.1)


def test_the_p_value_is_scipys_and_the_interval_ends_where_it_crosses_five_percent():
    rng = np.random.default_rng(1)
    values = rng.normal(size=10) + HALVES
    labellings = stats.relabellings(HALVES, ONE_STRATUM, 1000, rng)

    def p_without(shift):
        samples = values[HALVES] - shift, values[~HALVES]
        return scipy_stats.permutation_test(samples, lambda a, b, axis: a.mean(axis) - b.mean(axis)).pvalue

    test = difference_test(values, labellings)
    _, low, high = test.difference
    assert test.p == pytest.approx(p_without(0))
    assert p_without(low - 1e-6) <= 0.05 < p_without(low + 1e-6)
    assert p_without(high + 1e-6) <= 0.05 < p_without(high - 1e-6)


def test_five_pairs_cannot_reach_five_percent():
    labellings = stats.relabellings(HALVES, np.arange(10) % 5, 1000, np.random.default_rng(0))
    test = difference_test(100.0 * HALVES, labellings)
    assert test.p == test.smallest_p == 1 / 16
    assert np.isnan(test.difference[1:]).all()
