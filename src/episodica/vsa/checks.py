"""Validation of the arrays that callers pass to the algebras and to the resonator networks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from episodica.errors import InputError

Seed = int | np.random.Generator | None
Count = int | tuple[int, ...]


def as_array(values: Any, name: str = "the input") -> np.ndarray:
    """Convert an array-like, a torch tensor or nengo-spa's pointers to a NumPy array of numbers.

    Parameters
    ----------
    values : Any
        The caller's input. A mapping, such as a nengo-spa vocabulary, gives a row for each value.
    name : str, default 'the input'
        What an error calls it.

    Returns
    -------
    ndarray
        The array, in its own dtype and without a copy if possible. Half-precision tensors are widened.
    """
    if isinstance(values, Mapping):
        values = list(values.values())
    if isinstance(values, list | tuple) and values and not np.isscalar(values[0]):
        values = [as_array(row, name) for row in values]
    elif hasattr(values, "vocab") and hasattr(values, "v"):  # a semantic pointer of nengo-spa
        values = values.v
    elif hasattr(values, "detach"):  # a torch tensor, recognised without importing torch
        tensor = values.detach().cpu().resolve_conj().resolve_neg()
        if tensor.is_complex() and tensor.element_size() < 8:
            tensor = tensor.cfloat()
        elif tensor.is_floating_point() and tensor.element_size() < 4:
            tensor = tensor.float()
        values = tensor.numpy()
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} differ in size. Give them all one dimension.") from None
    if array.dtype.kind not in "biufc":
        raise InputError(f"Expected numbers in {name}, and got an array of {array.dtype}.")
    return array


def numbers(values: ArrayLike, *, real: bool = False) -> np.ndarray:
    """Convert to finite floating-point numbers. Integers are widened, so that no sum can overflow."""
    array = as_array(values)
    if real and array.dtype.kind == "c":
        raise InputError("Expected real numbers, and got complex ones. Complex vectors belong to fhrr.")
    if not np.isfinite(array).all():
        raise InputError("The input holds NaN or infinity.")
    return array.astype(np.result_type(array, np.float32), copy=False)


def vectors(values: ArrayLike, *, real: bool = False) -> np.ndarray:
    """Convert as `numbers` does, and require a last axis of one component or more."""
    array = numbers(values, real=real)
    if not array.ndim or not array.shape[-1]:
        raise InputError(f"Expected vectors along the last axis, and got shape {array.shape}.")
    return array


def pair(first: ArrayLike, second: ArrayLike, *, real: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Convert two batches of vectors, and require that they have one dimension and broadcast."""
    x, y = vectors(first, real=real), vectors(second, real=real)
    if x.shape[-1] != y.shape[-1]:
        raise InputError(f"The vectors differ in dimension: {x.shape[-1]} and {y.shape[-1]}.")
    require_broadcast(x.shape[:-1], y.shape[:-1])
    return x, y


def require_broadcast(first: tuple[int, ...], second: tuple[int, ...]) -> None:
    """Raise an InputError unless two shapes of batch axes broadcast."""
    try:
        np.broadcast_shapes(first, second)
    except ValueError:
        raise InputError(f"The batch axes {first} and {second} do not broadcast.") from None


def batch_shape(count: Count, dimension: int) -> tuple[int, ...]:
    """Return the batch shape that a count of vectors stands for, after checking it and the dimension."""
    shape = count if isinstance(count, tuple) else (count,)
    if dimension < 1 or any(size < 0 for size in shape):
        raise InputError(f"Cannot make {count} vectors of dimension {dimension}.")
    return shape


def require_dtype(dtype: DTypeLike, kinds: str, components: str) -> None:
    """Raise an InputError unless a dtype is of one of NumPy's `kinds`, which can hold the `components`."""
    try:
        fits = np.dtype(dtype).kind in kinds
    except TypeError:
        raise InputError(f"The dtype must be one of NumPy's, and is {dtype!r}.") from None
    if not fits:
        raise InputError(f"The dtype {np.dtype(dtype)} cannot hold {components}.")


def require_whole(least: int, **values: object) -> None:
    """Raise an InputError unless every keyword's value is a whole number of at least `least`."""
    for name, value in values.items():
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"{name} must be a whole number of {least} or more, and is {value!r}.")
