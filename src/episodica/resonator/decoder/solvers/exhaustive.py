"""The exhaustive solver, which scores every combination and so gives the best answer under Gaussian noise."""

from functools import cached_property

import numpy as np

from episodica.resonator.decoder.solvers import Candidates, Solver
from episodica.resonator.decoder.space import Combinations, SearchSpace

_MOST_COMBINATIONS = 2 * 10**8


class Exhaustive(Solver):
    """Scores all M combinations in matrix products. Its work grows with M times D.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    seed : int
        Seeds the search.
    """

    name = "exhaustive"

    def __init__(self, space: SearchSpace, seed: int) -> None:
        super().__init__(space, seed)
        self.least_budget = self.default_budget = self.iterations_for(space.combinations)

    def why_unusable(self) -> str:
        """Refuse a space with too many combinations."""
        too_many = self.space.combinations > _MOST_COMBINATIONS and len(self.space.sizes) > 1
        return f"it scores at most {_MOST_COMBINATIONS:.0e} combinations" if too_many else ""

    @cached_property
    def _combinations(self) -> Combinations:
        return Combinations(self.space.codebooks)

    @cached_property
    def _lengths(self) -> np.ndarray:
        squares = Combinations(self.space.powers).dots(np.ones((1, self.space.width), np.float32))
        return np.sqrt(np.maximum(squares, 1e-30))

    def propose(self, targets: np.ndarray, budget: int, threads: int) -> Candidates:
        """Propose the combination with the highest cosine to each target."""
        best = np.empty(len(targets), np.intp)
        for rows in self._combinations.batches(len(targets)):
            scores = self._combinations.dots(targets[rows])
            if not self.space.has_unit_components:
                scores /= self._lengths
            best[rows] = scores.argmax(axis=1)
        indices = np.transpose(np.unravel_index(best, self.space.sizes))
        return Candidates(indices, np.full(len(targets), self.least_budget))
