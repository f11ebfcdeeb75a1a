"""What each speed-up in `runs/tuning.py` is worth to a job. Each time is the best of three new processes,
on one thread, and includes the imports.
"""

import os
import sys
from collections.abc import Iterator

from benchmarks.harness import Row, usage

SWEEP = """
from episodica.experiments.sweeps.points import Point
from episodica.experiments.sweeps.sweep_trials import count_outcomes
from episodica.resonator.rules import Attention
count_outcomes(Point("fhrr", (8,) * 4, terms=3, trials=5000), [Attention()], seed=0)
"""
ENCODER = "from episodica.encoder import Encoder; Encoder.load()"


def measure() -> Iterator[Row]:
    for what, function, work in [
        ("A sweep of 5,000 trials", "keep_freed_memory", SWEEP),
        ("Loading the encoder", "collect_garbage_rarely", ENCODER),
    ]:
        tuned, plain = (
            min(
                usage(
                    [sys.executable, "-c", f"from episodica.runs.tuning import *; {call}\n{work}"],
                    env=os.environ | {"OMP_NUM_THREADS": "1"},
                ).seconds
                for _ in range(3)
            )
            for call in (f"{function}()", "pass")
        )
        yield Row(
            f"{what}, with `{function}`",
            f"{tuned:.2f} s",
            f"without: {plain:.2f} s ({plain / tuned:.2f} times)",
        )
