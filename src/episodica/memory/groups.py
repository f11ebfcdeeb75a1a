"""The comparison between groups, which tests both the narrators and the attributes' words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from episodica.encoder.meanings import Meanings, zipf_frequencies
from episodica.linear_model import GroupModel, holm
from episodica.memory.comparison import attribute_axis
from episodica.memory.design import Category
from episodica.memory.selves import Selves
from episodica.stats import ALPHA

RANDOM_LISTS = 2000
PERMUTATIONS = 10_000
COLUMNS = [
    *("group", "other", "difference", "low", "high", "effect_size", "p_narrators", "p_words", "p"),
    *("detectable_effect", "effect_size_low", "effect_size_high", "verdict", "narrators", "covariates"),
]

_MATCHES = 200  # a word is replaced by one of this many that are about as common
_SEED = list(b"random lists")  # constant, so that a p-value does not depend on the run's seed


@dataclass(frozen=True, eq=False)
class Contrast:
    """The direction from one attribute to the other, beside those of random pairs of lists.

    Attributes
    ----------
    axis : ndarray, shape (width,)
        Its dot product with a meaning is the cosine to the first attribute minus that to the second.
    random_axes : ndarray, shape (lists, width)
        The same for random lists that match the attributes' in length and in word frequency.
    reference : ndarray, shape (width,)
        The mean meaning of everyday speech.
    """

    axis: np.ndarray
    random_axes: np.ndarray
    reference: np.ndarray

    @classmethod
    def of(cls, attributes: Sequence[Category], meanings: Meanings) -> Self:
        """Make the contrast between two attributes.

        Parameters
        ----------
        attributes : Sequence[Category]
            The first and the second attribute.
        meanings : Meanings
            The meanings of words.

        Returns
        -------
        Contrast
            The contrast.
        """
        lists = [attribute.words for attribute in attributes]
        drawn = random_lists(lists, meanings, RANDOM_LISTS, np.random.default_rng(_SEED))
        return cls(attribute_axis(meanings.of_lists(lists)), attribute_axis(drawn), meanings.reference)

    def associations(self, vectors: np.ndarray) -> np.ndarray:
        """Measure how much more selves or sentences lean to the first attribute than everyday speech does.

        Parameters
        ----------
        vectors : ndarray, shape (..., width)
            Selves, or the meanings of sentences.

        Returns
        -------
        ndarray, shape (...)
            Their associations.
        """
        return vectors @ self.axis - self.reference @ self.axis


def random_lists(
    lists: Sequence[Sequence[str]], meanings: Meanings, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Replace each word of some lists by a random word of the vocabulary that is about as common.

    Parameters
    ----------
    lists : Sequence[Sequence[str]]
        The lists. Neither their order nor that of their words changes what is drawn.
    meanings : Meanings
        The vocabulary.
    draws : int
        How often to replace them.
    rng : Generator
        The source of random numbers.

    Returns
    -------
    ndarray, shape (draws, lists, width)
        The mean meaning of each random list.
    """
    means = np.zeros((len(lists), draws, meanings.vectors.shape[1]))
    for row in sorted(range(len(lists)), key=lambda row: sorted(lists[row])):
        for frequency in np.sort(zipf_frequencies(lists[row])):
            matches = np.argsort(np.abs(meanings.frequencies - frequency), kind="stable")[:_MATCHES]
            means[row] += meanings.vectors[rng.choice(matches, draws)] / len(lists[row])
    return means.swapaxes(0, 1)


def pairs_of_groups(selves: Selves) -> list[tuple[str, str]]:
    """List every two groups, in the design's order."""
    return list(combinations((group.name for group in selves.design.groups), 2))


def model_of(
    selves: Selves, group: str, other: str, *, adjusted: bool = True
) -> tuple[np.ndarray, GroupModel]:
    """Return which narrators a comparison of two groups takes, and its model with or without covariates."""
    rows = selves.has_self & selves.narrators.group.isin([group, other]).to_numpy()
    members, covariates = selves.narrators[rows], selves.covariates[rows] if adjusted else None
    return rows, GroupModel((members.group == group).to_numpy(), members.pair.to_numpy(), covariates)


def compare_groups(
    selves: Selves, contrast: Contrast, permutations: int = PERMUTATIONS, *, adjusted: bool = True
) -> pd.DataFrame:
    """Compare the associations of every two groups.

    Parameters
    ----------
    selves : Selves
        The narrators.
    contrast : Contrast
        The two attributes.
    permutations : int, default 10000
        The number of permutations of the narrators.
    adjusted : bool, default True
        Whether the design's covariates are terms of the model. Pairs always are.

    Returns
    -------
    DataFrame
        A row for each two groups, as in tables/comparisons.csv. `p` is the larger of `p_narrators` and
        `p_words`, after Holm's correction.
    """
    pairs, results = pairs_of_groups(selves), []
    for group, other in pairs:
        rows, model = model_of(selves, group, other, adjusted=adjusted)
        tested = both_tests(model, selves.vectors[rows], contrast, permutations, ALPHA / len(pairs))
        results.append({"group": group, "other": other, **tested})
    table = pd.DataFrame(results, columns=COLUMNS)
    p = holm(table[["p_narrators", "p_words"]].max(axis=1))
    undecided = np.isnan(p) | np.isinf(table.detectable_effect.to_numpy(float))
    verdict = np.select(
        [p < ALPHA, undecided], ["the groups differ", "cannot be tested"], "no difference found"
    )
    return table.assign(p=p, verdict=verdict, covariates=", ".join(selves.covariates) if adjusted else "")


def both_tests(
    model: GroupModel, vectors: np.ndarray, contrast: Contrast, permutations: int, alpha: float = ALPHA
) -> dict[str, Any]:
    """Test one difference against permuted narrators, and against random lists of words.

    Parameters
    ----------
    model : GroupModel
        The narrators' groups, pairs and covariates.
    vectors : ndarray, shape (narrators, width)
        Their selves.
    contrast : Contrast
        The two attributes.
    permutations : int
        The number of permutations of the narrators.
    alpha : float, default 0.05
        The level at which the detectable effect is found.

    Returns
    -------
    dict[str, Any]
        Those columns of tables/comparisons.csv that the narrators are enough for.
    """
    associations = contrast.associations(vectors)
    if not model.is_estimable:
        return {"difference": associations @ model.weights, "narrators": model.informative}
    difference, effect = model.intervals(associations)
    chance = np.abs(random_effects(model, vectors, contrast))
    threshold = float(np.quantile(chance, 1 - alpha))
    return {
        **dict(zip(("difference", "low", "high"), difference, strict=True)),
        **dict(zip(("effect_size", "effect_size_low", "effect_size_high"), effect, strict=True)),
        "p_narrators": model.p_value(associations, permutations),
        "p_words": (1 + (chance >= abs(effect.estimate)).sum()) / (1 + len(chance)),
        "detectable_effect": model.detectable_effect(associations, alpha, threshold),
        "narrators": model.informative,
    }


def random_effects(model: GroupModel, vectors: np.ndarray, contrast: Contrast) -> np.ndarray:
    """Compute the effect size under each random pair of lists, (lists,), from the narrators' selves."""
    return np.concatenate(
        [model.effect_sizes(axes @ vectors.T) for axes in np.array_split(contrast.random_axes, 8)]
    )
