"""One suite of laws, for every algebra at odd and even sizes."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from episodica.errors import InputError
from episodica.vsa import bipolar, fhrr, hrr


def named(module):
    return module.__name__.rpartition(".")[2]


def close(actual, expected):
    assert np.shape(actual) == np.shape(expected)
    assert_allclose(actual, expected, atol=1e-6)


@pytest.fixture(params=[bipolar, fhrr, hrr], ids=named)
def algebra(request):
    return request.param


@pytest.fixture(params=[fhrr, hrr], ids=named)
def continuous(request):
    return request.param


@pytest.fixture(params=[1023, 1024])
def size(request):
    return request.param


def test_the_algebras_offer_the_same_functions():
    assert set(fhrr.__all__) == set(hrr.__all__) == {*bipolar.__all__, "power", "encode"}


def test_random_vectors_are_seeded_and_nearly_orthogonal(algebra, size):
    x = algebra.random(20, size, rng=0)
    assert_array_equal(x, algebra.random(20, size, rng=np.random.default_rng(0)))
    assert np.abs(algebra.similarity(x[:, None], x) - np.eye(20)).max() < 0.15
    close(algebra.normalize(x), x)


@pytest.mark.parametrize("size", [1, 2, 3, 8, 1023, 1024])
def test_binding_is_a_commutative_group_that_distributes(algebra, size):
    a, b, c = algebra.random(3, size, rng=1)
    bind = algebra.bind
    close(bind(a, b), bind(b, a))
    close(bind(bind(a, b), c), bind(a, bind(b, c)))
    close(bind(a, algebra.identity(size)), a)
    close(bind(a, algebra.inverse(a)), algebra.identity(size))
    close(algebra.unbind(bind(a, b), b), a)
    close(algebra.approximate_inverse(a), algebra.inverse(a))
    close(bind(a, algebra.bundle([b, c])), algebra.bundle([bind(a, b), bind(a, c)]))


def test_binding_hides_its_parts_and_keeps_similarity(algebra, size):
    a, b, key = algebra.random(3, size, rng=2)
    assert abs(algebra.similarity(algebra.bind(a, key), a)) < 0.15
    close(algebra.similarity(algebra.bind(a, key), algebra.bind(a + b, key)), algebra.similarity(a, a + b))


def test_a_bundle_resembles_its_terms(algebra, size):
    x = algebra.random(4, size, rng=3)
    assert_allclose(algebra.similarity(algebra.bundle(x), x), 0.5, atol=0.1)
    close(algebra.bundle(x[None], axis=-2)[0], algebra.bundle(x))


def test_a_permutation_hides_a_vector_and_can_be_undone(algebra, size):
    x = algebra.random(2, size, rng=4)
    assert np.abs(algebra.similarity(algebra.permute(x), x)).max() < 0.15
    close(algebra.permute(algebra.permute(x, 3), -3), x)
    close(algebra.permute(x)[1], algebra.permute(x[1]))


def test_similarity_is_the_cosine(algebra, size):
    x = algebra.random((), size, rng=5)
    close(algebra.similarity(3 * x, [x, -x / 2, 0 * x]), [1, -1, 0])


def test_batch_axes_broadcast(algebra, size):
    x, y = algebra.random((2, 1), size, rng=6), algebra.random(3, size, rng=7)
    for operation in (algebra.bind, algebra.unbind, algebra.similarity):
        close(operation(x, y), [[operation(a[0], b) for b in y] for a in x])


def test_only_the_exact_inverse_undoes_a_key_that_is_not_unitary(algebra, size):
    a, b, c = algebra.random(3, size, rng=8)
    key = b + c / 2
    bound = algebra.bind(a, key)
    close(algebra.unbind(bound, key), a)
    assert 0.6 < algebra.similarity(algebra.unbind(bound, key, exact=False), a) < 0.95


def test_a_singular_key_has_no_exact_inverse(algebra, size):
    singular = np.ones(size) if algebra is hrr else np.arange(size)
    with pytest.raises(InputError, match="no exact inverse"):
        algebra.inverse(singular)


def test_ties_are_broken_without_bias(algebra, size):
    x, y = algebra.normalize(np.zeros((2, size)), rng=9)
    close(algebra.bind(x, algebra.approximate_inverse(x)), algebra.identity(size))
    assert np.abs(algebra.similarity(x, [y, algebra.identity(size)])).max() < 0.15


def test_small_integers_do_not_overflow(algebra, size):
    total = algebra.bundle(np.ones((300, size), np.int8))
    assert_array_equal(total, 300)
    large = np.full(size, 100, np.int8)
    assert_allclose(algebra.bind(large, large), 1e4 * (size if algebra is hrr else 1), rtol=1e-4)
    assert_allclose(algebra.similarity(large, large), 1, rtol=1e-5)


def test_single_precision_stays_single(algebra):
    x = algebra.random(2, 16, rng=0, dtype=np.complex64 if algebra is fhrr else np.float32)
    for result in (algebra.bind(*x), algebra.unbind(*x), algebra.bundle(x), algebra.normalize(x)):
        assert result.dtype == x.dtype


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (np.ones(9), "differ in dimension: 8 and 9"),
        (np.ones(1), "differ in dimension: 8 and 1"),
        (np.ones((3, 8)), "do not broadcast"),
        (np.full(8, np.nan), "NaN"),
        (np.ones(0), "Expected vectors"),
        (2.0, "Expected vectors"),
        ([[1, 1], [1]], "differ in size"),
        (["a"] * 8, "Expected numbers"),
    ],
)
def test_bad_input_names_its_cause(algebra, other, cause):
    for operation in (algebra.bind, algebra.similarity):
        with pytest.raises(InputError, match=cause):
            operation(algebra.random(2, 8, rng=0), other)


def test_a_single_vector_is_not_summed_over_its_components(algebra):
    with pytest.raises(InputError, match="not a batch axis"):
        algebra.bundle(np.ones(8))


@pytest.mark.parametrize("real", [bipolar, hrr], ids=named)
def test_real_algebras_refuse_complex_vectors(real):
    with pytest.raises(InputError, match="belong to fhrr"):
        real.bind(*fhrr.random(2, 8, rng=0))


@pytest.mark.parametrize("size", [7, 8])
def test_hrr_binding_is_circular_convolution(size):
    a, b = hrr.random(2, size, rng=0, unitary=False)
    close(hrr.bind(a, b), sum(a[shift] * np.roll(b, shift) for shift in range(size)))


def test_unitary_vectors_have_real_terms_of_one(size):
    spectrum = np.fft.fft(hrr.random(5, size, rng=0))
    assert_allclose(np.abs(spectrum), 1)
    assert_allclose(spectrum[:, [0] if size % 2 else [0, size // 2]], 1)


def test_powers_add(continuous, size):
    x = continuous.random(4, size, rng=10)
    power, bind = continuous.power, continuous.bind
    close(bind(power(x, 0.3), power(x, 1.7)), bind(x, x))
    close(power(x, -1), continuous.inverse(x))
    close(power(x[0], [0, 1]), [continuous.identity(size), x[0]])
    close(power(x, [[0.5], [2.5]])[1], power(x, 2.5))


def test_a_negative_real_term_has_whole_powers_only(size):
    x = -hrr.random((), size, rng=11)
    close(hrr.power(x, 3), hrr.bind(x, hrr.bind(x, x)))
    with pytest.raises(InputError, match="DC or Nyquist"):
        hrr.power(x, 0.5)


@pytest.mark.parametrize(
    ("kernel", "shape"),
    [("gaussian", lambda d: np.exp(-(d**2) / 2)), ("laplace", lambda d: np.exp(-abs(d))), ("sinc", np.sinc)],
)
def test_encodings_follow_their_kernel(continuous, size, kernel, shape):
    values = np.linspace(-5, 9, 15)
    codes = continuous.encode(values, size, seed=0, kernel=kernel, width=2)
    centre = continuous.encode(2.0, size, seed=0, kernel=kernel, width=2)
    assert_allclose(continuous.similarity(codes, centre), shape((values - 2) / 2), atol=0.1)


def test_binding_encoded_points_adds_them(continuous, size):
    a, b, total = continuous.encode([[1, 0.5], [0.2, 0.1], [1.2, 0.6]], size, seed=0, axis=-1)
    close(continuous.bind(a, b), total)
    assert_allclose(continuous.similarity(a, b), np.exp(-(0.8**2 + 0.4**2) / 2), atol=0.1)


@pytest.mark.parametrize("seed", [0, 1])
def test_ties_do_not_copy_the_vectors_of_the_same_seed(algebra, seed):
    (x,) = algebra.random(1, 4096, rng=seed)
    assert abs(algebra.similarity(algebra.normalize(0 * x, rng=seed), x)) < 0.1


@pytest.mark.parametrize(
    ("module", "dtype"),
    [(bipolar, bool), (bipolar, np.uint8), (fhrr, int), (fhrr, float), (hrr, int), (hrr, bool)],
)
def test_a_dtype_that_cannot_hold_the_vectors_is_refused(module, dtype):
    with pytest.raises(InputError, match="cannot hold"):
        module.random(1, 8, dtype=dtype)


def test_tensors_with_gradients_or_in_bfloat16(continuous):
    x, exponent = hrr.random(1, 64, rng=0)[0], torch.tensor(0.5, dtype=torch.bfloat16, requires_grad=True)
    close(continuous.power(torch.tensor(x, requires_grad=True), exponent), continuous.power(x, 0.5))
    close(continuous.encode([exponent], 16, seed=0), continuous.encode([0.5], 16, seed=0))
