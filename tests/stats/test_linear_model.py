import numpy as np
import pandas as pd
import pytest
from scipy import stats

from episodica.linear_model import GroupModel, holm

HALVES = np.arange(24) < 12
PAIRS = np.arange(24) % 12


def test_the_difference_and_its_effect_size_are_those_of_least_squares_with_every_term():
    rng = np.random.default_rng(0)
    covariates = pd.DataFrame({"age": rng.normal(50, 9, 24), "site": rng.choice(list("abc"), 24)})
    outcome = rng.normal(size=24) + HALVES + covariates.age.to_numpy() / 9
    terms = np.column_stack([HALVES, pd.get_dummies(covariates, drop_first=True), np.eye(12)[PAIRS]]).astype(
        float
    )
    coefficients, (squares,), rank, _ = np.linalg.lstsq(terms, outcome)
    difference, effect = GroupModel(HALVES, PAIRS, covariates).intervals(outcome)
    assert difference.estimate == pytest.approx(coefficients[0])
    assert effect.estimate == pytest.approx(coefficients[0] / np.sqrt(squares / (24 - rank)))


@pytest.mark.parametrize(
    ("strata", "peer", "kind"), [(None, stats.ttest_ind, "independent"), (PAIRS, stats.ttest_rel, "samples")]
)
def test_the_interval_and_the_p_value_are_scipys(strata, peer, kind):
    outcome = np.random.default_rng(1).normal(size=24) + 0.7 * HALVES
    model, samples = GroupModel(HALVES, strata), (outcome[:12], outcome[12:])
    permuted = stats.permutation_test(
        samples, lambda a, b, axis: (a - b).mean(axis), permutation_type=kind, rng=0
    )
    assert model.intervals(outcome)[0][1:] == pytest.approx(tuple(peer(*samples).confidence_interval()))
    assert model.p_value(outcome, 10_000) == pytest.approx(permuted.pvalue, abs=0.015)


def test_false_alarms_stay_near_five_percent_with_a_confounder_and_unequal_spreads():
    rng, first = np.random.default_rng(0), np.arange(50) < 12
    confounder = first + rng.normal(size=50)
    model = GroupModel(first, covariates=pd.DataFrame({"x": confounder}))
    outcomes = 2 * confounder + rng.normal(size=(600, 50)) * (1 + 2 * first)
    assert np.mean([model.p_value(outcome, 200) < 0.05 for outcome in outcomes]) == pytest.approx(
        0.05, abs=0.025
    )


def test_the_detectable_effect_is_found_four_times_in_five():
    rng, model = np.random.default_rng(0), GroupModel(HALVES)
    effect = model.detectable_effect(rng.normal(size=24), 0.05)
    outcomes = rng.normal(size=(4000, 24)) + effect * HALVES
    assert (stats.ttest_ind(*np.hsplit(outcomes, 2), axis=1).pvalue < 0.05).mean() == pytest.approx(
        0.8, abs=0.02
    )
    stricter = model.detectable_effect(outcomes[0], 0.05, threshold=1.5)
    assert (model.effect_sizes(outcomes + (stricter - effect) * HALVES) > 1.5).mean() == pytest.approx(
        0.8, abs=0.02
    )


def test_five_pairs_cannot_reach_five_percent():
    first = np.arange(10) < 5
    model, outcome = (
        GroupModel(first, np.arange(10) % 5),
        100 * first + np.random.default_rng(0).normal(size=10),
    )
    assert model.p_value(outcome, 1000) >= model.smallest_p == 1 / 16
    assert model.detectable_effect(outcome, 0.05) == np.inf


def test_groups_that_a_covariate_explains_cannot_be_compared():
    assert not GroupModel(HALVES, covariates=pd.DataFrame({"site": np.where(HALVES, "a", "b")})).is_estimable
    assert GroupModel(HALVES, covariates=pd.DataFrame({"year": np.full(24, 1939.1)})).is_estimable


def test_holms_correction_steps_down():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, np.nan, 0.03])), [0.06, 0.03, np.nan, 0.06])
