"""Weighs a term against its alternatives: the combinations that differ from it in one factor, or in two."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from episodica.resonator.decoder.fit import ROUNDING_SHARE, BundleFit
from episodica.resonator.decoder.space import Combinations, SearchSpace, as_real, dot, energy
from episodica.resonator.decoder.verify.chance import z_threshold
from episodica.resonator.decoder.verify.correlations import Correlations

MOST_DOUBT = 1e-4
"""The greatest likelihood that a solved term's alternatives may have together, relative to its own."""

_TRACE_Z = 4.5  # from this z-score on, the residual holds a trace of an alternative
_LEAST_TRACE = 0.2  # of a term's weight. Where values are continuous, a blurred shape leaves smaller traces
_VALUE_Z = 3.9  # the standard errors of a solved value that fit in half its resolution
_MOST_SWEEPS = 30
_COUPLED = 0.15  # the cosine between two moves, from which they are also tried together


class Neighbourhood(NamedTuple):
    """The combinations that differ from a term in some factors only.

    Attributes
    ----------
    own : tuple[ndarray, ndarray]
        The index of the term itself in the other arrays.
    is_same_answer : ndarray, shape (targets, combinations)
        True for the term itself, and for the term with the rows of a shared codebook swapped.
    cosines : ndarray, shape (targets, combinations)
        Each one's cosine with the term.
    residual_lengths : ndarray, shape (targets, combinations)
        The length of the residual along each.
    target_lengths : ndarray, shape (targets, combinations)
        The length along each of the target less its other terms. Both lengths take the term's weight to be
        positive.
    is_negative : ndarray, shape (targets, 1)
        Whether that weight is in fact negative.
    """

    own: tuple[np.ndarray, np.ndarray]
    is_same_answer: np.ndarray
    cosines: np.ndarray
    residual_lengths: np.ndarray
    target_lengths: np.ndarray
    is_negative: np.ndarray

    @property
    def competing_lengths(self) -> np.ndarray:
        """The target's lengths. Negative weights are rare, so they compete only with a negative one."""
        return np.where(self.is_negative, np.abs(self.target_lengths), np.maximum(self.target_lengths, 0))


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
            around = self.neighbourhood(fit, some, slot, factors)
            variance = fit.noise(some)[:, None]
            margins = (around.target_lengths[around.own][:, None] ** 2 - around.competing_lengths**2) / (
                2 * variance
            )
            # On a smooth kernel, a blend of two neighbours is this much nearer than either.
            margins *= np.where(miscounted[some, None], 0.4 * (1 - around.cosines), 1)
            margins[around.is_same_answer] = np.inf
            # A residual along an alternative means that the vector holds something else like the term.
            is_similar = np.abs(around.cosines) > self.correlations.correlated_cosine
            spread = np.sqrt(variance * np.maximum(1 - around.cosines**2, 1e-4))
            traces = is_similar & (np.abs(around.residual_lengths) > _TRACE_Z * spread)
            if self.space.axes:
                least = _LEAST_TRACE * around.target_lengths[around.own][:, None] * (1 - around.cosines**2)
                traces &= np.abs(around.residual_lengths) > least
            doubt[some, slot] += _likelihood(margins).sum(axis=1) + traces.any(axis=1)
            contested[some, slot] |= is_similar.sum(axis=1) > 1
        for row in self._with_correlated_terms(fit, rows):
            moves = _joint_moves(fit, self.correlations, row)
            doubt[row, moves.slots] += (
                _likelihood(moves.costs / (2 * fit.noise(np.array([row])))) @ moves.changed
            )
        doubt[rows] += self._matches_only_the_mean(fit, rows)
        doubt[rows] += (fit.value_errors(rows) > 0.5 / _VALUE_Z).any(axis=2)
        doubt[rows] += self.correlations.could_be_swapped(fit.indices[rows]).any(axis=2)
        doubted = doubt >= MOST_DOUBT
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
            typical[suspect, slot] = np.abs(self._z_scores(*distinct)) < z_threshold(self.space)
        return typical & fit.filled[rows]

    def _z_scores(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return dot(first, second) * np.sqrt(
            self.space.degrees_of_freedom / (energy(first) * energy(second) + 1e-30)
        )

    def _move_one(self, fit: BundleFit, rows: np.ndarray, slot: int, factors: tuple[int, ...]) -> np.ndarray:
        """Move the term in one slot to its best alternative, and return the targets where it moved."""
        around = self.neighbourhood(fit, rows, slot, factors)
        # A term on a kernel's negative lobe in two factors gets to the peak through a negative fit.
        # Of two fits that are equally good, the one with a positive weight wins.
        gain = np.maximum(
            around.target_lengths, np.where(around.is_negative, -1.001, -0.8) * around.target_lengths
        )
        better = gain.max(axis=1) > gain[around.own] * (1 + 1e-5) + 1e-4
        if better.any():
            indices, sizes = fit.indices[rows[better], slot], [self.space.sizes[f] for f in factors]
            indices[:, factors] = np.transpose(np.unravel_index(gain[better].argmax(axis=1), sizes))
            values = fit.values[rows[better], slot]
            values[:, factors] = indices[:, factors]
            fit.put(rows[better], slot, indices, values)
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
        if fit.weights.shape[1] < 2 or self.space.axes:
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
        groups = [*((f,) for f in self.space.discrete_factors), *self.correlations.coupled_factors]
        for slot, factors in product(range(fit.weights.shape[1]), groups):
            some = rows[fit.filled[rows, slot]]
            some = some[self.correlations.may_have_alternatives(factors, fit.indices[some, slot])]
            yield from ((slot, factors, batch) for batch in self.batches(factors, some))

    def batches(self, factors: tuple[int, ...], rows: np.ndarray) -> list[np.ndarray]:
        """Split some targets into batches whose neighbourhoods in these factors take little memory."""
        return [rows[run] for run in self._combinations(factors)[0].batches(len(rows))] if len(rows) else []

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

    def neighbourhood(
        self, fit: BundleFit, rows: np.ndarray, slot: int, factors: tuple[int, ...]
    ) -> Neighbourhood:
        """Score every combination that differs from the term in a slot only in some factors."""
        scorer, powers = self._combinations(factors)
        indices, terms = fit.indices[rows, slot], fit.terms[rows, slot]
        others = [f for f in self.space.factors if f not in factors]
        inverse = self.space.bind(indices, others, fit.values[rows, slot]).conj()
        squares = self.space.width if powers is None else powers.dots(np.abs(inverse) ** 2)
        lengths = np.sqrt(np.maximum(squares, 1e-30))
        overlap = scorer.dots(terms * inverse) / lengths
        weights = fit.weights[rows, slot, None]
        residual_lengths = scorer.dots(fit.residuals[rows] * inverse) / lengths * np.where(weights < 0, -1, 1)
        own = np.arange(len(rows)), np.ravel_multi_index(tuple(indices[:, factors].T), scorer.sizes)
        is_same_answer = np.zeros(overlap.shape, bool)
        is_same_answer[own] = True
        if factors in self.correlations.shared_factors:
            is_same_answer[own[0], np.ravel_multi_index(tuple(indices[:, factors[::-1]].T), scorer.sizes)] = (
                True
            )
        cosines = overlap / np.sqrt(energy(terms) + 1e-30)[:, None]
        target_lengths = residual_lengths + np.abs(weights) * overlap
        return Neighbourhood(own, is_same_answer, cosines, residual_lengths, target_lengths, weights < 0)


def _likelihood(margins: np.ndarray) -> np.ndarray:
    return np.exp(-np.clip(margins, 0, 50))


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
