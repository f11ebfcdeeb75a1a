"""The compiled inner loop of the pooled solver, on packed bits.

A vector is one plane of sign bits, or two for the signs of its real and imaginary parts. Every compiled
function is in this file, because numba's disk cache does not notice edits to any other.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from episodica.resonator.decoder.solvers.compiling import compiled, inlined

PARTS = 8  # a pool above POOL_Z is tested in this many parts, and a part above PART_Z row by row
POOL_Z = 2.2
NEGATIVE_POOL_Z = 2.9  # negative weights are rare, so fewer pools are opened for them
PART_Z = 3.2
_QUERIES = 32  # compared with one tile while it is in the first-level cache


def _popcount(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


count_ones: Any = intrinsic(_popcount)


@inlined
def _unbind(vector: np.ndarray, key: np.ndarray, out: np.ndarray, is_complex: bool) -> None:
    if is_complex:  # a turn by a multiple of 90 degrees swaps and negates the two parts
        half = len(vector) // 2
        for w in range(half):
            real, imaginary = vector[w], vector[half + w]
            swap = (key[w] ^ key[half + w]) & (real ^ imaginary)
            out[w], out[half + w] = real ^ swap ^ key[half + w], imaginary ^ swap ^ key[w]
    else:
        for w in range(len(vector)):
            out[w] = vector[w] ^ key[w]


@inlined
def _unbind_keys(
    target: np.ndarray, keys: np.ndarray, step: np.ndarray, out: np.ndarray, is_complex: bool
) -> None:
    for w in range(len(target)):
        out[w] = target[w]
    for k in range(1, len(step)):
        _unbind(out, keys[step[k]], out, is_complex)


@inlined
def _distance(first: np.ndarray, second: np.ndarray, mask: np.ndarray, flip: Any) -> int:
    """Return a Hamming distance, to the negative of `second` if every bit of `flip` is set."""
    total = np.uint64(0)
    for w in range(len(mask)):
        total += count_ones((first[w] ^ second[w] ^ flip) & mask[w])
    return np.int64(total)  # type: ignore[return-value]


@inlined
def _distances(query: np.ndarray, tile: np.ndarray, mask: np.ndarray, out: np.ndarray) -> None:
    """Write a query's Hamming distance to each column of a tile. Vector lanes run across the columns."""
    for i in range(len(out)):
        out[i] = 0
    for w in range(0, len(mask), 4):
        q0, q1, q2, q3 = query[w], query[w + 1], query[w + 2], query[w + 3]
        m0, m1, m2, m3 = mask[w], mask[w + 1], mask[w + 2], mask[w + 3]
        t0, t1, t2, t3 = tile[w], tile[w + 1], tile[w + 2], tile[w + 3]
        for i in range(len(out)):
            out[i] += (count_ones((t0[i] ^ q0) & m0) + count_ones((t1[i] ^ q1) & m1)) + (
                count_ones((t2[i] ^ q2) & m2) + count_ones((t3[i] ^ q3) & m3)
            )


@inlined
def _nearest_member(
    query: np.ndarray, mask: np.ndarray, pool: int, levels: tuple[np.ndarray, ...], limit: float, flip: Any
) -> tuple[int, int]:
    """Return the distance and number of a pool's nearest codeword, in the parts within the limit."""
    pools, parts, members = levels
    least, nearest = 64 * len(mask), 0
    for part in range(pool, len(parts), len(pools)):
        if _distance(query, parts[part], mask, flip) < limit:
            for member in range(part, len(members), len(parts)):
                distance = _distance(query, members[member], mask, flip)
                if distance < least:
                    least, nearest = distance, member
    return least, nearest


@compiled
def search(
    targets: np.ndarray,
    masks: np.ndarray,
    levels: tuple[np.ndarray, ...],
    scanned: np.ndarray,
    tiles: np.ndarray,
    keys: np.ndarray,
    steps: np.ndarray,
    is_complex: bool,
    threshold: float,
    scratch: np.ndarray,
    distances: np.ndarray,
    z_scores: np.ndarray,
    best: np.ndarray,
) -> None:
    """Take a run of steps for each target, until a combination's z-score reaches the threshold.

    Parameters
    ----------
    targets, masks : ndarray, shape (batch, words)
        The targets' signs, and which of them count.
    levels : tuple[ndarray, ...]
        The packed pools, their parts, and their members.
    scanned : ndarray, shape (n, words)
        The codebook that each step runs through.
    tiles : ndarray
        The same codebook, transposed in pieces.
    keys : ndarray
        The rows of the other codebooks.
    steps : ndarray, shape (steps, codebooks - 1)
        For each step, a pool's number and then the rows of `keys` to unbind.
    is_complex : bool
        Whether a vector has two planes.
    threshold : float
        The z-score at which a target is done.
    scratch, distances : ndarray
        Working space.
    z_scores : ndarray, shape (batch,)
        Receives each target's best absolute z-score.
    best : ndarray, shape (batch, 3)
        Receives the step, pool member and scanned row of that score.
    """
    pools, queries, rests, unbound = levels[0], scratch[:_QUERIES], scratch[_QUERIES:], scratch[-1]
    for t in range(len(targets)):
        mask = masks[t]
        bits = 0.0
        for word in mask:
            bits += count_ones(word)
        middle, sigma = bits / 2, np.sqrt(bits) / 2
        near, far = (
            np.uint64(max(0.0, middle - POOL_Z * sigma)),
            np.uint64(middle + NEGATIVE_POOL_Z * sigma + 1),
        )
        for first in range(0, len(steps), _QUERIES):
            count = min(_QUERIES, len(steps) - first)
            for s in range(count):
                _unbind_keys(targets[t], keys, steps[first + s], rests[s], is_complex)
                _unbind(rests[s], pools[steps[first + s, 0]], queries[s], is_complex)
            for slot in range(len(tiles) * count):
                tile, s = divmod(slot, count)
                _distances(queries[s], tiles[tile], mask, distances)
                start = tile * len(distances)
                for i in range(min(len(distances), len(scanned) - start)):
                    if not near < distances[i] < far:
                        flip = np.uint64(0) - np.uint64(distances[i] >= far)
                        _unbind(rests[s], scanned[start + i], unbound, is_complex)
                        pool = steps[first + s, 0]
                        least, member = _nearest_member(
                            unbound, mask, pool, levels, middle - PART_Z * sigma, flip
                        )
                        if (middle - least) / sigma > z_scores[t]:
                            z_scores[t] = (middle - least) / sigma
                            best[t, 0], best[t, 1], best[t, 2] = first + s, member, start + i
            if z_scores[t] >= threshold:
                break
