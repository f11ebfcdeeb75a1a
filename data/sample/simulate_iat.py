"""Writes simulated_iat.csv: python data/sample/simulate_iat.py

Nobody took this test. Each simulated person is, on average, faster where their own home goes with pleasant.
The times come from the numbers below, and owe nothing to the interviews or to any model of memory.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from episodica.memory.design import Design
from episodica.tables import write_csv

PEOPLE_A_GROUP = 20
BLOCKS = {"practice": 20, "test": 40}
SLOWING = {"coast": 0.16, "inland": -0.08}  # of the incongruent blocks, in log time
MEDIAN_MS = 850
ERROR_RATE = 0.06


def simulate(seed: int = 0) -> pd.DataFrame:
    rng, design, blocks = np.random.default_rng(seed), Design(), []
    targets = [word for target in design.targets for word in target.words]
    for number, home in enumerate(np.repeat(list(SLOWING), PEOPLE_A_GROUP), 1):
        pace, slowing = rng.normal(np.log(MEDIAN_MS), 0.12), rng.normal(SLOWING[home], 0.08)
        for pairing, sign in [("congruent", -0.5), ("incongruent", 0.5)][:: 1 if number % 2 else -1]:
            for block, trials in BLOCKS.items():
                words = [
                    np.resize(rng.permutation(w), trials // 2)
                    for w in (targets, [word for attribute in design.attributes for word in attribute.words])
                ]
                columns = {
                    "participant": f"simulated{number:02}",
                    "home": home,
                    "pairing": pairing,
                    "block": block,
                    "stimulus": np.column_stack(words).ravel(),
                    "latency": rng.lognormal(pace + sign * slowing, 0.28, trials).round().astype(int),
                    "correct": (rng.random(trials) > ERROR_RATE * np.exp(4 * sign * slowing)).astype(int),
                }
                blocks.append(pd.DataFrame(columns))
    return pd.concat(blocks, ignore_index=True)


if __name__ == "__main__":
    write_csv(simulate(), Path(__file__).with_name("simulated_iat.csv"))
