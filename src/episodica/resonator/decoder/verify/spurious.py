"""Spurious terms, which normalising a bundle creates.

The sign or the phase of a sum also contains products of its terms, in threes, fives and so on. Where the
terms share codewords, or lie on a grid of powers, such a product can itself be a valid combination.
"""

import numpy as np

from episodica.resonator.decoder.fit import BundleFit
from episodica.resonator.decoder.space import as_real, dot, energy, unit_components

_FEWEST_TERMS = 3  # a spurious bipolar term needs three real ones to be the product of
_TIED = 1.5  # the ratio of weights within which either of two terms may be the product
_LIGHT = 0.35  # a product of other bipolar terms is dropped if it has under this share of the heaviest weight
_SAME_MODULUS = 0.1  # a normalised target's moduli vary by less than this
_NORMALISED_MISFIT = 0.02  # the share of the residual that normalising the right terms' sum leaves
_NEGATIVE_RANK = 0.6  # a product with a negative weight can be as heavy as a real term, so it ranks lower
_KEPT = 0.5  # a real term keeps this share of its weight beside the normalised sum of the heavier ones


def is_normalised_sum(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Return whether each of some complex targets is the normalised sum of the terms found in it."""
    found = np.zeros(len(rows), bool)
    if not fit.space.is_complex or fit.weights.shape[1] < 2:
        return found
    for at in np.flatnonzero(np.abs(fit.targets[rows]).std(axis=1) < _SAME_MODULUS):
        target, filled = fit.targets[rows[at]], fit.filled[rows[at]]
        normalised = _normalised_sum(target, fit.terms[rows[at], filled], fit.weights[rows[at], filled])
        found[at] = energy(target - normalised) < _NORMALISED_MISFIT * energy(fit.residuals[rows[at]])
    return found


def _normalised_sum(target: np.ndarray, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the normalised sum of some terms, under the weights that bring it nearest to a target.

    Normalising distorts the least-squares weights. The true ones leave the sum no part across the target's
    phases, so they are the direction in which that part is least.
    """
    across = (terms * target.conj()).imag.astype(float)
    least = np.linalg.eigh(across @ across.T).eigenvectors[:, 0]
    sums = unit_components(np.array([weights, least * np.sign(least @ weights)], np.float32) @ terms)
    return sums[dot(sums, target).argmax()]


def drop_products_of_phases(fit: BundleFit, rows: np.ndarray) -> None:
    """Drop the terms of complex targets that normalising the sum of the heavier terms accounts for.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.
    """
    if not fit.space.is_complex:
        return
    for row in rows[(fit.filled[rows].sum(axis=1) > 2) & ~fit.is_explained(rows)]:
        weights, terms, sizes = fit.weights[row].copy(), fit.terms[row].copy(), fit.sizes(np.array([row]))[0]
        ranks = sizes * np.where(weights * weights[sizes.argmax()] > 0, 1, _NEGATIVE_RANK)
        order = np.argsort(-ranks, kind="stable")[: fit.filled[row].sum()].tolist()
        real = order[:2]
        for slot in order[2:]:
            normalised = _normalised_sum(fit.targets[row], terms[real], weights[real])
            columns = as_real(np.vstack([terms[real], normalised, terms[slot]])).astype(float)
            gram = columns @ columns.T + 1e-6 * np.diag(energy(columns))
            if np.linalg.solve(gram, columns @ as_real(fit.targets[row]))[-1] / weights[slot] > _KEPT:
                real.append(slot)
            else:
                fit.drop(np.array([row]), slot)


def may_hold_products_of_signs(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Test for thresholded bipolar bundles in which a product of terms is itself a combination.

    Most such products are light, but that of all five terms, or all nine, is as heavy as the real ones.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.

    Returns
    -------
    ndarray, shape (targets,)
        Whether each target may have one.
    """
    if not fit.space.is_signs or fit.weights.shape[1] < _FEWEST_TERMS:
        return np.zeros(len(rows), bool)
    sizes = np.abs(fit.targets[rows])
    suspect = ((sizes == 0) | (sizes == sizes.max(axis=1, keepdims=True))).all(axis=1)
    suspect[suspect] = [
        bool(_dependent_slots(fit, row)) or _product_is_a_combination(fit, row) for row in rows[suspect]
    ]
    return suspect


def drop_products_of_signs(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Drop the light bipolar terms that are products of other terms.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.

    Returns
    -------
    ndarray, shape (batch, slots)
        True for a term that was kept, but that may be the product of the others. It cannot count as solved.
    """
    doubtful = np.zeros(fit.weights.shape, bool)
    for row in rows:
        while slots := _dependent_slots(fit, row):
            weights = np.abs(fit.weights[row])
            tied = [s for s in slots if weights[s] < _TIED * weights[slots].min()]
            opposed = [s for s in tied if fit.weights[row, s] * fit.weights[row].sum() < 0]
            lightest = min(opposed or tied, key=weights.__getitem__)  # a product of three is negative
            if not opposed and weights[lightest] > _LIGHT * weights.max():
                doubtful[row, slots] |= _could_be_left_out(fit, row, slots)
                break
            if not opposed and len(tied) > 1:
                doubtful[row, tied] = True
            fit.drop(np.array([row]), lightest)
    return doubtful


def _could_be_left_out(fit: BundleFit, row: int, slots: list[int]) -> np.ndarray:
    """Return whether the sign of the terms' sum would match the target as well without each of some terms."""
    terms = fit.terms[row] * np.sign(fit.weights[row, :, None]).astype(np.float32)
    sums = np.sign(terms.sum(axis=0) - np.vstack([np.zeros_like(terms[0]), terms[slots]]))
    cosines = dot(sums, fit.targets[row]) / np.sqrt(np.count_nonzero(sums, axis=1) + 1)
    return cosines[1:] > 0.98 * cosines[0]


def _product_is_a_combination(fit: BundleFit, row: int) -> bool:
    """Return whether, in the product of all terms, all rows but one cancel in every factor."""
    return all((np.bincount(column) % 2).sum() == 1 for column in fit.indices[row, fit.filled[row]].T)


def _dependent_slots(fit: BundleFit, row: int) -> list[int]:
    """Return the slots whose term is a product of others, by elimination over GF(2) on their rows."""
    starts = np.cumsum([0, *fit.space.sizes[:-1]])
    basis: list[tuple[int, set[int]]] = []
    dependent: set[int] = set()
    for slot in np.flatnonzero(fit.filled[row]).tolist():
        used, sources = sum(1 << bit for bit in (starts + fit.indices[row, slot]).tolist()), {slot}
        for other, others in basis:
            if used ^ other < used:
                used, sources = used ^ other, sources ^ others
        if used:
            basis.append((used, sources))
        else:
            dependent |= sources
    return sorted(dependent)
