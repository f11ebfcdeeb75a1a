"""The laws of block codes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from episodica.errors import InputError
from episodica.vsa import bipolar, block


def test_it_offers_what_the_other_algebras_do():
    assert block.__all__ == bipolar.__all__


@pytest.mark.parametrize("length", [2, 7, 64])
def test_binding_sparse_codes_adds_places(length):
    x, y = block.random((2, 5), 6 * length, 6, rng=0)
    first, second, bound = (block.split(codes, 6).argmax(axis=-1) for codes in (x, y, block.bind(x, y, 6)))
    assert_array_equal(bound, (first + second) % length)
    assert_array_equal(block.unbind(block.bind(x, y, 6), y, 6), x)
    assert_array_equal(block.bind(x[0], block.inverse(x[0], 6), 6), block.identity(6 * length, 6))


def test_soft_codes_stay_distributions_and_unbind_exactly():
    x, y = np.random.default_rng(0).dirichlet(np.ones(9), (2, 4)).reshape(2, 36)
    assert_allclose(block.split(block.bind(x, y, 4), 4).sum(axis=1), 1)
    assert_allclose(block.unbind(block.bind(x, y, 4), y, 4), x, atol=1e-9)


def test_a_normalised_bundle_is_sparse_and_favours_no_term():
    terms = block.random(2, 8000, 1000, rng=0)
    assert_allclose(
        block.similarity(block.normalize(block.bundle(terms), 1000, rng=0), terms), 0.56, atol=0.06
    )


def test_blocks_must_divide_the_dimension():
    with pytest.raises(InputError, match="7 equal blocks"):
        block.random(1, 512, 7)
