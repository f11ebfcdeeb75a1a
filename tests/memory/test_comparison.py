import numpy as np
import pytest

from episodica.memory.comparison import adjusted_selves, block_similarities

ATTRIBUTES = np.eye(2, 12)
LABELS = np.arange(10) < 5


def test_blocks_follow_the_pairing_and_not_the_order():
    targets = np.array([[0, 2.0], [3, 4]])
    np.testing.assert_allclose(block_similarities(targets, np.eye(2), congruent=1), [0.8, 0.4])
    np.testing.assert_allclose(block_similarities(targets[::-1], np.eye(2), congruent=0), [0.8, 0.4])


def test_adjusting_removes_the_mix_of_self_words_and_keeps_their_contexts():
    rng = np.random.default_rng(0)
    words, uses = rng.normal(size=(3, 12)), rng.integers(1, 50, (10, 3)) * [1, 1, 0]
    sums = uses[..., None] * words
    means = adjusted_selves(sums, uses) / uses.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(means, np.tile(sums.sum(axis=(0, 1)) / uses.sum(), (10, 1)))

    leaning = sums + (uses * LABELS[:, None])[..., None] * ATTRIBUTES[0]
    means = adjusted_selves(leaning, uses) / uses.sum(axis=1, keepdims=True)
    assert means[LABELS, 0].mean() - means[~LABELS, 0].mean() == pytest.approx(1, abs=0.1)
