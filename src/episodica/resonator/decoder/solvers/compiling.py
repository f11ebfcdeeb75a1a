"""How the solvers' kernels are compiled. Importing this module loads numba, which takes a while."""

from collections.abc import Callable
from typing import Any

from numba import njit

inlined: Any = njit(  # type: ignore[call-overload]
    error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, _nrt=False
)
"""Compiles a helper into the kernels that call it. It cannot allocate arrays."""


def compiled(kernel: Callable[..., Any]) -> Any:
    """Compile a kernel on first use, and keep it on disk if numba has anywhere to write."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
    try:
        return njit(cache=True, **options)(kernel)
    except RuntimeError:  # both the installation and the home folder are read-only
        return njit(**options)(kernel)
