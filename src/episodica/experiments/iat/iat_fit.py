"""The stage `iat_fit`, which predicts the IAT from each group's speech, and fits it to people's times."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.meanings import Meanings, read_meanings
from episodica.iat.groups import TIMES, by_participants, shows_effect
from episodica.iat.latency import LatencyFit, Outcome, Times, fit_latency, least_squares
from episodica.memory.activation import Formula, activation_of
from episodica.memory.comparison import block_similarities
from episodica.memory.design import Design
from episodica.memory.groups import random_lists
from episodica.memory.prediction import predict_blocks, target_vectors
from episodica.memory.selves import SELF, Selves
from episodica.stats import jackknife_interval

FEW_USES = 20
"""A target that a group uses less often than this is marked as resting on a handful of uses."""

# The paper's formula drops the sign of C, which meanings need. It comes second, for comparison.
_FORMULAS: tuple[Formula, ...] = ("signed", "paper")
_KEYS = ["source", "formula", "memory"]
_EXPONENT = ["exponent", "exponent_low", "exponent_high"]
_FACTOR = ["factor_s", "factor_s_low", "factor_s_high"]
_FIT_COLUMNS = [*_KEYS, "group", "outcome", *_FACTOR, *_EXPONENT, "congruent_c", "incongruent_c"]
_SHARED_COLUMNS = [
    *_KEYS,
    "outcome",
    "error_ms",
    "error_ms_low",
    "error_ms_high",
    "random_as_good",
    *_EXPONENT,
    "primary",
]
_PREDICTION_COLUMNS = [
    "group",
    "congruent_c",
    "incongruent_c",
    "gap",
    "gap_low",
    "gap_high",
    "gap_from_words",
    "favours",
    "note",
]
_RANDOM = "random attribute words"
_SEED = list(b"random attributes")


class _People(NamedTuple):
    """One source's times, and whether each effect differs from zero, for each group with participants."""

    times: list[Times]
    show_effect: list[bool]


def _human_times(
    times: pd.DataFrame, scores: pd.DataFrame, design: Design, draws: int, seed: int
) -> dict[str, _People]:
    rng = np.random.default_rng(seed)
    members = by_participants(scores[scores["fitted"]], design) if len(scores) else {}
    of_trials = {
        name: Times.of_people(people[TIMES], draws=draws, rng=rng) for name, people in members.items()
    }
    sources = {}
    for source, table in times.groupby("source", sort=False):
        rows = [table.set_index("participants").loc[name] for name in design.participants.values()]
        sources[source] = _People(
            [
                Times(row[TIMES].to_numpy(float)) if pd.isna(row["people"]) else of_trials[row.name]
                for row in rows
            ],
            list(map(shows_effect, rows)),
        )
    return sources


def _prediction_table(selves: Selves, meanings: Meanings, weight: float) -> pd.DataFrame:
    """Tabulate each group's C. The interval of their gap is a jackknife over narrators."""
    design, rows = selves.design, []
    from_words = float(predict_blocks(selves, meanings, None, 0)[0] @ [1, -1])
    for group in design.groups:
        blocks = predict_blocks(selves, meanings, group.name, weight)
        gap, *left_out = blocks @ [1, -1]
        favoured = design.targets[design.place(design.congruent) ^ int(gap < 0)]
        uses = selves.uses[(selves.narrators.group == group.name).to_numpy(), :SELF].sum(axis=0)
        notes = [
            f"{target.name} rests on only {count} use{'s' * (count != 1)}."
            if count
            else f"{target.name} is never mentioned."
            for target, count in zip(design.targets, uses.tolist(), strict=True)
            if count < FEW_USES
        ]
        pairing = f"{favoured.name} with {design.attributes[0].name}"
        rows.append(
            (group.name, *blocks[0], *jackknife_interval(gap, left_out), from_words, pairing, " ".join(notes))
        )
    return pd.DataFrame(rows, columns=_PREDICTION_COLUMNS)


def _block_similarities(
    selves: Selves, meanings: Meanings, weight: float, draws: int
) -> dict[str, np.ndarray]:
    """Return the C of each memory and control, (draws, groups, 2), for the groups that have participants."""
    design = selves.design
    lists, congruent = [attribute.words for attribute in design.attributes], design.place(design.congruent)
    targets = np.stack([target_vectors(selves, meanings, group, weight)[0] for group in design.participants])
    episodes = block_similarities(targets, meanings.of_lists(lists), congruent)
    drawn = random_lists(lists, meanings, draws, np.random.default_rng(_SEED))
    found = {
        "episodes": episodes[None],
        "single words": np.tile(predict_blocks(selves, meanings, None, 0), (1, len(targets), 1)),
    }
    if len(targets) == 2:
        found["swapped episodes"] = episodes[None, ::-1]
    return found | {_RANDOM: block_similarities(targets, drawn[:, None], congruent)}


def _outcome(fit: LatencyFit, activations: np.ndarray, people: _People) -> Outcome:
    """Judge a fit. One that runs the wrong way fails only if a clear human effect contradicts it."""
    agrees = np.diff(activations)[:, 0] * np.diff([group.means for group in people.times])[:, 0] < 0
    clear = np.array(people.show_effect)
    return fit.outcome if (clear if fit.holds else clear & ~agrees).any() else Outcome.NO_EFFECT


def _separate_fits(
    sources: Mapping[str, _People], cosines: Mapping[str, np.ndarray], design: Design
) -> pd.DataFrame:
    """Fit as the paper does, with an F and an f for each group, which match any two means in order."""
    rows = []
    for source, formula, memory in product(sources, _FORMULAS, ("episodes", "single words")):
        for group, own, clear, c in zip(
            design.participants, *sources[source], cosines[memory][0], strict=True
        ):
            activation = activation_of([c], formula)
            fit = fit_latency(activation, [own])
            outcome = _outcome(fit, activation, _People([own], [clear]))
            parameters = [*fit.factors[0], *fit.exponent] if outcome == Outcome.FITTED else [np.nan] * 6
            rows.append([source, formula, memory, group, str(outcome), *parameters, *c])
    return pd.DataFrame(rows, columns=_FIT_COLUMNS)


def _shared_fits(sources: Mapping[str, _People], cosines: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Fit one f for all groups. `random_as_good` is the share of random attributes that fit as well."""
    rows: list[dict[str, Any]] = []
    for source, formula in product(sources, _FORMULAS):
        times = sources[source].times
        activations = {memory: activation_of(c, formula) for memory, c in cosines.items()}
        chance = least_squares(activations.pop(_RANDOM), [group.means for group in times]).error_ms
        constant = fit_latency(np.zeros((len(times), 2)), times).error_ms
        results: dict[str, list[Any]] = {}
        for memory, (activation,) in activations.items():
            fit = fit_latency(activation, times)
            outcome, as_good = (
                _outcome(fit, activation, sources[source]),
                np.mean(chance <= fit.error_ms + 1e-6),
            )
            exponent = fit.exponent if outcome == Outcome.FITTED else ()
            results[memory] = [str(outcome), fit.error_ms, np.nan, np.nan, as_good, *exponent]
        results |= {"constant time": ["", constant], _RANDOM: ["", *np.quantile(chance, [0.5, 0.025, 0.975])]}
        for memory, values in results.items():
            row = dict(zip(_SHARED_COLUMNS, [source, formula, memory, *values], strict=False))
            rows.append(row | {"primary": (formula, memory) == ("signed", "episodes")})
    return pd.DataFrame(rows, columns=_SHARED_COLUMNS)


def run(
    selves: Path,
    vocabulary: Path,
    times: Path,
    meanings_folder: Path | None,
    design: Design,
    episodic_weight: float,
    random_draws: int,
    bootstrap: int,
    seed: int,
    output: Path,
) -> None:
    """Store each group's prediction, the fit that all groups share, and the separate fits.

    Parameters
    ----------
    selves, vocabulary : Path
        The artifacts of those stages.
    times : Path
        The artifact of `iat_times`.
    meanings_folder : Path or None
        The encoder's folder, if it is not from the hub.
    design : Design
        The study's targets, attributes and groups.
    episodic_weight : float
        The weight of what a group said, beside the targets' own words.
    random_draws, bootstrap : int
        The numbers of random pairs of attributes, and of resamples of the participants.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    said, meanings, people = (
        Selves.read(selves),
        read_meanings(vocabulary, meanings_folder),
        artifacts.read(times),
    )
    said = replace(said, design=design)  # the stored design names no participants
    sources = _human_times(people.table("iat_times"), people.table("iat_scores"), design, bootstrap, seed)
    cosines = _block_similarities(said, meanings, episodic_weight, random_draws) if sources else {}
    tables = {
        "iat_prediction": _prediction_table(said, meanings, episodic_weight),
        "iat_shared_fit": _shared_fits(sources, cosines),
        "iat_fit": _separate_fits(sources, cosines, design),
    }
    artifacts.write(output, tables=tables)
