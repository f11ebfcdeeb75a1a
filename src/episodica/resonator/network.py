"""The loop of a resonator network, which runs any rule until each trial converges or reaches the cap."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from episodica.errors import DivergenceError, InputError
from episodica.resonator.arithmetic import FloatArithmetic, arithmetic_for
from episodica.resonator.inputs import Algebra, Codebooks, as_floats, read_codebooks
from episodica.resonator.rules import Rule
from episodica.vsa.checks import require_whole

Schedule = Literal["synchronous", "sequential"]

_CHUNK = 128  # trials that run together: enough for matrix products, and few enough to bound memory
_BUFFER = 512  # NumPy's ufunc buffer: with a longer one, it copies the rows that it broadcasts
_ROUNDING = 4e-6  # relative differences below this come from rounding in float32


@dataclass(frozen=True)
class Resonance:
    """The result of `resonate`. The batch axes are those of the vectors, so a single vector has none.

    Attributes
    ----------
    indices : ndarray, shape (batch, F)
        The row found in each codebook. Nothing checks that these rows explain the vector.
    iterations : ndarray, shape (batch,)
        The iterations taken. A trial that does not converge counts as the cap.
    converged : ndarray, shape (batch,)
        Whether the estimates stopped moving.
    trace : list[ndarray] or None
        If it was asked for, a (batch, max_iterations + 1, n) array for each factor: the estimate's similarity
        to each codeword at each iteration (Eq. 1 of the resonator paper).
    """

    indices: np.ndarray
    iterations: np.ndarray
    converged: np.ndarray
    trace: list[np.ndarray] | None


def resonate(
    vectors: ArrayLike,
    codebooks: Iterable[ArrayLike],
    rule: Rule,
    *,
    max_iterations: int = 100,
    schedule: Schedule = "synchronous",
    algebra: Algebra | None = None,
    trace: bool = False,
) -> Resonance:
    """Run a resonator network, to find one row of each codebook whose binding is in each vector.

    `factorize` solves more problems and checks its answers. Use this function to study a rule.

    Parameters
    ----------
    vectors : array_like
        The vectors to take apart, (..., D). Bits are taken to be bound by XOR.
    codebooks : Iterable[array_like]
        One (n, D) array for each factor, in any form that `factorize` takes but `Continuous`.
    rule : Rule
        The update rule, such as `Attention()` or `Original()`.
    max_iterations : int, default 100
        The cap on iterations.
    schedule : Schedule, default 'synchronous'
        A synchronous update, which is the paper's, reads the last iteration's estimates. A sequential one
        reads the newest.
    algebra : Algebra, optional
        By default it is block for block codes, bipolar for two-valued codebooks, fhrr for complex ones, and
        otherwise hrr.
    trace : bool, default False
        Whether to record every iteration's similarities.

    Returns
    -------
    Resonance
        The rows that were found, and how the network got there.

    Raises
    ------
    InputError
        If the shapes do not match, a codebook is empty, or a value is not finite.
    """
    if not isinstance(rule, Rule):
        raise InputError(f"The rule must be an instance of Rule, such as Attention(), and is {rule!r}.")
    if schedule not in get_args(Schedule):
        raise InputError(f"There is no schedule {schedule!r}. Choose from {', '.join(get_args(Schedule))}.")
    require_whole(1, max_iterations=max_iterations)
    checked = read_codebooks(codebooks, algebra)
    if checked.other_algebra == "hrr":
        checked = replace(checked, algebra="hrr")
    bound, are_bits = checked.read_vectors(vectors)
    batch, *books = _elementwise(as_floats(bound.reshape(-1, checked.dimension), are_bits), checked)
    found = Resonance(
        indices=np.empty((len(batch), len(books)), np.intp),
        iterations=np.full(len(batch), max_iterations),
        converged=np.zeros(len(batch), bool),
        trace=[np.empty((len(batch), max_iterations + 1, len(b)), np.float32) for b in books]
        if trace
        else None,
    )
    arithmetic = arithmetic_for(batch, books, rule, min(len(batch), _CHUNK))
    with np.errstate():  # which restores the buffer's size
        np.setbufsize(_BUFFER)
        for first in range(0, len(batch), _CHUNK):
            _run(arithmetic, batch[first : first + _CHUNK], first, max_iterations, schedule, found)

    def shaped(field: np.ndarray) -> np.ndarray:
        return field.reshape((*bound.shape[:-1], *field.shape[1:]))[()]

    steps = found.trace and list(map(shaped, found.trace))
    return Resonance(shaped(found.indices), shaped(found.iterations), shaped(found.converged), steps)


def _elementwise(vectors: np.ndarray, codebooks: Codebooks) -> list[np.ndarray]:
    """Return the vectors and then the codebooks in single precision, in a form that binds by multiplying."""
    arrays = [vectors if codebooks.scale == 1 else vectors / codebooks.scale, *codebooks.arrays]
    dtype = np.float32 if codebooks.algebra == "bipolar" else np.complex64
    return [np.ascontiguousarray(codebooks.elementwise(array), dtype) for array in arrays]


def _run(
    arithmetic: FloatArithmetic,
    vectors: np.ndarray,
    first: int,
    cap: int,
    schedule: Schedule,
    found: Resonance,
) -> None:
    """Run a chunk of trials, and fill in `found` from row `first` on. Finished trials leave the batch."""
    trials = first + np.arange(len(vectors))
    bound = arithmetic.pack_vectors(vectors)
    estimates = [start.repeat(len(trials), axis=0) for start in arithmetic.starts]
    finals = [np.empty_like(estimate) for estimate in estimates]
    ends = np.full(len(trials), cap)
    skips_cycles = arithmetic.rule.deterministic and found.trace is None
    checkpoint, checkpoint_step = None, 0
    _record(arithmetic, estimates, trials, 0, found)

    for step in range(1, cap + 1):
        previous = estimates
        estimates, dots = _update(arithmetic, bound, previous, schedule)
        _record(arithmetic, estimates, trials, step, found)

        # Brent's cycle detection. The dot products determine the state, so when they return to an earlier
        # checkpoint the trial is in a limit cycle, and whole turns of it can be skipped.
        if checkpoint is not None:
            returned = np.abs(dots - checkpoint).max(axis=1) <= _ROUNDING * np.abs(checkpoint).max(axis=1)
            ends[returned] = np.minimum(ends[returned], step + (cap - step) % (step - checkpoint_step))
        if skips_cycles and step >= max(2 * checkpoint_step, 8):
            checkpoint, checkpoint_step = dots, step

        converged_rows = arithmetic.converged_rows(previous, estimates)
        ends[converged_rows] = found.iterations[trials[converged_rows]] = step
        found.converged[trials[converged_rows]] = True
        ended = ends == step
        if ended.any():
            for final, estimate in zip(finals, estimates, strict=True):
                final[trials[ended] - first] = estimate[ended]
            for steps in found.trace or ():
                steps[trials[ended], step:] = steps[trials[ended], step, None]
            if ended.all():
                break
            going = np.flatnonzero(~ended)
            trials, bound, ends, *estimates = (x.take(going, 0) for x in (trials, bound, ends, *estimates))
            checkpoint = None if checkpoint is None else checkpoint[going]
    found.indices[first : first + len(vectors)] = _read(arithmetic, finals)


def _update(
    arithmetic: FloatArithmetic, bound: np.ndarray, old: list[np.ndarray], schedule: Schedule
) -> tuple[list[np.ndarray], np.ndarray]:
    """Compute every factor's next estimate and dot products: Eqs. 5 and 8 to 10 of the resonator paper."""
    inverse, bind = arithmetic.inverse, arithmetic.bind
    # Each query is s * (the earlier factors' inverses) * (the later ones'), and both products are shared.
    later: list[np.ndarray] = []
    for factor in range(len(old) - 1, 0, -1):
        later.append(bind(later[-1], inverse(old[factor]), factor) if later else inverse(old[factor]))
    new, dots = [], []
    for factor in range(len(old)):
        query = bind(bound, later.pop(), -1) if later else bound
        dots.append(arithmetic.dots(factor, query))
        new.append(arithmetic.estimate(factor, dots[-1]))
        if factor + 1 < len(old):
            bound = bind(bound, inverse((new if schedule == "sequential" else old)[factor]), 0)
    return new, np.concatenate(dots, axis=1)


def _read(arithmetic: FloatArithmetic, estimates: list[np.ndarray]) -> np.ndarray:
    dots = [arithmetic.dots(factor, estimate) for factor, estimate in enumerate(estimates)]
    if not all(np.isfinite(factor).all() for factor in dots):
        raise DivergenceError("The estimates left the finite numbers. Bound them in the rule's `activate`.")
    return np.transpose([arithmetic.rule.read(factor) for factor in dots])


def _record(
    arithmetic: FloatArithmetic, estimates: list[np.ndarray], trials: np.ndarray, step: int, found: Resonance
) -> None:
    for factor, steps in enumerate(found.trace or ()):
        steps[trials, step] = arithmetic.dots(factor, estimates[factor]) / arithmetic.dimension
