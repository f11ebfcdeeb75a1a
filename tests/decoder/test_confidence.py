"""`confidence` means what it says, and what cannot be proven still comes back."""

import numpy as np
import pytest

from episodica.resonator import factorize
from tests.decoder.planted import codebooks, plant, powers


@pytest.mark.parametrize(
    ("algebra", "books", "noise"),
    [("bipolar", codebooks("bipolar", [15, 11, 8], 400), 5.5), ("fhrr", powers([20, 25], 300, 0.15), 2)],
)
def test_confidence_is_calibrated(algebra, books, noise):
    problem = plant(algebra, books, 800, noise=noise)
    found = factorize(problem.vectors, books)
    is_right, bands = found.indices == problem.truth, np.digitize(found.confidence, [0.7, 0.95])
    for band in range(3):
        assert found.confidence[bands == band].mean() == pytest.approx(
            is_right[bands == band].mean(), abs=0.1
        )


def test_one_unknown_factor_does_not_lose_the_others():
    first, second, third = codebooks("bipolar", [20, 30, 12], 2000)
    found = factorize(first[3] * second[17] * third.mean(axis=0), [first, second, third])
    assert found.indices[0, :2].tolist() == [3, 17]
    assert found.confidence[0, :2].min() > 0.99
    assert found.confidence[0, 2] < 0.3


def test_blends_are_ranked_by_how_close_their_rival_is():
    first, second = codebooks("fhrr", [20, 30], 1000)
    rivals = np.array([[0.1], [0.6], [0.8], [0.95]])
    found = factorize(first[3] * (second[4] + rivals * second[9]), [first, second])
    assert (np.diff(found.confidence[:, 0, 1]) < 0).all()
    assert found.confidence[:, 0, 0].min() > 0.99


@pytest.mark.parametrize(("terms", "guesses"), [(None, 1), (1, 1), (3, 3)])
def test_terms_that_cannot_be_proven_are_guessed(terms, guesses):
    problem = plant("bipolar", codebooks("bipolar", [10, 12], 500), 40, terms=3, noise=7)
    found = factorize(problem.vectors, problem.books, terms)
    assert found.solved.mean() < 0.3
    assert (found.indices[:, :guesses] >= 0).all()
    assert problem.hits(found)[:, 0].any(axis=1).mean() > 0.7
