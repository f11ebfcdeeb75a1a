"""The stage `iat_table1`: the role-former's rows of the paper's Table 1, from its similarities and ours."""

from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.memory.activation import activation_of, retrieval_time
from episodica.memory.design import Design
from episodica.report.published import as_the_paper_reads, papers_single_words, published_table

_PAIRINGS = ["White", "Black"]  # the target with pleasant in Rounds 3 and 5
_COLUMNS = [
    "row",
    "similarities",
    "round_3",
    "round_5",
    "gap_low",
    "gap_high",
    "trainings",
    "round_3_ms",
    "round_5_ms",
]
_MEASURED = ["congruent", "incongruent", "low", "high", "trainings"]


def _episodes(table: pd.DataFrame, design: Design) -> list[float]:
    own = [group.name for group in design.groups if (group.target or "").lower() == "black"]
    if not own or {target.name.lower() for target in design.targets} != {"black", "white"}:
        return []
    congruent, incongruent, low, high, trainings = as_the_paper_reads(table, own[0])[_MEASURED]
    if design.congruent.lower() == "white":
        return [congruent, incongruent, low, high, trainings]
    return [incongruent, congruent, -high, -low, trainings]


def run(associations: Path, design: Design, output: Path) -> None:
    """Store the times that the paper's F and f give.

    Parameters
    ----------
    associations : Path
        The artifact of that stage.
    design : Design
        The study's targets, attributes and groups.
    output : Path
        Where to write the artifact.
    """
    stored, published = artifacts.read(associations), published_table("paper_table1")
    measured = {
        "single words": list(papers_single_words(stored.table("single_words"))[_MEASURED]),
        "episodes": _episodes(stored.table("similarities"), design),
    }
    rows = []
    for name, ours in measured.items():
        paper = published[published["group"] == name].set_index("pairing").loc[_PAIRINGS]
        for origin, values in {"paper": [*paper["similarity"], *[np.nan] * 3], "run": ours}.items():
            if values:
                ms = 1000 * retrieval_time(activation_of(values[:2]), paper["factor_s"], paper["exponent"])
                rows.append([name, origin, *values, *ms])
    artifacts.write(output, tables={"iat_table1": pd.DataFrame(rows, columns=_COLUMNS)})
