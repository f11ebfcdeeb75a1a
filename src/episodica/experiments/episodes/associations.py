"""The stage `associations`: how pleasant each self is, and whether the groups differ."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.experiments.episodes.settings import ComparisonSettings
from episodica.experiments.episodes.similarities import (
    BlockSimilarities,
    random_attributes,
    readout_interval,
    readouts,
    sensitivity_table,
    similarity_table,
    single_word_table,
)
from episodica.memory.comparison import association, compare_groups, labels_and_pairs
from episodica.memory.episode import Episode
from episodica.memory.episodic import FORMAT, Memory
from episodica.report.published import papers_design
from episodica.stats import PermutationTest, interval_against_chance, prediction_interval, relabellings

_PRIMARY_VARIANT = "balanced"
_COLUMNS = [
    *["variant", "readout", "level", "control", "group", "other"],
    *["difference", "low", "high", "p", "smallest_p", "primary"],
]


def _group_table(memory: Memory) -> pd.DataFrame:
    rows = []
    for group, (readout, level) in product(memory.design.groups, readouts(memory)):
        if readout == "exact":
            members = memory.selves(level, group.name)
            whole = members.sum(axis=0)
            values = association(np.vstack([whole, whole - members]), memory.attributes(level))
        else:
            values = _unbound(memory, level, memory.episode(group.name))
        rows.append((memory.variant, readout, group.name, level, *readout_interval(readout, values)))
    table = pd.DataFrame(rows, columns=["variant", "readout", "group", "level", "association", "low", "high"])
    return table.assign(inside_noise=(table.readout == "holographic") & (table.low * table.high <= 0))


def _narrator_table(memory: Memory) -> pd.DataFrame:
    """Tabulate each narrator's association. One who uses no self word has no row."""
    rows = []
    for readout, level in readouts(memory):
        if readout == "exact":
            samples = association(memory.selves(level), memory.attributes(level))[:, None]
        else:
            samples = np.stack([_unbound(memory, level, episode) for episode in memory.episodes])
        for who, episode, values in zip(memory.narrators.itertuples(), memory.episodes, samples, strict=True):
            if episode.self_uses:
                rows.append(
                    (
                        memory.variant,
                        readout,
                        who.group,
                        who.narrator,
                        level,
                        *readout_interval(readout, values),
                    )
                )
    return pd.DataFrame(
        rows, columns=["variant", "readout", "group", "narrator", "level", "association", "low", "high"]
    )


def _unbound(memory: Memory, level: int, episode: Episode) -> np.ndarray:
    """Return the association under each draw of the symbols. It includes the own target's words."""
    return association(episode.holographic(level)[:, episode.own], memory.attributes(level))


def _comparison_tables(
    memory: Memory,
    untrained: Memory,
    random_words: Sequence[str],
    settings: ComparisonSettings,
    primary_level: int,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compare the first group with the second, and bin the primary difference's null distribution."""
    groups = [group.name for group in memory.design.groups]
    rows, null = [], np.empty(0)
    if len(groups) == 2:
        labels, pairs = labels_and_pairs(memory.narrators, groups[0])
        labellings = relabellings(labels, pairs, settings.permutations, np.random.default_rng(seed))
        for readout, level in readouts(memory):
            key = memory.variant, readout, level
            if readout == "holographic":  # no test: the groups' symbols, and so their noise, always differ
                first, second = (_unbound(memory, level, memory.episode(group)) for group in groups)
                rows.append(
                    (*key, "none", *groups, *prediction_interval(first - second), np.nan, np.nan, False)
                )
                continue
            tests = dict(_tests(memory, untrained, level, labellings))
            for control, test in tests.items():
                primary = (memory.variant, level, control) == (_PRIMARY_VARIANT, primary_level, "none")
                null = test.null if primary else null
                rows.append((*key, control, *groups, *test.difference, test.p, test.smallest_p, primary))
            drawn = random_attributes(
                memory, random_words, level, settings.random_draws, seed, by_name=memory.by_name
            )
            first, second = (association(memory.selves(level, group).sum(axis=0), drawn) for group in groups)
            real = tests["none"].difference.estimate
            rows.append((*key, "random", *groups, *_against(real, first - second), False))
    return pd.DataFrame(rows, columns=_COLUMNS), _histogram(null)


def _tests(
    memory: Memory, untrained: Memory, level: int, labellings: np.ndarray
) -> Iterator[tuple[str, PermutationTest]]:
    attributes = memory.attributes(level)
    yield "none", compare_groups(memory.selves(level), attributes, labellings)
    yield "unadjusted", compare_groups(memory.selves(level, adjusted=False), attributes, labellings)
    if level:
        yield "untrained", compare_groups(untrained.selves(level), untrained.attributes(level), labellings)


def _against(difference: float, chance: np.ndarray) -> tuple[float, ...]:
    """Set the real difference beside those of random attributes, with the share of them that are as large."""
    as_large = 1 + (np.abs(chance) >= abs(difference)).sum()
    return *interval_against_chance(difference, chance), as_large / (1 + len(chance)), 1 / (1 + len(chance))


def _histogram(differences: np.ndarray) -> pd.DataFrame:
    counts, edges = np.histogram(differences, "sturges" if len(differences) < 1000 else 40)
    table = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "labellings": counts})
    return table[table.labellings > 0]


def run(
    memories: list[Path], settings: ComparisonSettings, primary_level: int, seed: int, output: Path
) -> None:
    """Store the similarities, associations and comparisons of both variants, with their controls.

    Parameters
    ----------
    memories : list[Path]
        Each variant's artifact of episodes.
    settings : ComparisonSettings
        The numbers of permutations and of random draws.
    primary_level : int
        The level of the primary comparison.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    variants = [_measure(path, settings, primary_level, seed) for path in memories]
    tables = {name: pd.concat([variant[name] for variant in variants]) for name in variants[0]}
    stored_table = artifacts.read(memories[0], FORMAT).table  # the same for every variant
    artifacts.write(
        output, tables=tables | {"episodes": stored_table("speakers"), "word_counts": stored_table("uses")}
    )


def _measure(
    path: Path, settings: ComparisonSettings, primary_level: int, seed: int
) -> dict[str, pd.DataFrame]:
    memory, untrained = Memory.load(path), Memory.load(path, untrained=True)
    words = artifacts.read(path, FORMAT).table("random_words").text.tolist()
    blocks = BlockSimilarities(memory, memory.by_name, words, settings.random_draws, seed)
    comparisons, null = _comparison_tables(memory, untrained, words, settings, primary_level, seed)
    return {
        "similarities": similarity_table(blocks, untrained),
        "sensitivity": sensitivity_table(blocks),
        "single_words": single_word_table(blocks, papers_design()),
        "associations": _group_table(memory),
        "narrator_associations": _narrator_table(memory),
        "comparisons": comparisons,
        "permutations": null,
    }
