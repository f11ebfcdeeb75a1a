"""The stage `declarative`, which makes each group's declarative memory and has an ACT-R model use it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from episodica import artifacts
from episodica.actr.calibration import refit
from episodica.actr.procedure import block_activations
from episodica.actr.settings import Task
from episodica.experiments.iat.simulator import AGENT_COLUMNS, Simulator
from episodica.iat.groups import TIMES, congruent_first
from episodica.iat.settings import Scoring
from episodica.memory.activation import Formula
from episodica.memory.declarative import DeclarativeMemory, save_memories
from episodica.memory.design import ATTRIBUTE_NAMES, Design
from episodica.memory.episodic import Memory

_FIT = [
    "group",
    "source",
    "outside_s",
    "congruent_activation",
    "incongruent_activation",
    "factor_s",
    "exponent",
]


def _declarative_memories(stored: Memory, level: int, **parameters: Any) -> dict[str, DeclarativeMemory]:
    design = stored.design
    names = [target.name for target in design.targets]
    semantic = {word: stored.word(word, level) for word in design.words}
    # A category's name stands for all its words, so it comes after any word of the same spelling.
    categories = dict(
        zip([*ATTRIBUTE_NAMES, *names], [*stored.attributes(level), *stored.targets(level)], strict=True)
    )
    semantic |= categories
    return {
        group.name: DeclarativeMemory(
            semantic,
            dict(zip(names, stored.targets(level, group.name), strict=True)),
            targets=congruent_first(design),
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
        latency = refit(activations, simulator.net_seconds(ms), simulator.task)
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
    episodes: Path,
    times: Path,
    script: Path,
    design: Design,
    level: int,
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
    episodes : Path
        The `balanced` variant's artifact of episodes.
    times : Path
        The artifact of `iat_times`.
    script : Path
        The file with the ACT-R model's productions.
    design : Design
        The study's targets, attributes and groups.
    level : int
        The primary level.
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
    stored = Memory.load(episodes)
    memories = _declarative_memories(stored, level, formula=formula, episodic_weight=episodic_weight)
    own = artifacts.read(times).table("iat_times").drop_duplicates("participants").set_index("participants")
    people = {group.name: own.loc[group.participants] for group in design.groups if len(own)}
    simulator = Simulator(script, task, scoring, seed)
    tables = _refit_and_compare(simulator, memories, people)
    save_memories(output, memories, stored.variant, level, tables)
