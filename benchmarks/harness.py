"""What every benchmark is written with. A benchmark is a module whose `measure()` yields rows."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

import psutil

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

# A child's peak memory starts at its parent's, so a small process is the parent.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - start, used.ru_maxrss / 1024, file=open(sys.argv[1], "w"), flush=True)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Row(NamedTuple):
    what: str
    measured: str
    beside: str = ""
    """The peer or baseline, from the same run."""
    target: str = ""
    met: bool | None = None


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        taken = f"{self.seconds:.3g}" if self.seconds < 100 else f"{self.seconds:,.0f}"
        return f"{taken} s, {self.megabytes:,.0f} MB"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall time of a few tries, which leaves out warming up."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def usage(command: Sequence[str | Path], **options: Any) -> Usage:
    """The wall time of a command, and the peak memory of its largest process."""
    with NamedTemporaryFile("r") as record:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, record.name, *command]
        subprocess.run(launch, check=True, **{"stdout": subprocess.DEVNULL, **options})
        return Usage(*map(float, record.read().split()))


def with_total_memory(work: Callable[[], Usage]) -> tuple[Usage, float]:
    """Also the most megabytes that all child processes held at once, counting shared pages once."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while wait([running], timeout=2).not_done:
            with suppress(psutil.Error):  # a job may end while it is being read
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_full_info().pss for child in children))
    return running.result(), peak / 2**20
