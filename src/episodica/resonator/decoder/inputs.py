"""Brings a problem into the decoder's own form, in which binding multiplies components of about unit size."""

import math
from collections.abc import Mapping

import numpy as np

from episodica.errors import InputError
from episodica.resonator.decoder.continuous import Axis, Continuous, make_axis
from episodica.resonator.decoder.dependence import ComponentGroups, find_groups
from episodica.resonator.decoder.space import SearchSpace, dot, energy
from episodica.resonator.inputs import Codebooks, as_floats, largest_size


class ScaledCodebooks:
    """Codebooks scaled to a mean square of 1. Those of HRR and of block codes become spectra.

    Parameters
    ----------
    codebooks : Codebooks
        The checked codebooks, in which a continuous factor has its base as its one row.
    continuous : Mapping[int, Continuous]
        The continuous factors, by their positions.

    Attributes
    ----------
    space
        The scaled codebooks.
    scale
        The number that scaling has divided every binding by.
    """

    def __init__(self, codebooks: Codebooks, continuous: Mapping[int, Continuous]) -> None:
        self._codebooks, self.scale = codebooks, codebooks.scale
        rows = list(codebooks.arrays)
        discrete = [factor for factor in range(len(rows)) if factor not in continuous]
        for factor in [] if codebooks.is_two_valued else discrete:
            rows[factor], sizes = self._elementwise(rows[factor], largest_size(rows[factor]))
            self.scale *= sizes.item() * _scale_in_place(rows[factor], factor)
        axes = self._axes(continuous, [rows[factor] for factor in discrete])
        for factor, axis in axes.items():
            rows[factor] = axis.codewords(axis.grid)

        width = rows[0].shape[1]
        degrees_of_freedom = {
            "fhrr": 2 * width,
            "block": min(2 * width, codebooks.blocks * (codebooks.block_length - 1)),
        }.get(codebooks.algebra, codebooks.dimension)
        self.space = SearchSpace(rows, degrees_of_freedom, axes)
        if codebooks.algebra == "block":
            self.space.groups = ComponentGroups.of_blocks(codebooks.blocks, codebooks.block_length, width)
        elif self.space.has_unit_components and not axes:
            self.space.groups = find_groups(rows)

    def targets(self, vectors: np.ndarray, are_bits: bool) -> tuple[np.ndarray, np.ndarray]:
        """Scale some vectors to a mean square of 1.

        Parameters
        ----------
        vectors : ndarray, shape (batch, D)
            The vectors, as the caller gave them.
        are_bits : bool
            Whether they are bits, or sums of bits.

        Returns
        -------
        targets : ndarray, shape (batch, width)
            The scaled vectors.
        units : ndarray, shape (batch,)
            What a fitted weight is multiplied by to be in the caller's units.
        """
        vectors = as_floats(vectors, are_bits)
        targets, sizes = self._elementwise(vectors, largest_size(vectors, axis=-1))
        lengths = np.sqrt(energy(targets) / targets.shape[-1])
        targets /= (lengths + (lengths == 0))[:, None].astype(np.float32)
        return targets, sizes[:, 0] * lengths / self.scale

    def cosines(self, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
        """Return the cosines that targets and bindings have in the caller's own components."""
        if self._codebooks.algebra == "hrr":
            # By Parseval's theorem each term of a half spectrum counts twice, except for its real ends.
            scale = np.ones(self.space.width, np.float32)
            scale[[0, -1 if self._codebooks.dimension % 2 == 0 else 0]] = 0.5**0.5
            targets, bindings = targets * scale, bindings * scale
        return dot(targets, bindings) / np.sqrt(np.maximum(energy(targets) * energy(bindings), 1e-60))

    def _elementwise(self, vectors: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Convert to single precision, after dividing by `sizes` so that nothing overflows or underflows."""
        if self._codebooks.modulus:  # the numbers are places, and have no size
            return self._codebooks.elementwise(vectors), np.ones_like(sizes)
        sizes = sizes + (sizes == 0)
        wide = np.ascontiguousarray(vectors, np.result_type(vectors, np.float32))
        parts = wide.view(wide.real.dtype)
        narrow = np.divide(parts, sizes.astype(parts.dtype), out=np.empty(parts.shape, np.float32))
        return self._codebooks.elementwise(
            narrow.view(np.complex64) if wide.dtype.kind == "c" else narrow
        ), sizes

    def _axes(self, continuous: Mapping[int, Continuous], others: list[np.ndarray]) -> dict[int, Axis]:
        if continuous and self._codebooks.algebra not in ("fhrr", "hrr"):
            raise InputError(f"A continuous factor needs fhrr or hrr, and not {self._codebooks.algebra}.")
        axes = {}
        for position, factor in continuous.items():
            base = self._codebooks.arrays[position][0].astype(complex)
            base = np.fft.rfft(base.real) if self._codebooks.algebra == "hrr" else base
            powers = ((np.abs(rows) ** 2).mean(axis=0) for rows in others)
            axes[position] = make_axis(factor, base, math.prod(powers, start=np.ones(len(base))))
        return axes


def _scale_in_place(codebook: np.ndarray, factor: int) -> float:
    """Scale a codebook to a mean square of 1, and return the number that it was divided by."""
    energies = energy(codebook)
    if not energies.all():
        raise InputError(f"Row {energies.argmin()} of codebook {factor} is zero, which erases what it binds.")
    length = math.sqrt(energies.mean() / codebook.shape[1])
    codebook *= 1 / length
    return length
