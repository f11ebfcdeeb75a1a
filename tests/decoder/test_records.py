"""Records and sequences, with `one_per`."""

import numpy as np
import pytest

from episodica.errors import InputError
from episodica.resonator import factorize
from episodica.vsa import bipolar
from tests.decoder.planted import ALGEBRAS, codebooks, levels


def record(algebra, keys, values, seed=0):
    rows = np.random.default_rng(seed).integers(len(values), size=len(keys))
    return ALGEBRAS[algebra].bind(keys, values[rows]).sum(axis=0), rows


@pytest.mark.parametrize(("algebra", "dimension"), [("bipolar", 1000), ("fhrr", 500), ("hrr", 1000)])
@pytest.mark.parametrize("scale", [1, -0.01])
def test_a_sequence_of_1_3_bits_a_dimension(algebra, dimension, scale):
    keys, symbols = codebooks(algebra, [230, 50], dimension)
    vector, rows = record(algebra, keys, symbols)
    found = factorize(scale * vector, [keys, symbols], one_per=0)
    np.testing.assert_array_equal(found.indices, np.column_stack([np.arange(230), rows]))
    np.testing.assert_allclose(found.weights, scale, rtol=1e-3)
    assert found.solved.all()


def test_beyond_capacity_nothing_wrong_is_solved():
    keys, symbols = codebooks("bipolar", [150, 50], 300)
    vector, rows = record("bipolar", keys, symbols)
    found = factorize(vector, [keys, symbols], one_per=0, budget=100)
    is_right = found.indices[:, 1] == rows
    assert is_right.mean() < 0.8
    assert is_right[found.solved].all()


@pytest.mark.parametrize("is_thresholded", [False, True])
def test_level_codes_are_read_better_than_by_unbinding(is_thresholded):
    (keys,), (values,) = codebooks("bipolar", [101], 4000, seed=3), levels([60], 4000)
    vector, rows = record("bipolar", keys, values)
    vector = bipolar.normalize(vector) if is_thresholded else vector
    found = factorize(vector, {"value": values, "key": keys}, one_per="key", budget=40)
    is_right = found["value"] == rows
    assert is_right.mean() > (((keys * vector) @ values.T).argmax(axis=1) == rows).mean()
    assert is_right[found.solved].all()
    assert is_thresholded or found.solved.all()


def test_each_key_may_have_several_factors_that_are_not_unitary():
    books = codebooks("hrr", [5, 12, 7], 1024, unitary=False)
    truth = np.column_stack([np.arange(12) % 5, np.arange(12), np.arange(12) % 7])
    bind = ALGEBRAS["hrr"].bind
    vector = bind(bind(books[0][truth[:, 0]], books[1]), books[2][truth[:, 2]]).sum(axis=0)
    found = factorize([vector, 2 * vector], books, one_per=1)
    np.testing.assert_array_equal(found.indices, [truth, truth])
    assert found.solved.all()


def test_a_key_that_is_missing_is_not_solved():
    keys, values = codebooks("bipolar", [20, 30], 1000)
    vector, rows = record("bipolar", keys[1:], values)
    found = factorize(vector, [keys, values], one_per=0)
    assert found.solved.tolist() == [False] + [True] * 19
    np.testing.assert_array_equal(found.indices[1:, 1], rows)
    assert not factorize(np.zeros(1000), [keys, values], one_per=0).solved.any()


@pytest.mark.parametrize("options", [{"one_per": 2}, {"one_per": "key"}, {"one_per": 0, "terms": 3}])
def test_a_one_per_that_does_not_fit_is_refused(options):
    books = codebooks("bipolar", [4, 5], 100)
    with pytest.raises(InputError, match="one_per"):
        factorize(books[0][0], books, **options)
