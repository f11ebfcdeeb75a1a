"""Holographic reduced representations (HRR): real vectors, bound by circular convolution.

A vector is unitary when every term of its Fourier transform, or spectrum, has modulus 1. Binding with a
unitary vector preserves lengths and angles.
"""

import numpy as np
from numpy.fft import irfft, rfft
from numpy.typing import ArrayLike, DTypeLike

from episodica.errors import InputError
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


def random(
    count: Count, dimension: int, *, rng: Seed = None, dtype: DTypeLike = np.float64, unitary: bool = True
) -> np.ndarray:
    """Draw random HRR vectors.

    Parameters
    ----------
    count : int or tuple of int
        The number of vectors, or the shape of a batch of them.
    dimension : int
        D, the number of components of a vector.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.
    dtype : dtype, default np.float64
        The type of the result's components, which must be floating-point.
    unitary : bool, default True
        If true, the phases are uniform and the DC and Nyquist terms are +1. If false, the components are
        normal with variance 1 / D.

    Returns
    -------
    ndarray, shape (count, D)
        The vectors.
    """
    checks.require_dtype(dtype, "fc", "the fractions in an HRR vector")
    batch, generator = checks.batch_shape(count, dimension), np.random.default_rng(rng)
    if not unitary:
        return generator.normal(0, dimension**-0.5, (*batch, dimension)).astype(dtype)
    phases = generator.uniform(-np.pi, np.pi, (*batch, dimension // 2 + 1))
    return _from_phases(phases, dimension).astype(dtype)


def identity(dimension: int) -> np.ndarray:
    """Return the identity of binding, (1, 0, ..., 0).

    Parameters
    ----------
    dimension : int
        D, the number of components of a vector.

    Returns
    -------
    ndarray, shape (D,)
        The vector that leaves unchanged whatever it is bound with.
    """
    return np.eye(1, dimension)[0]


def bind(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Bind vectors by circular convolution: z[i] = sum over j of x[j] y[(i - j) mod D].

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
    >>> role, filler = random(2, 256, rng=0)
    >>> round(float(similarity(unbind(bind(role, filler), role), filler)), 6)
    1.0
    """
    x, y = checks.pair(x, y, real=True)
    return irfft(rfft(x) * rfft(y), x.shape[-1])


def unbind(bound: ArrayLike, key: ArrayLike, *, exact: bool = True) -> np.ndarray:
    """Undo a binding, by binding with the key's inverse.

    Parameters
    ----------
    bound : array_like, shape (..., D)
        The vectors to unbind from.
    key : array_like, shape (..., D)
        The vectors to unbind.
    exact : bool, default True
        Whether to use `inverse` or `approximate_inverse`. They differ only for a key that is not unitary. The
        exact inverse of such a key magnifies noise, so read from a bundle with `exact=False`.

    Returns
    -------
    ndarray, shape (..., D)
        What the key was bound with.
    """
    return bind(bound, inverse(key) if exact else approximate_inverse(key))


def inverse(x: ArrayLike) -> np.ndarray:
    """Return the exact inverse under binding, whose spectrum is the reciprocal of the vector's.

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
        If a term of the spectrum is zero.
    """
    x = checks.vectors(x, real=True)
    return irfft(common.reciprocal(rfft(x)), x.shape[-1])


def approximate_inverse(x: ArrayLike) -> np.ndarray:
    """Return the involution x[-i mod D], which is the exact inverse of a unitary vector.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.

    Returns
    -------
    ndarray, shape (..., D)
        The involutions.
    """
    return np.roll(checks.vectors(x, real=True)[..., ::-1], 1, axis=-1)


def normalize(x: ArrayLike, *, rng: Seed = None) -> np.ndarray:
    """Make vectors unitary. A zero in the spectrum takes a random phase.

    Parameters
    ----------
    x : array_like, shape (..., D)
        The vectors.
    rng : int or Generator, optional
        A seed or a NumPy generator. Without one, the result differs at every call.

    Returns
    -------
    ndarray, shape (..., D)
        The nearest unitary vectors.
    """
    x = checks.vectors(x, real=True)
    ties = rfft(random(x.shape[:-1], x.shape[-1], rng=common.tie_breaker(rng)))
    return irfft(common.to_unit_size(rfft(x), ties), x.shape[-1])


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
        The powers.

    Raises
    ------
    InputError
        If a fractional power would not be real, because the DC or Nyquist term is negative.
    """
    x = checks.vectors(x, real=True)
    spectrum = rfft(x)
    result = common.raised(spectrum, exponent)
    negative = ((spectrum.real < 0) & ~common.negligible(spectrum))[..., _real_terms(x.shape[-1])]
    if (negative.any(axis=-1) & (checks.numbers(exponent) % 1 != 0)).any():
        raise InputError(
            "The vector has no real fractional power, since its DC or Nyquist term is negative. "
            "The unitary vectors of hrr.random have every power."
        )
    return irfft(result, x.shape[-1])


def encode(
    values: ArrayLike,
    dimension: int,
    *,
    seed: int,
    kernel: Kernel = "gaussian",
    width: float = 1.0,
    axis: int | None = None,
) -> np.ndarray:
    """Encode continuous values as unitary vectors, by Eq. 2 of the resonator paper.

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
    """
    checks.batch_shape(1, dimension)
    return _from_phases(kernels.phases(values, dimension // 2 + 1, kernel, width, axis, seed), dimension)


def _real_terms(dimension: int) -> list[int]:
    """Return where a real vector's spectrum is real: at DC, and at Nyquist if the dimension is even."""
    return [0] if dimension % 2 else [0, dimension // 2]


def _from_phases(phases: np.ndarray, dimension: int) -> np.ndarray:
    spectrum = np.exp(1j * phases)
    spectrum[..., _real_terms(dimension)] = 1
    return irfft(spectrum, dimension)
