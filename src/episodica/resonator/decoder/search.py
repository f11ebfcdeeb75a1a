"""The search, which takes a bundle apart one term at a time."""

from typing import NamedTuple

import numpy as np

from episodica.resonator.decoder.cascade import SolverCascade
from episodica.resonator.decoder.fit import BundleFit
from episodica.resonator.decoder.space import SearchSpace, energy
from episodica.resonator.decoder.verify import spurious
from episodica.resonator.decoder.verify.alternatives import Alternatives
from episodica.resonator.decoder.verify.chance import term_z_scores, z_threshold
from episodica.resonator.decoder.verify.confidence import confidences

_PLAUSIBLE = 0.1  # an unsolved term is still reported if chance would give one as good this rarely
_COMPARABLE = 0.3  # or if it has this share of the size of the heaviest
_EVEN = 1.2  # the ratio of weights within which terms count as equally heavy


class Terms(NamedTuple):
    """The terms of a batch of targets, in the decoder's own scale. An empty slot has the rows -1.

    Attributes
    ----------
    indices, values, confidence : ndarray, shape (batch, slots, F)
        Each factor's row, its value, and the probability that it is right.
    solved, weights : ndarray, shape (batch, slots)
        Whether each term passed verification, and its weight.
    bindings : ndarray, shape (batch, slots, width)
        The terms' bindings.
    iterations : ndarray, shape (batch,)
        The work done.
    is_explained : ndarray, shape (batch,)
        Whether the terms leave nothing but rounding.
    """

    indices: np.ndarray
    values: np.ndarray
    confidence: np.ndarray
    solved: np.ndarray
    weights: np.ndarray
    bindings: np.ndarray
    iterations: np.ndarray
    is_explained: np.ndarray


def find_terms(
    cascade: SolverCascade, alternatives: Alternatives, targets: np.ndarray, terms: int | None, threads: int
) -> Terms:
    """Find and verify the heaviest terms of each target.

    Parameters
    ----------
    cascade : SolverCascade
        The solvers.
    alternatives : Alternatives
        Weighs a term against similar combinations.
    targets : ndarray, shape (batch, width)
        The vectors to search in.
    terms : int or None
        How many terms to look for, or None to find their number.
    threads : int
        The number of threads that it may use.

    Returns
    -------
    Terms
        The terms, and which of them are solved.
    """
    return _Peeling(cascade, alternatives, targets, terms, threads).run()


class _Peeling:
    """Takes bundles apart by peeling: find a term, fit the weights of all, and search the residual."""

    def __init__(
        self,
        cascade: SolverCascade,
        alternatives: Alternatives,
        targets: np.ndarray,
        terms: int | None,
        threads: int,
    ) -> None:
        self.cascade, self.alternatives, self.terms, self.threads = cascade, alternatives, terms, threads
        self.space: SearchSpace = cascade.space
        self.fit, self.everyone = BundleFit(self.space, targets), np.arange(len(targets))
        self.threshold, self.plausible = z_threshold(self.space), z_threshold(self.space, _PLAUSIBLE)
        self.most_slots = max(1, self.space.degrees_of_freedom // 4)
        self.scores = np.empty((len(targets), 0))
        self.iterations = np.zeros(len(targets), int)
        self.is_thorough = np.ones(len(targets), bool)
        """Whether every term of a target was the best of all combinations when it was proposed."""

    def run(self) -> Terms:
        """Find the terms, verify them all together, and keep as many of the heaviest as were asked for."""
        fit, everyone = self.fit, self.everyone
        self._add_terms()
        unseen = self._add_heavier_terms(self.terms) if self.terms else np.zeros(len(everyone))
        self._drop_weak_terms()
        doubtful = self._drop_spurious_terms()

        found = self.scores >= self.threshold
        clear = self.alternatives.are_ruled_out(
            fit, everyone[found.any(axis=1)], self._may_be_miscounted(found)
        )
        solved = found & clear & ~doubtful & (fit.sizes(everyone) >= unseen[:, None])
        scores = self.scores.copy()
        while self.terms and len(rows := everyone[fit.filled.sum(axis=1) > self.terms]):
            lightest = np.lexsort((fit.sizes(rows), found[rows], ~fit.filled[rows]))[:, 0]
            fit.drop(rows, lightest)
        solved &= fit.filled
        return Terms(
            *(fit.indices, fit.values, confidences(self.alternatives, fit, scores, solved), solved),
            *(fit.weights, fit.terms, self.iterations, fit.is_explained(everyone)),
        )

    def _add_slot(self) -> None:
        self.fit.add_slot()
        self.scores = np.column_stack([self.scores, np.full(len(self.scores), -np.inf)])

    def _put(self, rows: np.ndarray, indices: np.ndarray) -> None:
        """Put proposals in the last slot, and refine and score all the terms of their targets."""
        self.fit.put(rows, self.scores.shape[1] - 1, indices)
        self.alternatives.refine(self.fit, rows)
        self.scores[rows] = term_z_scores(self.fit, rows)

    def _add_terms(self) -> None:
        """Add terms until there are enough or a search fails."""
        fit, cascade, terms = self.fit, self.cascade, self.terms
        # In a bundle of many terms an early pick may be wrong, and later ones can then displace it.
        most_slots = terms + terms // 2 if terms else self.most_slots
        # The best of all combinations is worth keeping even below the threshold, since other terms add noise.
        worth_continuing = cascade.z_to_stop_at if not cascade.is_complete else 0 if terms else self.plausible
        rows = self.everyone[~fit.is_explained(self.everyone)]
        self._add_slot()
        while len(rows):
            proposal = cascade.propose(fit.residuals[rows], self.threads)
            self.iterations[rows] += proposal.iterations
            self.is_thorough[rows] &= proposal.is_thorough
            self._put(rows, proposal.indices)

            proven = (self.scores[rows] >= self.threshold).sum(axis=1)
            going = (proven < (terms or most_slots)) | spurious.may_hold_products_of_signs(fit, rows)
            going &= (self.scores[rows, -1] >= worth_continuing) & ~self._is_finished(rows)
            if cascade.budget:  # one more search must fit in the budgets of all the terms
                going &= self.iterations[rows] <= (terms - 1 if terms else proven) * cascade.budget
            rows = rows[going & (self.scores.shape[1] < most_slots)]
            if len(rows):
                self._add_slot()

    def _add_heavier_terms(self, terms: int) -> np.ndarray:
        """Search on wherever the residual could hold a term heavier than those to be reported.

        Returns
        -------
        ndarray, shape (batch,)
            The greatest size of a term that may still be unseen.
        """
        fit, unseen = self.fit, np.zeros(len(self.everyone))
        rows = self.everyone[~self.is_thorough & ((self.scores >= self.threshold).sum(axis=1) >= terms)]
        while len(rows) and self.scores.shape[1] < self.most_slots:
            sizes = np.where(self.scores[rows] >= self.threshold, fit.sizes(rows), 0)
            lightest = np.sort(sizes, axis=1)[:, -terms]
            unseen[rows] = np.where(self._is_finished(rows), 0, fit.largest_unseen(rows))
            has_room = (unseen[rows] > lightest) & (lightest > 0)
            if not len(rows := rows[has_room]):
                break
            lengths = np.sqrt(energy(fit.residuals[rows]) / self.space.width)
            residuals, cosines = fit.residuals[rows] / lengths[:, None], lightest[has_room] / lengths
            allowed = terms * (self.cascade.budget or np.inf) - self.iterations[rows]
            proposal = self.cascade.propose_if_heavy(
                residuals.astype(self.space.dtype), np.minimum(cosines, 1), allowed, self.threads
            )
            self.iterations[rows] += proposal.iterations
            if len(rows := rows[proposal.is_thorough]):
                self._add_slot()
                self._put(rows, proposal.indices[proposal.is_thorough])
                has_none = self.scores[rows, -1] < self.threshold
                unseen[rows[has_none]] = 0
                self._drop(rows[has_none], self.scores.shape[1] - 1)
                rows = rows[~has_none]
        return unseen

    def _is_finished(self, rows: np.ndarray) -> np.ndarray:
        return self.fit.is_explained(rows) | spurious.is_normalised_sum(self.fit, rows)

    def _drop(self, rows: np.ndarray, slots: int | np.ndarray) -> None:
        if len(rows):
            self.fit.drop(rows, slots)
            self.scores[rows] = term_z_scores(self.fit, rows)

    def _drop_weak_terms(self) -> None:
        """Drop unproven terms, weakest first, but keep a fair guess at each term that was asked for."""
        fit = self.fit
        while True:
            sizes, count = fit.sizes(self.everyone), fit.filled.sum(axis=1, keepdims=True)
            is_guess = (self.scores > self.plausible) | (
                sizes > _COMPARABLE * sizes.max(axis=1, keepdims=True)
            )
            is_kept = (self.scores >= self.threshold) | (count <= 1) | is_guess & (count <= (self.terms or 1))
            is_weak = fit.filled & ~is_kept
            if not len(rows := self.everyone[is_weak.any(axis=1)]):
                return
            self._drop(rows, np.lexsort((sizes[rows], self.scores[rows], ~is_weak[rows]))[:, 0])

    def _drop_spurious_terms(self) -> np.ndarray:
        """Drop the products of other terms, and return the slots in which one may remain."""
        fit, filled = self.fit, self.fit.filled
        spurious.drop_products_of_phases(fit, self.everyone)
        suspects = self.everyone[spurious.may_hold_products_of_signs(fit, self.everyone)]
        doubtful = spurious.drop_products_of_signs(fit, suspects)
        if len(rows := self.everyone[(fit.filled != filled).any(axis=1)]):
            self.scores[rows] = term_z_scores(fit, rows)
        return doubtful

    def _may_be_miscounted(self, found: np.ndarray) -> np.ndarray:
        """Return whether terms are missing, or so uneven in weight that a heavy one may really be two."""
        weights = np.abs(self.fit.weights)
        heaviest = weights.max(axis=1, where=found, initial=0)
        lightest = weights.min(axis=1, where=found, initial=np.inf)
        return (found.sum(axis=1) < (self.terms or 2)) | (heaviest > _EVEN * lightest)
