"""Block codes, and other codebooks whose components depend on each other."""

from functools import partial, reduce

import numpy as np
import pytest
import torch

from episodica.errors import InputError
from episodica.resonator import Original, factorize, resonate
from episodica.vsa import block
from tests.decoder.planted import Planted, codebooks, plant


def block_problem(sizes, terms=1, dimension=512, blocks=8):
    rng = np.random.default_rng(0)
    books = [block.random(size, dimension, blocks, rng=rng) for size in sizes]
    truth = rng.integers(sizes, size=(6, terms, len(sizes)))
    bound = reduce(partial(block.bind, blocks=blocks), (book[truth[..., f]] for f, book in enumerate(books)))
    return Planted(bound.sum(axis=1), books, truth)


@pytest.mark.parametrize(("sizes", "terms"), [([9, 7], 1), ([9, 7], 3), ([464] * 3, 1), ([60, 50, 40], 2)])
@pytest.mark.parametrize("options", [{"algebra": "block", "blocks": 8}, {}])
def test_sparse_codes(sizes, terms, options):
    problem = block_problem(sizes, terms)
    found = factorize(problem.vectors, problem.books, terms, **options)
    assert (problem.recovered(found), found.algebra) == (1, "block")


def test_soft_vectors_and_codebooks():
    problem, rng = block_problem([100, 90, 80]), np.random.default_rng(1)
    soft = np.exp(5 * problem.vectors + rng.standard_normal(problem.vectors.shape))
    assert problem.recovered(factorize(soft, problem.books)) == 1
    books = [rng.dirichlet(np.full(64, 0.02), (size, 8)).reshape(size, 512) for size in (30, 40)]
    found = factorize(block.bind(books[0][4], books[1][31], 8), books)
    assert (found.indices.tolist(), found.solved.tolist()) == ([[4, 31]], [True])


def test_a_wrong_block_leaves_the_best_guess_right():
    problem = block_problem([200] * 3)
    problem.vectors[:, :64] = np.roll(problem.vectors[:, :64], 1, axis=1)
    assert problem.hits(factorize(problem.vectors, problem.books)).all()


@pytest.mark.parametrize("transform", [None, np.fft.fft, np.fft.rfft])
@pytest.mark.parametrize("sizes", [[8, 8], [12, 10, 14]])
def test_random_codes_are_not_solved_even_as_spectra(transform, sizes):
    def form(codes):
        return transform(block.split(codes, 8)).reshape(len(codes), -1) if transform else codes

    problem = block_problem(sizes)
    books = list(map(form, problem.books))
    assert not factorize(form(block.random(150, 512, 8, rng=7)), books).solved.any()
    assert problem.recovered(factorize(form(problem.vectors), books)) == 1


@pytest.mark.parametrize("algebra", ["bipolar", "fhrr"])
def test_repeated_components_count_once(algebra):
    *books, vectors = (np.tile(rows, 8) for rows in codebooks(algebra, [20, 20, 20, 200], 64))
    assert not factorize(vectors, books).solved.any()
    problem = plant(algebra, books)
    assert problem.recovered(factorize(problem.vectors, books)) == 1


class Modular(torch.Tensor):
    """Lists each block's active place, as torchhd's BSBC, MCR and CGR tensors do."""

    block_size = 16


@pytest.mark.parametrize("blocks", [12, 2000])
def test_tensors_of_places(blocks):
    first, second, third, unrelated = np.random.default_rng(0).integers(16, size=(4, 50, blocks))
    vectors = np.vstack([(first[3] + second[7] + third[41]) % 16, unrelated[:3]])
    vectors, *books = (torch.tensor(rows).as_subclass(Modular) for rows in (vectors, first, second, third))
    found = factorize(vectors, books)
    assert (found.indices[0].tolist(), found.solved.sum(), found.solved[0, 0]) == ([[3, 7, 41]], 1, True)


def test_resonate_takes_block_codes():
    problem = block_problem([5, 6])
    np.testing.assert_array_equal(
        resonate(problem.vectors, problem.books, Original()).indices, problem.truth[:, 0]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"blocks": 7}, "7 equal blocks"),
        ({"blocks": 8, "algebra": "hrr"}, "Only block"),
        ({"algebra": "block"}, "blocks=8"),
    ],
)
def test_blocks_that_do_not_fit_are_refused(options, cause):
    books = codebooks("hrr", [3, 4], 64)
    with pytest.raises(InputError, match=cause):
        factorize(books[0][0], books, **options)
