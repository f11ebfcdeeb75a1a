"""Sweeps from Python, and the means and intervals that summarise a point's trials."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.experiments.sweeps.points import Point
from episodica.experiments.sweeps.sweep_trials import COUNTS, count_outcomes
from episodica.resonator.rules import Rule
from episodica.stats import Interval, mean_interval, proportion_interval


def sweep(points: Iterable[Point], rules: Mapping[str, Rule], *, seed: int = 0) -> pd.DataFrame:
    """Run resonator rules on random problems, and measure how they do.

    Parameters
    ----------
    points : Iterable[Point]
        The kinds of problem.
    rules : Mapping[str, Rule]
        The rules, by name.
    seed : int, default 0
        Fixes the trials. A row depends on its point, its rule and the seed alone.

    Returns
    -------
    DataFrame
        A row for each point and rule. `accuracy` is the share of correct factors, `success` the share of
        trials that found a whole term, `converged` the share that settled, `iterations` the mean over all
        trials, and `complexity` Eq. 12 of the resonator paper. Each has a 95% interval in NAME_low and
        NAME_high.
    """
    # A point that cannot run is refused as it is made, so all are made before any work.
    checked_points = list(points) if isinstance(points, Iterable) else []
    if not checked_points or not all(isinstance(point, Point) for point in checked_points):
        raise InputError("Give the points as a list of one or more, such as [Point('bipolar', (20, 20))].")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number of 0 or more, and is {seed!r}.")
    if not isinstance(rules, Mapping) or not rules or not all(isinstance(r, Rule) for r in rules.values()):
        raise InputError("Give the rules as a dict of names and rules, such as {'attention': Attention()}.")
    return pd.DataFrame(
        {"rule": name, **summarize(point, sums)}
        for point in checked_points
        for name, sums in zip(rules, count_outcomes(point, list(rules.values()), seed), strict=True)
    )


def summarize(point: Point, sums: np.ndarray) -> dict[str, object]:
    """Turn one rule's counts at a point into a row of a sweep's table.

    Trials that share codebooks are not independent, so intervals take a set of trials as the unit.

    Parameters
    ----------
    point : Point
        The kind of problem.
    sums : ndarray, shape (independent rows, counts)
        One rule's part of `count_outcomes`.

    Returns
    -------
    dict[str, object]
        The point's settings, and each measure with its interval.
    """
    totals = dict(zip(COUNTS, sums.T, strict=True))
    trials = totals.pop("trials")
    means = {name: total.sum() / trials.sum() for name, total in totals.items()}
    # Each set's departure from the mean, weighted by its size.
    errors = {name: (total - means[name] * trials) / trials.mean() for name, total in totals.items()}
    spans = {name: mean_interval(means[name] + errors[name])._replace(estimate=means[name]) for name in means}
    measures = {
        **{name: _share(spans[name], point.trials) for name in ("accuracy", "success", "converged")},
        "iterations": Interval(*np.clip(spans["iterations"], 1, point.max_iterations)),
        "complexity": _complexity(means, errors),
    }
    row = {**asdict(point), "sizes": " ".join(map(str, point.sizes))}
    row |= {"factors": len(point.sizes), "search_space": float(point.search_space)}
    for name, interval in measures.items():
        row |= zip((name, f"{name}_low", f"{name}_high"), interval, strict=True)
    return row


def _share(span: Interval, trials: int) -> Interval:
    """Widen an interval to Wilson's, since sets of trials that all agree would give one of no width."""
    wilson = proportion_interval(round(span.estimate * trials), trials)
    ends = np.clip([*span, wilson.low, wilson.high], 0, 1)
    return Interval(span.estimate, np.nanmin(ends), np.nanmax(ends))


def _complexity(means: dict[str, float], errors: dict[str, np.ndarray]) -> Interval:
    """Compute Eq. 12 from the iterations of successful trials, with an interval by the delta method."""
    spent, success = means["iterations_to_success"], means["success"]
    if not success:
        return Interval(np.inf, np.nan, np.nan)
    log_errors = errors["iterations_to_success"] / spent - 2 * errors["success"] / success
    return Interval(*spent / success**2 * np.exp(mean_interval(log_errors)))
