import numpy as np
import pytest

from episodica.memory.multi import Symbols
from episodica.vsa import hrr


def symbol(symbols, name):
    return np.fft.irfft(symbols._spectra(name), symbols.dimension)


@pytest.mark.parametrize("dimension", [63, 64])
def test_symbols_and_the_layer_vector_are_unitary(dimension):
    symbols = Symbols(dimension, draws=3)
    for vectors in (symbol(symbols, "sea"), symbol(symbols, "<L>")):
        np.testing.assert_allclose(np.abs(np.fft.rfft(vectors)), 1, atol=1e-5)


@pytest.mark.parametrize("dimension", [63, 64])
def test_storing_is_equation_1(dimension):
    symbols, names = Symbols(dimension, draws=2), [f"word{i}" for i in range(20)]
    roles = np.random.default_rng(0).normal(size=(3, 20, dimension))
    literal = sum(
        hrr.bind(
            hrr.bind(roles[level - 1, i], symbol(symbols, name)), hrr.power(symbol(symbols, "<L>"), level)
        )
        for i, name in enumerate(names)
        for level in (1, 2, 3)
    )
    np.testing.assert_allclose(symbols.store(names, roles), literal, atol=1e-3)


def test_a_symbol_follows_from_its_name_and_seed():
    sea = symbol(Symbols(512, draws=2), "sea")
    np.testing.assert_array_equal(sea[0], symbol(Symbols(512), "sea")[0])
    for other in (sea[1], symbol(Symbols(512), "see"), symbol(Symbols(512, seed=1), "sea")):
        assert abs(hrr.similarity(sea[0], other)) < 0.2


def test_fidelity_is_one_over_the_root_of_the_number_stored():
    symbols, roles = Symbols(1024, draws=20), hrr.random((2, 8), 1024, rng=0)
    multi = symbols.store(list("abcdefgh"), roles)
    assert hrr.similarity(symbols.recall(multi, "c", 2), roles[1, 2]).mean() == pytest.approx(0.25, abs=0.02)


def test_a_word_that_was_never_stored_gives_noise_with_no_bias():
    symbols, role = Symbols(64, draws=400), hrr.random(1, 64, rng=0)
    multi = symbols.store([str(i) for i in range(300)], np.tile(role, (1, 300, 1)))
    assert hrr.similarity(symbols.recall(multi, "absent", 1), role).mean() == pytest.approx(0, abs=0.02)
