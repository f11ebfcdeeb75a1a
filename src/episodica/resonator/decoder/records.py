"""Records and sequences, in which each row of one codebook, a key, is in exactly one term.

All the terms are found at once by generalised approximate message passing (Rangan, 2011), as for sparse
superposition codes. Each key keeps a distribution over the symbols that it may be bound with. A step scores
the symbols against the residual, takes their softmax, and subtracts the new estimates. Each component has
its own variance, since level codes leave some components far more certain than others.
"""

from typing import NamedTuple

import numpy as np

from episodica.errors import InputError
from episodica.resonator.decoder.fit import ROUNDING_SHARE
from episodica.resonator.decoder.search import Terms
from episodica.resonator.decoder.space import SearchSpace, as_real, dot, energy
from episodica.resonator.decoder.verify.alternatives import MOST_DOUBT
from episodica.resonator.decoder.verify.chance import z_threshold
from episodica.resonator.inputs import row_chunks
from episodica.vsa.common import bind_all_rows

_MOST_SYMBOL_COMPONENTS = 2**28
_DEFAULT_STEPS, _DEFAULT_PRODUCTS = 3000, 5 * 10**10  # a search ends at the first of these limits
_FEWEST_STEPS, _STEPS_PER_START = 40, 150
_STEP = 0.9  # how far the first start moves its distributions at each step. Later starts are more cautious
_CAUTIOUS_STEP, _TILT = 0.6, 0.5
_NEARLY_SURE = 0.9
_NEGATIVE_HANDICAP = 5
_SETTLED = 2e-3  # no probability moves further than this in a step
_LEAST_NOISE = 1e-2
_LEAST_LOGIT = -30
_CACHED_COMPONENTS = 2**17


class _Reading(NamedTuple):
    """One outcome of message passing.

    Attributes
    ----------
    beliefs : ndarray, shape (keys, symbols)
        Each key's distribution over the symbols.
    misfit : float
        The share of the target's energy that the likeliest symbols leave, under one weight for all.
    steps : int
        The steps that it took.
    """

    beliefs: np.ndarray
    misfit: float
    steps: int

    @property
    def is_sure(self) -> bool:
        """Whether the distributions have left the state of confusion in which a start can get stuck."""
        return self.beliefs.max(axis=1).mean() > _NEARLY_SURE


class RecordDecoder:
    """Finds the symbol of every key. A symbol is a combination of rows of all the other codebooks.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    key_factor : int
        Which codebook holds the keys.
    seed : int
        Seeds the restarts.
    """

    name = "message passing"

    def __init__(self, space: SearchSpace, key_factor: int, seed: int) -> None:
        self.space, self._key_factor, self._seed = space, key_factor, seed
        self._others = [f for f in space.factors if f != key_factor]
        if space.axes or not self._others:
            raise InputError("one_per needs a second codebook, and takes no continuous factor.")
        self._symbol_space = space.of(self._others)
        if (count := self._symbol_space.combinations) * space.width > _MOST_SYMBOL_COMPONENTS:
            raise InputError(f"one_per cannot weigh {count:,} combinations for each key. Use terms instead.")
        self._keys = space.codebooks[key_factor].astype(space.dtype, copy=False)
        self._symbols = bind_all_rows(self._symbol_space.codebooks).astype(space.dtype, copy=False)
        self._key_powers = None if space.has_unit_components else np.abs(self._keys) ** 2
        self._inverse_keys = self._keys.conj()
        # What all symbols share is known from the start, so only the rest is estimated.
        mean = self._symbols.mean(axis=0)
        self._centred, self._shared = self._symbols - mean, mean * self._keys.sum(axis=0)
        self._powers = np.abs(self._centred) ** 2
        self._parts = space.degrees_of_freedom / space.width  # the real numbers in a component
        products = len(self._keys) * count * space.degrees_of_freedom
        self._default_budget = max(_FEWEST_STEPS, min(_DEFAULT_STEPS, _DEFAULT_PRODUCTS // products))

    def find_terms(self, targets: np.ndarray, budget: int | None) -> Terms:
        """Find and verify one term for each key.

        Parameters
        ----------
        targets : ndarray, shape (batch, width)
            The vectors to search in.
        budget : int or None
            The most steps for each target.

        Returns
        -------
        Terms
            The terms, in the order of their keys.
        """
        batch, factors = (len(targets), len(self._keys)), len(self.space.sizes)
        found = Terms(
            *(np.empty((*batch, factors), np.intp), np.empty((*batch, factors)), np.ones((*batch, factors))),
            *(np.empty(batch, bool), np.empty(batch), np.empty((*batch, self.space.width), self.space.dtype)),
            *(np.empty(len(targets), int), np.zeros(len(targets), bool)),
        )
        found.indices[..., self._key_factor] = np.arange(len(self._keys))
        for row, target in enumerate(targets):
            reading = self._best_reading(target, budget or self._default_budget)
            best, found.iterations[row] = reading.beliefs.argmax(axis=1), reading.steps
            bindings = np.multiply(self._keys, self._symbols[best], out=found.bindings[row])
            found.weights[row], found.solved[row], beliefs = self._verified(target, bindings, reading)
            table = beliefs.reshape(len(best), *self._symbol_space.sizes)
            for axis, rows in enumerate(np.unravel_index(best, self._symbol_space.sizes)):
                marginals = np.moveaxis(table, 1 + axis, 1)[np.arange(len(best)), rows]
                found.indices[row, :, self._others[axis]] = rows
                found.confidence[row, :, self._others[axis]] = marginals.reshape(len(best), -1).sum(axis=1)
        found.values[...] = found.indices
        return found

    def _best_reading(self, target: np.ndarray, budget: int) -> _Reading:
        """Pass messages from new starts, until one explains the target or is sure of its symbols."""
        rng, readings, spent = np.random.default_rng(self._seed), [], 0
        while spent < budget:
            readings.append(
                self._pass_messages(target, min(_STEPS_PER_START, budget - spent), rng if spent else None)
            )
            spent += readings[-1].steps
            best = min(readings, key=lambda reading: reading.misfit)
            if best.misfit < ROUNDING_SHARE or best.is_sure:
                break
        return best._replace(steps=spent)

    def _pass_messages(
        self, target: np.ndarray, most_steps: int, rng: np.random.Generator | None
    ) -> _Reading:
        """Pass messages until the distributions settle. With `rng`, start from a random tilt of them."""
        beliefs = np.full((len(self._keys), len(self._symbols)), 1 / len(self._symbols), np.float32)
        weight, stride = self._first_weight(target), _STEP if rng is None else _CAUTIOUS_STEP
        scaled = np.zeros_like(target)  # the residual over its variance
        means, unexplained = np.empty_like(self._keys), np.inf
        for step in range(1, most_steps + 1):
            total, spread = self._moments(beliefs, means)
            # The last term is Onsager's. It removes the echo of the residual in the estimates made from it.
            residual = target - weight * (total + self._shared) + weight**2 * spread * scaled
            uncertainty = weight**2 * spread.mean()
            noise = max(
                energy(residual) / len(target) - uncertainty, _LEAST_NOISE * uncertainty, ROUNDING_SHARE
            )
            precision = 1 / (weight**2 * spread + np.float32(noise))
            scaled = residual * precision
            logits, powers = self._logits(means, scaled, precision, weight)
            if rng is not None and step == 1:
                logits += _TILT * rng.standard_normal(logits.shape, np.float32)
            updated = _softmax(logits)
            moved = np.abs(updated - beliefs).max()

            # A step of expectation maximisation for the weight that all terms share.
            gain = dot(total + self._shared, scaled) - weight * spread @ precision
            weight += float(gain / ((beliefs * powers).sum() + np.abs(self._shared) ** 2 @ precision + 1e-30))
            beliefs += stride * (updated - beliefs)
            if moved < _SETTLED:
                break
            if updated.max(axis=1).mean() > _NEARLY_SURE:
                if (unexplained := self._misfit(target, updated)) < ROUNDING_SHARE:
                    break
                stride = 1
        return _Reading(
            updated, unexplained if unexplained < ROUNDING_SHARE else self._misfit(target, updated), step
        )

    def _first_weight(self, target: np.ndarray) -> float:
        """Return the weight that would give the target its length, with the sign that suits it better."""
        weight, flat = len(self._keys) ** -0.5, np.ones(len(target), np.float32)
        means = np.zeros_like(self._keys)
        scores, powers = self._logits(means, target, flat, weight)
        offsets = self._parts * weight**2 / 2 * powers
        evidence = [
            np.logaddexp.reduce(sign * (scores + offsets) - offsets, axis=1).sum() for sign in (1, -1)
        ]
        shared = 2 * self._parts * weight * dot(self._shared, target)
        return weight if evidence[0] - evidence[1] + shared > -_NEGATIVE_HANDICAP else -weight

    def _moments(self, beliefs: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Write each key's mean symbol to `means`, and return the sums of the terms' means and variances."""
        np.matmul(beliefs, as_real(self._centred), out=as_real(means))
        if self._key_powers is None:
            squares = (
                np.einsum("kd,kd->d", as_real(means), as_real(means)).reshape(means.shape[1], -1).sum(axis=1)
            )
            spread = beliefs.sum(axis=0) @ self._powers - squares
        else:
            spread = np.einsum("kd,kd->d", self._key_powers, beliefs @ self._powers - np.abs(means) ** 2)
        return np.einsum("kd,kd->d", self._keys, means), np.maximum(spread, 0)

    def _logits(
        self, means: np.ndarray, scaled: np.ndarray, precision: np.ndarray, weight: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each term's log-likelihood and its weighted energy, (keys, symbols). Overwrite `means`."""
        for rows in row_chunks(means, _CACHED_COMPONENTS):
            means[rows] *= weight * precision * (1 if self._key_powers is None else self._key_powers[rows])
            means[rows] += self._inverse_keys[rows] * scaled
        powers = (precision if self._key_powers is None else self._key_powers * precision) @ self._powers.T
        return self._parts * weight * (
            as_real(means) @ as_real(self._centred).T - weight / 2 * powers
        ), powers

    def _misfit(self, target: np.ndarray, beliefs: np.ndarray) -> float:
        total = np.einsum("kd,kd->d", self._keys, self._symbols[beliefs.argmax(axis=1)])
        return float(energy(target - np.float32(dot(total, target) / (energy(total) + 1e-30)) * total)) / len(
            target
        )

    def _verified(
        self, target: np.ndarray, bindings: np.ndarray, reading: _Reading
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the terms' weights, whether each is solved, and each key's distribution over the symbols."""
        space, best, each = self.space, reading.beliefs.argmax(axis=1), np.arange(len(bindings))
        parts, total = as_real(bindings), bindings.sum(axis=0)
        weights = np.full(len(best), dot(total, target) / (energy(total) + 1e-30))
        residual, left = target - np.float32(weights[0]) * total, space.degrees_of_freedom - 1
        is_exact = reading.misfit < ROUNDING_SHARE and target.any()
        if not is_exact:
            gram = (parts @ parts.T).astype(float) + 1e-6 * space.width * np.eye(len(best))
            weights, left = np.linalg.solve(gram, parts @ as_real(target)), max(1, left + 1 - len(best))
            residual = target - weights.astype(np.float32) @ bindings
        noise = max(energy(residual) / left, ROUNDING_SHARE * space.width / len(best))

        # What the residual's energy would grow by if a key had another symbol, at the same weight.
        own = self._symbols[best] if self._key_powers is None else self._symbols[best] * self._key_powers
        pulls = as_real(self._inverse_keys * residual + weights[:, None].astype(np.float32) * own)
        powers = np.abs(self._symbols) ** 2
        lengths = powers.sum(axis=1) if self._key_powers is None else self._key_powers @ powers.T
        fits = weights[:, None] * (pulls @ as_real(self._symbols).T - weights[:, None] / 2 * lengths) / noise
        given_the_rest = _softmax(fits)
        beliefs = given_the_rest if is_exact else reading.beliefs
        doubt = 1 - np.minimum(beliefs[each, best], given_the_rest[each, best])
        # A key that is not in the record at all gets whichever symbol is luckiest.
        z_scores = np.abs(weights) * np.sqrt(energy(bindings) / noise)
        is_present = z_scores > z_threshold(self._symbol_space, MOST_DOUBT)
        return weights, (doubt < MOST_DOUBT) & is_present & (is_exact or reading.is_sure), beliefs


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), _LEAST_LOGIT))
    return odds / odds.sum(axis=1, keepdims=True)
