"""The stage `iat_fit`, which fits F and f to each source of human times, for each memory and its controls."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.iat.groups import TIMES, by_participants
from episodica.iat.latency import Times, fit_latency, least_squares
from episodica.memory.activation import Formula, activation_of, retrieval_time
from episodica.memory.design import Design
from episodica.report.published import (
    PAPERS_LEVEL,
    PAPERS_READOUT,
    PAPERS_VARIANT,
    as_the_paper_reads,
    papers_single_words,
    published_table,
)

_Sources = Mapping[str, list[Times]]
"""Each source's times, in the order of the design's groups."""

_BLOCKS = ["congruent", "incongruent"]
_KEYS = ["source", "variant", "formula", "memory"]
_EXPONENT = ["exponent", "exponent_low", "exponent_high"]
_FACTOR = ["factor_s", "factor_s_low", "factor_s_high"]
_FIT_COLUMNS = [*_KEYS, "group", "outcome", *_FACTOR, *_EXPONENT, "congruent_c", "incongruent_c"]
_MODEL_COLUMNS = [*_KEYS, "error_ms", "error_ms_low", "error_ms_high", "random_as_good", *_EXPONENT]
_RANDOM = "random attribute words"

_PAIRINGS = ["White", "Black"]  # the target with pleasant in Rounds 3 and 5


def _human_times(
    times: pd.DataFrame, scores: pd.DataFrame, design: Design, draws: int, seed: int
) -> _Sources:
    rng = np.random.default_rng(seed)
    members = by_participants(scores[scores["fitted"]], design) if len(scores) else {}
    of_trials = {
        name: Times.of_people(people[TIMES], draws=draws, rng=rng) for name, people in members.items()
    }
    sources = {}
    for source, rows in times.groupby("source", sort=False):
        means = {row["participants"]: Times(row[TIMES].to_numpy(float)) for _, row in rows.iterrows()}
        found = of_trials if rows["people"].notna().all() else means
        sources[source] = [found[group.participants] for group in design.groups]
    return sources


def _block_similarities(
    similarities: pd.DataFrame, variant: str, design: Design, level: int
) -> dict[str, np.ndarray]:
    """Return each memory's C, (draws, groups, 2), as the paper reads it or at the primary level."""
    rows = similarities[similarities["variant"] == variant]
    readout, level, word_level = (
        (PAPERS_READOUT, PAPERS_LEVEL, rows["level"].max())
        if variant == PAPERS_VARIANT
        else ("exact", level, level)
    )
    single = rows[(rows["readout"] == "single") & (rows["level"] == word_level) & (rows["control"] == "none")]
    found = {"single words": np.tile(single[_BLOCKS].to_numpy(), (1, len(design.groups), 1))}
    episodes = rows[(rows["readout"] == readout) & (rows["level"] == level)]
    for name, control in {"episodes": "none", "swapped episodes": "swapped", _RANDOM: "random"}.items():
        chosen = episodes[episodes["control"] == control].sort_values("draw")
        if len(chosen):
            found[name] = np.stack(
                [chosen[chosen["group"] == g.name][_BLOCKS] for g in design.groups], axis=1
            )
    return found


def _cases(
    sources: _Sources, cosines: Mapping[str, Mapping[str, np.ndarray]]
) -> Iterator[tuple[list[str], list[Times], Mapping[str, np.ndarray], Formula]]:
    for source, variant, formula in product(sources, cosines, get_args(Formula)):
        yield [source, variant, formula], sources[source], cosines[variant], formula


def _separate_fits(
    sources: _Sources, cosines: Mapping[str, Mapping[str, np.ndarray]], design: Design
) -> pd.DataFrame:
    """Fit as the paper does, with an F and an f for each group, which match any two means in order."""
    rows = []
    for keys, times, found, formula in _cases(sources, cosines):
        for memory in ("episodes", "single words"):
            for group, own, c in zip(design.groups, times, found[memory][0], strict=True):
                fit = fit_latency(activation_of([c], formula), [own])
                result = (
                    ["fitted", *fit.factors[0], *fit.exponent]
                    if fit.holds
                    else ["failed prediction", *[np.nan] * 6]
                )
                rows.append([*keys, memory, group.name, *result, *c])
    return pd.DataFrame(rows, columns=_FIT_COLUMNS)


def _shared_fits(sources: _Sources, cosines: Mapping[str, Mapping[str, np.ndarray]]) -> pd.DataFrame:
    """Fit one f for all groups. `random_as_good` is the share of random attributes that fit as well."""
    rows: list[dict[str, Any]] = []
    for keys, times, found, formula in _cases(sources, cosines):
        means = [group.means for group in times]
        activations = {memory: activation_of(c, formula) for memory, c in found.items()}
        activations["constant time"] = np.zeros((1, len(times), 2))
        chance = least_squares(activations.pop(_RANDOM), means).error_ms if _RANDOM in found else np.array([])
        for memory, (activation,) in activations.items():
            fit = fit_latency(activation, times)
            as_good = np.mean(chance <= fit.error_ms + 1e-6) if chance.size else np.nan
            values = [*keys, memory, fit.error_ms, np.nan, np.nan, as_good, *fit.exponent]
            rows.append(dict(zip(_MODEL_COLUMNS, values, strict=True)))
        if chance.size:
            values = [*keys, _RANDOM, *np.quantile(chance, [0.5, 0.025, 0.975])]
            rows.append(dict(zip(_MODEL_COLUMNS, values, strict=False)))
    return pd.DataFrame(rows, columns=_MODEL_COLUMNS)


def _table_1_rows(
    published: pd.DataFrame, single_words: pd.DataFrame, similarities: pd.DataFrame, design: Design
) -> pd.DataFrame:
    """Compute the role-former's rows of Table 1 under the paper's F and f, from its C and from ours."""
    measured = {"single words": _single_words(single_words), "episodes": _episodes(similarities, design)}
    rows = []
    for name, ours in measured.items():
        paper = published[published["group"] == name].set_index("pairing").loc[_PAIRINGS]
        for origin, values in {"paper": [*paper["similarity"], np.nan, np.nan], "run": ours}.items():
            if values:
                ms = 1000 * retrieval_time(activation_of(values[:2]), paper["factor_s"], paper["exponent"])
                rows.append([name, origin, *values, *ms])
    columns = "row similarities round_3 round_5 gap_low gap_high round_3_ms round_5_ms"
    return pd.DataFrame(rows, columns=columns.split())


def _single_words(table: pd.DataFrame) -> list[float]:
    row = papers_single_words(table)
    return list(row[["congruent", "incongruent", "low", "high"]])


def _episodes(table: pd.DataFrame, design: Design) -> list[float]:
    own = [group.name for group in design.groups if group.target.lower() == "black"]
    if not own or {target.name.lower() for target in design.targets} != {"black", "white"}:
        return []
    row = as_the_paper_reads(table, own[0])
    if design.congruent.lower() == "white":
        return list(row[["congruent", "incongruent", "low", "high"]])
    return [row["incongruent"], row["congruent"], -row["high"], -row["low"]]


def run(
    associations: Path, times: Path, design: Design, level: int, bootstrap: int, seed: int, output: Path
) -> None:
    """Store the separate fits, the shared fits, and the role-former's rows of the paper's Table 1.

    Parameters
    ----------
    associations : Path
        The artifact of that stage.
    times : Path
        The artifact of `iat_times`.
    design : Design
        The study's targets, attributes and groups.
    level : int
        The primary level.
    bootstrap : int
        The number of resamples of the participants.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    model, people = artifacts.read(associations), artifacts.read(times)
    similarities = model.table("similarities")
    sources = _human_times(people.table("iat_times"), people.table("iat_scores"), design, bootstrap, seed)
    cosines = {
        v: _block_similarities(similarities, v, design, level) for v in similarities["variant"].unique()
    }
    published = published_table("paper_table1")
    tables = {
        "iat_fit": _separate_fits(sources, cosines, design),
        "iat_shared_fit": _shared_fits(sources, cosines),
        "iat_table1": _table_1_rows(published, model.table("single_words"), similarities, design),
    }
    artifacts.write(output, tables=tables)
