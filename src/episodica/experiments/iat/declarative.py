"""The stage `declarative`, which makes each group's declarative memory and has an ACT-R model use it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from episodica import artifacts
from episodica.actr.calibration import refit
from episodica.actr.procedure import block_activations
from episodica.actr.settings import Task
from episodica.encoder.meanings import Meanings, read_meanings
from episodica.experiments.iat.simulator import AGENT_COLUMNS, Simulator
from episodica.iat.groups import TIMES, congruent_first, shows_effect
from episodica.iat.settings import Scoring
from episodica.memory.activation import Formula
from episodica.memory.declarative import DeclarativeMemory, save_memories
from episodica.memory.design import Design
from episodica.memory.prediction import target_vectors
from episodica.memory.selves import Selves

_FIT = [
    "group",
    "source",
    "outside_s",
    "congruent_activation",
    "incongruent_activation",
    "factor_s",
    "exponent",
]


def _declarative_memories(
    selves: Selves, meanings: Meanings, **parameters: Any
) -> dict[str, DeclarativeMemory]:
    design = selves.design
    semantic = dict(zip(design.words, meanings.of(design.words), strict=True))
    # A category's name stands for all its words, so it comes after any word of the same spelling.
    for category in (*design.attributes, *design.targets):
        semantic[category.name] = meanings.of_lists([category.words])[0]
    names = [target.name for target in design.targets]
    return {
        group.name: DeclarativeMemory(
            semantic,
            dict(zip(names, target_vectors(selves, meanings, group.name, 1)[0], strict=True)),
            targets=congruent_first(design),
            attributes=design.attribute_names,
            combine="vectors",
            **parameters,
        )
        for group in design.groups
    }


def _refit_and_compare(
    simulator: Simulator, memories: Mapping[str, DeclarativeMemory], people: Mapping[str, pd.Series]
) -> dict[str, pd.DataFrame]:
    """Fit each memory's F and f to its people's times, and have it take the test beside them."""
    fits, rows = [], []
    for group, own in people.items():
        memory, ms = memories[group], own[TIMES]
        activations = block_activations(memory)
        latency = refit(activations, simulator.net_seconds(ms), simulator.task, shows_effect(own))
        memory.configure(latency_factor=latency.factor, latency_exponent=latency.exponent)
        fits.append([group, own["source"], simulator.outside, *activations, *latency])
        agents = [
            {**own, "agent": "people"},
            *simulator.with_memory(memory),
            *simulator.with_plain_memory(ms),
        ]
        rows += [{**agent, "group": group} for agent in agents]
    return {
        "actr_fit": pd.DataFrame(fits, columns=[*_FIT, "outcome"]),
        "actr_comparison": pd.DataFrame(rows, columns=["group", *AGENT_COLUMNS]),
    }


def run(
    selves: Path,
    vocabulary: Path,
    times: Path,
    meanings_folder: Path | None,
    script: Path,
    design: Design,
    formula: Formula,
    episodic_weight: float,
    task: Task,
    scoring: Scoring,
    seed: int,
    output: Path,
) -> None:
    """Store the memories, their fitted F and f, and the simulated participants' results.

    Parameters
    ----------
    selves, vocabulary : Path
        The artifacts of those stages.
    times : Path
        The artifact of `iat_times`.
    meanings_folder : Path or None
        The encoder's folder, if it is not from the hub.
    script : Path
        The file with the ACT-R model's productions.
    design : Design
        The study's targets, attributes and groups.
    formula, episodic_weight : Formula
        How the memories compute an activation.
    task : Task
        The simulated test's size, noise and mismatch penalty.
    scoring : Scoring
        The variant of D and the exclusions.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    meanings = read_meanings(vocabulary, meanings_folder)
    memories = _declarative_memories(
        Selves.read(selves), meanings, formula=formula, episodic_weight=episodic_weight
    )
    own = artifacts.read(times).table("iat_times").drop_duplicates("participants").set_index("participants")
    people = {group: own.loc[name] for group, name in design.participants.items() if len(own)}
    simulator = Simulator(script, task, scoring, seed)
    tables = _refit_and_compare(simulator, memories, people)
    save_memories(output, memories, tables)
