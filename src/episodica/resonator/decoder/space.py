"""The search space: its codebooks, the products that solvers take with them, and their correlations."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from episodica.resonator.inputs import row_chunks
from episodica.vsa.common import bind_all_rows, bind_rows

_SCORES = 2**22  # held at once

_CORRELATED_Z = 4.5
_UNSEEN = -2
_SHIFTS = np.array([-8, -5, -3, -2, -1, 1, 2, 3, 5, 8])
_SAMPLE_ROWS, _SAMPLE_WIDTH, _SAMPLE_Z = 96, 256, 6.5


class SearchSpace:
    """Every combination of one row from each codebook.

    Parameters
    ----------
    codebooks : list[ndarray]
        One (n, width) array for each factor, with a mean square of 1: int8 signs, float32, or complex64 for
        FHRR vectors and HRR spectra.
    degrees_of_freedom : int
        The number of independent real numbers in a vector.

    Attributes
    ----------
    combinations
        M, the product of the codebooks' sizes.
    codewords
        The sum of the codebooks' sizes.
    width
        The number of stored components, which for an HRR spectrum is about half of D.
    """

    def __init__(self, codebooks: list[np.ndarray], degrees_of_freedom: int) -> None:
        self.codebooks = codebooks
        self.degrees_of_freedom = degrees_of_freedom
        self.sizes = tuple(map(len, codebooks))
        self.factors = tuple(range(len(codebooks)))
        self.combinations = math.prod(self.sizes)
        self.codewords = sum(self.sizes)
        self.width = codebooks[0].shape[1]
        self.is_complex = np.iscomplexobj(codebooks[0])
        self.dtype = np.complex64 if self.is_complex else np.float32
        self.is_signs = codebooks[0].dtype == np.int8

    def of(self, factors: Sequence[int]) -> "SearchSpace":
        """Return the space of some of the factors."""
        return SearchSpace([self.codebooks[f] for f in factors], self.degrees_of_freedom)

    @cached_property
    def has_unit_components(self) -> bool:
        """Whether every component of every codeword has modulus 1."""
        return self.is_signs or all(map(_has_unit_components, self.codebooks))

    @cached_property
    def phases(self) -> list[np.ndarray]:
        """The codebooks with every component scaled to modulus 1, so that no few components dominate."""
        return self.codebooks if self.has_unit_components else list(map(unit_components, self.codebooks))

    @cached_property
    def powers(self) -> list[np.ndarray]:
        """The squared modulus of every component of the codebooks."""
        return [np.abs(codebook) ** 2 for codebook in self.codebooks]

    def bind(self, indices: np.ndarray, factors: Sequence[int] | None = None) -> np.ndarray:
        """Bind a row from each codebook.

        Parameters
        ----------
        indices : ndarray, shape (..., F)
            The row of each codebook.
        factors : Sequence[int], optional
            The factors to bind, if not all.

        Returns
        -------
        ndarray, shape (..., width)
            The bindings.
        """
        chosen = list(self.factors if factors is None else factors)
        if not chosen:
            return np.ones((*indices.shape[:-1], self.width), self.dtype)
        bound = bind_rows([self.codebooks[f] for f in chosen], indices[..., chosen])
        return bound.astype(np.float32) if self.is_signs else bound

    def search_signal(self, targets: np.ndarray) -> np.ndarray:
        """Return the targets in the form to compare with bindings of `phases`."""
        return targets if self.has_unit_components else unit_components(targets)


def as_real(array: np.ndarray) -> np.ndarray:
    """View complex components as pairs of floats, whose dot product is the complex one's real part."""
    return array.view(np.float32) if np.iscomplexobj(array) else array.astype(np.float32, copy=False)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the real part of the dot product along the last axis, in double precision."""
    return np.vecdot(as_real(first), as_real(second)).astype(float)


def energy(array: np.ndarray) -> np.ndarray:
    """Return each vector's squared length."""
    return dot(array, array)


def unit_components(array: np.ndarray) -> np.ndarray:
    """Scale every component to modulus 1. A zero stays zero."""
    return array * (1 / np.maximum(np.abs(array), np.float32(1e-20)))


def dots(queries: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    """Return the dot products of (batch, width) queries with an (n, width) codebook: (batch, n)."""
    return np.concatenate(
        [as_real(queries) @ as_real(codebook[rows]).T for rows in row_chunks(codebook)], axis=1
    )


def _has_unit_components(codebook: np.ndarray) -> bool:
    return all(np.abs(np.abs(codebook[rows]) - 1).max() < 1e-3 for rows in row_chunks(codebook))


class Combinations:
    """Scores queries against every combination of some codebooks' rows, without forming them all.

    The codebooks are split in two halves. Unbinding each combination of one half, and multiplying by the
    other half, scores them all in matrix products.

    Parameters
    ----------
    codebooks : Sequence[ndarray]
        One (n, width) array for each factor.
    """

    def __init__(self, codebooks: Sequence[np.ndarray]) -> None:
        self.sizes = tuple(map(len, codebooks))
        cut = min(
            range(1, len(codebooks) + 1),
            key=lambda at: math.prod(self.sizes[:at]) + math.prod(self.sizes[at:]),
        )
        self._left = bind_all_rows(codebooks[:cut])
        self._right = as_real(bind_all_rows(codebooks[cut:])).T if codebooks[cut:] else None

    def dots(self, queries: np.ndarray) -> np.ndarray:
        """Return the dot products of (batch, width) queries with every binding: (batch, combinations)."""
        if self._right is None:
            return dots(queries, self._left)
        scores = np.empty((len(queries), len(self._left), self._right.shape[1]), np.float32)
        for rows in row_chunks(self._left):
            keys = self._left[rows].conj().astype(queries.dtype, copy=False)
            unbound = np.empty_like(keys)
            for query, row in zip(queries, scores, strict=True):
                np.matmul(as_real(np.multiply(keys, query, out=unbound)), self._right, out=row[rows])
        return scores.reshape(len(queries), -1)

    def batches(self, count: int) -> Iterator[slice]:
        """Split `count` queries into slices whose scores take little memory."""
        step = max(1, _SCORES // math.prod(self.sizes))
        return (slice(first, first + step) for first in range(0, count, step))


class Correlations:
    """Where codebooks depart from independent random vectors. It costs little when they do not.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    """

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self.correlated_cosine = min(0.5, _CORRELATED_Z / math.sqrt(space.degrees_of_freedom))
        """The cosine above which two vectors count as correlated."""
        self._neighbours = [np.full((size, 2), _UNSEEN) for size in space.sizes]

    def neighbours(self, factor: int, indices: np.ndarray) -> np.ndarray:
        """Find the two codewords that are most correlated with each of some rows of a codebook.

        Parameters
        ----------
        factor : int
            Which codebook.
        indices : ndarray, shape (rows,)
            The rows.

        Returns
        -------
        ndarray, shape (rows, 2)
            The neighbours' rows, or -1 where there is no correlated one.
        """
        known, codebook = self._neighbours[factor], self.space.codebooks[factor]
        if (new := np.unique(indices[(known[indices] == _UNSEEN).any(axis=1)])).size:
            cosines = np.abs(dots(codebook[new], codebook)) / (
                self._lengths[factor][new, None] * self._lengths[factor]
            )
            cosines[np.arange(len(new)), new] = 0
            for column in range(2):
                nearest = cosines.argmax(axis=1)
                known[new, column] = np.where(cosines.max(axis=1) > self.correlated_cosine, nearest, -1)
                cosines[np.arange(len(new)), nearest] = 0
        return known[indices]

    def has_neighbour(self, factors: tuple[int, ...], indices: np.ndarray) -> np.ndarray:
        """Return whether each term, (terms, F), has a correlated codeword in any of the factors."""
        return np.any([self.neighbours(f, indices[:, f])[:, 0] >= 0 for f in factors], axis=0)

    def may_have_alternatives(self, factors: tuple[int, ...], indices: np.ndarray) -> np.ndarray:
        """Return whether other rows of these factors could give a binding like each term's."""
        if not self.space.has_unit_components:  # the other factors can then make any two rows look alike
            return np.ones(len(indices), bool)
        if len(factors) == 1:
            return self.has_neighbour(factors, indices)
        codebook, (first, second) = self.space.codebooks[factors[0]], indices[:, factors].T
        if factors not in self.shared_factors or len(codebook) <= 2 * len(_SHIFTS):
            return np.ones(len(indices), bool)
        # Scoring every pair of a large codebook is costly. Instead, unbind a few nearby rows from the term,
        # and see whether what is left resembles any codeword.
        probes = (first[:, None] + _SHIFTS) % len(codebook)
        left = self.space.bind(indices, factors)[:, None] * codebook[probes].conj()
        nearest = np.abs(dots(left.reshape(-1, self.space.width), codebook)).max(axis=1).reshape(probes.shape)
        return (
            (nearest > 1.5 * self.correlated_cosine * self.space.width) & (probes != second[:, None])
        ).any(axis=1)

    @cached_property
    def coupled_factors(self) -> list[tuple[int, ...]]:
        """The pairs of factors in which a change of one can undo a change of the other.

        That happens where codebooks share rows, or are powers of one base. A sample of each codebook reveals
        it.
        """
        columns = np.unique(np.linspace(0, self.space.width - 1, _SAMPLE_WIDTH).astype(int))
        degrees_of_freedom = len(columns) * self.space.degrees_of_freedom / self.space.width
        samples = []
        for codebook in self.space.codebooks:
            first = max(0, len(codebook) - _SAMPLE_ROWS) // 2
            rows = unit_components(
                codebook[first : first + _SAMPLE_ROWS].take(columns, axis=1) * np.float32(1)
            )
            both = np.concatenate([rows, rows * rows[len(rows) // 2].conj()])
            samples.append(as_real(both - both.mean(axis=1, keepdims=True)))
        limit = min(0.9, _SAMPLE_Z / math.sqrt(degrees_of_freedom)) * len(columns)
        pairs = combinations(self.space.factors, 2)
        return [(f, g) for f, g in pairs if np.abs(samples[f] @ samples[g].T).max() > limit]

    @cached_property
    def shared_factors(self) -> list[tuple[int, ...]]:
        """The pairs of factors that have the same codebook."""
        return [
            (f, g)
            for f, g in self.coupled_factors
            if np.array_equal(self.space.codebooks[f], self.space.codebooks[g])
        ]

    @cached_property
    def mean_binding(self) -> np.ndarray | None:
        """The mean of all bindings as a real unit vector, or None if it is no larger than chance."""
        samples = [codebook[:: -(-len(codebook) // _SAMPLE_ROWS)] for codebook in self.space.codebooks]
        mean = as_real(np.prod([sample.mean(axis=0, dtype=self.space.dtype) for sample in samples], axis=0))
        by_chance = self.space.width / math.prod(map(len, samples))
        return mean / np.linalg.norm(mean) if energy(mean) > 3 * by_chance else None

    @cached_property
    def _lengths(self) -> list[np.ndarray]:
        if self.space.has_unit_components:
            return [np.full(size, self.space.width**0.5, np.float32) for size in self.space.sizes]
        return [np.sqrt(energy(codebook)) for codebook in self.space.codebooks]
