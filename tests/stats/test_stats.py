import numpy as np
import pytest
from scipy import stats as scipy_stats

from episodica import stats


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


def test_fishers_interval_is_scipys():
    x, noise = np.random.default_rng(0).normal(size=(2, 30))
    expected = scipy_stats.pearsonr(x, x + noise)
    assert stats.correlation_interval(x, x + noise) == pytest.approx(
        (expected[0], *expected.confidence_interval())
    )


def test_trainings_that_disagree_put_zero_in_the_pooled_interval():
    agreeing, disagreeing = ([(x, x - 0.1, x + 0.1) for x in each] for each in ([1] * 5, [1, 2, -1, 1, 1]))
    assert stats.across_trainings(agreeing) == pytest.approx((1, 0.9, 1.1))
    assert stats.across_trainings(disagreeing).low < 0
    assert stats.across_trainings(disagreeing[:1]) == disagreeing[0]
