"""Resonator networks as solvers: the resonator paper's two rules, and our own deflating rule."""

from functools import cached_property, reduce
from typing import ClassVar

import numpy as np

from episodica.resonator import rules
from episodica.resonator.decoder.solvers import Candidates, Solver
from episodica.resonator.decoder.space import SearchSpace, as_real, dot, energy
from episodica.resonator.decoder.verify.chance import raw_z_scores, z_threshold
from episodica.resonator.inputs import Algebra
from episodica.resonator.network import resonate
from episodica.vsa.common import bind_rows

_BETA = 0.6  # per standard deviation of the scores' noise, for codebooks of a few rows
_DEFLATION = 0.5
_RECOVERY = 0.1
_JITTER = 0.1
_DEFAULT_PRODUCTS = 5 * 10**9


class Deflating(Solver):
    """The attention rule (Eqs. 8 and 9 of the resonator paper), changed so that it leaves false fixed points.

    Updates are sequential. Scores are divided by their noise level, so that one temperature suits every size.
    Each state that fails its check is partly subtracted from the input for a while, which pushes the search
    on. The leading codewords are checked after every update, so no iteration is spent on settling.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    seed : int
        Seeds the search.
    """

    name = "deflating"

    def __init__(self, space: SearchSpace, seed: int) -> None:
        super().__init__(space, seed)
        affordable = _DEFAULT_PRODUCTS // (2 * space.codewords * space.degrees_of_freedom + 10**5)
        self.default_budget = max(100, min(affordable, self.iterations_for(space.combinations)))

    @cached_property
    def _real_codebooks(self) -> list[np.ndarray]:
        return list(map(as_real, self.space.phases))

    def propose(self, targets: np.ndarray, budget: int, threads: int) -> Candidates:
        """Propose the first combination that passes the z-score threshold, or else the best one seen."""
        space, rng = self.space, np.random.default_rng(self.seed)
        candidates = Candidates(
            np.zeros((len(targets), len(space.sizes)), np.intp), np.full(len(targets), budget)
        )
        record, threshold = np.full(len(targets), -np.inf), z_threshold(space)
        waiting, signal = np.arange(len(targets)), space.search_signal(targets)
        deflated, leaders = signal.copy(), candidates.indices.copy()
        inverses = [
            self._inverse(np.ones((1, len(codebook)), np.float32), codebook, signal)
            for codebook in self._real_codebooks
        ]
        for update in range(budget * len(space.sizes)):
            iteration, factor = divmod(update, len(space.sizes))
            codebook = self._real_codebooks[factor]
            others = reduce(np.multiply, inverses[:factor] + inverses[factor + 1 :], np.ones(1, np.float32))
            query = deflated * others
            noise = np.sqrt(energy(query) * space.width / space.degrees_of_freedom) + 1e-30
            # Each target gets its own product, since the rounding of a batched one depends on the batch.
            scores = (as_real(query)[:, None] @ codebook.T)[:, 0] / noise[:, None].astype(np.float32)
            leaders[:, factor] = scores.argmax(axis=1)
            scores += _JITTER * rng.standard_normal(len(codebook), np.float32)
            logits = _BETA * (scores - scores.max(axis=1, keepdims=True))
            inverses[factor] = self._inverse(np.exp(np.maximum(logits, -30)), codebook, signal)

            state = (others * inverses[factor]).conj()
            deflated += _RECOVERY * (signal - deflated)
            share = _DEFLATION * dot(deflated, state) / (energy(state) + 1e-30)
            deflated -= share[:, None].astype(np.float32) * state

            bound = bind_rows(space.phases, leaders)
            z_scores = np.abs(raw_z_scores(space, signal, bound))
            better = z_scores > record[waiting]
            record[waiting[better]], candidates.indices[waiting[better]] = z_scores[better], leaders[better]
            if (done := z_scores >= threshold).any():
                candidates.iterations[waiting[done]] = iteration + 1
                waiting, signal, deflated, leaders = (x[~done] for x in (waiting, signal, deflated, leaders))
                inverses = [x[~done] if len(x) == len(done) else x for x in inverses]
                if done.all():
                    break
        return candidates

    @staticmethod
    def _inverse(weights: np.ndarray, codebook: np.ndarray, like: np.ndarray) -> np.ndarray:
        """Return the conjugate of the codewords' weighted sum, at about unit mean square."""
        weights = weights / np.linalg.norm(weights, axis=1, keepdims=True)
        return (weights[:, None] @ codebook)[:, 0].view(like.dtype).conj()


class _Published(Solver):
    """One of the resonator paper's rules, run by `resonate`."""

    rule: ClassVar[rules.Rule]
    default_budget = 200

    def propose(self, targets: np.ndarray, budget: int, threads: int) -> Candidates:
        algebra: Algebra = "fhrr" if self.space.is_complex else "bipolar"
        # Targets run one at a time, since these rules are chaotic and rounding depends on the batch.
        ends = [
            resonate(target, self.space.codebooks, self.rule, max_iterations=budget, algebra=algebra)
            for target in targets
        ]
        return Candidates(np.array([end.indices for end in ends]), np.array([end.iterations for end in ends]))


class OriginalSolver(_Published):
    """The resonator paper's original rule, with verification and peeling added."""

    name = "original"
    rule = rules.Original()


class AttentionSolver(_Published):
    """The resonator paper's attention rule, with verification and peeling added."""

    name = "attention"
    rule = rules.Attention()
