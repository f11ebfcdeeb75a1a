"""Factors that take any value in a range."""

import numpy as np
import pytest

from benchmarks.letter_scenes import SIDE, LetterScenes
from episodica.errors import InputError
from episodica.resonator import Continuous, factorize
from episodica.vsa import bipolar, fhrr, hrr

TRUTH = np.array([[2, 3.37, 19.98], [0, 0.0, 7.5], [2, 4.9, 19.1]])


def scene(algebra, objects):
    things, x, y = algebra.random(5, 1024, rng=0), *algebra.random(2, 1024, rng=1)
    places = algebra.bind(algebra.power(x, objects[:, 1]), algebra.power(y, objects[:, 2]))
    vector = np.array([3, 2, 1])[: len(objects)] @ algebra.bind(things[objects[:, 0].astype(int)], places)
    return vector, {"thing": things, "x": Continuous(x, 0, 20), "y": Continuous(y, 0, 20)}


@pytest.mark.parametrize("algebra", [fhrr, hrr])
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize(("noise", "tolerance"), [(0, 1e-3), (1, 0.1)])
def test_objects_are_counted_and_placed(algebra, count, noise, tolerance):
    vector, codebooks = scene(algebra, TRUTH[:count])
    found = factorize(vector + noise * algebra.random(1, 1024, rng=2)[0], codebooks, terms=None)
    np.testing.assert_allclose(found.values, TRUTH[:count], atol=tolerance)
    np.testing.assert_array_equal(found["x"], found.values[:, 1])
    assert found.solved.all()
    assert found.confidence.min() > 0.99


def test_noise_is_not_solved():
    assert not factorize(fhrr.random(100, 1024, rng=3), scene(fhrr, TRUTH)[1]).solved.any()


def test_two_factors_of_one_base_cannot_be_told_apart():
    (base,) = fhrr.random(1, 512, rng=0)
    assert not factorize(fhrr.power(base, 7.3), [Continuous(base, 0, 10)] * 2).solved.any()


def test_a_lone_factor_with_a_negative_range():
    (base,) = hrr.random(1, 512, rng=0)
    found = factorize(hrr.power(base, [-4.2, 0.5]), [Continuous(base, -5, 5)])
    np.testing.assert_allclose(found.values.ravel(), [-4.2, 0.5], atol=1e-3)


def test_letters_between_pixels_and_across_the_edge_of_a_torus():
    scenes, truth = LetterScenes(2500, seed=0), np.array([[4, 2, 55.8, 20.5], [16, 6, 31.25, 0.3]])
    images = np.array([scenes.image(int(letter), int(colour), *place) for letter, colour, *place in truth])
    places = [Continuous(base, 0, SIDE) for base in scenes.bases]
    found = factorize(scenes.encode(images), [scenes.letters, scenes.colours, *places])
    np.testing.assert_allclose(found.values[:, 0], truth, atol=0.1)
    assert found.solved.all()


@pytest.mark.parametrize(
    ("base", "low", "high", "cause"),
    [
        (fhrr.random(1, 64, rng=0)[0], 3, 3, "low < high"),
        (fhrr.random(1, 64, rng=0)[0], 0, 1e9, "Narrow it"),
        (fhrr.random(2, 64, rng=0), 0, 1, "one vector"),
        (hrr.random(1, 64, rng=0, unitary=False)[0], 0, 1, "unitary"),
        (bipolar.random(1, 64, rng=0)[0], 0, 1, "fhrr or hrr"),
    ],
)
def test_a_factor_that_cannot_be_continuous_is_refused(base, low, high, cause):
    with pytest.raises(InputError, match=cause):
        factorize(np.arange(-9, 55), [Continuous(base, low, high)])
