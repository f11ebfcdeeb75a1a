"""ACT-R's equations, from the cosine of a cue and a chunk to an activation and a retrieval time."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

Formula = Literal["paper", "signed"]

# The role-former paper's F, in seconds, and f for episodes. A memory uses them until it is fitted.
LATENCY_FACTOR = 0.9
LATENCY_EXPONENT = 0.025

_TINY = 1e-12  # keeps both formulas finite at cosines of 0 and 1


def activation_of(cosine: ArrayLike, formula: Formula = "paper") -> np.ndarray:
    """Convert cosines C into activations A.

    Parameters
    ----------
    cosine : array_like, shape (...)
        The cosines.
    formula : Formula, default 'paper'
        `paper` is the role-former paper's ln(C² / (1 - C²)), which ignores the sign of C. `signed` is ln((1 +
        C) / (1 - C)).

    Returns
    -------
    ndarray, shape (...)
        The activations.
    """
    c = np.clip(cosine, _TINY - 1, 1 - _TINY)
    if formula == "signed":
        return np.log((1 + c) / (1 - c))
    return np.log(np.maximum(c**2, _TINY**2) / (1 - c**2))


def retrieval_time(activation: ArrayLike, factor: ArrayLike, exponent: ArrayLike) -> np.ndarray:
    """Compute ACT-R's retrieval time, F exp(-f A).

    Parameters
    ----------
    activation : array_like, shape (...)
        The activations A.
    factor : array_like
        The latency factor F.
    exponent : array_like
        The latency exponent f.

    Returns
    -------
    ndarray, shape (...)
        The times, in the unit of F.
    """
    return np.multiply(factor, np.exp(-np.multiply(exponent, activation)))
