"""Fourier holographic reduced representations (FHRR): unit complex numbers, bound by multiplying them."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from episodica.vsa import checks, common, kernels
from episodica.vsa.checks import Count, Seed
from episodica.vsa.common import bundle, permute, similarity
from episodica.vsa.kernels import Kernel

__all__ = [
    "approximate_inverse",
    "bind",
    "bundle",
    "encode",
    "identity",
    "inverse",
    "normalize",
    "permute",
    "power",
    "random",
    "similarity",
    "unbind",
]


def random(count: Count, dimension: int, *, rng: Seed = None, dtype: DTypeLike = np.complex128) -> np.ndarray:
    """Draw vectors of independent, uniformly random phases.

    Parameters
    ----------
    count : int or tuple of int
        The number of vectors, or the shape of a batch of them.
    dimension : int
        D, the number of components of a vector.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.
    dtype : dtype, default np.complex128
        The type of the result's components, which must be complex.

    Returns
    -------
    ndarray, shape (count, D)
        The vectors.
    """
    checks.require_dtype(dtype, "c", "complex numbers")
    shape = (*checks.batch_shape(count, dimension), dimension)
    x = np.empty(shape, dtype)
    angles = (2 * np.pi * np.random.default_rng(rng).random(shape)).astype(x.real.dtype, copy=False)
    x.real, x.imag = np.cos(angles), np.sin(angles)
    return x


def identity(dimension: int) -> np.ndarray:
    """Return the identity of binding, a vector of ones.

    Parameters
    ----------
    dimension : int
        D, the number of components of a vector.

    Returns
    -------
    ndarray, shape (D,)
        The vector that leaves unchanged whatever it is bound with.
    """
    return np.ones(dimension, np.complex128)


def bind(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Bind vectors by multiplying their components, which adds their phases: z[i] = x[i] y[i].

    Parameters
    ----------
    x, y : array_like, shape (..., D)
        The vectors.

    Returns
    -------
    ndarray, shape (..., D)
        Their binding.
    """
    return np.multiply(*checks.pair(x, y))


def unbind(bound: ArrayLike, key: ArrayLike, *, exact: bool = True) -> np.ndarray:
    """Undo a binding, by binding with the key's inverse.

    Parameters
    ----------
    bound : array_like, shape (..., D)
        The vectors to unbind from.
    key : array_like, shape (..., D)
        The vectors to unbind.
    exact : bool, default True
        Whether to use `inverse` or `approximate_inverse`. They differ only where a component's modulus is not
        1.

    Returns
    -------
    ndarray, shape (..., D)
        What the key was bound with.
    """
    return bind(bound, inverse(key) if exact else approximate_inverse(key))


def inverse(x: ArrayLike) -> np.ndarray:
    """Return the exact inverse under binding, 1 / x.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.

    Returns
    -------
    ndarray, shape (..., D)
        The inverses.

    Raises
    ------
    InputError
        If a component is zero.
    """
    return common.reciprocal(checks.vectors(x))


def approximate_inverse(x: ArrayLike) -> np.ndarray:
    """Return the complex conjugate, which is the exact inverse where components have modulus 1.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.

    Returns
    -------
    ndarray, shape (..., D)
        The conjugates.
    """
    return np.conj(checks.vectors(x))


def normalize(x: ArrayLike, *, rng: Seed = None) -> np.ndarray:
    """Scale each component to modulus 1. A zero takes a random phase.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.

    Returns
    -------
    ndarray, shape (..., D)
        The nearest vectors of unit complex numbers.
    """
    x = _complex(x)
    ties = random(x.shape[:-1], x.shape[-1], rng=common.tie_breaker(rng), dtype=x.dtype)
    return common.to_unit_size(x, ties)


def power(x: ArrayLike, exponent: ArrayLike) -> np.ndarray:
    """Raise vectors to a fractional power, which binds each with itself any real number of times.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    exponent : array_like, shape (...)
        Any real numbers. Their axes are batch axes.

    Returns
    -------
    ndarray, shape (..., D)
        The principal powers.
    """
    return common.raised(_complex(x), exponent)


def encode(
    values: ArrayLike,
    dimension: int,
    *,
    seed: int,
    kernel: Kernel = "gaussian",
    width: float = 1.0,
    axis: int | None = None,
) -> np.ndarray:
    """Encode continuous values as vectors, by Eq. 2 of the resonator paper.

    The similarity of two vectors approximates a kernel of the difference between their values.

    Parameters
    ----------
    values : array_like, shape (...)
        The values.
    dimension : int
        D, the number of components of a vector.
    seed : int
        Calls with one seed share an encoding, so give each attribute its own.
    kernel : Kernel, default 'gaussian'
        How similarity falls with the distance between two values.
    width : float, default 1.0
        The distance over which it falls.
    axis : int, optional
        For points with several coordinates, the axis of `values` that holds them.

    Returns
    -------
    ndarray, shape (..., D)
        A vector for each value or point.

    Examples
    --------
    >>> near, far = similarity(encode(1.0, 4096, seed=0), encode([1.5, 9.0], 4096, seed=0))
    >>> bool(near > 0.85), bool(abs(far) < 0.05)
    (True, True)
    """
    checks.batch_shape(1, dimension)
    return np.exp(1j * kernels.phases(values, dimension, kernel, width, axis, seed))


def _complex(x: ArrayLike) -> np.ndarray:
    x = checks.vectors(x)
    return x.astype(np.result_type(x, np.complex64), copy=False)
