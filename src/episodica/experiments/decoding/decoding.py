"""The stage `decoding`, which runs `factorize` and the resonator paper's rules on the same trials."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.experiments.sweeps.points import Point
from episodica.experiments.sweeps.summary import summarize
from episodica.experiments.sweeps.sweep_trials import count_outcomes, trial_sets
from episodica.resonator.decoder.api import factorize
from episodica.resonator.decoder.cascade import Method
from episodica.resonator.rules import Attention, Original, Rule
from episodica.runtime import progress

_COLUMNS = [
    "decoder",
    "algebra",
    "factors",
    "terms",
    "search_space",
    "dimension",
    "noise",
    "budget",
    "trials",
]
_Record = dict[str, object]


def capacity_table(points: Iterable[Point], beta: float, seed: int) -> pd.DataFrame:
    """Measure success as the search space grows. A rule's curve ends where it first never succeeds.

    Parameters
    ----------
    points : Iterable[Point]
        The kinds of problem.
    beta : float
        The attention rule's inverse temperature.
    seed : int
        The run's seed.

    Returns
    -------
    DataFrame
        A row for each point and decoder, with success and iterations.
    """
    rows: list[_Record] = []
    for _, curve in groupby(points, key=lambda point: point.algebra):
        rules = _papers_rules(beta)
        for point in progress(list(curve), "Decoding", unit="point"):
            theirs = list(_resonated(point, rules, seed))
            rules = {
                name: rule for (name, rule), row in zip(rules.items(), theirs, strict=True) if row["success"]
            }
            rows += theirs
            rows.append(_factorized("factorize, same budget", point, seed, budget=point.max_iterations))
            rows.append(_factorized("factorize", point, seed))
    return _tidy(rows, "success", "iterations")


def bundles_table(points: Iterable[Point], beta: float, seed: int) -> pd.DataFrame:
    """Measure the cells of the paper's Tables 1 and 2.

    Parameters
    ----------
    points : Iterable[Point]
        The kinds of problem.
    beta : float
        The attention rule's inverse temperature.
    seed : int
        The run's seed.

    Returns
    -------
    DataFrame
        A row for each point and decoder. Success is finding any one term, except where every term is asked
        for.
    """
    rows: list[_Record] = []
    for point in progress(list(points), "Decoding", unit="cell"):
        rows += _resonated(point, _papers_rules(beta), seed)
        rows.append(_factorized("deflating", point, seed, method="deflating", budget=point.max_iterations))
        rows.append(_factorized("factorize, every term", point, seed, terms=point.terms))
    return _tidy(rows, "success", "complexity")


def _papers_rules(beta: float) -> dict[str, Rule]:
    return {"original": Original(), "attention": Attention(beta)}


def _resonated(point: Point, rules: dict[str, Rule], seed: int) -> Iterator[_Record]:
    for name, sums in zip(
        rules, count_outcomes(point, list(rules.values()), seed) if rules else (), strict=True
    ):
        yield {"decoder": name, "budget": point.max_iterations, **summarize(point, sums)}


def _factorized(
    name: str, point: Point, seed: int, *, terms: int = 1, method: Method = "auto", budget: int | None = None
) -> _Record:
    sums, most = [], 1
    for trial_set in trial_sets(point, seed):
        found = factorize(
            trial_set.vectors, trial_set.codebooks, terms, None, method, seed, budget=budget, threads=1
        )
        agreement = (found.indices[:, :, None] == trial_set.truth[:, None]).mean(axis=3).max(axis=1)
        accuracy = agreement.min(axis=1) if terms > 1 else agreement.max(axis=1)
        success = accuracy == 1
        counts = accuracy, success, found.iterations, found.solved[:, 0], found.iterations[success]
        sums.append([len(success), *(values.sum() for values in counts)])
        most = max(most, int(found.iterations.max()))
    summary = summarize(replace(point, max_iterations=most), np.array(sums))
    return {"decoder": name, "budget": budget, **summary}


def _tidy(rows: list[_Record], *measures: str) -> pd.DataFrame:
    spans = [measure + end for measure in measures for end in ("", "_low", "_high")]
    return pd.DataFrame(rows)[[*_COLUMNS, *spans]]


def run(capacity: list[Point], cells: list[Point], trials: int, beta: float, seed: int, output: Path) -> None:
    """Store both tables.

    Parameters
    ----------
    capacity : list[Point]
        The points of the capacity curves.
    cells : list[Point]
        The points of the paper's tables.
    trials : int
        The trials in each of those cells.
    beta : float
        The attention rule's inverse temperature.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    tables = {
        "decoder_capacity": capacity_table(capacity, beta, seed),
        "decoder_bundles": bundles_table([replace(cell, trials=trials) for cell in cells], beta, seed),
    }
    artifacts.write(output, tables=tables)
