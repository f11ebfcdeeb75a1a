"""Confidence intervals. Every interval is at the level `CONFIDENCE`."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
ALPHA = 0.05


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


def correlation_interval(x: ArrayLike, y: ArrayLike) -> Interval:
    """Estimate Pearson's correlation, with Fisher's interval.

    Parameters
    ----------
    x, y : array_like, shape (n,)
        Paired samples.

    Returns
    -------
    Interval
        The correlation and its interval.
    """
    r = float(np.corrcoef(np.array([x, y], float))[0, 1])
    margin = ndtri((1 + CONFIDENCE) / 2) / math.sqrt(np.size(x) - 3)
    return Interval(r, math.tanh(math.atanh(r) - margin), math.tanh(math.atanh(r) + margin))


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


def across_trainings(intervals: ArrayLike) -> Interval:
    """Pool an estimate over trainings of a model, so that its interval holds their spread too.

    As in Rubin's rules, the margins within and between trainings add in squares.

    Parameters
    ----------
    intervals : array_like, shape (trainings, 3)
        Each training's estimate and the ends of its interval, which may be NaN.

    Returns
    -------
    Interval
        The mean estimate and its interval. A single training keeps its own.
    """
    estimates, lows, highs = np.asarray(intervals, float).T
    if len(estimates) == 1:
        return Interval(float(estimates[0]), float(lows[0]), float(highs[0]))
    mean, _, high = prediction_interval(estimates)
    margin = math.sqrt((high - mean) ** 2 + np.nan_to_num((highs - lows) ** 2 / 4).mean())
    return Interval(mean, mean - margin, mean + margin)
