"""Random Fourier features, which encode continuous values (Eq. 2 of the resonator paper)."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from episodica.errors import InputError
from episodica.vsa import checks

Kernel = Literal["gaussian", "laplace", "sinc"]

# For each kernel, a way to draw frequencies from its Fourier transform, p(omega).
_SPECTRA: dict[str, Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "laplace": lambda rng, shape: rng.standard_cauchy(shape),
    "sinc": lambda rng, shape: rng.uniform(-np.pi, np.pi, shape),
}


def phases(
    values: ArrayLike, count: int, kernel: Kernel, width: float, axis: int | None, seed: int
) -> np.ndarray:
    """Multiply values by random frequencies, which gives the phases of their encodings.

    Parameters
    ----------
    values : array_like, shape (...)
        The values, or points with their coordinates along `axis`.
    count : int
        The number of frequencies.
    kernel : Kernel
        How similarity falls with the distance between two values.
    width : float
        The distance over which it falls.
    axis : int or None
        For points with several coordinates, the axis of `values` that holds them.
    seed : int
        Fixes the frequencies, which do not depend on the values.

    Returns
    -------
    ndarray, shape (..., count)
        The phases, in radians.
    """
    if kernel not in _SPECTRA:
        raise InputError(f"There is no kernel {kernel!r}. Choose from {', '.join(_SPECTRA)}.")
    if not width > 0:
        raise InputError(f"The kernel's width must be positive, and is {width}.")
    points = checks.numbers(values, real=True)
    points = points[..., None] if axis is None else np.moveaxis(points, axis, -1)
    return points @ _SPECTRA[kernel](np.random.default_rng(seed), (points.shape[-1], count)) / width
