"""Factors whose value is any real number in a range. They are searched on a grid, and then refined."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from episodica.errors import InputError
from episodica.vsa.checks import as_array

_ROWS_PER_RESOLUTION = 2  # a value between two rows then has a cosine of 0.9 or more with one of them
_MOST_GRID_COMPONENTS = 2**28


@dataclass(frozen=True, eq=False)
class Continuous:
    """A factor whose codewords are the fractional powers of one vector: `power(base, value)`.

    It takes the place of a codebook in `factorize`, which reports the exponent in `values`.

    Parameters
    ----------
    base : array_like, shape (D,)
        An FHRR vector, or a unitary HRR vector.
    low, high : float
        The least and the greatest exponent.

    Examples
    --------
    >>> from episodica.resonator import factorize
    >>> from episodica.vsa import fhrr
    >>> base, *things = fhrr.random(4, 512, rng=0)
    >>> found = factorize(things[2] * fhrr.power(base, 3.14), [things, Continuous(base, 0, 10)])
    >>> found.values.round(2).tolist()
    [[2.0, 3.14]]
    """

    base: Any
    low: float
    high: float

    def __post_init__(self) -> None:
        ends = as_array([self.low, self.high], "the range of a continuous factor")
        if ends.shape != (2,) or ends.dtype.kind == "c" or not -math.inf < ends[0] < ends[1] < math.inf:
            raise InputError(f"A continuous factor needs finite low < high, and has {self.low}, {self.high}.")
        if (shape := as_array(self.base, "the base of a continuous factor").shape)[:-1] not in ((), (1,)):
            raise InputError(f"The base of a continuous factor must be one vector, and has shape {shape}.")


class Axis(NamedTuple):
    """A continuous factor in the decoder's own form.

    Attributes
    ----------
    frequencies : ndarray, shape (width,)
        The base's phases, in radians. A codeword's phases are these times its value.
    grid : ndarray, shape (n,)
        The values that the solvers try.
    resolution : float
        The distance at which two values' codewords become unlike. It is 1 for a random base.
    is_periodic : bool
        Whether the two ends of the range have the same codeword, as on a torus.
    """

    frequencies: np.ndarray
    grid: np.ndarray
    resolution: float
    is_periodic: bool

    def codewords(self, values: np.ndarray) -> np.ndarray:
        """Return the base raised to each value: (..., width)."""
        turns = np.multiply.outer(values, self.frequencies / (2 * np.pi))
        angles = (2 * np.pi * (turns - turns.round())).astype(np.float32)
        codewords = np.empty(angles.shape, np.complex64)
        codewords.real, codewords.imag = np.cos(angles), np.sin(angles)
        return codewords

    def within_range(self, values: np.ndarray) -> np.ndarray:
        """Bring values into the range, by wrapping them if it is periodic and otherwise by clipping them."""
        low, high = self.grid[0], self.grid[-1]
        if not self.is_periodic:
            return np.clip(values, low, high)
        rounding = 1e-3 * self.resolution  # so that the value `low` does not come back as `high`
        return np.maximum(low, low - rounding + (values - low + rounding) % (high - low))

    def nearest_rows(self, values: np.ndarray) -> np.ndarray:
        """Return the grid's row that is nearest to each value."""
        return np.round((values - self.grid[0]) / (self.grid[1] - self.grid[0])).astype(np.intp)


def make_axis(factor: Continuous, base: np.ndarray, power: np.ndarray) -> Axis:
    """Lay a grid over a continuous factor's range.

    Parameters
    ----------
    factor : Continuous
        The factor.
    base : ndarray, shape (width,)
        Its base's complex components, or its spectrum.
    power : ndarray, shape (width,)
        The mean squared modulus of the other factors' bindings. Smooth shapes allow a coarser grid.

    Returns
    -------
    Axis
        The factor, with its grid.
    """
    if np.abs(np.abs(base) - 1).max() > 0.05:
        raise InputError(
            "The base of a continuous factor must be an FHRR vector with components of modulus 1, "
            "or a unitary HRR vector. The algebra's `normalize` makes one."
        )
    frequencies, low, high = np.angle(base).astype(float), float(factor.low), float(factor.high)
    if not frequencies.any():
        raise InputError("The base of a continuous factor is the identity, so all its powers are the same.")
    resolution = math.pi / math.sqrt(3 * np.mean(frequencies**2))
    bandwidth = math.sqrt(3 * np.average(frequencies**2, weights=power))
    rows = 2 + math.floor(_ROWS_PER_RESOLUTION * (high - low) * bandwidth / math.pi)
    if rows * len(base) > _MOST_GRID_COMPONENTS:
        raise InputError(f"The range {low:g} to {high:g} needs a grid of {rows:,} values. Narrow it.")
    is_periodic = rows > 4 and np.cos(frequencies * (high - low)).min() > 0.999
    return Axis(frequencies, np.linspace(low, high, rows), resolution, bool(is_periodic))
