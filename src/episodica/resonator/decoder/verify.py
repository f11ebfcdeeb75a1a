"""Verification: whether a term is really in its target.

A term is solved if it passes three tests.

    1. Its z-score is higher than the luckiest of all combinations would reach by chance.
    2. It is far likelier than its alternatives, the similar combinations that correlated codebooks have.
    3. It is not a spurious term: a product of other terms, which thresholding a bipolar bundle creates.
"""

import math
from collections.abc import Iterator
from itertools import combinations, product
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from episodica.resonator.decoder.fit import ROUNDING_SHARE, BundleFit
from episodica.resonator.decoder.space import (
    Combinations,
    Correlations,
    SearchSpace,
    as_real,
    dot,
    energy,
    unit_components,
)

FALSE_ALARM_RATE = 1e-5
"""The chance that a vector with no term in it is reported solved, whatever the size of the search."""

_MOST_ALTERNATIVE_LIKELIHOOD = 1e-4  # of all a solved term's alternatives, relative to its own
_TRACE_Z = 4.5
_MOST_SWEEPS = 30

_COUPLED = 0.15  # the cosine between two moves, from which they are also tried together

_FEWEST_TERMS = 4  # a spurious term needs three real ones to be the product of
_LIGHT = 0.35  # a product of other terms is dropped if it has under this share of the heaviest weight


def z_threshold(space: SearchSpace, chance: float = FALSE_ALARM_RATE) -> float:
    """Return the z-score that the best of all combinations exceeds with at most this chance.

    It is the union bound, so it rises with the size of the search.
    """
    return -NormalDist().inv_cdf(max(chance * math.exp(-math.log(space.combinations)), 1e-300))


def raw_z_scores(space: SearchSpace, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
    """Return each dot product over the standard deviation that random signs or phases would give."""
    spread = energy(targets) if space.has_unit_components else energy(np.abs(targets) * np.abs(bindings))
    return dot(targets, bindings) / np.sqrt(
        np.maximum(spread, 1e-30) * space.width / space.degrees_of_freedom
    )


def z_scores(space: SearchSpace, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
    """Score how far above chance each binding is in its target.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    targets : ndarray, shape (batch, width)
        The vectors to search in.
    bindings : ndarray, shape (batch, width)
        One binding for each target.

    Returns
    -------
    ndarray, shape (batch,)
        The z-scores.
    """
    scores = raw_z_scores(space, targets, bindings)
    if not space.has_unit_components:  # a few large components can hide that all the phases agree
        scores = np.maximum(scores, raw_z_scores(space, unit_components(targets), unit_components(bindings)))
    return scores


def term_z_scores(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Score how far above chance each fitted term is, given the target's other terms.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.

    Returns
    -------
    ndarray, shape (targets, slots)
        The z-scores. An exact fit that chance could not make gives infinity, and an empty slot minus
        infinity.
    """
    space, weights, filled = fit.space, fit.weights[rows], fit.filled[rows]
    unique = fit.unique_shares(rows)
    shares = weights * np.sqrt(unique * fit.term_energies(rows) / space.width)
    if weights.shape[1] == 1:
        targets, terms = fit.chosen(rows)
        scores = z_scores(space, targets, terms[:, 0])[:, None]
    else:
        slots = range(weights.shape[1])
        scores = np.transpose(
            [z_scores(space, fit.without_other_terms(rows, s), fit.terms[rows, s]) for s in slots]
        )
    exact = fit.is_explained(rows) & _exact_fit_is_significant(space, filled.sum(axis=1))
    scores = np.where(exact[:, None], np.inf, scores * np.sqrt(unique))
    return np.where(filled & (shares > np.sqrt(ROUNDING_SHARE)), scores, -np.inf)


def _exact_fit_is_significant(space: SearchSpace, terms: np.ndarray) -> np.ndarray:
    """Return whether chance could not fit so many terms exactly. This decides where D is small."""
    bits = (space.degrees_of_freedom - terms) * (1 if space.is_signs else 8) + space.is_signs
    return bits >= terms * math.log2(space.combinations) - math.log2(FALSE_ALARM_RATE)


class _Neighbourhood(NamedTuple):
    """The combinations that differ from a term in some factors only.

    Attributes
    ----------
    own : tuple[ndarray, ndarray]
        The index of the term itself in the other arrays.
    cosines : ndarray, shape (targets, combinations)
        Each one's cosine with the term.
    residual_lengths : ndarray, shape (targets, combinations)
        The length of the residual along each.
    target_lengths : ndarray, shape (targets, combinations)
        The length along each of the target less its other terms.
    """

    own: tuple[np.ndarray, np.ndarray]
    cosines: np.ndarray
    residual_lengths: np.ndarray
    target_lengths: np.ndarray


class Alternatives:
    """Weighs terms against the similar combinations that correlated codebooks allow.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    """

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self.correlations = Correlations(space)
        self._scorers: dict[tuple[int, ...], tuple[Combinations, Combinations | None]] = {}

    def refine(self, fit: BundleFit, rows: np.ndarray) -> None:
        """Move the terms of some targets to alternatives that fit better, until none does.

        Parameters
        ----------
        fit : BundleFit
            The terms found so far.
        rows : ndarray, shape (targets,)
            Which of the fit's targets, in ascending order.
        """
        for _ in range(_MOST_SWEEPS):
            moved = np.zeros(len(fit.targets), bool)
            for slot, factors, some in self._with_alternatives(fit, rows):
                moved[self._move_one(fit, some, slot, factors)] = True
            for row in self._with_correlated_terms(fit, rows[~moved[rows]]):
                moved[row] = self._move_several(fit, row)
            if not moved.any():
                return
            rows = np.flatnonzero(moved)

    def are_ruled_out(self, fit: BundleFit, rows: np.ndarray, miscounted: np.ndarray) -> np.ndarray:
        """Test whether each term is far likelier than its alternatives, and leaves no trace of them.

        Parameters
        ----------
        fit : BundleFit
            The terms found so far.
        rows : ndarray, shape (targets,)
            Which of the fit's targets, in ascending order.
        miscounted : ndarray, shape (batch,)
            Whether a target may hold more terms than were found. What looks like one term may then be a blend
            of two of its alternatives.

        Returns
        -------
        ndarray, shape (batch, slots)
            True where the alternatives are ruled out.
        """
        doubt = np.zeros(fit.weights.shape)
        contested = np.zeros(fit.weights.shape, bool)
        for slot, factors, some in self._with_alternatives(fit, rows):
            around = self._neighbourhood(fit, some, slot, factors)
            variance = _residual_variance(fit, some)[:, None]
            margins = (
                around.target_lengths[around.own][:, None] ** 2 - np.maximum(around.target_lengths, 0) ** 2
            ) / (2 * variance)
            # On a smooth kernel, a blend of two neighbours is this much nearer than either.
            margins *= np.where(miscounted[some, None], 0.4 * (1 - around.cosines), 1)
            margins[around.own] = np.inf
            if factors in self.correlations.shared_factors:  # the two rows swapped are the same answer
                first, second = fit.indices[some, slot][:, factors].T
                margins[around.own[0], second * self.space.sizes[factors[0]] + first] = np.inf
            # A residual along an alternative means that the vector holds something else like the term.
            is_similar = np.abs(around.cosines) > self.correlations.correlated_cosine
            spread = np.sqrt(variance * np.maximum(1 - around.cosines**2, 1e-4))
            traces = is_similar & (np.abs(around.residual_lengths) > _TRACE_Z * spread)
            doubt[some, slot] += _likelihood(margins).sum(axis=1) + traces.any(axis=1)
            contested[some, slot] |= is_similar.sum(axis=1) > 1
        for row in self._with_correlated_terms(fit, rows):
            moves = _joint_moves(fit, self.correlations, row)
            doubt[row, moves.slots] += (
                _likelihood(moves.costs / (2 * _residual_variance(fit, np.array([row])))) @ moves.changed
            )
        doubt[rows] += self._matches_only_the_mean(fit, rows)
        doubted = doubt >= _MOST_ALTERNATIVE_LIKELIHOOD
        # A blend that is fitted as one term pulls its neighbours away from their true rows.
        return ~(doubted | contested & (miscounted & doubted.any(axis=1))[:, None])

    def _matches_only_the_mean(self, fit: BundleFit, rows: np.ndarray) -> np.ndarray:
        """Return whether each term beats chance only through what all bindings share."""
        typical = np.zeros(fit.weights[rows].shape, bool)
        if (mean_binding := self.correlations.mean_binding) is None:
            return typical
        suspect = np.abs(self._z_scores(as_real(fit.residuals[rows]), mean_binding)) > _TRACE_Z
        for slot in range(typical.shape[1]):
            pair = map(
                as_real, (fit.without_other_terms(rows[suspect], slot), fit.terms[rows[suspect], slot])
            )
            distinct = (vectors - np.outer(vectors @ mean_binding, mean_binding) for vectors in pair)
            typical[suspect, slot] = self._z_scores(*distinct) < z_threshold(self.space)
        return typical & fit.filled[rows]

    def _z_scores(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return dot(first, second) * np.sqrt(
            self.space.degrees_of_freedom / (energy(first) * energy(second) + 1e-30)
        )

    def _move_one(self, fit: BundleFit, rows: np.ndarray, slot: int, factors: tuple[int, ...]) -> np.ndarray:
        """Move the term in one slot to its best alternative, and return the targets where it moved."""
        around = self._neighbourhood(fit, rows, slot, factors)
        # A term on a kernel's negative lobe in two factors gets to the peak through a negative fit.
        gain = np.maximum(around.target_lengths, -0.8 * around.target_lengths)
        better = gain.max(axis=1) > gain[around.own] * (1 + 1e-5) + 1e-4
        if better.any():
            indices, sizes = fit.indices[rows[better], slot], [self.space.sizes[f] for f in factors]
            indices[:, factors] = np.transpose(np.unravel_index(gain[better].argmax(axis=1), sizes))
            fit.put(rows[better], slot, indices)
        return rows[better]

    def _move_several(self, fit: BundleFit, row: int) -> bool:
        moves = _joint_moves(fit, self.correlations, row)
        if moves.costs.min(initial=0) > -ROUNDING_SHARE * self.space.width:
            return False
        for slot, indices in zip(moves.slots, moves.indices[moves.costs.argmin()], strict=True):
            if (indices != fit.indices[row, slot]).any():
                fit.put(np.array([row]), slot, indices[None])
        return True

    def _with_correlated_terms(self, fit: BundleFit, rows: np.ndarray) -> np.ndarray:
        """Return the targets in which two terms or more have correlated neighbours."""
        if fit.weights.shape[1] < 2:
            return rows[:0]
        correlated = fit.filled[rows]
        correlated[correlated] = self.correlations.has_neighbour(
            self.space.factors, fit.indices[rows][correlated]
        )
        return rows[correlated.sum(axis=1) > 1]

    def _with_alternatives(
        self, fit: BundleFit, rows: np.ndarray
    ) -> Iterator[tuple[int, tuple[int, ...], np.ndarray]]:
        """Yield each slot and group of factors, with the targets that may have alternatives."""
        groups = [*((f,) for f in self.space.factors), *self.correlations.coupled_factors]
        for slot, factors in product(range(fit.weights.shape[1]), groups):
            some = rows[fit.filled[rows, slot]]
            some = some[self.correlations.may_have_alternatives(factors, fit.indices[some, slot])]
            if len(some):
                yield from (
                    (slot, factors, some[run]) for run in self._combinations(factors)[0].batches(len(some))
                )

    def _combinations(self, factors: tuple[int, ...]) -> tuple[Combinations, Combinations | None]:
        """Return scorers of the factors' rows and, if components vary in size, of their powers."""
        if factors not in self._scorers:
            powers = (
                None
                if self.space.has_unit_components
                else Combinations([self.space.powers[f] for f in factors])
            )
            self._scorers[factors] = Combinations([self.space.codebooks[f] for f in factors]), powers
        return self._scorers[factors]

    def _neighbourhood(
        self, fit: BundleFit, rows: np.ndarray, slot: int, factors: tuple[int, ...]
    ) -> _Neighbourhood:
        scorer, powers = self._combinations(factors)
        indices, terms = fit.indices[rows, slot], fit.terms[rows, slot]
        inverse = self.space.bind(indices, [f for f in self.space.factors if f not in factors]).conj()
        squares = self.space.width if powers is None else powers.dots(np.abs(inverse) ** 2)
        lengths = np.sqrt(np.maximum(squares, 1e-30))
        overlap = scorer.dots(terms * inverse) / lengths
        residual_lengths = scorer.dots(fit.residuals[rows] * inverse) / lengths
        return _Neighbourhood(
            own=(
                np.arange(len(rows)),
                np.ravel_multi_index(tuple(indices[:, factors].T), scorer.sizes),
            ),
            cosines=overlap / np.sqrt(energy(terms) + 1e-30)[:, None],
            residual_lengths=residual_lengths,
            target_lengths=residual_lengths + fit.weights[rows, slot, None] * overlap,
        )


def _likelihood(margins: np.ndarray) -> np.ndarray:
    return np.exp(-np.clip(margins, 0, 50))


def _residual_variance(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Return the residuals' variance along one direction, but no less than rounding causes."""
    space, left = fit.space, energy(fit.residuals[rows])
    variance = left / np.maximum(space.degrees_of_freedom - fit.filled[rows].sum(axis=1), 1)
    if space.is_signs:
        # Flipped signs have heavy tails. This variance gives a margin its exact likelihood under flips.
        agreement = np.sqrt(np.clip(1 - left / space.width, 1e-6, 1 - (0.5 / space.width) ** 2))
        two_valued = np.ptp(np.abs(fit.targets[rows]), axis=1) < 1e-5
        variance = np.where(two_valued, agreement / np.arctanh(agreement), variance)
    return np.maximum(variance, ROUNDING_SHARE * space.width)


class _JointMoves(NamedTuple):
    """Ways to change several correlated terms of one target at once.

    Attributes
    ----------
    slots : ndarray, shape (terms,)
        The target's filled slots.
    indices : ndarray, shape (moves, terms, F)
        The terms after each move.
    changed : ndarray, shape (moves, terms)
        Which terms each move changes.
    costs : ndarray, shape (moves,)
        How much the residual's energy grows, with the weights fitted again.
    """

    slots: np.ndarray
    indices: np.ndarray
    changed: np.ndarray
    costs: np.ndarray


def _joint_moves(fit: BundleFit, correlations: Correlations, row: int) -> _JointMoves:
    """List each way to move one term to a neighbour, to move two at once, or to have two swap a factor."""
    slots = np.flatnonzero(fit.filled[row])
    current = fit.indices[row, slots]
    pool, owners, trades = list(current), list(range(len(slots))), []

    def add(owner: int, factor: int, index: int) -> int:
        pool.append(np.where(np.arange(current.shape[1]) == factor, index, current[owner]))
        owners.append(owner)
        return len(pool) - 1

    steps = []
    for factor, column in enumerate(current.T):
        neighbours = correlations.neighbours(factor, column)
        steps += [add(owner, factor, neighbours[owner, k]) for owner, k in np.argwhere(neighbours >= 0)]
        for one, other in combinations(np.flatnonzero(neighbours[:, 0] >= 0).tolist(), 2):
            if column[one] != column[other] and (current[one] != current[other]).sum() > 1:
                trades.append((add(one, factor, column[other]), add(other, factor, column[one])))

    vectors = as_real(fit.space.bind(np.array(pool))).astype(float)
    directions = vectors[steps] - vectors[np.take(owners, steps).astype(int)]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-30
    coupled = [
        (steps[a], steps[b]) for a, b in np.argwhere(np.triu(np.abs(directions @ directions.T) > _COUPLED))
    ]
    pairs = [(a, b) for a, b in coupled + trades if a == b or owners[a] != owners[b]]
    moves = np.tile(np.arange(len(slots)), (1 + len(pairs), 1))
    for move, pair in zip(moves[1:], pairs, strict=True):
        move[np.take(owners, pair)] = pair

    gram = (vectors @ vectors.T)[moves[:, :, None], moves[:, None]] + 1e-6 * np.eye(len(slots))
    dots = (vectors @ as_real(fit.targets[row]))[moves]
    explained = np.vecdot(np.linalg.solve(gram, dots[..., None])[..., 0], dots)
    indices = np.array(pool)[moves[1:]]
    # A term that is still there, in any slot, has not changed.
    changed = ~(indices[:, :, None] == current).all(axis=-1).any(axis=1)
    return _JointMoves(slots, indices, changed, explained[0] - explained[1:])


def may_have_spurious_terms(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Test for thresholded bipolar bundles in which a product of terms is itself a combination.

    The sign of a sum of bipolar terms also contains their products in threes, fives and so on. Where the
    terms share codewords, such a product can be a valid combination, and is then a spurious term. Most are
    light, but the product of all five terms, or all nine, is as heavy as the real ones.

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


def drop_spurious_terms(fit: BundleFit, rows: np.ndarray) -> np.ndarray:
    """Drop the light terms that are products of other terms.

    Parameters
    ----------
    fit : BundleFit
        The terms found so far.
    rows : ndarray, shape (targets,)
        Which of the fit's targets, in ascending order.

    Returns
    -------
    ndarray, shape (batch, slots)
        True for a heavy product that was kept, but that the thresholded sum could do without. It cannot count
        as solved.
    """
    doubtful = np.zeros(fit.weights.shape, bool)
    for row in rows:
        while slots := _dependent_slots(fit, row):
            weights = fit.weights[row]
            if weights[slots].min() > _LIGHT * weights.max():
                terms = fit.terms[row]
                sums = np.sign(terms.sum(axis=0) - np.vstack([np.zeros_like(terms[0]), terms[slots]]))
                cosines = dot(sums, fit.targets[row]) / np.sqrt(np.count_nonzero(sums, axis=1) + 1)
                doubtful[row, slots] = cosines[1:] > 0.98 * cosines[0]
                break
            fit.drop(np.array([row]), slots[weights[slots].argmin()])
    return doubtful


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
