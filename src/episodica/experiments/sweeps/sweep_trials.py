"""The stage `sweep_trials`, which draws a point's trials, runs rules on them and counts the outcomes.

It runs over a hundred times, so it does not import pandas.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from episodica import artifacts
from episodica.experiments.sweeps.points import TRIALS_PER_SET, Case, Point
from episodica.resonator.network import resonate
from episodica.resonator.rules import Attention, Original, Rule, Unconjugated
from episodica.runtime import progress
from episodica.vsa import bipolar, fhrr
from episodica.vsa.common import bind_rows

COUNTS = ("trials", "accuracy", "success", "iterations", "converged", "iterations_to_success")

_FEWEST_SETS = 5  # for an interval
_MOST_ROWS = 100  # further sets are added to these rows, so that memory does not grow with the trials

FORMAT = artifacts.Format("sweep counts", 1)


class TrialSet(NamedTuple):
    """Trials that share their codebooks, which makes their work a matrix product.

    Attributes
    ----------
    vectors : ndarray, shape (trials, D)
        The vectors to take apart.
    codebooks : list[ndarray]
        One (n, D) array for each factor.
    truth : ndarray, shape (trials, terms, F)
        The rows that each vector was made from.
    """

    vectors: np.ndarray
    codebooks: list[np.ndarray]
    truth: np.ndarray


def _rule_of(case: Case) -> Rule:
    if case.beta is not None:
        return Attention(case.beta)
    return {"original": Original, "original_unconjugated": Unconjugated}[case.rule]()


def trial_sets(point: Point, seed: int) -> Iterator[TrialSet]:
    """Draw a point's trials. They depend on the seed and the point alone.

    Parameters
    ----------
    point : Point
        The kind of problem.
    seed : int
        The run's seed.

    Yields
    ------
    TrialSet
        The trials, in sets with independent codebooks.
    """
    count = _set_count(point)
    for index in range(count):
        rng = np.random.default_rng([seed, index, point.dimension, point.terms, *point.sizes])
        yield _draw(point, (point.trials + index) // count, rng)


def count_outcomes(point: Point, rules: Sequence[Rule], seed: int) -> np.ndarray:
    """Run some rules on a point's trials. Every rule meets the same ones.

    Parameters
    ----------
    point : Point
        The kind of problem.
    rules : Sequence[Rule]
        The rules.
    seed : int
        The run's seed.

    Returns
    -------
    ndarray, shape (rules, independent rows, counts)
        The sums over trials that `COUNTS` names.
    """
    count = _set_count(point)
    sums = np.zeros((len(rules), min(count, _MOST_ROWS), len(COUNTS)))
    for index, trial_set in enumerate(
        progress(trial_sets(point, seed), "Resonating", total=count, unit="set")
    ):
        sums[:, index % _MOST_ROWS] += [_count(point, rule, trial_set) for rule in rules]
    return sums


def _set_count(point: Point) -> int:
    return max(-(-point.trials // TRIALS_PER_SET), min(point.trials, _FEWEST_SETS))


def _draw(point: Point, trials: int, rng: np.random.Generator) -> TrialSet:
    algebra, dtype = (bipolar, np.float32) if point.algebra == "bipolar" else (fhrr, np.complex64)
    codebooks = [algebra.random(size, point.dimension, rng=rng, dtype=dtype) for size in point.sizes]
    truth = rng.integers(point.sizes, size=(trials, point.terms, len(point.sizes)))
    vectors = np.zeros((trials, point.dimension), dtype)
    for term in range(point.terms):  # Eq. 11 of the resonator paper
        vectors += bind_rows(codebooks, truth[:, term])
    if point.noise:
        parts = vectors.view(np.float32)  # a complex component splits its variance between its two parts
        parts += (
            rng.standard_normal(parts.shape, np.float32) * point.noise * (vectors.size / parts.size) ** 0.5
        )
    return TrialSet(vectors, codebooks, truth)


def _count(point: Point, rule: Rule, trial_set: TrialSet) -> list[float]:
    found = resonate(
        trial_set.vectors,
        trial_set.codebooks,
        rule,
        max_iterations=point.max_iterations,
        schedule=point.schedule,
    )
    accuracy = (
        (found.indices[:, None] == trial_set.truth).mean(axis=2).max(axis=1)
    )  # c / F of the nearest term
    success = accuracy == 1
    sums = (accuracy, success, found.iterations, found.converged, found.iterations[success])
    return [len(success), *(values.sum() for values in sums)]


def run(cases: list[Case], seed: int, output: Path) -> None:
    """Store the counts of some cases.

    Parameters
    ----------
    cases : list[Case]
        The cases of one job.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    counts_by_case = [
        sums
        for point, shared in groupby(cases, key=lambda case: case.point)
        for sums in count_outcomes(point, [_rule_of(case) for case in shared], seed)
    ]
    arrays = {str(index): sums for index, sums in enumerate(counts_by_case)}
    artifacts.write(output, FORMAT, arrays=arrays, metadata={"cases": list(map(asdict, cases))})
