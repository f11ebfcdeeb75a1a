"""`factorize`, which takes bound and bundled vectors apart and checks its answer."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from episodica.errors import InputError
from episodica.resonator.decoder.inputs import ScaledProblem
from episodica.resonator.decoder.search import Method, SearchResult, SolverCascade, peel
from episodica.resonator.decoder.space import Correlations, dot, energy
from episodica.resonator.decoder.verify import Alternatives
from episodica.resonator.inputs import Algebra, read_problem
from episodica.runtime import usable_cores
from episodica.vsa.checks import require_whole

_CHUNK = 2**18  # components of the vectors that a thread takes at once


@dataclass(frozen=True)
class Factorization:
    """The terms that `factorize` found, heaviest first. For a single vector there is no batch axis.

    Attributes
    ----------
    indices : ndarray, shape (batch, terms, F)
        Each term's row of each codebook, or -1 where no term is left.
    solved : ndarray, shape (batch, terms)
        Whether the term passed its check. One that did not is only a best guess.
    similarity : ndarray, shape (batch, terms)
        The cosine of the vector and the term's binding.
    weights : ndarray, shape (batch, terms)
        How much of each term the vector holds, by least squares.
    iterations : ndarray, shape (batch,)
        The work done. An iteration is as many comparisons as there are codewords.
    method : str
        The methods that ran, in order, joined by "+".
    algebra : Algebra
        The algebra that was used.
    """

    indices: np.ndarray
    solved: np.ndarray
    similarity: np.ndarray
    weights: np.ndarray
    iterations: np.ndarray
    method: str
    algebra: Algebra


class _Terms(NamedTuple):
    """The fields of a `Factorization` for some vectors, each (batch, slots, ...), with filled slots first."""

    indices: np.ndarray
    solved: np.ndarray
    similarity: np.ndarray
    weights: np.ndarray

    @property
    def most_terms(self) -> int:
        return int((self.indices[..., 0] >= 0).sum(axis=1).max(initial=0))

    def resized(self, slots: int) -> "_Terms":
        fields = []
        for field, empty in zip(self, (-1, False, 0, 0), strict=True):
            fields.append(np.full((len(field), slots, *field.shape[2:]), empty, field.dtype))
            fields[-1][:, : field.shape[1]] = field[:, :slots]
        return _Terms(*fields)


def factorize(
    vectors: Any,
    codebooks: Iterable[Any],
    terms: int | None = 1,
    algebra: Algebra | None = None,
    method: Method = "auto",
    seed: int = 0,
    *,
    budget: int | None = None,
    threads: int | None = None,
) -> Factorization:
    """Find the bindings, of one row from each codebook, that each vector is a bundle of.

    This inverts Eq. 11 of the resonator paper, s = the sum over terms of x1 * x2 * ... * xF.

    Parameters
    ----------
    vectors : Any
        NumPy arrays or torch tensors, (D,) or (batch, D). They may be scaled, thresholded or noisy.
    codebooks : Iterable[Any]
        One (n, D) array for each factor. Their sizes may differ.
    terms : int or None, default 1
        How many terms to look for. None finds their number.
    algebra : Algebra, optional
        By default it is bipolar for two-valued codebooks, fhrr for complex ones, and otherwise hrr.
    method : Method, default 'auto'
        A solver's name, or "auto" to choose from the sizes, the algebra and the noise.
    seed : int, default 0
        Seeds the search.
    budget : int, optional
        The most iterations for each term. By default a search takes a second or two at most.
    threads : int, optional
        By default every core is used. Neither this nor the rest of the batch changes a vector's answer.

    Returns
    -------
    Factorization
        Each vector's terms, and whether each is solved.

    Raises
    ------
    InputError
        If the shapes do not match, a value is not finite, or the method cannot take the problem.

    Examples
    --------
    >>> from episodica.vsa import bipolar
    >>> colours, shapes = bipolar.random((2, 50), 1000, rng=0)
    >>> factorize(colours[3] * shapes[7], [colours, shapes]).indices.tolist()
    [[3, 7]]
    """
    require_whole(0, seed=seed)
    options = {"terms": terms, "budget": budget, "threads": threads}
    require_whole(1, **{name: value for name, value in options.items() if value is not None})
    problem = read_problem(vectors, codebooks, algebra)
    scaled = ScaledProblem(problem)
    space = scaled.space
    if terms is not None and terms > space.degrees_of_freedom:
        raise InputError(
            f"A vector of {space.degrees_of_freedom} numbers cannot hold {terms} separable terms."
        )
    cascade, alternatives = (
        SolverCascade(space, method, budget and int(budget), seed, problem.has_bits),
        Alternatives(space),
    )

    count, threads = len(np.atleast_2d(problem.vectors)), threads or usable_cores()
    step = max(1, min(_CHUNK // space.width, -(-count // threads)))
    chunks = [slice(first, first + step) for first in range(0, max(count, 1), step)]

    def solve(chunk: slice) -> tuple[_Terms, np.ndarray]:
        targets, units = scaled.targets(chunk)
        searched = peel(cascade, alternatives, targets, terms, max(1, threads // len(chunks)))
        return _terms_in_user_units(
            scaled, alternatives.correlations, searched, units, terms
        ), searched.iterations

    # BLAS gets one thread, since more would contend with ours and could change the rounding.
    with _blas().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as workers:
        spread = workers.map if min(threads, len(chunks)) > 1 else map
        parts, iterations = zip(*spread(solve, chunks), strict=True)
    slots = terms or max(1, *(part.most_terms for part in parts))
    fields = [*zip(*(part.resized(slots) for part in parts), strict=True), iterations]
    batch = 0 if problem.vectors.ndim == 1 else slice(None)
    indices, solved, similarity, weights, spent = (np.concatenate(field)[batch] for field in fields)
    return Factorization(indices, solved, similarity, weights, spent, cascade.ran or "none", problem.algebra)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def _terms_in_user_units(
    problem: ScaledProblem,
    correlations: Correlations,
    searched: SearchResult,
    units: np.ndarray,
    terms: int | None,
) -> _Terms:
    fit = searched.fit
    indices = fit.indices.copy()
    for pair in correlations.shared_factors:
        indices[..., pair] = np.sort(indices[..., pair])
    weights = np.where(fit.filled, fit.weights * units[:, None], 0)
    similarity = _cosines(problem, fit.targets[:, None], fit.terms)
    order = np.argsort(np.where(fit.filled, -weights.astype(np.float32), np.inf), kind="stable")
    rows = np.arange(len(order))
    found = _Terms(*(x[rows[:, None], order] for x in (indices, searched.solved, similarity, weights)))
    if terms is None:
        return found
    found = found.resized(terms)
    for row in rows[fit.is_explained(rows) & (fit.filled.sum(axis=1) < terms)]:
        _repeat_terms(found, row)
    return found


def _cosines(problem: ScaledProblem, targets: np.ndarray, bindings: np.ndarray) -> np.ndarray:
    if (
        problem.algebra == "hrr"
    ):  # by Parseval, each term of a half spectrum counts twice, except its real ends
        scale = np.ones(problem.space.width, np.float32)
        scale[[0, -1 if problem.space.degrees_of_freedom % 2 == 0 else 0]] = 0.5**0.5
        targets, bindings = targets * scale, bindings * scale
    return dot(targets, bindings) / np.sqrt(np.maximum(energy(targets) * energy(bindings), 1e-60))


def _repeat_terms(found: _Terms, row: int) -> None:
    """List a term as often as it occurs, where the vector is a plain sum in which some terms recur."""
    weights = found.weights[row, found.solved[row]]
    multiples = weights / weights.min(initial=np.inf)
    counts = multiples.round().astype(int)
    if counts.sum() == found.solved.shape[1] and np.allclose(multiples, counts, atol=0.01):
        found.weights[row, : len(counts)] /= counts
        for field in found:
            field[row] = field[row, : len(counts)].repeat(counts, axis=0)
