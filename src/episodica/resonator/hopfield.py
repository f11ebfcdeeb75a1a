"""The two Hopfield networks from which the resonator paper derives its rules."""

import numpy as np
from numpy.typing import ArrayLike

from episodica.resonator.arithmetic import TOLERANCE
from episodica.resonator.inputs import read_codebooks
from episodica.resonator.rules import Attention, Original, Rule
from episodica.vsa.checks import numbers, require_whole


def classical_hopfield(queries: ArrayLike, patterns: ArrayLike, *, max_iterations: int = 100) -> np.ndarray:
    """Recall stored patterns with a classical Hopfield network: Eq. 6 of the resonator paper.

    Parameters
    ----------
    queries : array_like
        The starting states, (..., D).
    patterns : array_like, shape (n, D)
        The stored patterns, as signs.
    max_iterations : int, default 100
        The cap on iterations.

    Returns
    -------
    ndarray
        The state that each query settles in, in the shape of `queries`.
    """
    return _recall(queries, patterns, Original(), max_iterations)


def modern_hopfield(
    queries: ArrayLike, patterns: ArrayLike, *, beta: float = 1.0, max_iterations: int = 100
) -> np.ndarray:
    """Recall stored patterns with a modern Hopfield network: Eq. 7 of the resonator paper.

    Parameters
    ----------
    queries : array_like
        The starting states, (..., D).
    patterns : array_like, shape (n, D)
        The stored patterns, which may be any real vectors.
    beta : float, default 1.0
        The inverse temperature. Unlike in Eq. 8, it is not divided by the dimension.
    max_iterations : int, default 100
        The cap on iterations.

    Returns
    -------
    ndarray
        The state that each query settles in, in the shape of `queries`.
    """
    return _recall(queries, patterns, Attention(beta), max_iterations)


def _recall(queries: ArrayLike, patterns: ArrayLike, rule: Rule, max_iterations: int) -> np.ndarray:
    require_whole(1, max_iterations=max_iterations)
    checked = read_codebooks([numbers(patterns, real=True)], "hrr")  # under hrr, no value is converted
    start, stored = checked.read_vectors(numbers(queries, real=True))[0], checked.arrays[0]
    states = start.reshape(-1, checked.dimension).astype(np.result_type(start, stored))
    moving = np.arange(len(states))
    for _ in range(max_iterations):
        before = states[moving]
        states[moving] = rule.activate(rule.weigh(before @ stored.T, dimension=1) @ stored)
        moving = moving[np.abs(states[moving] - before).max(axis=1) >= TOLERANCE]
        if not moving.size:
            break
    return states.reshape(start.shape)
