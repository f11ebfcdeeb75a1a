"""Block codes: vectors cut into equal blocks, which are bound by circular convolution, block by block.

A sparse code has one active place in each block, so binding adds places modulo the block's length (Laiho et
al., 2015). A soft code has a distribution over each block's places (Hersche et al., 2024).
"""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from episodica.errors import InputError
from episodica.vsa import checks, common, hrr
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


def random(
    count: Count, dimension: int, blocks: int, *, rng: Seed = None, dtype: DTypeLike = np.float32
) -> np.ndarray:
    """Draw sparse codes, with a 1 at a random place of each block.

    Parameters
    ----------
    count : int or tuple of int
        The number of vectors, or the shape of a batch of them.
    dimension : int
        D, the number of components of a vector.
    blocks : int
        The number of blocks, which must divide D.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.
    dtype : dtype, default np.float32
        The type of the result's components.

    Returns
    -------
    ndarray, shape (count, D)
        The vectors.
    """
    checks.require_dtype(dtype, "biufc", "zeros and ones")
    batch, length = checks.batch_shape(count, dimension), block_length(dimension, blocks)
    places = np.random.default_rng(rng).integers(length, size=(*batch, blocks, 1))
    return _joined(places == np.arange(length)).astype(dtype)


def identity(dimension: int, blocks: int) -> np.ndarray:
    """Return the identity of binding, which has a 1 at the first place of each block.

    Parameters
    ----------
    dimension : int
        D, the number of components of a vector.
    blocks : int
        The number of blocks.

    Returns
    -------
    ndarray, shape (D,)
        The vector that leaves unchanged whatever it is bound with.
    """
    return np.tile(hrr.identity(block_length(dimension, blocks)), blocks).astype(np.float32)


def bind(x: ArrayLike, y: ArrayLike, blocks: int) -> np.ndarray:
    """Bind vectors by convolving their blocks: z[b, i] = sum over j of x[b, j] y[b, (i - j) mod L].

    Parameters
    ----------
    x, y : array_like, shape (..., D)
        Real vectors.
    blocks : int
        The number of blocks, each of length L.

    Returns
    -------
    ndarray, shape (..., D)
        Their binding. That of whole numbers is exact.

    Examples
    --------
    >>> bind([0, 1, 0, 1, 0, 0], [0, 0, 1, 0, 1, 0], blocks=2).tolist()
    [1.0, 0.0, 0.0, 0.0, 1.0, 0.0]
    """
    x, y = checks.pair(x, y, real=True)
    bound = _joined(hrr.bind(split(x, blocks), split(y, blocks)))
    are_whole = all(np.array_equal(vectors, vectors.round()) for vectors in (x, y))
    return bound.round() + 0 if are_whole else bound  # adding 0 turns -0.0 into 0.0


def unbind(bound: ArrayLike, key: ArrayLike, blocks: int, *, exact: bool = True) -> np.ndarray:
    """Undo a binding, by binding with the key's inverse.

    Parameters
    ----------
    bound : array_like, shape (..., D)
        The vectors to unbind from.
    key : array_like, shape (..., D)
        The vectors to unbind.
    blocks : int
        The number of blocks.
    exact : bool, default True
        Whether to use `inverse` or `approximate_inverse`. They differ only for a key that is not sparse.

    Returns
    -------
    ndarray, shape (..., D)
        What the key was bound with.
    """
    return bind(bound, inverse(key, blocks) if exact else approximate_inverse(key, blocks), blocks)


def inverse(x: ArrayLike, blocks: int) -> np.ndarray:
    """Return the exact inverse under binding, in which each block has the reciprocal spectrum.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    blocks : int
        The number of blocks.

    Returns
    -------
    ndarray, shape (..., D)
        The inverses.

    Raises
    ------
    InputError
        If a term of a block's spectrum is zero.
    """
    parts = split(checks.vectors(x, real=True), blocks)
    is_sparse = (np.count_nonzero(parts, axis=-1) == 1).all() and (parts.sum(axis=-1) == 1).all()
    return _joined(hrr.approximate_inverse(parts) if is_sparse else hrr.inverse(parts))


def approximate_inverse(x: ArrayLike, blocks: int) -> np.ndarray:
    """Negate every place modulo the block's length, which gives the exact inverse of a sparse code.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    blocks : int
        The number of blocks.

    Returns
    -------
    ndarray, shape (..., D)
        The involution of each block.
    """
    return _joined(hrr.approximate_inverse(split(checks.vectors(x, real=True), blocks)))


def normalize(x: ArrayLike, blocks: int, *, rng: Seed = None) -> np.ndarray:
    """Make vectors sparse, with a 1 at the largest place of each block. Ties break at random.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    blocks : int
        The number of blocks.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.

    Returns
    -------
    ndarray, shape (..., D)
        The nearest sparse codes.
    """
    parts = split(checks.vectors(x, real=True), blocks)
    is_largest = parts == parts.max(axis=-1, keepdims=True)
    places = (is_largest + common.tie_breaker(rng).random(parts.shape)).argmax(axis=-1, keepdims=True)
    return _joined(places == np.arange(parts.shape[-1])).astype(parts.dtype)


def block_length(dimension: int, blocks: int) -> int:
    """Return the length of a block, or raise an InputError if the blocks cannot be equally long."""
    checks.require_whole(1, blocks=blocks)
    if dimension % blocks:
        raise InputError(f"A vector of dimension {dimension} cannot be cut into {blocks} equal blocks.")
    return dimension // blocks


def split(x: np.ndarray, blocks: int) -> np.ndarray:
    """View vectors, (..., D), as their blocks, (..., blocks, L)."""
    return x.reshape(*x.shape[:-1], blocks, block_length(x.shape[-1], blocks))


def _joined(parts: np.ndarray) -> np.ndarray:
    return parts.reshape(*parts.shape[:-2], parts.shape[-2] * parts.shape[-1])
