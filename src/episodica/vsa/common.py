"""The operations that every algebra shares."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from episodica.errors import InputError
from episodica.vsa import checks


def bundle(x: ArrayLike, *, axis: int = 0) -> np.ndarray:
    """Bundle vectors by adding them. The algebra's `normalize` thresholds the sum.

    Parameters
    ----------
    x : array_like, shape (k, ..., D)
        The terms.
    axis : int, default 0
        The batch axis to sum over.

    Returns
    -------
    ndarray, shape (..., D)
        The sum.
    """
    terms = checks.vectors(x)
    if axis not in (*range(terms.ndim - 1), *range(-terms.ndim, -1)):
        raise InputError(f"Axis {axis} is not a batch axis of shape {terms.shape}. Stack the terms first.")
    return terms.sum(axis)


def permute(x: ArrayLike, shifts: int = 1) -> np.ndarray:
    """Rotate the components of vectors.

    In HRR a rotation is itself a binding, so `bind(permute(x), y)` equals `bind(x, permute(y))`. To mark
    which of two bound vectors is which, use FHRR, or shuffle the phases of the spectrum.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    shifts : int, default 1
        How many places to rotate by. A negative shift undoes a positive one.

    Returns
    -------
    ndarray, shape (..., D)
        The rotated vectors.
    """
    return np.roll(checks.vectors(x), shifts, axis=-1)


def similarity(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Return the cosine of vectors, which is the real part of Eq. 1 of the resonator paper.

    Parameters
    ----------
    x, y : array_like, shape (..., D)
        Real or complex vectors.

    Returns
    -------
    ndarray, shape (...)
        The cosines. A zero vector gives 0.
    """
    x, y = checks.pair(x, y)
    lengths = np.linalg.norm(x, axis=-1) * np.linalg.norm(y, axis=-1)
    return np.vecdot(x, y).real / np.where(lengths > 0, lengths, 1)


def tie_breaker(rng: checks.Seed) -> np.random.Generator:
    """Return the generator that breaks ties. With `random`'s own stream, ties would copy its first vector."""
    return np.random.default_rng(np.random.default_rng(rng).integers(2**63, size=2))


def negligible(components: np.ndarray) -> np.ndarray:
    """Return which components are zero but for rounding, relative to the largest of their vector."""
    sizes = np.abs(components)
    return sizes <= 8 * np.finfo(sizes.dtype).eps * sizes.max(axis=-1, keepdims=True)


def reciprocal(components: np.ndarray) -> np.ndarray:
    """Return 1 / x for each component, or raise an InputError if one is negligible."""
    if negligible(components).any():
        raise InputError(
            "The vector has no exact inverse, since binding with it loses a component. "
            "Use approximate_inverse, or unbind with exact=False."
        )
    return 1 / components


def to_unit_size(components: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Scale each component to modulus 1. A negligible one takes its value from `ties` instead."""
    return np.divide(
        components, np.abs(components), out=ties.astype(components.dtype), where=~negligible(components)
    )


def raised(components: np.ndarray, exponent: ArrayLike) -> np.ndarray:
    """Return the principal power of complex components, (..., D), with exponents of shape (...)."""
    exponents = checks.numbers(exponent, real=True)
    checks.require_broadcast(components.shape[:-1], exponents.shape)
    if (negligible(components).any(axis=-1) & (exponents < 0)).any():
        raise InputError("The vector has no negative power, since it has no exact inverse.")
    return (components ** exponents[..., None]).astype(components.dtype)


def unit_length(x: np.ndarray) -> np.ndarray:
    """Scale real vectors, (..., D), to length 1 in double precision. A zero vector stays zero."""
    x = np.asarray(x, float)
    lengths = np.linalg.norm(x, axis=-1, keepdims=True)
    return x / np.where(lengths > 0, lengths, 1)


def bind_rows(codebooks: Sequence[np.ndarray], indices: np.ndarray) -> np.ndarray:
    """Bind one row from each codebook, in an algebra whose binding multiplies components.

    Solvers call this in their inner loops, so it checks nothing and keeps the codebooks' dtype.

    Parameters
    ----------
    codebooks : Sequence[ndarray]
        One (n, D) array for each of F factors: signs, FHRR vectors or HRR spectra.
    indices : ndarray, shape (..., F)
        The row to take from each.

    Returns
    -------
    ndarray, shape (..., D)
        The bindings.
    """
    bound = codebooks[0].take(indices[..., 0], axis=0)
    for factor in range(1, len(codebooks)):
        bound *= codebooks[factor][indices[..., factor]]
    return bound


def bind_all_rows(codebooks: Sequence[np.ndarray]) -> np.ndarray:
    """Bind every combination of rows, on the same terms as `bind_rows`.

    Parameters
    ----------
    codebooks : Sequence[ndarray]
        One (n, D) array for each factor.

    Returns
    -------
    ndarray, shape (combinations, D)
        The bindings, with the last codebook's row changing fastest.
    """
    return reduce(lambda left, right: (left[:, None] * right).reshape(-1, left.shape[1]), codebooks)
