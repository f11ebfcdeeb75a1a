"""Fits F and f to the retrieval alone, allowing for noise and for the rules that compete to be retrieved.

The time outside retrieval, for seeing the stimulus and pressing a key, is subtracted first.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from episodica.actr.procedure import ATTRIBUTES, PAIRINGS, TARGETS, key_for
from episodica.actr.settings import Task
from episodica.iat.latency import PLAUSIBLE_FACTORS, Outcome
from episodica.memory.activation import LATENCY_EXPONENT, LATENCY_FACTOR

_RULES = list(product(PAIRINGS, TARGETS + ATTRIBUTES))
_LARGEST_LEAD = 8.0


class Latency(NamedTuple):
    """The latency factor F in seconds, the latency exponent f, and whether or why not they were fitted."""

    factor: float
    exponent: float
    outcome: str


def expected_times(lead: float, task: Task) -> np.ndarray:
    """Compute the mean time of a retrieval that gives the right key, by integrating over the noise.

    Parameters
    ----------
    lead : float
        How much higher f A is for the congruent pairing's rules.
    task : Task
        The simulated test's size, noise and mismatch penalty.

    Returns
    -------
    ndarray, shape (2,)
        The congruent and the incongruent time, in units of F exp(-f A) at the pairings' mean A.
    """
    x = np.linspace(-1, 1, 1601) * (abs(lead) / 2 + 30 * task.noise)
    times = np.zeros((len(PAIRINGS), 2))
    for pairing, category in _RULES:
        levels = [
            (0.5 - PAIRINGS.index(p)) * lead - task.mismatch_penalty * ((p != pairing) + (c != category))
            for p, c in _RULES
        ]
        below = expit((x - np.array(levels)[:, None]) / task.noise)
        wins_at = (1 - below) * below.prod(axis=0)  # the logistic density is below * (1 - below) / s
        right = wins_at[[key_for(*rule) == key_for(pairing, category) for rule in _RULES]].sum(axis=0)
        times[PAIRINGS.index(pairing)] += right @ np.exp(-x), right.sum()
    return times[:, 0] / times[:, 1]


def fit_lead(net_seconds: np.ndarray, task: Task) -> float | None:
    """Find the lead at which the two pairings' retrievals take times in the observed ratio.

    Parameters
    ----------
    net_seconds : ndarray, shape (2,)
        People's congruent and incongruent mean times, less the time outside retrieval.
    task : Task
        The simulated test's size, noise and mismatch penalty.

    Returns
    -------
    float or None
        How much higher f A must be for the congruent rules, or None if no lead gives that ratio.
    """

    def excess(lead: float) -> float:
        return float(np.diff(np.log(expected_times(lead, task) / net_seconds))[0])

    if net_seconds.min() <= 0 or excess(-_LARGEST_LEAD) * excess(_LARGEST_LEAD) > 0:
        return None
    return brentq(excess, -_LARGEST_LEAD, _LARGEST_LEAD)


def fit_factor(lead: float, net_seconds: np.ndarray, task: Task) -> float:
    """Return the F exp(-f A), in seconds, at which retrievals take as long as observed on average."""
    return float(net_seconds.mean() / expected_times(lead, task).mean())


def refit(activations: np.ndarray, net_seconds: np.ndarray, task: Task, shows_effect: bool = True) -> Latency:
    """Fit F and f to people's times.

    Unless the outcome is `fitted`, f keeps its default and only F is fitted.

    Parameters
    ----------
    activations : ndarray, shape (2,)
        The congruent and the incongruent rules' activation.
    net_seconds : ndarray, shape (2,)
        People's congruent and incongruent mean times, less the time outside retrieval.
    task : Task
        The simulated test's size, noise and mismatch penalty.
    shows_effect : bool, default True
        Whether the interval of the people's effect excludes zero.

    Returns
    -------
    Latency
        F, f and the outcome.
    """
    if net_seconds.min() <= 0:
        return Latency(
            LATENCY_FACTOR, LATENCY_EXPONENT, "not fitted: people are faster than seeing and pressing"
        )
    lead = fit_lead(net_seconds, task)
    gap, level = float(activations[0] - activations[1]), float(activations.mean())
    exponent = LATENCY_EXPONENT
    if not shows_effect:
        outcome = str(Outcome.NO_EFFECT)
    elif gap * (net_seconds[1] - net_seconds[0]) <= 0:
        outcome = str(Outcome.FAILED)
    elif lead is None:
        outcome = "not fitted: no f gives so large an effect"
    else:
        least, most = np.log(PLAUSIBLE_FACTORS)
        if least <= np.log(fit_factor(lead, net_seconds, task)) + abs(lead / gap) * level <= most:
            exponent, outcome = abs(lead / gap), str(Outcome.FITTED)
        else:
            outcome = str(Outcome.NOT_IDENTIFIED)
    factor = fit_factor(exponent * gap, net_seconds, task) * float(np.exp(exponent * level))
    return Latency(factor, exponent, outcome)
