"""The elimination solver. Binding signs is XOR, so a noise-free vector is a linear system over GF(2)."""

import numpy as np

from episodica.resonator.decoder.solvers import Candidates, Solver
from episodica.resonator.decoder.solvers.matching import Matching
from episodica.resonator.decoder.space import SearchSpace

_MOST_UNKNOWNS = 30_000
_MOST_MATCHED = 3  # codebooks that are left to meet in the middle
_SPARE_BITS = 192  # equations beyond the number of unknowns, which give the matched codebooks their keys
_MARGIN_BITS = 10
_ATTEMPTS = 6  # of matching, which can lose a noise-free term to a full bucket
_WORD = np.dtype("<u8")


class Elimination(Solver):
    """Solves for one bipolar term by Gaussian elimination, in time cubic in the number of codewords.

    It eliminates the smaller codebooks, solves the rest by `Matching`, and then substitutes back to find the
    eliminated factors, last to first.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    seed : int
        Seeds the search.
    """

    name = "elimination"

    def __init__(self, space: SearchSpace, seed: int) -> None:
        super().__init__(space, seed)
        self._order = sorted(space.factors, key=space.sizes.__getitem__)
        factors = len(self._order)
        cuts = range(max(1, factors - _MOST_MATCHED), factors) or range(1)
        feasible = [cut for cut in cuts if self._leaves_enough(cut)]
        self._cut = min(feasible or cuts, key=self._nanoseconds)
        # A row is combined with another once for every eight unknowns, and about half the rows are left.
        eliminating = self._unknowns(self._cut) // 16
        self.least_budget = self.default_budget = (
            eliminating + _ATTEMPTS * self._matching(self._cut).least_budget
        )
        self.nanoseconds = self._nanoseconds(self._cut) / self.least_budget

    def suits(self, targets: np.ndarray) -> np.ndarray:
        """Return whether each target could be one term with every sign right, by its components' sizes."""
        sizes = np.abs(targets)
        return sizes.std(axis=1) < 0.35 * sizes.mean(axis=1)

    def why_unusable(self) -> str:
        """Refuse codebooks that are not two-valued, or that give too many unknowns."""
        if not self.space.is_signs:
            return "it needs two-valued codebooks"
        if not self._leaves_enough(self._cut):
            return "it needs fewer codewords than dimensions"
        too_many = self._unknowns(self._cut) > _MOST_UNKNOWNS
        return f"it eliminates at most {_MOST_UNKNOWNS:,} codewords" if too_many else ""

    def propose(self, targets: np.ndarray, budget: int, threads: int) -> Candidates:
        """Propose the solution of each target's linear system."""
        eliminated, matched = self._order[: self._cut], self._order[self._cut :]
        columns = np.random.default_rng(self.seed).permutation(self.space.width)
        columns = np.sort(columns[: self._unknowns(self._cut) + _SPARE_BITS])
        codebooks = [_packed(self.space.codebooks[f], columns) for f in self._order]
        # Measured from its first row, each codebook has one unknown fewer.
        origin = np.bitwise_xor.reduce([codebook[0] for codebook in codebooks])
        rows = np.concatenate(
            [*(codebook ^ codebook[0] for codebook in codebooks), _packed(targets, columns) ^ origin]
        )
        ends = np.cumsum([len(codebook) for codebook in codebooks])
        # Rows are counted from the end, since elimination removes those at the start.
        starts = dict(zip(self._order, ends - list(map(len, codebooks)) - len(rows), strict=True))

        # Before each codebook is eliminated, every remaining row is hashed to a key for substituting back.
        stages = []
        for factor in eliminated:
            stages.append(np.bitwise_xor.reduce(rows, axis=1))
            rows = _eliminate(rows, self.space.sizes[factor])

        indices = np.empty((len(targets), len(codebooks)), np.intp)
        *reduced, wanted = np.split(_unpacked(rows), np.cumsum([self.space.sizes[f] for f in matched]))
        matching = Matching(SearchSpace(reduced, wanted.shape[1]), self.seed)
        indices[:, matched] = matching.propose(
            wanted.astype(np.float32), _ATTEMPTS * matching.least_budget, threads
        ).indices
        chosen = [np.arange(-len(targets), 0), *(starts[f] + indices[:, f] for f in matched)]
        for factor, keys in zip(eliminated[::-1], stages[::-1], strict=True):
            order = np.argsort(keys[: self.space.sizes[factor]], kind="stable")
            slots = np.searchsorted(keys[order], np.bitwise_xor.reduce(keys[chosen]))
            indices[:, factor] = order.take(slots, mode="wrap")
            chosen.append(starts[factor] + indices[:, factor])
        return Candidates(indices, np.full(len(targets), self.least_budget))

    def _unknowns(self, cut: int) -> int:
        return sum(self.space.sizes[f] - 1 for f in self._order[:cut])

    def _matching(self, cut: int) -> Matching:
        return Matching(self.space.of(self._order[cut:]), self.seed)

    def _leaves_enough(self, cut: int) -> bool:
        """Whether the equations that are left can tell the matched combinations apart."""
        needed = self._matching(cut).space.combinations.bit_length() + _MARGIN_BITS
        return self._unknowns(cut) + needed <= self.space.width

    def _nanoseconds(self, cut: int) -> float:
        unknowns = self._unknowns(cut)
        return (
            15_000 * unknowns
            + unknowns**2 * self.space.codewords / 900
            + self._matching(cut).attempt_nanoseconds
        )


def _unpacked(rows: np.ndarray) -> np.ndarray:
    """Unpack rows to signs, without the columns that elimination has cleared, but with one at least."""
    bits = np.unpackbits(rows.view(np.uint8), axis=1).view(np.int8)
    kept = bits.any(axis=0)
    kept[-1] = True
    return 1 - 2 * bits.compress(kept, axis=1)


def _packed(signs: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Pack some columns' signs, measured from the first so that a vector and its negative are the same."""
    is_negative = signs.take(columns, axis=1) < 0
    bits = np.packbits(is_negative ^ is_negative[:, :1], axis=1, bitorder="little")
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(_WORD)


def _eliminate(rows: np.ndarray, count: int) -> np.ndarray:
    """Reduce the later rows by the first `count`, eight at a time (the method of the four Russians)."""
    cleared = 0  # the columns that are zero in every later row
    for first in range(0, count, 8):
        block, rows = np.split(rows, [min(8, count - first)])
        pivots = _echelon(block)
        sums = np.zeros((1 << len(pivots), rows.shape[1]), _WORD)
        choice = np.zeros(len(rows), np.uint8)
        # Reading down a column misses the cache at every row, and the pivots share a few words.
        strips = {word: rows[:, word].copy() for word in {column >> 6 for column in pivots}}
        for slot, (column, row) in enumerate(pivots.items()):
            words = np.frombuffer(row.to_bytes(8 * rows.shape[1], "little"), _WORD)
            np.bitwise_xor(sums[: 1 << slot], words, out=sums[1 << slot : 2 << slot])
            choice |= (strips[column >> 6].view(np.uint8)[column >> 3 & 7 :: 8] >> (column & 7) & 1) << slot
            cleared |= 1 << column
        for start in range(0, len(rows), 512):
            rows[start : start + 512] ^= sums.take(choice[start : start + 512], axis=0)
        if rows.shape[1] > 8 and not ~cleared & (1 << 512) - 1:
            rows, cleared = rows[:, 8:].copy(), cleared >> 512
    while rows.shape[1] > 1 and not rows[:, 0].any():
        rows = rows[:, 1:]
    return np.ascontiguousarray(rows)


def _echelon(block: np.ndarray) -> dict[int, int]:
    """Bring a few rows to reduced echelon form, and return each as an integer under its pivot column."""
    pivots: dict[int, int] = {}
    for words in block:
        row = int.from_bytes(words.tobytes(), "little")
        for column, other in pivots.items():
            if row >> column & 1:
                row ^= other
        if row:
            lowest = row & -row
            pivots = {column: other ^ row if other & lowest else other for column, other in pivots.items()}
            pivots[lowest.bit_length() - 1] = row
    return pivots
