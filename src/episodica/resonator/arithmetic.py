"""The tuned kernels of a resonator's steps, on estimates held as floats or, if they are signs, as bits.

tests/resonator/reference_rules.py has the plain equations, and a test holds these kernels to them.
"""

from itertools import cycle

import numpy as np

from episodica.resonator.inputs import are_signs
from episodica.resonator.rules import Original, Rule

TOLERANCE = 1e-3
"""A trial has converged when no component of an estimate moves this far."""

_FIRST_COMPONENTS = 16  # comparing this many components rules out nearly every unconverged trial
_CACHED_WORDS = 1 << 16
_FEW_ROWS = 6  # a codebook this small has far fewer distinct columns than components
_LARGEST_COMPONENT = 16  # above it, a bundle needs so many bit planes that floats are faster


class FloatArithmetic:
    """A resonator's steps in single precision, for any rule.

    A complex vector is viewed as 2 D real numbers, whose dot product is Re[x' y].

    Parameters
    ----------
    codebooks : list[ndarray]
        One (n, D) array for each factor, in float32 or complex64.
    rule : Rule
        The update rule.
    trials : int, default 0
        The most trials in a step. Steps reuse buffers of that size, since the C library hands large freed
        arrays back to the system, and faulting them in again can take longer than the arithmetic.
    """

    def __init__(self, codebooks: list[np.ndarray], rule: Rule, trials: int = 0) -> None:
        self.rule = rule
        self.dtype, self.dimension = codebooks[0].dtype, codebooks[0].shape[1]
        self.codebooks_as_real = [book.view(np.float32) for book in codebooks]
        self.starts = [self.pack(rule.start(book.mean(axis=0, keepdims=True))) for book in codebooks]
        # Rows that lie a multiple of 4 KiB apart evict each other from the cache, and take 4 times as long.
        self._width = self.codebooks_as_real[0].shape[1]
        self._stride = self._width if self._width % 1024 else self._width + 16
        # There are two buffers for each factor's estimates, the last and the next, and one for its bindings.
        buffers = np.empty((3, len(codebooks), trials * self._stride), np.float32)
        self._sums, self._bindings = [cycle(pair) for pair in buffers[:2].swapaxes(0, 1)], buffers[2]

    def pack(self, estimates: np.ndarray) -> np.ndarray:
        """Put estimates, (batch, D), in the form in which this arithmetic holds them."""
        return np.ascontiguousarray(estimates, self.dtype)

    def inverse(self, estimates: np.ndarray) -> np.ndarray:
        """Return what unbinds each of the packed estimates."""
        return self.pack(self.rule.inverse(estimates))

    def bind(self, x: np.ndarray, y: np.ndarray, buffer: int) -> np.ndarray:
        """Bind two packed arrays, into the buffer of that number."""
        room = self._bindings[buffer, : len(x) * self._width]
        return np.multiply(x, y, out=room.view(self.dtype).reshape(x.shape) if room.size else None)

    def pack_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """Put the vectors to factorize in a form that binds with packed estimates."""
        return vectors

    def dots(self, factor: int, queries: np.ndarray) -> np.ndarray:
        """Return each packed query's dot product with each of a factor's codewords: (batch, n)."""
        # BLAS is twice as fast in this order when the codebook is small.
        return (self.codebooks_as_real[factor] @ queries.view(np.float32).T).T

    def superpose(self, factor: int, dots: np.ndarray) -> np.ndarray:
        """Sum a factor's codewords under the weights that the rule gives them: (batch, D)."""
        weights = np.asarray(self.rule.weigh(dots, self.dimension), np.float32)
        room = next(self._sums[factor])[: len(dots) * self._stride]
        padded = room.reshape(len(dots), -1) if room.size else np.empty((len(dots), self._stride), np.float32)
        return np.matmul(weights, self.codebooks_as_real[factor], out=padded[:, : self._width]).view(
            self.dtype
        )

    def estimate(self, factor: int, dots: np.ndarray) -> np.ndarray:
        """Return a factor's next packed estimates, from the queries' dot products."""
        return self.pack(self.rule.activate(self.superpose(factor, dots)))

    def converged_rows(self, old: list[np.ndarray], new: list[np.ndarray]) -> np.ndarray:
        """Return the trials in which no factor's estimate has moved."""
        rows = np.arange(len(new[0]))
        for part in (slice(_FIRST_COMPONENTS), slice(None)):
            for before, after in zip(old, new, strict=True):
                if rows.size:
                    rows = rows[np.abs(after[rows, part] - before[rows, part]).max(axis=1) < TOLERANCE]
        return rows


class BitArithmetic(FloatArithmetic):
    """The original rule's steps on packed bits, for bipolar codebooks and vectors of small integers.

    A set bit stands for -1, so binding is XOR. Packed arrays have the shape (batch, planes, 64-bit words). An
    estimate is one plane of signs, and a bundle is a weighted sum of a few planes.

    Parameters
    ----------
    codebooks : list[ndarray]
        One (n, D) array of signs for each factor.
    rule : Rule
        The original rule.
    scales : ndarray, shape (planes,)
        The weight of each plane of a bundle.
    """

    def __init__(self, codebooks: list[np.ndarray], rule: Rule, scales: np.ndarray) -> None:
        super().__init__(codebooks, rule)
        self.scales = scales
        self.words = [self.pack(book)[:, 0].T.copy() for book in codebooks]
        self._columns = [self._by_column(book) if len(book) <= _FEW_ROWS else None for book in codebooks]

    def _by_column(self, book: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """List each column of n signs, (n, 2ⁿ), and the components that have it, as 16 bits to a float."""
        numbers = np.arange(2 ** len(book))
        columns = (1 - 2 * (numbers >> np.arange(len(book))[:, None] & 1)).astype(np.float32)
        places = self.pack(len(book) - 1 - columns.T @ book)  # negative only where all n signs agree
        return columns, places[:, 0].view(np.uint16).astype(np.float32)

    def pack(self, estimates: np.ndarray) -> np.ndarray:
        """Pack the signs of estimates, (batch, D), into one plane."""
        packed = np.zeros((len(estimates), 1, -(-self.dimension // 64) * 8), np.uint8)
        packed[:, 0, : -(-self.dimension // 8)] = np.packbits(estimates < 0, axis=1, bitorder="little")
        return packed.view(np.uint64)

    def inverse(self, estimates: np.ndarray) -> np.ndarray:
        """Return the estimates, since a vector of signs is its own inverse."""
        return estimates

    def bind(self, x: np.ndarray, y: np.ndarray, buffer: int) -> np.ndarray:
        """Bind two packed arrays by XOR."""
        return np.bitwise_xor(x, y, order="F")  # with the batch innermost, as `dots` wants it

    def pack_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """Split vectors of small integers into the planes of signs that add up to them."""
        rest, planes = vectors.astype(np.int8), []
        for scale in self.scales.astype(np.int8):
            planes.append(self.pack(rest))
            rest -= scale * (rest >> 7 | 1)  # its sign, with +1 for zero
        return np.concatenate(planes, axis=1)

    def dots(self, factor: int, queries: np.ndarray) -> np.ndarray:
        """Return the dot products with a factor's codewords, from Hamming distances: (batch, n)."""
        batch, planes, words = queries.shape
        dots = self.dimension - 2 * _distances(
            self.words[factor], np.ascontiguousarray(queries.T).reshape(words, -1)
        )
        return (dots if planes == 1 else self.scales @ dots.reshape(-1, planes, batch)).T

    def estimate(self, factor: int, dots: np.ndarray) -> np.ndarray:
        """Return a factor's next packed estimates: the signs of the weighted sum."""
        if (by_column := self._columns[factor]) is None:
            return self.pack(self.superpose(factor, dots))
        # Components with the same column get the same sign. No two columns share a bit, so a sum joins them.
        columns, places = by_column
        is_negative = self.rule.weigh(dots, self.dimension) @ columns < 0
        return (is_negative.astype(np.float32) @ places).astype(np.uint16).view(np.uint64)[:, None]

    def converged_rows(self, old: list[np.ndarray], new: list[np.ndarray]) -> np.ndarray:
        """Return the trials in which no bit has changed."""
        return np.flatnonzero((np.concatenate(old, axis=1) == np.concatenate(new, axis=1)).all(axis=(1, 2)))


def arithmetic_for(
    vectors: np.ndarray, codebooks: list[np.ndarray], rule: Rule, trials: int
) -> FloatArithmetic:
    """Choose packed bits where the rule and the input allow them, and floats otherwise."""
    # This is not isinstance, since a subclass may change a step that BitArithmetic has built in.
    if type(rule) is Original and all(map(are_signs, codebooks)) and (scales := _scales(vectors)) is not None:
        return BitArithmetic(codebooks, rule, scales)
    # A rule that keeps a state may hold on to the arrays that it is given, so they cannot be reused.
    return FloatArithmetic(codebooks, rule, trials if rule.deterministic else 0)


def _scales(vectors: np.ndarray) -> np.ndarray | None:
    """Return the weights of the planes of signs that add up to the vectors, or None if a few cannot."""
    largest = max(vectors.max(initial=1), -vectors.min(initial=1))
    if largest > _LARGEST_COMPONENT or not np.array_equal(whole := vectors.astype(np.int8), vectors):
        return None
    odd = whole & 1
    if odd.any() and not odd.all():
        return None
    # Signs times 4, 2 and 1 add up to any odd number from -7 to 7. One more 1 gives the even ones.
    powers = [2**power for power in reversed(range(max(int(largest) - (not odd.any()), 1).bit_length()))]
    return np.array(powers if odd.any() else [*powers, 1], np.float32)


def _distances(entries: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Return the Hamming distances, (n, batch), between (words, n) and (words, batch) arrays of bits."""
    if entries.shape[1] > queries.shape[1]:  # the longer axis is the faster one to have innermost
        return _distances(queries, entries).T
    total = np.zeros((entries.shape[1], queries.shape[1]), np.float32)
    step = min(max(_CACHED_WORDS // total.size, 3), 512)  # at most 512, so that a sum fits 16 bits
    for first in range(0, len(entries), step):
        words = slice(first, first + step)
        counts = np.bitwise_count(entries[words, :, None] ^ queries[words, None])
        total += counts.astype(np.uint16).sum(0, dtype=np.uint16)  # faster than widening within the sum
    return total
