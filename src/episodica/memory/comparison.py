"""Measures how targets and selves relate to the attributes."""

import numpy as np

from episodica.vsa import hrr
from episodica.vsa.common import unit_length


def association(vectors: np.ndarray, attributes: np.ndarray) -> np.ndarray:
    """Measure how much nearer vectors are to the first attribute than to the second.

    Parameters
    ----------
    vectors : ndarray, shape (..., width)
        Any vectors, such as selves.
    attributes : ndarray, shape (..., 2, width)
        The two attributes' vectors.

    Returns
    -------
    ndarray, shape (...)
        cos(vector, first) - cos(vector, second).
    """
    return np.einsum("...d,...d->...", unit_length(vectors), attribute_axis(attributes))


def attribute_axis(attributes: np.ndarray) -> np.ndarray:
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
        The two attributes' vectors.
    congruent : int
        The position of the target that goes with the first attribute in the congruent block.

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
