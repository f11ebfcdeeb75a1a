"""`solved` can be trusted."""

import numpy as np
import pytest

from episodica.resonator import factorize
from tests.decoder.planted import ALGEBRAS, codebooks, levels, plant, powers


@pytest.mark.parametrize("algebra", ALGEBRAS)
@pytest.mark.parametrize(("sizes", "dimension"), [([2, 2], 256), ([15, 12, 10], 64), ([30, 40], 300)])
def test_random_vectors_are_not_solved(algebra, sizes, dimension):
    *books, vectors = codebooks(algebra, [*sizes, 1500], dimension)
    assert not factorize(vectors, books).solved.any()


def test_nor_against_hrr_codebooks_that_are_not_unitary():
    *books, vectors = codebooks("hrr", [8, 8, 8, 8, 1000], 128, unitary=False)
    assert not factorize(vectors, books).solved.any()


@pytest.mark.parametrize("algebra", ALGEBRAS)
def test_a_binding_with_one_foreign_factor_is_not_solved(algebra):
    *books, foreign = codebooks(algebra, [10, 10, 10, 10], 500)
    assert not factorize(plant(algebra, [*books[:2], foreign], 100).vectors, books).solved.any()


def test_the_threshold_rises_with_the_size_of_the_search():
    books = codebooks("bipolar", [100, 100], 400)
    vector = books[0][0] * books[1][0]
    vector[:149] *= -1  # 5.1 standard deviations above chance
    narrow, wide = factorize(vector, [book[:2] for book in books]), factorize(vector, books)
    assert narrow.indices.tolist() == wide.indices.tolist() == [[0, 0]]
    assert (narrow.solved[0], wide.solved[0]) == (True, False)


@pytest.mark.parametrize("terms", [1, 2])
@pytest.mark.parametrize(("step", "noise", "least"), [(0.3, 0.5, 0.9), (0.05, 0.8, 0), (0.05, 2, 0)])
def test_fractional_powers_are_solved_only_when_right(step, noise, least, terms):
    problem = plant("fhrr", powers([25, 30], 600, step), 60, terms, noise=noise)
    found = factorize(problem.vectors, problem.books, terms)
    assert problem.wrongly_solved(found) == 0
    assert problem.recovered(found) >= least


def test_a_neighbour_that_noise_made_the_best_is_reported_but_not_solved():
    problem = plant("bipolar", levels([60, 60], 600), 100, flips=0.25)
    found = factorize(problem.vectors, problem.books)
    assert not problem.hits(found).all()
    assert problem.wrongly_solved(found) == 0
    assert np.abs(found.indices - problem.truth).mean() < 1


def test_a_large_correlated_space_is_solved_exactly():
    problem = plant("fhrr", powers([80, 90, 70], 800, 0.25), 10, noise=0.5)
    assert problem.recovered(factorize(problem.vectors, problem.books)) == 1


def test_answers_that_cannot_be_told_apart_are_not_solved():
    one_base = powers([9, 9], 400, 1, one_base=True)
    assert not factorize(one_base[0][3] * one_base[1][4], one_base).solved.any()
    books = codebooks("bipolar", [5, 5], 400)
    books[0][4] = books[0][1]
    assert factorize(books[0][[1, 2]] * books[1][0], books).solved.tolist() == [[False], [True]]


def test_factors_that_share_a_codebook_come_in_order():
    (book,) = codebooks("fhrr", [20], 500)
    found = factorize(book[17] * book[3] * book[8], [book] * 3)
    assert (found.indices.tolist(), found.solved.tolist()) == ([[3, 8, 17]], [True])


def test_what_all_bindings_share_is_no_evidence():
    rng = np.random.default_rng(0)
    *books, unrelated = (np.where(rng.random((size, 1000)) < 0.8, 1.0, -1.0) for size in (20, 15, 12, 400))
    assert not factorize(unrelated, books).solved.any()
    problem = plant("bipolar", books, 20, terms=2, flips=0.05)
    assert problem.recovered(factorize(problem.vectors, books, terms=2)) == 1


def test_a_large_shared_codebook_is_ambiguous_only_where_its_rows_cancel():
    (signs,), (steps,) = codebooks("bipolar", [60], 500), powers([60], 500, 1)
    found = factorize(signs[[7, 7]] * signs[[8, 7]], [signs, signs])
    assert (found.indices[0].tolist(), found.solved.tolist()) == ([[7, 8]], [[True], [False]])
    assert not factorize(steps[[0, 20, 57]] * steps[[2, 45, 59]], [steps, steps]).solved.any()


@pytest.mark.parametrize("size", [10, 300])
def test_a_rotation_marks_a_factor_in_fhrr_but_not_in_hrr(size):
    for algebra, is_marked in ("fhrr", True), ("hrr", False):
        words, roles = codebooks(algebra, [size, 5], 512)
        problem = plant(algebra, [ALGEBRAS[algebra].permute(words), roles, words])
        found, differ = factorize(*problem[:2]), problem.truth[..., 0] != problem.truth[..., 2]
        assert (found.solved[differ] == is_marked).all()
        expected = np.broadcast_to([1, 1, 1] if is_marked else [0.5, 1, 0.5], (differ.sum(), 3))
        np.testing.assert_allclose(found.confidence[differ], expected, atol=0.02)
