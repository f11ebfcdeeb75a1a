"""The search: which solvers run in what order, and how a bundle is taken apart one term at a time."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

import numpy as np

from episodica.errors import InputError
from episodica.resonator.decoder.fit import BundleFit
from episodica.resonator.decoder.solvers import ExactSolver, Solver
from episodica.resonator.decoder.solvers.elimination import Elimination
from episodica.resonator.decoder.solvers.exhaustive import Exhaustive
from episodica.resonator.decoder.solvers.matching import Matching
from episodica.resonator.decoder.solvers.pooled import Pooled
from episodica.resonator.decoder.solvers.resonators import AttentionSolver, Deflating, OriginalSolver
from episodica.resonator.decoder.space import SearchSpace
from episodica.resonator.decoder.verify import (
    Alternatives,
    drop_spurious_terms,
    may_have_spurious_terms,
    term_z_scores,
    z_scores,
    z_threshold,
)

_PLAUSIBLE = 0.1  # an unsolved term is still reported if chance would give one as good this rarely
_EVEN = 1.2  # the ratio of weights within which terms count as equally heavy

Method = Literal[
    "auto", "exhaustive", "elimination", "matching", "pooled", "deflating", "original", "attention"
]

_SOLVERS = (Exhaustive, Elimination, Matching, Pooled, Deflating, OriginalSolver, AttentionSolver)
_SMALL = 12 * 10**6  # up to this many multiplications, only the exhaustive solver runs
_AFFORDABLE = 2 * 10**9  # up to this many, it runs when the others have failed
_EXACT_NANOSECONDS = 1e11  # an exact solver's longest time, as estimated from the sizes
_FEW_ITERATIONS = 30  # up to this budget the deflating rule solves more than pooling
_FIRST_TRY_SHARE = 16  # where the sign is unknown, each sign first gets one part in this many of a budget


class Proposal(NamedTuple):
    """The best combination that a cascade of solvers found in each target.

    Attributes
    ----------
    indices : ndarray, shape (batch, F)
        Its codebook rows.
    iterations : ndarray, shape (batch,)
        The work done.
    signs : ndarray, shape (batch,)
        -1 where the combination is in the target's negative, and otherwise 1.
    """

    indices: np.ndarray
    iterations: np.ndarray
    signs: np.ndarray


class SolverCascade:
    """Solvers that are tried in turn, each with its own budget, until one finds a term.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    method : Method
        One solver's name, or "auto" to choose a cascade from the sizes.
    budget : int or None
        The most iterations for one term, shared among the solvers. None gives each its default.
    seed : int
        Seeds the search.
    either_sign : bool
        Whether to search the targets' negatives too, as bits require.
    """

    def __init__(
        self, space: SearchSpace, method: Method, budget: int | None, seed: int, either_sign: bool
    ) -> None:
        self.space, self.budget, self._either_sign = space, budget, either_sign
        share = max(1, budget // 2) if budget and either_sign else budget
        solvers = _automatic(space, share, seed) if method == "auto" else [_named(space, method, share, seed)]
        self._steps = _with_budgets(solvers, share)
        self._ran: set[str] = set()
        self.is_complete = isinstance(solvers[-1], Exhaustive)
        """Whether a proposal that fails its check is still the best of all combinations."""

    @property
    def ran(self) -> str:
        """The names of the solvers that have run, in order, joined by "+"."""
        return "+".join(solver.name for solver, _ in self._steps if solver.name in self._ran)

    def propose(self, targets: np.ndarray, threads: int, *, is_first_term: bool) -> Proposal:
        """Find the most likely term in each target.

        Parameters
        ----------
        targets : ndarray, shape (batch, width)
            The vectors to search in.
        threads : int
            The number of threads that it may use.
        is_first_term : bool
            Whether no term has been found yet. Only then is a target's sign still unknown.

        Returns
        -------
        Proposal
            The best proposal of all the solvers that ran.
        """
        space, count = self.space, len(targets)
        best = Proposal(
            np.zeros((count, len(space.sizes)), np.intp), np.zeros(count, int), np.ones(count, int)
        )
        record = np.full(count, -np.inf)
        # In few dimensions even a perfect match has a low z-score.
        threshold = min(z_threshold(space), 0.999 * space.degrees_of_freedom**0.5)
        for solver, budget, sign in self._attempts(self._either_sign and is_first_term):
            waiting = record < threshold
            if isinstance(solver, ExactSolver) and len(self._steps) > 1:
                waiting &= solver.may_be_clean(targets)
            if not (rows := np.flatnonzero(waiting)).size:
                continue
            self._ran.add(solver.name)
            tried = targets if sign > 0 and waiting.all() else sign * targets[rows]
            candidates = solver.propose(tried, budget, threads)
            best.iterations[rows] += candidates.iterations
            scores = z_scores(space, tried, space.bind(candidates.indices))
            better = (scores > record[rows]) | (
                isinstance(solver, Exhaustive) and sign > 0 and not space.is_signs
            )
            rows = rows[better]
            record[rows], best.indices[rows], best.signs[rows] = (
                scores[better],
                candidates.indices[better],
                sign,
            )
        return best

    def _attempts(self, either_sign: bool) -> Iterator[tuple[Solver, int, int]]:
        """Yield each solver with a budget and a sign. A long search first tries both signs briefly."""
        for solver, budget in self._steps:
            first_try = budget // _FIRST_TRY_SHARE if either_sign and isinstance(solver, Pooled) else 0
            for part in filter(None, (first_try, budget - first_try)):
                yield from ((solver, part, sign) for sign in ((1, -1) if either_sign else (1,)))


class SearchResult(NamedTuple):
    """The terms of a batch of targets.

    Attributes
    ----------
    fit : BundleFit
        The terms and their weights.
    solved : ndarray, shape (batch, slots)
        Whether each term passed verification.
    iterations : ndarray, shape (batch,)
        The work done.
    """

    fit: BundleFit
    solved: np.ndarray
    iterations: np.ndarray


def peel(
    cascade: SolverCascade, alternatives: Alternatives, targets: np.ndarray, terms: int | None, threads: int
) -> SearchResult:
    """Take bundles apart by peeling: find a term, fit the weights of all, and search the residual.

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
    SearchResult
        The terms, and which of them are solved.
    """
    fit, everyone = BundleFit(cascade.space, targets), np.arange(len(targets))
    scores, iterations = _add_terms(fit, cascade, alternatives, terms, threads)
    threshold, plausible = z_threshold(cascade.space), z_threshold(cascade.space, _PLAUSIBLE)

    # A caller who names the number of terms gets one guess at the least.
    _prune(fit, scores, plausible if terms else threshold, keep=1 if terms else 0)
    suspect = everyone[may_have_spurious_terms(fit, everyone)]
    doubtful = drop_spurious_terms(fit, suspect)
    if len(suspect):
        scores[suspect] = term_z_scores(fit, suspect)
    if terms:
        _prune(fit, scores, np.inf, keep=terms)

    found = scores >= threshold
    clear = alternatives.are_ruled_out(
        fit, everyone[found.any(axis=1)], _may_be_miscounted(fit, found, terms)
    )
    return SearchResult(fit, found & clear & ~doubtful, iterations)


def _add_terms(
    fit: BundleFit, cascade: SolverCascade, alternatives: Alternatives, terms: int | None, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """Add terms until there are enough or a search fails, and return their z-scores and the iterations."""
    space, everyone = cascade.space, np.arange(len(fit.targets))
    iterations, threshold = np.zeros(len(everyone), int), z_threshold(space)
    # In a bundle of many terms an early pick may be wrong, and later ones can then displace it.
    most_slots = terms + terms // 2 if terms else max(1, space.degrees_of_freedom // 4)
    # The best of all combinations is worth keeping even below the threshold, since the other terms add noise.
    worth_continuing = (
        threshold if not cascade.is_complete else 0 if terms else z_threshold(space, _PLAUSIBLE)
    )
    rows = everyone[~fit.is_explained(everyone)]
    scores = np.full((len(everyone), most_slots), -np.inf)
    slot = fit.add_slot()
    while len(rows):
        proposal = cascade.propose(fit.residuals[rows], threads, is_first_term=not slot)
        iterations[rows] += proposal.iterations
        fit.targets[rows[proposal.signs < 0]] *= -1
        fit.put(rows, slot, proposal.indices)
        alternatives.refine(fit, rows)
        scores[rows, : slot + 1] = term_z_scores(fit, rows)

        proven = (scores[rows] >= threshold).sum(axis=1)
        going = (proven < (terms or most_slots)) | may_have_spurious_terms(fit, rows)
        going &= (scores[rows, slot] >= worth_continuing) & ~fit.is_explained(rows)
        if cascade.budget:  # one more search must fit in the budgets of all the terms
            going &= iterations[rows] <= (terms - 1 if terms else proven) * cascade.budget
        rows = rows[going & (slot + 1 < most_slots)]
        if len(rows):
            slot = fit.add_slot()
    return scores[:, : slot + 1], iterations


def _may_be_miscounted(fit: BundleFit, found: np.ndarray, terms: int | None) -> np.ndarray:
    """Return whether terms are missing, or so uneven in weight that a heavy one may really be two."""
    heaviest = fit.weights.max(axis=1, where=found, initial=0)
    lightest = fit.weights.min(axis=1, where=found, initial=np.inf)
    return (found.sum(axis=1) < (terms or 2)) | (heaviest > _EVEN * lightest)


def _prune(fit: BundleFit, scores: np.ndarray, least: float, keep: int) -> None:
    """Drop each target's weakest term while its z-score is at most `least` and more than `keep` are left."""
    while True:
        filled_scores = np.where(fit.filled, scores, np.inf)
        rows = np.flatnonzero((filled_scores.min(axis=1) <= least) & (fit.filled.sum(axis=1) > keep))
        if not len(rows):
            return
        weakest = np.lexsort((fit.weights[rows], filled_scores[rows], ~fit.filled[rows]))[:, 0]
        fit.drop(rows, weakest)
        scores[rows] = term_z_scores(fit, rows)


def _named(space: SearchSpace, method: str, budget: int | None, seed: int) -> Solver:
    kind = next((kind for kind in _SOLVERS if kind.name == method), None)
    if kind is None:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(get_args(Method))}.")
    solver = kind(space, seed)
    if reason := _why_unusable(solver, budget):
        raise InputError(f"The method {method!r} cannot take this problem: {reason}. Use method='auto'.")
    return solver


def _why_unusable(solver: Solver, budget: int | None) -> str:
    too_costly = budget is not None and budget < solver.least_budget
    return solver.why_unusable() or (
        f"a search takes {solver.least_budget:,} iterations" if too_costly else ""
    )


def _automatic(space: SearchSpace, budget: int | None, seed: int) -> list[Solver]:
    exhaustive, pooled = Exhaustive(space, seed), Pooled(space, seed)
    products = space.combinations * space.degrees_of_freedom
    if (products <= _SMALL or pooled.why_unusable()) and not _why_unusable(exhaustive, budget):
        return [exhaustive]
    usable = [
        solver
        for solver in (Elimination(space, seed), Matching(space, seed))
        if not _why_unusable(solver, budget and budget // 2) and solver.nanoseconds <= _EXACT_NANOSECONDS
    ]
    exact = sorted(usable, key=lambda solver: solver.nanoseconds)[:1]
    if budget is not None and budget <= _FEW_ITERATIONS:
        return [*exact, Deflating(space, seed)]
    spare = budget and budget - pooled.default_budget - sum(solver.least_budget for solver in exact)
    has_last_resort = (products <= _AFFORDABLE or budget is not None) and not _why_unusable(exhaustive, spare)
    return [*exact, pooled, *([exhaustive] if has_last_resort else [])]


def _with_budgets(solvers: list[Solver], budget: int | None) -> list[tuple[Solver, int]]:
    """Share a budget among solvers. At most one of them iterates, and it gets what the others leave."""
    if budget is None:
        return [(solver, solver.default_budget) for solver in solvers]
    spare = budget - sum(solver.least_budget for solver in solvers)
    return [(solver, solver.least_budget + spare) for solver in solvers]
