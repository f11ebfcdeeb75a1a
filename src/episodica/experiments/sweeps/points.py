"""The points of a sweep, each a kind of problem. The Snakefile imports this module, so it avoids NumPy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from episodica.errors import InputError

TRIALS_PER_SET = 100
"""The most trials that share one draw of the codebooks."""

_MEMORY = 1.6e9  # leaves the interpreter room within 2 GB


@dataclass(frozen=True)
class Point:
    """One kind of problem: a bundle of bindings, of a row from each codebook, plus noise.

    This is Eq. 11 of the resonator paper. A point that would need more than 2 GB raises an InputError.

    Attributes
    ----------
    algebra : {'bipolar', 'fhrr'}
        The algebra of the codebooks.
    sizes : tuple[int, ...]
        Each codebook's number of rows.
    dimension : int
        D, the number of components of a vector.
    terms : int
        The number of bindings in the bundle.
    noise : float
        The standard deviation of the Gaussian noise on each component.
    max_iterations : int
        The cap on iterations.
    trials : int
        The number of problems to draw.
    schedule : {'synchronous', 'sequential'}
        Whether an update reads the last iteration's estimates or the newest.
    """

    algebra: Literal["bipolar", "fhrr"]
    sizes: tuple[int, ...]
    dimension: int = 1000
    terms: int = 1
    noise: float = 0.0
    max_iterations: int = 10
    trials: int = 1000
    schedule: Literal["synchronous", "sequential"] = "synchronous"

    def __post_init__(self) -> None:
        if not isinstance(self.sizes, Iterable):
            raise InputError(f"Give one size for each factor, such as (20, 20, 20), not {self.sizes!r}.")
        object.__setattr__(self, "sizes", tuple(self.sizes))
        counts = (*self.sizes, self.dimension, self.terms, self.max_iterations, self.trials)
        if self.algebra not in ("bipolar", "fhrr"):
            raise InputError(f"A sweep's algebra is bipolar or fhrr, not {self.algebra!r}.")
        if self.schedule not in ("synchronous", "sequential"):
            raise InputError(f"A sweep's schedule is synchronous or sequential, not {self.schedule!r}.")
        if not self.sizes or not all(isinstance(count, Integral) and count >= 1 for count in counts):
            raise InputError(f"Every size and count must be a whole number of 1 or more, in {self}.")
        if not 0 <= self.noise < math.inf:
            raise InputError(f"The noise must be finite and not negative, and is {self.noise}.")
        if self.peak_bytes > _MEMORY:
            raise InputError(
                f"A sweep over {self.algebra} codebooks of sizes {self.sizes} at dimension {self.dimension} "
                f"needs about {self.peak_bytes / 1e9:.3g} GB, and the limit is {_MEMORY / 1e9:g} GB. "
                "Lower the search space, the dimension or the number of terms."
            )

    @property
    def search_space(self) -> int:
        """M, the number of combinations."""
        return math.prod(map(int, self.sizes))

    @property
    def may_be_long(self) -> bool:
        """Whether running to the cap takes over ten seconds or so."""
        return self.trials * self.max_iterations * sum(self.sizes) * self.dimension > 2e11

    @property
    def peak_bytes(self) -> float:
        """An upper bound on the memory that its trials need, however many they are."""
        factors, entries = len(self.sizes), float(sum(self.sizes))
        vectors = 2 * entries + 2 * max(self.sizes) + TRIALS_PER_SET * (7 * factors + 8)
        scores_and_answers = TRIALS_PER_SET * (
            40 * entries + 200 * max(self.sizes) + 20.0 * self.terms * factors
        )
        return vectors * self.dimension * (8 if self.algebra == "fhrr" else 4) + scores_and_answers


def equal_sizes(factors: int, search_space: float) -> tuple[int, ...]:
    """Choose equal codebooks for a search space of about a given size.

    Parameters
    ----------
    factors : int
        F, the number of codebooks.
    search_space : float
        The wanted number of combinations, M.

    Returns
    -------
    tuple[int, ...]
        F sizes, each the F-th root of M, rounded.
    """
    return (max(round(search_space ** (1 / factors)), 2),) * factors


@dataclass(frozen=True)
class Case:
    """A point under one of the resonator paper's rules. `beta` is set for the attention rule only."""

    point: Point
    rule: Literal["original", "attention", "original_unconjugated"]
    beta: float | None = None
