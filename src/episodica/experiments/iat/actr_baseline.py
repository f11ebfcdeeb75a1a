"""The stage `actr_baseline`: the ACT-R row of the role-former paper's Table 1."""

from pathlib import Path

import pandas as pd

from episodica import artifacts
from episodica.actr.settings import Task
from episodica.experiments.iat.simulator import AGENT_COLUMNS, Simulator
from episodica.iat.settings import Scoring
from episodica.report.published import published_table


def run(script: Path, participants: int, seed: int, output: Path) -> None:
    """Store the bundled model's results with pyactr's own memory, fitted to all the paper's participants.

    Parameters
    ----------
    script : Path
        The file with the ACT-R model's productions.
    participants : int
        How many to simulate.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    simulator = Simulator(script, Task(participants=participants), Scoring(), seed)
    published = published_table("paper_table1")
    times = published[published["group"] == "all"].set_index("pairing").loc[["White", "Black"], "ms"]
    table = pd.DataFrame(simulator.with_plain_memory(times), columns=AGENT_COLUMNS)
    artifacts.write(output, tables={"actr_baseline": table})
