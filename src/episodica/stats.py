"""Confidence intervals and permutation tests. Every interval is at the level `CONFIDENCE`."""

import math
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95


class Interval(NamedTuple):
    """An estimate with the ends of its 95% interval. The ends are NaN where there is no interval."""

    estimate: float
    low: float
    high: float


def mean_interval(samples: ArrayLike) -> Interval:
    """Estimate a mean, with Student's interval.

    Parameters
    ----------
    samples : array_like, shape (n,)
        Independent samples. A single one gives no interval.

    Returns
    -------
    Interval
        The mean and its interval.
    """
    values = np.asarray(samples, dtype=float)
    mean = float(values.mean())
    if values.size < 2:
        return Interval(mean, np.nan, np.nan)
    margin = float(stdtrit(values.size - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / np.sqrt(values.size))
    return Interval(mean, mean - margin, mean + margin)


def proportion_interval(successes: int, trials: int) -> Interval:
    """Estimate a proportion, with Wilson's interval.

    Parameters
    ----------
    successes, trials : int
        How many trials succeeded, and how many there were.

    Returns
    -------
    Interval
        The proportion and its interval.
    """
    z = float(ndtri((1 + CONFIDENCE) / 2))
    centre = (successes + z**2 / 2) / (trials + z**2)
    margin = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    share = successes / trials
    return Interval(share, min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin)))


def prediction_interval(samples: ArrayLike) -> Interval:
    """Estimate a mean, with the interval in which one more sample would fall.

    Parameters
    ----------
    samples : array_like, shape (n,)
        Independent samples.

    Returns
    -------
    Interval
        The mean and the prediction interval.
    """
    return _widened(mean_interval(samples), math.sqrt(np.size(samples) + 1))


def jackknife_interval(estimate: float, left_out: ArrayLike) -> Interval:
    """Give an estimate its jackknife interval.

    Parameters
    ----------
    estimate : float
        The value from all units.
    left_out : array_like, shape (units,)
        The value with each unit left out in turn.

    Returns
    -------
    Interval
        The estimate and its interval.
    """
    if np.size(left_out) < 2:
        return Interval(float(estimate), np.nan, np.nan)
    _, low, high = mean_interval(left_out)
    margin = (high - low) / 2 * (np.size(left_out) - 1)
    return Interval(float(estimate), estimate - margin, estimate + margin)


def interval_against_chance(estimate: float, chance: ArrayLike) -> Interval:
    """Give an estimate an interval that excludes zero only if chance seldom gives as large a value.

    Parameters
    ----------
    estimate : float
        The observed value.
    chance : array_like, shape (draws,)
        The values that a random control gives.

    Returns
    -------
    Interval
        The estimate, plus and minus the size that 95% of the control's values stay under.
    """
    margin = float(np.quantile(np.abs(chance), CONFIDENCE))
    return Interval(float(estimate), estimate - margin, estimate + margin)


def _widened(interval: Interval, factor: float) -> Interval:
    return Interval(*(interval.estimate + factor * (end - interval.estimate) for end in interval))


class PermutationTest(NamedTuple):
    """The result of a permutation test.

    Attributes
    ----------
    difference : Interval
        The observed difference. Its interval is NaN if there are too few labellings for 95% confidence.
    p : float
        The two-sided p-value.
    smallest_p : float
        The smallest p-value that this many labellings can give.
    null : ndarray, shape (labellings,)
        The difference under each labelling.
    """

    difference: Interval
    p: float
    smallest_p: float
    null: np.ndarray


def shuffled(labels: np.ndarray, strata: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffle labels within strata, many times over.

    Parameters
    ----------
    labels : ndarray, shape (units,)
        Each unit's label.
    strata : ndarray, shape (units,)
        Each unit's stratum. Labels are exchanged only within a stratum.
    count : int
        The number of shuffles.
    rng : Generator
        The source of random numbers.

    Returns
    -------
    ndarray, shape (count, units)
        One shuffle in each row.
    """
    rows = np.tile(labels, (count, 1))
    for stratum in np.unique(strata):
        rows[:, strata == stratum] = rng.permuted(rows[:, strata == stratum], axis=1)
    return rows


def relabellings(labels: np.ndarray, strata: np.ndarray, limit: int, rng: np.random.Generator) -> np.ndarray:
    """List the labellings for a permutation test of two groups.

    Parameters
    ----------
    labels : ndarray, shape (units,)
        True for the first group.
    strata : ndarray, shape (units,)
        Each unit's stratum. Labels are exchanged only within a stratum.
    limit : int
        If there are more possible labellings than this, as many are drawn at random. Otherwise all are
        listed.
    rng : Generator
        The source of random numbers.

    Returns
    -------
    ndarray, shape (labellings, units)
        The real labels in row 0, and then the others.
    """
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    if math.prod(math.comb(len(units), int(labels[units].sum())) for units in members) > limit:
        return np.vstack([labels, shuffled(labels, strata, limit, rng)])
    choices = product(*(combinations(units, int(labels[units].sum())) for units in members))
    places = np.array([sum(choice, ()) for choice in choices], int)
    rows = np.zeros((len(places), len(labels)), bool)
    np.put_along_axis(rows, places, True, axis=1)
    return np.vstack([labels, rows[(rows != labels).any(axis=1)]])


def invert_permutations(differences: np.ndarray, slopes: np.ndarray) -> PermutationTest:
    """Run a permutation test, and find the interval of true differences that it would not reject.

    Subtracting a supposed true difference from the data lowers each labelling's statistic in proportion to
    its slope. So each labelling crosses the real one at a single point, and the interval's ends are quantiles
    of those points.

    Parameters
    ----------
    differences : ndarray, shape (labellings,)
        The statistic under each labelling, the real one first.
    slopes : ndarray, shape (labellings,)
        How much each statistic falls when a difference of 1 is subtracted. It is 1 for the real labelling.

    Returns
    -------
    PermutationTest
        The test's result.
    """
    count, rounding = len(differences), 1e-9
    excess = differences[0] - differences
    excess[np.abs(excess) <= rounding * np.abs(differences).max()] = 0
    p = min(1.0, 2 * min((excess <= 0).sum(), (excess >= 0).sum()) / count)
    moves = slopes < 1 - rounding
    crossings = np.sort(excess[moves] / (1 - slopes[moves]))
    rank = int(count * (1 - CONFIDENCE) / 2 + rounding) - (~moves).sum()
    low, high = (crossings[rank], crossings[-1 - rank]) if rank >= 0 else (np.nan, np.nan)
    difference = Interval(float(differences[0]), float(low), float(high))
    return PermutationTest(difference, float(p), min(1.0, 2 / count), differences)
