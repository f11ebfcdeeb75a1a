import numpy as np
import pandas as pd
import pytest

from episodica.memory.comparison import (
    adjusted_selves,
    association,
    block_similarities,
    compare_groups,
    labels_and_pairs,
)
from episodica.stats import relabellings

ATTRIBUTES = np.eye(2, 12)
LABELS = np.arange(10) < 5
LABELLINGS = relabellings(LABELS, np.zeros(10), 1000, np.random.default_rng(0))


def selves(rng, lean=0.0):
    """Narrators who say very different amounts. The first group leans towards the pleasant."""
    directions = np.eye(1, 12, 5) + rng.normal(0, 0.05, (10, 12)) + lean * np.outer(LABELS, ATTRIBUTES[0])
    return rng.integers(20, 200, (10, 1)) * directions


def test_blocks_follow_the_pairing_and_not_the_order():
    targets = np.array([[0, 2.0], [3, 4]])
    np.testing.assert_allclose(block_similarities(targets, np.eye(2), congruent=1), [0.8, 0.4])
    np.testing.assert_allclose(block_similarities(targets[::-1], np.eye(2), congruent=0), [0.8, 0.4])


def test_each_labelling_compares_the_groups_summed_selves():
    vectors = selves(np.random.default_rng(0))
    expected = association(LABELLINGS @ vectors, ATTRIBUTES) - association(~LABELLINGS @ vectors, ATTRIBUTES)
    np.testing.assert_allclose(compare_groups(vectors, ATTRIBUTES, LABELLINGS).null, expected, atol=1e-12)


def test_swapping_the_groups_mirrors_the_interval():
    vectors = selves(np.random.default_rng(0), lean=0.1)
    estimate, low, high = compare_groups(vectors, ATTRIBUTES, LABELLINGS).difference
    assert compare_groups(vectors, ATTRIBUTES, ~LABELLINGS).difference == pytest.approx(
        (-estimate, -high, -low)
    )


@pytest.mark.parametrize("lean", [0, 0.15])
def test_five_narrators_a_group_cover_the_true_difference_95_times_in_100(lean):
    rng, truth = np.random.default_rng(0), lean / np.hypot(1, lean)
    tests = [compare_groups(selves(rng, lean), ATTRIBUTES, LABELLINGS) for _ in range(1000)]
    assert np.mean([t.difference.low <= truth <= t.difference.high for t in tests]) == pytest.approx(
        0.95, abs=0.02
    )
    assert all((t.p <= 0.05) == (t.difference.low * t.difference.high > 0) for t in tests)


def test_adjusting_removes_the_mix_of_self_words_and_keeps_their_contexts():
    rng = np.random.default_rng(0)
    words, uses = rng.normal(size=(3, 12)), rng.integers(1, 50, (10, 3)) * [1, 1, 0]
    sums = uses[..., None] * words
    means = adjusted_selves(sums, uses) / uses.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(means, np.tile(sums.sum(axis=(0, 1)) / uses.sum(), (10, 1)))

    leaning = sums + (uses * LABELS[:, None])[..., None] * ATTRIBUTES[0]
    means = adjusted_selves(leaning, uses) / uses.sum(axis=1, keepdims=True)
    assert means[LABELS, 0].mean() - means[~LABELS, 0].mean() == pytest.approx(1, abs=0.1)


def test_narrators_without_a_partner_trade_labels_with_each_other():
    narrators = pd.DataFrame({"group": list("ababab"), "pair": ["x", "x", "", "", "y", "z"]})
    labels, pairs = labels_and_pairs(narrators, "a")
    assert labels.tolist() == [True, False] * 3
    assert pairs.tolist() == [0, 0, 1, 1, 1, 1]
