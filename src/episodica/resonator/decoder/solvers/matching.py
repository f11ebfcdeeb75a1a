"""The matching solver, a meet-in-the-middle search for noise-free input.

A few components of a vector make a 64-bit key, on which binding is one machine operation: XOR for signs, and
the sum of four 16-bit angles for phases. The keys of some factors' bindings are put in a table. Each
combination of the other factors is unbound from the target's key, and looked up there.
"""

import math
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from episodica.resonator.decoder.solvers import Candidates, ExactSolver
from episodica.resonator.decoder.space import SearchSpace

_MOST_ENTRIES = 2**23
_MOST_LOOKUPS = 2 * 10**9
_CHUNK = 2**15
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_ENTRY_BITS = np.uint64(24)  # the table sorts each entry's number below the top of its hash
_CELL = np.uint64(0xFE00_FE00_FE00_FE00)  # an angle's top seven bits
_SLACK = 16  # how far rounding may move an angle, in 65,536ths of a turn
_COLLISIONS = 4  # the entries that one lookup tries


class _Table(NamedTuple):
    """A sorted hash table of the keys of some factors' combinations.

    Attributes
    ----------
    marks : ndarray
        Which hashes may be in the table. This filter fits the cache, and spares most lookups.
    entries : ndarray
        Each combination's hash in the top bits, and its number in the bottom ones.
    checks : ndarray
        Each combination's second key, which confirms a match.
    """

    marks: np.ndarray
    entries: np.ndarray
    checks: np.ndarray


class Matching(ExactSolver):
    """Finds one noise-free term in any algebra, in time that grows with about the square root of M.

    Parameters
    ----------
    space : SearchSpace
        The codebooks.
    seed : int
        Seeds the search.
    """

    name = "matching"

    def __init__(self, space: SearchSpace, seed: int) -> None:
        super().__init__(space, seed)
        self._bind: np.ufunc = np.add if space.is_complex else np.bitwise_xor
        self._unbind: np.ufunc = np.subtract if space.is_complex else np.bitwise_xor
        room = min(_MOST_ENTRIES, max(2**17, 4 * math.isqrt(space.combinations), *space.sizes))
        self._tabled, others = self._fill(sorted(space.factors, key=lambda f: -space.sizes[f]), room)
        self._inner, self._outer = self._fill(others, max(_CHUNK, *space.sizes))
        self._lookups = self._count(others)
        self.least_budget = self.default_budget = self.iterations_for(self._lookups)
        self.nanoseconds = 100 * self._count(self._tabled) + 4 * self._lookups

    def why_unusable(self) -> str:
        """Refuse a space that needs too many lookups."""
        return f"it makes at most {_MOST_LOOKUPS:.0e} lookups" if self._lookups > _MOST_LOOKUPS else ""

    def propose(self, targets: np.ndarray, budget: int, threads: int) -> Candidates:
        """Propose the first combination whose two keys both match each target's."""
        indices = np.zeros((len(targets), len(self.space.sizes)), np.intp)
        candidates = Candidates(indices, np.full(len(targets), self.least_budget))
        if (table := self._table) is None:
            return candidates
        keys, inner, outer = self._keys(targets), self._all_keys(self._inner), self._all_keys(self._outer)
        waiting, first = np.arange(len(targets)), 0
        while len(waiting) and first < outer.shape[1]:
            step = max(1, _CHUNK // (len(waiting) * inner.shape[1]))
            queries = self._unbind(keys[:, waiting, None], outer[:, None, first : first + step])
            target, far, near, entry = self._look_up(table, queries, inner)
            if len(target):
                matched, earliest = np.unique(target, return_index=True)
                for factors, flat in (self._outer, first + far), (self._inner, near), (self._tabled, entry):
                    sizes = [self.space.sizes[f] for f in factors]
                    for factor, column in zip(
                        factors, np.unravel_index(flat[earliest], [*sizes, 1]), strict=False
                    ):
                        indices[waiting[matched], factor] = column
                waiting = np.delete(waiting, matched)
            first += step
        return candidates

    def _look_up(self, table: _Table, queries: np.ndarray, inner: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return each match's target, outer combination, inner combination and table entry."""
        hashes = self._hash(self._unbind(queries[0, ..., None], inner[0]))
        marked = np.flatnonzero(table.marks.take(_top(hashes, len(table.marks))))
        prefixes = hashes.ravel()[marked] >> _ENTRY_BITS
        starts = np.searchsorted(table.entries, prefixes << _ENTRY_BITS)
        present = table.entries.take(starts, mode="clip") >> _ENTRY_BITS == prefixes
        tried = table.entries.take(starts[present, None] + np.arange(_COLLISIONS), mode="clip")
        entry = (tried & (1 << _ENTRY_BITS) - 1).astype(np.intp).ravel()
        target, far, near = np.unravel_index(marked[present].repeat(_COLLISIONS), hashes.shape)
        gap = self._unbind(self._unbind(queries[1, target, far], inner[1, near]), table.checks[entry])
        if self.space.is_complex:
            gap = (gap.view(np.uint16) + 4 * _SLACK > 8 * _SLACK).reshape(-1, 4).any(axis=1)
        return tuple(column[gap == 0] for column in (target, far, near, entry))

    @cached_property
    def _table(self) -> _Table | None:
        """The table, or None if too many keys are equal, as happens where phases take few values."""
        keys, checks = self._all_keys(self._tabled)
        numbers = np.arange(len(keys), dtype=np.uint64)
        if self.space.is_complex:  # an angle near the edge of its cell is filed on both sides
            keys = keys - np.uint64(_SLACK * 0x0001_0001_0001_0001)
            for shift in range(0, 64, 16):
                moved = keys + np.uint64(2 * _SLACK << shift)
                crosses = np.flatnonzero((moved ^ keys) & _CELL)
                keys, numbers = np.append(keys, moved[crosses]), np.append(numbers, numbers[crosses])
        hashes = self._hash(keys)
        entries = np.sort(hashes >> _ENTRY_BITS << _ENTRY_BITS | numbers)
        if np.count_nonzero(np.diff(entries >> _ENTRY_BITS)) + 1 < len(entries) // 8:
            return None
        marks = np.zeros(max(2**20, 8 << len(keys).bit_length()), bool)
        marks[_top(hashes, len(marks))] = True
        return _Table(marks, entries, checks)

    @cached_property
    def _codebook_keys(self) -> list[np.ndarray]:
        return list(map(self._keys, self.space.codebooks))

    def _keys(self, rows: np.ndarray) -> np.ndarray:
        """Return two keys for each of n vectors, (2, n): one to look up, and one to confirm a match."""
        count = 8 if self.space.is_complex else 128
        # An HRR spectrum's first and last components are real, and so say little.
        spread = np.linspace(0, self.space.width - 1, count + 2).round().astype(int)[1:-1]
        sample = rows.take(np.concatenate([spread[::2], spread[1::2]]), axis=1)
        if self.space.is_complex:
            parts = np.round(np.angle(sample) * (2**15 / np.pi)).astype(np.int64).astype(np.uint16)
        else:
            parts = np.packbits(sample < 0, axis=1)
        return np.ascontiguousarray(parts.view(np.uint64).T)

    def _all_keys(self, factors: list[int]) -> np.ndarray:
        """Return the keys of every combination of some factors, with the last one changing fastest."""
        return reduce(
            lambda keys, f: self._bind(keys[:, :, None], self._codebook_keys[f][:, None]).reshape(2, -1),
            factors,
            np.zeros((2, 1), np.uint64),
        )

    def _hash(self, keys: np.ndarray) -> np.ndarray:
        """Hash keys in place."""
        if self.space.is_complex:
            keys &= _CELL
            keys >>= np.uint64(9)
        keys *= _SCRAMBLE
        return keys

    def _count(self, factors: list[int]) -> int:
        return math.prod(self.space.sizes[f] for f in factors)

    def _fill(self, factors: list[int], room: int) -> tuple[list[int], list[int]]:
        """Split factors into those whose combinations fit `room`, taken in order, and the rest."""
        taken: list[int] = []
        for factor in factors:
            if self._count([*taken, factor]) <= room:
                taken.append(factor)
        return taken, [factor for factor in factors if factor not in taken]


def _top(hashes: np.ndarray, count: int) -> np.ndarray:
    """Return the top bits of each hash as an index below `count`, which is a power of two."""
    return (hashes >> np.uint64(65 - count.bit_length())).view(np.int64)
