"""A shortcut for one vector that is clearly one term of a small space.

The full search comes to the same answer, but its fixed costs are several times those of a small resonator.
Here every combination is scored on a few components, and the best is checked on all of them.
"""

import math
from typing import NamedTuple

import numpy as np

from episodica.resonator.decoder.fit import largest_beside_signs
from episodica.resonator.decoder.space import Combinations
from episodica.resonator.decoder.verify.chance import z_threshold
from episodica.resonator.decoder.verify.confidence import UNRIVALLED
from episodica.resonator.decoder.verify.correlations import Correlations

_MOST_COMBINATIONS = 3 * 10**5
_SAMPLED_NUMBERS = 80  # a clear term is then 7 standard deviations above chance, and its best rival under 5
_SAFE_ENERGIES = 1e-20, 1e20  # in between, single precision neither overflows nor underflows


class ClearTerm(NamedTuple):
    """A term that is solved, and beside which its vector has no room for a rival.

    Attributes
    ----------
    rows : list[int]
        Its row of each codebook.
    weight, cosine : float
        Its weight, and its cosine with the vector.
    binding : ndarray, shape (width,)
        Its binding.
    """

    rows: list[int]
    weight: float
    cosine: float
    binding: np.ndarray


class Shortcut:
    """Finds a clear term with as few calls of NumPy as it can.

    Parameters
    ----------
    correlations : Correlations
        The codebooks, which `suits` must accept.
    """

    def __init__(self, correlations: Correlations) -> None:
        self._correlations, self._space = correlations, correlations.space
        self._sample = slice(1, 1 + _SAMPLED_NUMBERS // (1 + self._space.is_complex))
        samples = [codebook[:, self._sample].astype(self._space.dtype) for codebook in self._space.codebooks]
        self._combinations = Combinations(samples)
        self._least_cosine = z_threshold(self._space) / math.sqrt(self._space.degrees_of_freedom)

    @staticmethod
    def suits(correlations: Correlations) -> bool:
        """Return whether a space is small, and so plain that a term's z-score is all there is to check."""
        space = correlations.space
        is_plain = space.width > 1 and space.has_unit_components and not space.axes and not space.groups
        return is_plain and space.combinations <= _MOST_COMBINATIONS and not correlations.coupled_factors

    def find(self, vector: np.ndarray) -> ClearTerm | None:
        """Return the clear term of one vector, (width,), or None if it has none."""
        space, energy = self._space, float(np.vdot(vector, vector).real)
        if not _SAFE_ENERGIES[0] < energy < _SAFE_ENERGIES[1]:
            return None
        vector = vector.astype(space.dtype, copy=False)
        number = int(np.abs(self._combinations.dots_of_one(vector[self._sample])).argmax())
        rows: list[int] = []
        for size in reversed(space.sizes):
            number, row = divmod(number, size)
            rows.insert(0, row)
        binding = space.codebooks[0][rows[0]]
        for codebook, row in zip(space.codebooks[1:], rows[1:], strict=True):
            binding = binding * codebook[row]
        binding = binding.astype(space.dtype, copy=False)
        weight = float(np.vdot(binding, vector).real) / space.width
        cosine = weight * math.sqrt(space.width / energy)

        room = UNRIVALLED * abs(weight)
        is_clear = abs(cosine) >= self._least_cosine and (
            energy / space.width - weight**2 < room**2
            or np.abs(vector - weight * binding).mean() < room
            or (space.is_signs and largest_beside_signs(vector, binding, np.float32(weight)) < room)
        )
        if not is_clear or not self._correlations.has_no_neighbour(rows):
            return None
        return ClearTerm(rows, weight, cosine, binding)
