"""Measures how targets and selves relate to the attributes, and tests whether two groups differ."""

import numpy as np
import pandas as pd

from episodica.stats import PermutationTest, invert_permutations
from episodica.vsa import hrr
from episodica.vsa.common import unit_length


def association(vectors: np.ndarray, attributes: np.ndarray) -> np.ndarray:
    """Measure how much nearer vectors are to the pleasant attribute than to the unpleasant one.

    Parameters
    ----------
    vectors : ndarray, shape (..., width)
        Any vectors, such as selves.
    attributes : ndarray, shape (..., 2, width)
        The pleasant and then the unpleasant attribute's vector.

    Returns
    -------
    ndarray, shape (...)
        cos(vector, pleasant) - cos(vector, unpleasant).
    """
    return np.einsum("...d,...d->...", unit_length(vectors), pleasantness(attributes))


def pleasantness(attributes: np.ndarray) -> np.ndarray:
    """Return the direction whose dot product with a unit vector is its association: (..., width)."""
    units = unit_length(attributes)
    return units[..., 0, :] - units[..., 1, :]


def block_similarities(targets: np.ndarray, attributes: np.ndarray, congruent: int) -> np.ndarray:
    """Compute the role-former paper's C for each IAT block: the mean cosine of its two pairings.

    Parameters
    ----------
    targets : ndarray, shape (..., 2, width)
        The two targets' vectors.
    attributes : ndarray, shape (..., 2, width)
        The pleasant and then the unpleasant attribute's vector.
    congruent : int
        The position of the target that goes with the pleasant words in the congruent block.

    Returns
    -------
    ndarray, shape (..., 2)
        The congruent and then the incongruent block's C.
    """
    cosines = unit_length(targets) @ unit_length(attributes).swapaxes(-1, -2)
    blocks = [cosines[..., place, 0] + cosines[..., 1 - place, 1] for place in (congruent, 1 - congruent)]
    return np.stack(blocks, axis=-1) / 2


def conjunction_gap(person: np.ndarray, likely: np.ndarray, unlikely: np.ndarray) -> np.ndarray:
    """Measure the conjunction fallacy, as the role-former paper defines it.

    Parameters
    ----------
    person, likely, unlikely : ndarray, shape (..., width)
        The vectors of a person, and of a likely and an unlikely description.

    Returns
    -------
    ndarray, shape (...)
        cos(person, likely + unlikely) - cos(person, unlikely). The fallacy predicts that it is positive.
    """
    person = person.astype(float)
    return hrr.similarity(person, likely.astype(float) + unlikely) - hrr.similarity(person, unlikely)


def adjusted_selves(sums: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Adjust narrators' selves as if all used the self words in the same proportions.

    "I" and "my" lie far apart whatever surrounds them, so a plain sum would mostly measure grammar and
    spelling. Each use is therefore moved by its word's distance from the mean of all uses. No group label
    enters.

    Parameters
    ----------
    sums : ndarray, shape (narrators, self words, width)
        The vectors of each self word, summed over its uses.
    uses : ndarray, shape (narrators, self words)
        The number of those uses.

    Returns
    -------
    ndarray, shape (narrators, width)
        The selves.
    """
    totals, counts = sums.sum(axis=0, dtype=float), uses.sum(axis=0)
    distances = totals / counts.clip(min=1)[:, None] - totals.sum(axis=0) / max(counts.sum(), 1)
    return sums.sum(axis=1, dtype=float) - uses @ distances


def labels_and_pairs(narrators: pd.DataFrame, first: str) -> tuple[np.ndarray, np.ndarray]:
    """Prepare narrators for a permutation test.

    Parameters
    ----------
    narrators : DataFrame
        Their `group` and `pair`.
    first : str
        The name of the first group.

    Returns
    -------
    labels : ndarray, shape (narrators,)
        True for the first group.
    strata : ndarray, shape (narrators,)
        A number for each pair, and one more for all who are in none.
    """
    in_pair = narrators.pair.duplicated(keep=False)
    return (narrators.group == first).to_numpy(), pd.factorize(narrators.pair.where(in_pair, ""))[0]


def compare_groups(selves: np.ndarray, attributes: np.ndarray, labellings: np.ndarray) -> PermutationTest:
    """Test the first group's association minus the second's, by permuting narrators.

    A group's self is the sum of its narrators'. Its association is therefore the mean of theirs, weighted by
    their shares in the length of that sum. The interval holds each difference that the test accepts once it
    is subtracted from the narrators.

    Parameters
    ----------
    selves : ndarray, shape (narrators, width)
        Each narrator's self.
    attributes : ndarray, shape (2, width)
        The pleasant and then the unpleasant attribute's vector.
    labellings : ndarray, shape (labellings, narrators)
        True for the first group, with the real labels in row 0, as `stats.relabellings` gives them.

    Returns
    -------
    PermutationTest
        The difference, its interval and its p-value.
    """
    selves = selves.astype(float)
    products, pleasant = selves @ selves.T, selves @ pleasantness(attributes)
    sides = np.stack([labellings, ~labellings]).astype(float)  # (2, labellings, narrators)
    overlaps = sides @ products
    lengths = np.sqrt((overlaps * sides).sum(axis=-1).clip(min=np.finfo(float).tiny))
    contrasts = sides[0] / lengths[0, :, None] - sides[1] / lengths[1, :, None]
    shares = np.where(labellings[0], overlaps[0, 0] / lengths[0, 0], -overlaps[1, 0] / lengths[1, 0])
    return invert_permutations(contrasts @ pleasant, slopes=contrasts @ shares / 2)
