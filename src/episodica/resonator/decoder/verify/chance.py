"""How far above chance a term is."""

import math
from statistics import NormalDist

import numpy as np

from episodica.resonator.decoder.fit import ROUNDING_SHARE, BundleFit
from episodica.resonator.decoder.space import SearchSpace, dot, energy, unit_components

FALSE_ALARM_RATE = 1e-5
"""The chance that a vector with no term in it is reported solved, whatever the size of the search."""

_REFINED_VALUES = 4  # refining a continuous factor adds as many lucky chances as a grid this much finer


def log_chances(space: SearchSpace) -> float:
    """Return the logarithm of the number of chances that a search has to be lucky, with either sign."""
    return math.log(2 * space.combinations * _REFINED_VALUES ** len(space.axes))


def z_threshold(space: SearchSpace, chance: float = FALSE_ALARM_RATE) -> float:
    """Return the absolute z-score that the best of all combinations exceeds with at most this chance.

    It is the union bound, so it rises with the size of the search.
    """
    return -NormalDist().inv_cdf(max(chance * math.exp(-log_chances(space)), 1e-300))


def z_to_stop_at(space: SearchSpace) -> float:
    """Return the z-score at which a search has found what it can. In few dimensions, that proves nothing."""
    if space.groups is None:
        return min(z_threshold(space), 0.999 * space.degrees_of_freedom**0.5)
    perfect = -NormalDist().inv_cdf(2 ** -min(space.groups.bits(np.array([1]))[0], 1000))
    return min(z_threshold(space, 1e-3), 0.98 * perfect)


def raw_z_scores(space: SearchSpace, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
    """Return each dot product over the standard deviation that random signs or phases would give."""
    spread = energy(targets) if space.has_unit_components else energy(np.abs(targets) * np.abs(bindings))
    return dot(targets, bindings) / np.sqrt(spread * (space.width / space.degrees_of_freedom) + 1e-30)


def z_scores(space: SearchSpace, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
    """Score how far above chance each binding is in its target, with a weight of either sign.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    targets : ndarray, shape (batch, width)
        The vectors to search in.
    bindings : ndarray, shape (batch, width)
        One binding for each target.

    Returns
    -------
    ndarray, shape (batch,)
        The absolute z-scores.
    """
    if space.groups is not None:
        return np.abs(space.groups.z_scores(targets, bindings))
    scores = np.abs(raw_z_scores(space, targets, bindings))
    if not space.has_unit_components:  # a few large components can hide that all the phases agree
        of_phases = raw_z_scores(space, unit_components(targets), unit_components(bindings))
        scores = np.maximum(scores, np.abs(of_phases))
    return scores


def term_z_scores(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Score how far above chance each fitted term is, given the target's other terms.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.

    Returns
    -------
    ndarray, shape (targets, slots)
        The absolute z-scores. An exact fit that chance could not make gives infinity, and an empty slot
        minus infinity.
    """
    space, filled, unique = fit.space, fit.filled[rows], fit.unique_shares(rows)
    if filled.shape[1] == 1:
        targets, terms = fit.chosen(rows)
        scores = z_scores(space, targets, terms[:, 0])[:, None]
    else:
        slots = range(filled.shape[1])
        scores = np.transpose(
            [z_scores(space, fit.without_other_terms(rows, s), fit.terms[rows, s]) for s in slots]
        )
    exact = fit.is_explained(rows) & _exact_fit_is_significant(space, filled.sum(axis=1))
    scores = np.where(exact[:, None], np.inf, scores * np.sqrt(unique / fit.noise_excess(rows)[:, None]))
    return np.where(filled & (fit.sizes(rows) ** 2 * unique > ROUNDING_SHARE), scores, -np.inf)


def _exact_fit_is_significant(space: SearchSpace, terms: np.ndarray) -> np.ndarray:
    """Return whether chance could not fit so many terms exactly. This decides where D is small."""
    bits = (space.degrees_of_freedom - terms) * (1 if space.is_signs else 8) + space.is_signs
    if space.groups is not None:
        bits = np.minimum(bits, space.groups.bits(terms))
    return bits >= terms * math.log2(space.combinations) - math.log2(FALSE_ALARM_RATE)
