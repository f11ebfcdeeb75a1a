"""Speed-ups that change a whole process for good. Only a job's own process uses them, never a library call.

`python -m benchmarks tuning` measures those that save time.
"""

import ctypes
import gc
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_KEPT_BYTES = 1 << 28


def tune_process(threads: int) -> None:
    """Set up a job's process. Call this before NumPy, numba or torch is imported.

    Parameters
    ----------
    threads : int
        The threads that Snakemake gave the job. BLAS always gets one, since more could change a result.
    """
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = "1"
    os.environ["NUMBA_NUM_THREADS"] = str(threads)
    collect_garbage_rarely()
    keep_freed_memory()


def keep_few_kernels() -> None:
    """Stop torch from keeping a kernel for every shape, which makes a batch's memory grow with its texts."""
    for variable in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ[variable] = "32"


def collect_garbage_rarely() -> None:
    """Spare Python's collector from sweeping, again and again, the objects that large imports make."""
    gc.set_threshold(200_000, 50, 50)


def keep_freed_memory() -> None:
    """Have glibc reuse large freed arrays, which it would hand back to the system and then fault in again."""
    if platform.libc_ver()[0] == "glibc":
        for threshold in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(threshold, _KEPT_BYTES)
