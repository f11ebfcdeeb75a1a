"""Two ways to recover a word's role weights from its last-level vector alone.

Up to its scale, a block (Eq. 9 of the role-former paper) turns x into

    y = x * (I + ratio m) + g m

where * binds, I is the identity, m is a mixture of the block's roles and g is a number. The output is
therefore a bundle of bindings, each of a role or I from every pool.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from episodica.resonator.decoder.api import factorize
from episodica.resonator.decoder.space import as_real, dot, energy
from episodica.vsa import fhrr, hrr

_TERMS = 4
_MOST_SWEEPS = 150
_SETTLED = 1e-11  # the residual's share of the energy, near single precision's floor
_CHUNK = 64  # words whose spectra fit the cache


def read_terms(vectors: np.ndarray, pools: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Recover role weights from the heaviest terms that `factorize` finds.

    Parameters
    ----------
    vectors : ndarray, shape (words, dimension)
        The words' last-level vectors.
    pools : Sequence[ndarray]
        The model's (roles, dimension) array for each level.

    Returns
    -------
    list[ndarray]
        A (words, roles) array for each pool: the summed weight of the terms that hold each role.
    """
    identity = hrr.identity(vectors.shape[1])
    found = factorize(vectors, [np.vstack([pool, identity]) for pool in pools], _TERMS, "hrr", threads=1)
    return [
        np.einsum("wt,wtr->wr", found.weights, found.indices[..., level, None] == np.arange(len(pool)))
        for level, pool in enumerate(pools)
    ]


def read_mixtures(vectors: np.ndarray, pools: Sequence[np.ndarray], ratio: float) -> list[np.ndarray]:
    """Recover role weights with a resonator network whose estimates are mixtures of roles.

    Parameters
    ----------
    vectors : ndarray, shape (words, dimension)
        The words' last-level vectors.
    pools : Sequence[ndarray]
        The model's (roles, dimension) array for each level.
    ratio : float
        The model's beta over its alpha.

    Returns
    -------
    list[ndarray]
        A (words, roles) array for each pool. A block's weights sum to 1. The first pool's are known only up
        to a scale and a shift.
    """
    books = [as_real(np.fft.rfft(pool.astype(np.float32))) for pool in pools]
    cleaners = list(map(np.linalg.pinv, books))
    spectra = np.fft.rfft(vectors.astype(np.float32))
    parts = [
        _Network(spectra[first : first + _CHUNK], books, cleaners, ratio).settle()
        for first in range(0, len(spectra), _CHUNK)
    ]
    return list(map(np.concatenate, zip(*parts, strict=True)))


class _Network:
    """The resonator over mixtures. It works on spectra, where binding is FHRR's and the identity is 1."""

    def __init__(
        self, targets: np.ndarray, books: list[np.ndarray], cleaners: list[np.ndarray], ratio: float
    ) -> None:
        self.books, self.cleaners, self.ratio = books, cleaners, ratio
        self.energies = energy(targets)
        self.residuals = targets.copy()
        self.gains = np.zeros((len(books), len(targets), 1), np.float32)
        # The first pool's weights and every g start at zero, so the residual starts as the whole target.
        # Each block's weights start from its unbound term, g m.
        self.weights = [np.zeros((len(targets), len(books[0])), np.float32)]
        for cleaner in cleaners[1:]:
            scores = as_real(targets) @ cleaner
            self.weights.append(_onto_simplex(scores / (np.abs(scores).max(axis=1, keepdims=True) + 1e-30)))
        self.mixtures = [self._mix(level, weights) for level, weights in enumerate(self.weights)]

    def settle(self) -> list[np.ndarray]:
        for _ in range(_MOST_SWEEPS):
            self._sweep()
            if (energy(self.residuals) <= _SETTLED * self.energies).all():
                break
        return self.weights

    def _sweep(self) -> None:
        """Update each level in turn, given what is below it and the keys that later blocks bind it with."""
        keys = (1 + self.ratio * mixture for mixture in self.mixtures[:0:-1])
        later = list(accumulate(keys, fhrr.bind, initial=np.ones_like(self.residuals)))[::-1]
        self._update(0, later[0])
        below = self.mixtures[0]
        for level in range(1, len(self.books)):
            self.gains[level] += self._absorb(fhrr.bind(self.mixtures[level], later[level]))
            partner = self.ratio * below + self.gains[level]
            self._update(level, fhrr.bind(partner, later[level]))
            below = below + fhrr.bind(partner, self.mixtures[level])

    def _update(self, level: int, others: np.ndarray) -> None:
        """Unbind the other estimates from the residual, and clean that up in the level's pool."""
        scores = as_real(fhrr.unbind(self.residuals, others, exact=False)) @ self.cleaners[level]
        change = scores * _column(others.shape[1] / (energy(others) + 1e-30))
        if level:
            change = _onto_simplex(self.weights[level] + change) - self.weights[level]
        moved = self._mix(level, change)
        step = self._absorb(fhrr.bind(moved, others), (0, 1) if level else (0, np.inf))
        self.weights[level] += step * change
        self.mixtures[level] += step * moved

    def _absorb(self, direction: np.ndarray, limits: tuple[float, float] = (-np.inf, np.inf)) -> np.ndarray:
        """Subtract the best multiple of a direction from the residual, and return that multiple."""
        step = _column(np.clip(dot(self.residuals, direction) / (energy(direction) + 1e-30), *limits))
        self.residuals -= step * direction
        return step

    def _mix(self, level: int, weights: np.ndarray) -> np.ndarray:
        return (weights @ self.books[level]).view(np.complex64)


def _column(values: np.ndarray) -> np.ndarray:
    return values[:, None].astype(np.float32)


def _onto_simplex(points: np.ndarray) -> np.ndarray:
    """Return the nearest weights that are not negative and sum to 1."""
    sums = np.sort(points)[:, ::-1].cumsum(axis=1)
    shifts = (sums - 1) / np.arange(1, points.shape[1] + 1, dtype=np.float32)
    return np.maximum(points - shifts.max(axis=1, keepdims=True), 0)
