"""The bipolar algebra, also called MAP: vectors of +1 and -1, bound by multiplying their components."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from episodica.vsa import checks, common
from episodica.vsa.checks import Count, Seed
from episodica.vsa.common import bundle, permute, similarity

__all__ = [
    "approximate_inverse",
    "bind",
    "bundle",
    "identity",
    "inverse",
    "normalize",
    "permute",
    "random",
    "similarity",
    "unbind",
]


def random(count: Count, dimension: int, *, rng: Seed = None, dtype: DTypeLike = np.float32) -> np.ndarray:
    """Draw vectors of independent random signs.

    Parameters
    ----------
    count : int or tuple of int
        The number of vectors, or the shape of a batch of them.
    dimension : int
        D, the number of components of a vector.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.
    dtype : dtype, default np.float32
        The type of the result's components, which must be signed.

    Returns
    -------
    ndarray, shape (count, D)
        The vectors.
    """
    checks.require_dtype(dtype, "ifc", "the signs +1 and -1")
    shape = (*checks.batch_shape(count, dimension), dimension)
    is_negative = np.random.default_rng(rng).integers(2, size=shape, dtype=bool)
    return (1 - 2 * is_negative.view(np.int8)).astype(dtype)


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
    return np.ones(dimension, np.float32)


def bind(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Bind vectors by multiplying their components: z[i] = x[i] y[i].

    Parameters
    ----------
    x, y : array_like, shape (..., D)
        Real vectors.

    Returns
    -------
    ndarray, shape (..., D)
        Their binding.

    Examples
    --------
    >>> bind([1, -1, 1], [-1, -1, 1]).tolist()
    [-1.0, 1.0, 1.0]
    """
    return np.multiply(*checks.pair(x, y, real=True))


def unbind(bound: ArrayLike, key: ArrayLike, *, exact: bool = True) -> np.ndarray:
    """Undo a binding, by binding with the key's inverse.

    Parameters
    ----------
    bound : array_like, shape (..., D)
        The vectors to unbind from.
    key : array_like, shape (..., D)
        The vectors to unbind.
    exact : bool, default True
        Whether to use `inverse` or `approximate_inverse`. They differ only for a key that is not all signs.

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
    return common.reciprocal(checks.vectors(x, real=True))


def approximate_inverse(x: ArrayLike) -> np.ndarray:
    """Return a copy of each vector, which is its exact inverse if it holds only signs.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.

    Returns
    -------
    ndarray, shape (..., D)
        The copies.
    """
    return checks.vectors(x, real=True).copy()


def normalize(x: ArrayLike, *, rng: Seed = None) -> np.ndarray:
    """Threshold vectors to signs. A zero takes a random sign, so that ties favour no vector.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.

    Returns
    -------
    ndarray, shape (..., D)
        The nearest vectors of +1 and -1.
    """
    x = checks.vectors(x, real=True)
    ties = random(x.shape[:-1], x.shape[-1], rng=common.tie_breaker(rng), dtype=x.dtype)
    return np.where(x == 0, ties, np.sign(x))
