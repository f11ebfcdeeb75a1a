"""Brings a problem into the decoder's own form, in which binding multiplies components of about unit size."""

import math

import numpy as np

from episodica.errors import InputError
from episodica.resonator.decoder.space import SearchSpace, energy
from episodica.resonator.inputs import Algebra, Problem, largest_size


class ScaledProblem:
    """A problem whose codebooks and vectors are scaled to a mean square of 1. HRR vectors become spectra.

    Parameters
    ----------
    problem : Problem
        The checked problem.

    Attributes
    ----------
    space
        The scaled codebooks.
    """

    def __init__(self, problem: Problem) -> None:
        self.algebra = problem.algebra
        self._problem = problem
        codebooks, self._scale = problem.codebooks, problem.scale
        if not problem.is_two_valued:
            scaled = [_scaled(codebook, index, self.algebra) for index, codebook in enumerate(codebooks)]
            codebooks, self._scale = [rows for rows, _ in scaled], math.prod(size for _, size in scaled)
        self.space = SearchSpace(codebooks, problem.vectors.shape[-1] * (2 if self.algebra == "fhrr" else 1))

    def targets(self, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        """Scale some of the vectors. Converting a few at a time bounds the memory.

        Parameters
        ----------
        rows : slice
            Which vectors.

        Returns
        -------
        targets : ndarray, shape (batch, width)
            The scaled vectors.
        units : ndarray, shape (batch,)
            What a fitted weight is multiplied by to be in the caller's units.
        """
        vectors = self._problem.signed_vectors(rows)
        targets, sizes = _elementwise(vectors, self.algebra, largest_size(vectors, axis=-1))
        lengths = np.sqrt(energy(targets) / targets.shape[-1])
        targets /= np.where(lengths > 0, lengths, 1)[:, None].astype(np.float32)
        return targets, sizes[:, 0] * lengths / self._scale


def _elementwise(vectors: np.ndarray, algebra: Algebra, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Convert to single precision, after dividing by `sizes` so that nothing overflows or underflows."""
    sizes = np.where(sizes > 0, sizes, 1)
    dtype = np.result_type(vectors, np.float32)
    parts = np.ascontiguousarray(vectors, dtype).view(np.finfo(dtype).dtype)
    narrow = np.divide(parts, sizes.astype(parts.dtype), out=np.empty(parts.shape, np.float32))
    if algebra == "hrr":
        return np.fft.rfft(narrow), sizes
    if np.iscomplexobj(vectors):
        return narrow.view(np.complex64), sizes
    return narrow.astype(np.complex64) if algebra == "fhrr" else narrow, sizes


def _scaled(codebook: np.ndarray, index: int, algebra: Algebra) -> tuple[np.ndarray, float]:
    """Return a codebook scaled to a mean square of 1, and the number that it was divided by."""
    rows, size = _elementwise(codebook, algebra, largest_size(codebook))
    energies = energy(rows)
    if not energies.all():
        raise InputError(f"Row {energies.argmin()} of codebook {index} is zero, which erases what it binds.")
    length = math.sqrt(energies.mean() / rows.shape[1])
    rows *= 1 / length
    return rows, size.item() * length
