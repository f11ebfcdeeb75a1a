"""The update rules of resonator networks.

For each factor, a rule unbinds the other factors' estimates from the input s, which leaves a query. With that
factor's codebook X, the next estimate is

    activate(X weigh(Re[X' query]))
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from episodica.errors import InputError

# Weights below this are lost in rounding anyway, and would produce denormal numbers, which are slow.
_LEAST_LOGIT = -30


class Rule:
    """The base class of update rules. A subclass overrides the steps that it changes.

    Each step takes an array with a row for each trial.

    Attributes
    ----------
    deterministic : bool
        Whether a state always leads to the same next state. A trial in a limit cycle can then end early.
    """

    deterministic: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        # The flag is not inherited, since a subclass may draw random numbers or keep a state.
        cls.deterministic = vars(cls).get("deterministic", False)

    def start(self, mean: np.ndarray) -> np.ndarray:
        """Make the first estimate of a factor.

        Parameters
        ----------
        mean : ndarray, shape (1, D)
            The mean of a codebook's rows.

        Returns
        -------
        ndarray, shape (1, D)
            By default, the mean itself.
        """
        return mean

    def inverse(self, estimates: np.ndarray) -> np.ndarray:
        """Make the vectors that unbind estimates.

        Parameters
        ----------
        estimates : ndarray, shape (batch, D)
            One factor's estimates.

        Returns
        -------
        ndarray, shape (batch, D)
            By default, their complex conjugates.
        """
        return estimates.conj()

    def weigh(self, dots: np.ndarray, dimension: int) -> np.ndarray:
        """Turn a query's dot products with the codewords into the codewords' weights.

        Parameters
        ----------
        dots : ndarray, shape (batch, n)
            The dot products with each codeword.
        dimension : int
            D, the number of components of a vector.

        Returns
        -------
        ndarray, shape (batch, n)
            By default, the dot products themselves.
        """
        return dots

    def activate(self, superposition: np.ndarray) -> np.ndarray:
        """Turn the weighted sum of the codewords into the next estimate.

        Parameters
        ----------
        superposition : ndarray, shape (batch, D)
            The weighted sum of the codewords.

        Returns
        -------
        ndarray, shape (batch, D)
            By default, the sum itself.
        """
        return superposition

    def read(self, dots: np.ndarray) -> np.ndarray:
        """Choose the answer, from the last estimate's dot products with the codewords.

        Parameters
        ----------
        dots : ndarray, shape (batch, n)
            The dot products with each codeword.

        Returns
        -------
        ndarray, shape (batch,)
            By default, the codeword with the largest.
        """
        return dots.argmax(axis=1)


@dataclass(frozen=True)
class Original(Rule):
    """The original rule: Eqs. 4 and 5 of the resonator paper on bipolar vectors, and Eq. 10 on FHRR."""

    deterministic = True

    def start(self, mean: np.ndarray) -> np.ndarray:
        """Start from the sign of the codebook's mean, or from the mean itself if it is complex."""
        return mean if np.iscomplexobj(mean) else self.activate(mean)

    def activate(self, superposition: np.ndarray) -> np.ndarray:
        """Take each component's sign, or its phase if it is complex."""
        if np.iscomplexobj(superposition):
            sizes = np.abs(superposition)
            sizes += np.finfo(sizes.dtype).tiny
            return superposition * np.reciprocal(sizes, out=sizes)
        # A tie gives +1. Between random codebooks that favours no row, while a 0 would erase a component.
        return (1 - 2 * (superposition < 0).view(np.int8)).astype(superposition.dtype)

    def read(self, dots: np.ndarray) -> np.ndarray:
        """Choose the codeword with the largest absolute dot product."""
        # Negating two factors leaves their binding alone, so an estimate may settle on minus its codeword.
        return np.abs(dots).argmax(axis=1)


@dataclass(frozen=True)
class Unconjugated(Original):
    """Eq. 10 of the resonator paper without its conjugate, which is right for bipolar vectors only."""

    deterministic = True

    def inverse(self, estimates: np.ndarray) -> np.ndarray:
        """Take each estimate as its own inverse."""
        return estimates


@dataclass(frozen=True)
class Attention(Rule):
    """The attention rule: Eq. 8 of the resonator paper on bipolar vectors, and Eq. 9 on FHRR.

    Attributes
    ----------
    beta : float
        The inverse temperature of the softmax.
    """

    beta: float = 250.0
    deterministic = True

    def __post_init__(self) -> None:
        if not 0 < self.beta < math.inf:
            raise InputError(f"beta must be positive and finite, and is {self.beta}.")

    def weigh(self, dots: np.ndarray, dimension: int) -> np.ndarray:
        """Take the softmax of beta times the dot products over the dimension."""
        logits = (dots - dots.max(axis=1, keepdims=True)) * float(self.beta / dimension)
        weights = np.exp(np.maximum(logits, _LEAST_LOGIT))
        return weights / weights.sum(axis=1, keepdims=True)
