"""Validation of a factorization problem, shared by `resonate`, `factorize` and the Hopfield networks."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal, get_args

import numpy as np

from episodica.errors import InputError
from episodica.vsa.checks import as_array

Algebra = Literal["bipolar", "fhrr", "hrr"]

_CHUNK = 2**19  # numbers that fit a core's cache


@dataclass(frozen=True)
class Problem:
    """Vectors and codebooks that have been checked, with their algebra.

    Attributes
    ----------
    vectors : ndarray
        The vectors as the caller gave them, (D,) or (batch, D).
    codebooks : list[ndarray]
        One (n, D) array for each factor. Two-valued ones have become int8 signs.
    is_two_valued : bool
        Whether every codebook held two values only.
    has_bits : bool
        Whether the codebooks or the vectors held bits. XOR and XNOR then give terms of opposite sign.
    scale : float
        The size of a binding's components in the caller's units, where the codebooks have become signs.
    """

    vectors: np.ndarray
    codebooks: list[np.ndarray]
    algebra: Algebra
    is_two_valued: bool = False
    has_bits: bool = False
    scale: float = 1.0

    def signed_vectors(self, rows: slice = slice(None)) -> np.ndarray:
        """Return some of the vectors as floats, (batch, D), with any bits turned into signs."""
        vectors = np.atleast_2d(self.vectors)[rows]
        vectors = vectors.astype(np.result_type(vectors, np.float32), copy=False)
        return _bits_to_signs(vectors) if self.has_bits else vectors


def read_problem(vectors: Any, codebooks: Iterable[Any], algebra: Algebra | None) -> Problem:
    """Check a problem, infer its algebra, and turn two-valued codebooks into signs.

    Parameters
    ----------
    vectors : Any
        The vectors to take apart, (D,) or (batch, D).
    codebooks : Iterable[Any]
        One (n, D) array for each factor. Their sizes may differ.
    algebra : Algebra or None
        By default it is bipolar for two-valued codebooks, fhrr for complex ones, and otherwise hrr.

    Returns
    -------
    Problem
        The problem.

    Raises
    ------
    InputError
        If a shape, a value or the algebra does not fit.
    """
    if algebra not in (None, *get_args(Algebra)):
        raise InputError(f"There is no algebra {algebra!r}. Choose from {', '.join(get_args(Algebra))}.")
    bound, books = checked_arrays(vectors, codebooks)
    has_complex_codebooks = any(map(np.iscomplexobj, books))
    may_be_bipolar = not has_complex_codebooks and algebra in (None, "bipolar")
    levels = list(takewhile(bool, map(_two_levels, books))) if may_be_bipolar else []
    is_two_valued = len(levels) == len(books)
    algebra = algebra or ("fhrr" if has_complex_codebooks else "bipolar" if is_two_valued else "hrr")
    if algebra != "fhrr" and (has_complex_codebooks or np.iscomplexobj(bound)):
        raise InputError(f"Some of the input is complex, which {algebra} is not. Use one algebra for all.")
    if not is_two_valued:
        return Problem(bound, books, algebra, has_bits=algebra == "bipolar" and _are_bits(bound))
    signs = [_to_signs(book, *pair) for book, pair in zip(books, levels, strict=True)]
    is_binary = any(abs(low) != abs(high) for low, high in levels)
    scale = 1.0 if is_binary else math.prod(abs(high) for _, high in levels)
    return Problem(bound, signs, algebra, True, is_binary or _are_bits(bound), scale)


def checked_arrays(vectors: Any, codebooks: Iterable[Any]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Convert vectors and codebooks to arrays, and require finite values and matching shapes."""
    if not isinstance(codebooks, Iterable):
        raise InputError(f"The codebooks must be a list of (n, D) arrays, and are {codebooks!r}.")
    bound = as_array(vectors, "the vectors")
    books = [as_array(book, f"codebook {index}") for index, book in enumerate(codebooks)]
    if bound.ndim not in (1, 2) or not bound.shape[-1]:
        raise InputError(f"The vectors must have shape (D,) or (batch, D), and have {bound.shape}.")
    if not books:
        raise InputError("There is no codebook. Give one for each factor.")
    _require_finite(bound, "the vectors")
    for index, book in enumerate(books):
        if not book.size:
            raise InputError(f"Codebook {index} is empty. It needs the shape (n, {bound.shape[-1]}).")
        if book.shape[1:] != bound.shape[-1:]:
            raise InputError(f"Codebook {index} has shape {book.shape}, and needs (n, {bound.shape[-1]}).")
        _require_finite(book, f"codebook {index}")
    return bound, books


def are_signs(array: np.ndarray) -> bool:
    """Return whether an array holds only +1 and -1."""
    return not np.iscomplexobj(array) and bool((np.abs(array) == 1).all())


def row_chunks(array: np.ndarray) -> Iterator[slice]:
    """Split an array's rows into slices that each fit a core's cache."""
    step = max(1, _CHUNK // array.shape[1])
    return (slice(first, first + step) for first in range(0, len(array), step))


def largest_size(array: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Return the largest absolute real or imaginary part, without copying. Any NaN gives NaN."""
    if np.iscomplexobj(array):
        array = np.ascontiguousarray(array).view(array.real.dtype)
    extremes = [extreme(array, axis, keepdims=True, initial=0) for extreme in (np.min, np.max)]
    return np.abs(np.array(extremes, float)).max(axis=0)


def _require_finite(array: np.ndarray, name: str) -> None:
    if array.dtype.kind in "fc" and not np.isfinite(largest_size(array)).all():
        raise InputError(f"There is NaN or infinity in {name}.")


def _two_levels(codebook: np.ndarray) -> tuple[float, ...]:
    """Return the lower and the higher value of a two-valued codebook, and nothing for any other."""
    low, high = codebook.min(), codebook.max()
    chunks = (codebook[rows] for rows in row_chunks(codebook))
    fits = (low or high) and all(((chunk == low) | (chunk == high)).all() for chunk in chunks)
    return (float(low), float(high)) if fits else ()


def _to_signs(codebook: np.ndarray, low: float, high: float) -> np.ndarray:
    """Turn a two-valued codebook into int8 signs. Bits 0 and 1 become +1 and -1, so that XOR multiplies."""
    if codebook.dtype == np.int8 and (low, high) == (-1, 1):
        return np.ascontiguousarray(codebook)
    signs = np.ascontiguousarray(codebook < 0 if abs(low) == abs(high) else codebook == codebook.max()).view(
        np.int8
    )
    signs *= -2
    signs += 1
    return signs


def _are_bits(vectors: np.ndarray) -> bool:
    """Return whether vectors are bits or sums of bits, since a binding of signs would have negative parts."""
    return bool(vectors.size and 0 <= vectors.min() < vectors.max())


def _bits_to_signs(vectors: np.ndarray) -> np.ndarray:
    """Turn bits, or sums of them, into signs or sums of signs."""
    low, high = vectors.min(axis=1, keepdims=True), vectors.max(axis=1, keepdims=True)
    two_valued = ((vectors == low) | (vectors == high)).all(axis=1, keepdims=True)
    mean = vectors.mean(axis=1, keepdims=True)
    whole = (vectors == np.round(vectors)).all(axis=1, keepdims=True)  # a sum of k centres on k / 2
    middle = np.select(
        [low == high, two_valued, whole], [0.5, (low + high) / 2, np.round(2 * mean) / 2], mean
    )
    return 2 * (middle - vectors)
