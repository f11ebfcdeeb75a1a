"""The stage `scene`: one scene of coloured digits, taken apart term by term, as in Figure 7."""

from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.experiments.sweeps.points import Point
from episodica.experiments.sweeps.sweep_trials import trial_sets
from episodica.resonator.network import resonate
from episodica.resonator.rules import Attention, Original
from episodica.vsa.common import bind_rows

ATTRIBUTES = ("digit", "colour", "column", "row")


def take_scene_apart(point: Point, beta: float, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Have each rule find the objects of a point's first trial, subtracting each answer in turn.

    Parameters
    ----------
    point : Point
        The kind of problem.
    beta : float
        The attention rule's inverse temperature.
    seed : int
        The run's seed.

    Returns
    -------
    objects : DataFrame
        Each object as it really is, and as each rule read it.
    trace : DataFrame
        Each estimate's similarity to each codeword at each iteration.
    """
    vectors, codebooks, truth = next(trial_sets(point, seed))
    objects = [("truth", term, *indices, True) for term, indices in enumerate(truth[0], 1)]
    heat = []
    for name, rule in {"attention": Attention(beta), "original": Original()}.items():
        rest = vectors[:1]
        for term in range(1, point.terms + 1):
            found = resonate(
                rest,
                codebooks,
                rule,
                max_iterations=point.max_iterations,
                schedule=point.schedule,
                trace=True,
            )
            rest = rest - bind_rows(codebooks, found.indices)
            objects.append((name, term, *found.indices[0], (found.indices == truth[0]).all(axis=1).any()))
            heat += [
                (name, point.dimension, term, attribute, value, iteration, similarity)
                for attribute, steps in zip(ATTRIBUTES, found.trace or (), strict=True)
                for (iteration, value), similarity in np.ndenumerate(steps[0])
            ]
    return (
        pd.DataFrame(objects, columns=["source", "term", *ATTRIBUTES, "correct"]),
        pd.DataFrame(
            heat, columns=["rule", "dimension", "term", "attribute", "value", "iteration", "similarity"]
        ),
    )


def run(point: Point, beta: float, seed: int, output: Path) -> None:
    """Store the scene's objects and the trace behind Figure 7's heat maps.

    Parameters
    ----------
    point : Point
        The kind of problem.
    beta : float
        The attention rule's inverse temperature.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    objects, trace = take_scene_apart(point, beta, seed)
    artifacts.write(output, tables={"resonator_scene_objects": objects, "resonator_scene_trace": trace})
