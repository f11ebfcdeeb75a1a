"""Bundles come wholly apart."""

import numpy as np
import pytest

from episodica.resonator import factorize
from episodica.vsa import bipolar
from tests.decoder.planted import ALGEBRAS, Planted, codebooks, plant


@pytest.mark.parametrize("algebra", ALGEBRAS)
@pytest.mark.parametrize("sizes", [[4] * 6, [50, 60, 40]])
@pytest.mark.parametrize("terms", [7, None])
def test_every_term_is_found(algebra, sizes, terms):
    problem = plant(algebra, codebooks(algebra, sizes, 1000), terms=7)
    found = factorize(problem.vectors, problem.books, terms)
    assert (problem.recovered(found), found.solved.shape) == (1, (4, 7))


@pytest.mark.parametrize("algebra", ALGEBRAS)
def test_weights_are_recovered_heaviest_first(algebra):
    books = [3 * book for book in codebooks(algebra, [12, 15, 10], 700)]
    parts, weights = plant(algebra, books, 3), np.array([0.05, 40, 2])
    found = factorize(weights @ parts.vectors, books, terms=None)
    np.testing.assert_array_equal(found.indices, parts.truth[[1, 2, 0], 0])
    np.testing.assert_allclose(found.weights, [40, 2, 0.05], rtol=1e-3)


@pytest.mark.parametrize("terms", [None, 5])
def test_places_beyond_a_vectors_terms_are_empty(terms):
    books = codebooks("fhrr", [10, 10, 10], 500)
    vectors = np.vstack([plant("fhrr", books, 1, count, noise=0.3).vectors for count in (1, 4, 2)])
    found = factorize(vectors, books, terms)
    assert found.solved.sum(axis=1).tolist() == [1, 4, 2]
    assert (found.indices[~found.solved] == -1).all()


def test_a_term_that_recurs_is_listed_as_often():
    parts = plant("bipolar", codebooks("bipolar", [10, 10], 500), 2)
    found = factorize(np.array([2, 1]) @ parts.vectors, parts.books, terms=3)
    np.testing.assert_array_equal(found.indices, parts.truth[[0, 0, 1], 0])
    np.testing.assert_allclose(found.weights, 1, rtol=1e-4)


@pytest.mark.parametrize("algebra", ALGEBRAS)
@pytest.mark.parametrize("terms", [3, 4])
def test_thresholded_bundles(algebra, terms):
    problem = plant(algebra, codebooks(algebra, [12, 15, 10], 1000), 10, terms)
    found = factorize(ALGEBRAS[algebra].normalize(problem.vectors, rng=0), problem.books, terms=None)
    assert (problem.recovered(found), problem.wrongly_solved(found)) == (1, 0)


def test_a_product_of_terms_that_thresholding_adds_is_not_a_term():
    """The sign of this sum holds the product of all five, which is the combination (4, 4)."""
    books = codebooks("bipolar", [6, 6], 4000)
    truth = np.array([[[0, 0], [0, 1], [1, 1], [1, 4], [4, 0]]])
    vectors = bipolar.normalize((books[0][truth[..., 0]] * books[1][truth[..., 1]]).sum(axis=1))
    assert Planted(vectors, books, truth).wrongly_solved(factorize(vectors, books, terms=None)) == 0


@pytest.mark.parametrize("algebra", ["bipolar", "fhrr"])
@pytest.mark.parametrize("method", ["pooled", "matching"])
def test_a_term_already_found_in_a_normalised_bundle_does_not_hide_the_others(algebra, method):
    problem = plant(algebra, codebooks(algebra, [60, 70, 50], 1500), 6, terms=3)
    vectors = ALGEBRAS[algebra].normalize(problem.vectors, rng=0)
    assert problem.recovered(factorize(vectors, problem.books, terms=3, method=method)) == 1
