"""The Multi vector of Eq. 1 of the role-former paper, which holds every word's roles at every level.

    Multi = sum over words and levels l of  RS(word, l) * SYM(word) * L^l

Here * is HRR binding, and SYM and L are random unitary vectors, called symbols. Binding is done on spectra,
where it is FHRR's.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, rfft

from episodica.vsa import fhrr

_LAYER = "<L>"  # no word holds punctuation, so none can take this name
_PHASES = np.exp(2j * np.pi * np.arange(256) / 256).astype(np.complex64)
_NAMES_AT_ONCE = 16  # their spectra stay in the processor's cache


@dataclass(frozen=True)
class Symbols:
    """A random unitary vector for every name. Each is derived from a hash of its name, so none is stored.

    Attributes
    ----------
    dimension : int
        D, the number of components of a symbol.
    draws : int
        The number of independent sets of symbols. Their spread measures a read-out's noise.
    seed : int
        Fixes the symbols.
    """

    dimension: int
    draws: int = 1
    seed: int = 0

    def store(self, names: Sequence[str], roles: np.ndarray) -> np.ndarray:
        """Bind role vectors to their names and levels, and sum them: Eq. 1 of the role-former paper.

        Parameters
        ----------
        names : Sequence[str]
            The name to store each vector under.
        roles : ndarray, shape (levels, names, D)
            The vectors, from level 1.

        Returns
        -------
        ndarray, shape (draws, D)
            The Multi vector under each draw of the symbols.
        """
        bound = np.zeros((len(roles), self.draws, self.dimension // 2 + 1), np.complex64)
        for start in range(0, len(names), _NAMES_AT_ONCE):
            some = slice(start, start + _NAMES_AT_ONCE)
            for name, spectra in zip(names[some], rfft(roles[:, some]).swapaxes(0, 1), strict=True):
                bound += fhrr.bind(spectra[:, None], self._spectra(name))
        layer = self._spectra(_LAYER)
        return irfft(
            sum(fhrr.bind(part, layer**level) for level, part in enumerate(bound, 1)), self.dimension
        )

    def recall(self, multi: np.ndarray, name: str, level: int) -> np.ndarray:
        """Unbind what was stored under one name at one level.

        Parameters
        ----------
        multi : ndarray, shape (draws, D)
            The Multi vectors.
        name : str
            The name.
        level : int
            The level, from 1.

        Returns
        -------
        ndarray, shape (draws, D)
            The stored vector, plus noise from everything else in Multi.
        """
        key = fhrr.bind(self._spectra(name), self._spectra(_LAYER) ** level)
        return irfft(fhrr.unbind(rfft(multi), key, exact=False), self.dimension)

    def _spectra(self, name: str) -> np.ndarray:
        terms = self.dimension // 2 + 1
        noise = hashlib.shake_128(f"{self.seed} {name}".encode()).digest(self.draws * terms)
        steps = np.frombuffer(noise, np.uint8).reshape(self.draws, terms).copy()
        # These terms must be real. Were they always +1, every word would leak into every read-out alike.
        steps[:, [0] if self.dimension % 2 else [0, -1]] &= 128
        return _PHASES.take(steps)
