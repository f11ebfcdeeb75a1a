"""Reads the callers' codebooks and vectors, for `resonate`, `factorize` and the Hopfield networks."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from episodica.errors import InputError
from episodica.vsa import block
from episodica.vsa.checks import as_array

Algebra = Literal["bipolar", "fhrr", "hrr", "block"]

_CHUNK = 2**19  # numbers that fit a core's cache
_SAMPLE_ROWS = 16
_SPECTRUM_WIDTH = 1024  # torchhd's block codes get as many harmonics of each block as fit this width
_LIGHT_TAILS = 2.4  # a kurtosis between the uniform distribution's 1.8 and the normal one's 3

# The classes by which torchhd's tensors and nengo-spa's vocabularies name their algebra.
_DECLARED: dict[str, Algebra] = {"MAPTensor": "bipolar", "HRRTensor": "hrr", "HrrAlgebra": "hrr"}
_UNSUPPORTED = {"VTBTensor": "VTB", "VtbAlgebra": "VTB", "TvtbAlgebra": "TVTB"}


@dataclass(frozen=True)
class Codebooks:
    """Codebooks that have been checked, with their algebra.

    Attributes
    ----------
    arrays : list[ndarray]
        One (n, D) array for each factor. Two-valued ones have become int8 signs.
    algebra : Algebra
        The algebra that was named, or else the likeliest.
    other_algebra : Algebra or None
        A second one that the codebooks would suit, if none was named.
    is_two_valued : bool
        Whether every codebook held two values only.
    has_bits : bool
        Whether the codebooks held bits. XOR and XNOR then give terms of opposite sign.
    scale : float
        The size of a binding's components in the caller's units, where the codebooks have become signs.
    blocks : int
        The number of blocks of a block code.
    modulus : int
        A block's length, where a vector lists each block's active place as torchhd's do, and otherwise 0.
    """

    arrays: list[np.ndarray]
    algebra: Algebra
    other_algebra: Algebra | None = None
    is_two_valued: bool = False
    has_bits: bool = False
    scale: float = 1.0
    blocks: int = 1
    modulus: int = 0

    @property
    def dimension(self) -> int:
        """D, the number of components of a vector."""
        return self.arrays[0].shape[1]

    @property
    def block_length(self) -> int:
        """The number of places in each block of a block code."""
        return self.modulus or self.dimension // self.blocks

    def read_vectors(self, vectors: Any) -> tuple[np.ndarray, bool]:
        """Check vectors against the codebooks. Return them, (..., D), and whether they are read as bits."""
        _library_class(vectors)
        array = as_array(vectors, "the vectors")
        if not array.ndim or not array.shape[-1]:
            raise InputError(f"The vectors must have shape (..., D), and have {array.shape}.")
        if array.shape[-1] != self.dimension:
            raise InputError(
                f"Codebook 0 has shape {self.arrays[0].shape}, and needs (n, {array.shape[-1]})."
            )
        if array.dtype.kind == "c" and self.algebra != "fhrr":
            raise InputError(
                f"The vectors are complex, which {self.algebra} is not. Use one algebra for all."
            )
        if getattr(_first(vectors), "block_size", self.modulus) != self.modulus:
            raise InputError("The vectors and the codebooks must be torchhd tensors of one block size.")
        _require_finite(array, "the vectors")
        # A binding of signs would have negative components.
        are_bits = self.algebra == "bipolar" and array.size > 0 and 0 <= array.min() < array.max()
        return array, self.has_bits or bool(are_bits)

    def elementwise(self, vectors: np.ndarray) -> np.ndarray:
        """Transform floats, (batch, D), so that binding multiplies their components or their spectra."""
        if self.algebra == "hrr":
            return np.fft.rfft(vectors)
        if self.algebra != "block":
            return vectors.astype(np.complex64, copy=False) if self.algebra == "fhrr" else vectors
        if self.modulus:
            harmonics = np.arange(1, 1 + min(self.modulus // 2, max(1, _SPECTRUM_WIDTH // self.blocks)))
            roots = np.exp(-2j * np.pi / self.modulus * np.arange(self.modulus)).astype(np.complex64)
            spectra = roots[vectors.astype(np.intp)[..., None] * harmonics % self.modulus]
        else:  # a block's sum, its first term, is the same in every codeword
            spectra = np.fft.rfft(block.split(vectors, self.blocks))[..., 1:]
        return np.ascontiguousarray(spectra.reshape(len(vectors), self.blocks * spectra.shape[-1]))


class _Signs(NamedTuple):
    """A two-valued codebook as int8 signs, with the lower and the higher value that it had."""

    signs: np.ndarray
    low: float
    high: float


def read_codebooks(codebooks: Any, algebra: Algebra | None, blocks: int | None = None) -> Codebooks:
    """Check codebooks, infer their algebra, and turn two-valued ones into signs.

    Parameters
    ----------
    codebooks : Iterable or Mapping
        One (n, D) array for each factor. A factor that is known may be its one row, (D,).
    algebra : Algebra or None
        By default it is inferred from the codebooks.
    blocks : int, optional
        The number of blocks of a block code. By default it is inferred too.

    Returns
    -------
    Codebooks
        The codebooks.

    Raises
    ------
    InputError
        If a shape, a value or the algebra does not fit.
    """
    _require_algebra(algebra, blocks)
    given = list(named_codebooks(codebooks).values())
    declared = [_DECLARED[name] for name in map(_library_class, given) if name in _DECLARED]
    arrays = _as_tables(given)
    if moduli := {getattr(_first(codebook), "block_size", 0) for codebook in given} - {0}:
        if len(moduli) > 1 or algebra not in (None, "block"):
            raise InputError("torchhd's BSBC, MCR and CGR tensors are block codes, and need one block size.")
        return Codebooks(arrays, "block", blocks=arrays[0].shape[1], modulus=moduli.pop())
    if any(map(np.iscomplexobj, arrays)):
        if algebra not in (None, "fhrr") or blocks:
            raise InputError(f"A codebook is complex, which {algebra or 'block'} is not. Use one algebra.")
        algebra = "fhrr"
    algebra = algebra or ("block" if blocks is not None else declared[0] if declared else None)
    if algebra in (None, "block") and (blocks := _count_blocks(arrays) if blocks is None else blocks):
        algebra = "block"
    if algebra in (None, "bipolar") and (two_valued := _as_two_valued(arrays)):
        return two_valued
    for index, array in enumerate(arrays):
        _require_finite(array, f"codebook {index}")
    if algebra == "block" and (not blocks or block.block_length(arrays[0].shape[1], blocks) < 2):
        raise InputError("Give the number of blocks, as in blocks=8. Each needs two places or more.")
    return Codebooks(arrays, algebra, blocks=blocks or 1) if algebra else _as_many_valued(arrays)


def named_codebooks(codebooks: Any) -> dict[Any, Any]:
    """Return each codebook under its name, which in a list is its position."""
    if not isinstance(codebooks, Iterable):
        raise InputError(f"The codebooks must be a list or a dict of (n, D) arrays, and are {codebooks!r}.")
    return dict(codebooks if isinstance(codebooks, Mapping) else enumerate(codebooks))


def as_floats(vectors: np.ndarray, are_bits: bool) -> np.ndarray:
    """Convert vectors, (batch, D), to floating point, and any bits to signs."""
    vectors = vectors.astype(np.result_type(vectors, np.float32), copy=False)
    return _bits_to_signs(vectors) if are_bits else vectors


def are_signs(array: np.ndarray) -> bool:
    """Return whether an array holds only +1 and -1."""
    return not np.iscomplexobj(array) and bool((np.abs(array) == 1).all())


def row_chunks(array: np.ndarray, size: int = _CHUNK) -> Iterator[slice]:
    """Split an array's rows into slices that each fit a core's cache."""
    step = max(1, size // array.shape[1])
    return (slice(first, first + step) for first in range(0, len(array), step))


def largest_size(array: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Return the largest absolute real or imaginary part, without copying. Any NaN gives NaN."""
    if np.iscomplexobj(array):
        array = np.ascontiguousarray(array).view(array.real.dtype)
    extremes = [extreme(array, axis, keepdims=True, initial=0) for extreme in (np.min, np.max)]
    return np.abs(np.array(extremes, float)).max(axis=0)


def _require_finite(array: np.ndarray, name: str) -> None:
    if (
        array.dtype.kind in "fc"
        and not np.isfinite(largest_size(array) if array.size > _CHUNK else array).all()
    ):
        raise InputError(f"There is NaN or infinity in {name}.")


def _require_algebra(algebra: Algebra | None, blocks: int | None) -> None:
    if algebra not in (None, *get_args(Algebra)):
        raise InputError(f"There is no algebra {algebra!r}. Choose from {', '.join(get_args(Algebra))}.")
    if blocks is not None and algebra not in (None, "block"):
        raise InputError(f"Only block codes have blocks, and the algebra is {algebra}.")


def _first(vectors: Any) -> Any:
    """Return the first of a list of vectors, which shows their class, and anything else as it is."""
    return _first(vectors[0]) if isinstance(vectors, list | tuple) and vectors else vectors


def _library_class(vectors: Any) -> str:
    """Return the name of the class that tells the vectors' algebra, or refuse an unsupported one."""
    first = _first(vectors)
    name = type(getattr(first, "algebra", first)).__name__
    if name in _UNSUPPORTED:
        raise InputError(
            f"The algebra {_UNSUPPORTED[name]} is not supported, since its binding does not commute. "
            f"Use one of {', '.join(get_args(Algebra))}."
        )
    return name


def _as_tables(codebooks: list[Any]) -> list[np.ndarray]:
    """Convert codebooks to (n, D) arrays of one dimension."""
    arrays = [as_array(codebook, f"codebook {index}") for index, codebook in enumerate(codebooks)]
    if not arrays:
        raise InputError("There is no codebook. Give one for each factor.")
    tables = [array for array in arrays if array.ndim == 2]
    if not tables:
        raise InputError(f"Codebook 0 has shape {arrays[0].shape}. Give a list of (n, D) arrays.")
    dimension = tables[0].shape[1]
    for index, array in enumerate(arrays):
        if not array.size:
            raise InputError(f"Codebook {index} is empty. It needs the shape (n, D).")
        if array.ndim > 2 or array.shape[-1:] != (dimension,):
            raise InputError(f"Codebook {index} has shape {array.shape}, and needs (n, {dimension}).")
    return list(map(np.atleast_2d, arrays))


def _count_blocks(codebooks: list[np.ndarray]) -> int | None:
    """Return the most blocks that all have one sum, as those of a block code do, or None."""
    if any(codebook[0].min() < -1e-6 for codebook in codebooks):
        return None
    sample = np.concatenate([codebook[:_SAMPLE_ROWS] for codebook in codebooks]).astype(float)
    dimension = sample.shape[1]
    if not np.isfinite(sample).all() or not np.ptp(sample, axis=1).all():
        return None
    for blocks in range(dimension // 2, 1, -1):
        if dimension % blocks == 0 and np.allclose(block.split(sample, blocks).sum(axis=2), 1, atol=0.01):
            return blocks
    return None


def _as_two_valued(codebooks: list[np.ndarray]) -> Codebooks | None:
    converted = [signs for signs in takewhile(bool, map(_as_signs, codebooks)) if signs]
    if len(converted) < len(codebooks):
        return None
    has_bits = any(abs(low) != abs(high) for _, low, high in converted)
    scale = 1.0 if has_bits else math.prod(abs(high) for _, _, high in converted)
    arrays = [signs for signs, _, _ in converted]
    return Codebooks(arrays, "bipolar", is_two_valued=True, has_bits=has_bits, scale=scale)


def _as_signs(codebook: np.ndarray) -> _Signs | None:
    """Convert a codebook if it is two-valued. Bits 0 and 1 become +1 and -1, so that XOR multiplies."""
    low, high = codebook[0].min(), codebook[0].max()
    if low == high:
        low, high = codebook.min(), codebook.max()
    if not (low or high) or not np.isfinite([low, high]).all():
        return None
    are_signed = abs(float(low)) == abs(float(high))
    signs = np.empty(codebook.shape, np.int8)
    for rows in row_chunks(codebook):
        is_low, is_high = codebook[rows] == low, codebook[rows] == high
        if not (is_low | is_high).all():
            return None
        is_negative = (is_low if low < 0 else ~is_low) if are_signed else is_high
        np.bitwise_or(-is_negative.view(np.int8), 1, out=signs[rows])
    return _Signs(signs, float(low), float(high))


def _as_many_valued(codebooks: list[np.ndarray]) -> Codebooks:
    """Tell HRR codebooks from those that are bound by multiplying, such as MAP-C's or sums of signs."""
    sample = np.concatenate([codebook[:_SAMPLE_ROWS] for codebook in codebooks]).astype(float)
    has_unit_length = abs(np.hypot.reduce(sample, axis=1).mean() - 1) < 0.1
    are_whole = np.array_equal(sample, sample.round())
    squares = (sample / np.maximum(np.abs(sample).max(axis=1, keepdims=True), 1e-300)) ** 2
    kurtosis = np.median((squares**2).mean(axis=1) / np.maximum(squares.mean(axis=1) ** 2, 1e-300))
    if kurtosis < _LIGHT_TAILS or (are_whole and not has_unit_length):
        return Codebooks(codebooks, "bipolar", other_algebra="hrr")
    return Codebooks(codebooks, "hrr", other_algebra=None if has_unit_length else "bipolar")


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
