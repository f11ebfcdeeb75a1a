"""The tests of the role-former paper's arithmetic, and of each row of its Table 1."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from episodica.experiments.episodes.claims import untestable
from episodica.report.published import published_table
from episodica.report.tables import Tables
from episodica.report.verdicts import (
    Claim,
    Judgement,
    Verdict,
    above_zero,
    given_trainings,
    not_tested,
    within,
)
from episodica.stats import Interval

_TABLE_1 = "paper_table1"
_ROUNDS = ["round_3_ms", "round_5_ms"]
_BLOCKS = ["congruent_ms", "incongruent_ms"]


def arithmetic(claim: Claim, tables: Tables, row: str, column: str, tolerance: float) -> Judgement:
    """Test that the paper's own similarities, F and f give the time that it prints."""
    assert claim.published is not None
    return within(
        Interval(_row(tables, row, "paper")[column], math.nan, math.nan), claim.published, tolerance
    )


def participants(_: Claim, tables: Tables, row: str, tolerance: float) -> Judgement:
    """Test that another race IAT gives the times of one group of the paper's participants."""
    times = tables["iat_times"].astype(dict.fromkeys(["source", "participants", "congruent"], str))
    others = times[
        ~times["source"].isin([_TABLE_1, "simulated trials"])
        & (times["participants"].str.lower() == row.lower())
        & times["congruent"].str.lower().isin(["white", "black"])
    ]
    if others.empty:
        return not_tested(
            f"The run has no race IAT of {row} participants. To test it: "
            "snakemake --cores 2 --configfile config/fwp.yaml"
        )
    other = others.iloc[0]
    ms = other[_BLOCKS if other["congruent"].lower() == "white" else _BLOCKS[::-1]]
    return _both_times(ms, row, tolerance, f"These are other people, from {other['source']}.")


def overall(_: Claim, tables: Tables, people: int, tolerance: float) -> Judgement:
    """Test that some mixture of the paper's two groups gives its overall times."""
    share = np.arange(people + 1)[:, None] / people
    mixtures = share * _printed("Black") + (1 - share) * _printed("White")
    misses = np.abs(mixtures - _printed("all")).max(axis=1)
    best = int(misses.argmin())
    verdict = Verdict.REPRODUCED if misses[best] <= tolerance else Verdict.NOT_REPRODUCED
    third, fifth = mixtures[best]
    note = f"{best} Black and {people - best} White participants give {third:.1f} and {fifth:.1f} ms."
    return Judgement(verdict, third - fifth, note=note)


def plain_actr(_: Claim, tables: Tables) -> Judgement:
    """Test that plain ACT-R is slower in Round 3, and as near to the participants as the paper's model."""
    if tables["actr_baseline"].empty:
        return not_tested("It needs pyactr: pip install pyactr")
    row = tables["actr_baseline"].iloc[0]
    ms = row[_BLOCKS].to_numpy(float)
    ours, papers = (
        np.sqrt(np.mean((times - _printed("all")) ** 2)) for times in (ms, _printed("ACT-R model"))
    )
    note = (
        f"{_times(ms)} They miss the participants' by {ours:.0f} ms, and the paper's model by {papers:.0f}."
    )
    judgement = above_zero(Interval(*-row[["effect_ms", "effect_ms_high", "effect_ms_low"]]), note)
    if judgement.verdict == Verdict.REPRODUCED and ours > papers:
        return replace(judgement, verdict=Verdict.NOT_REPRODUCED)
    return judgement


def single_words(_: Claim, tables: Tables, tolerance: float) -> Judgement:
    """Test that our single words give the paper's times, beyond what random words would."""
    row = _row(tables, "single words", "run")
    if not np.allclose(row[_ROUNDS].to_numpy(float), _printed("single words"), rtol=tolerance):
        return given_trainings(_both_times(row[_ROUNDS], "single words", tolerance), row.trainings)
    doubt = "Random words give gaps as large."
    return given_trainings(_beside_chance(tables, "single words", tolerance, doubt), row.trainings)


def episodes(_: Claim, tables: Tables, tolerance: float) -> Judgement:
    """Test that our episodes give the paper's times, beyond the read-out's noise."""
    if reason := untestable(tables):
        return not_tested(reason)
    judgement = _beside_chance(tables, "episodes", tolerance, "The read-out is inside its noise.")
    return given_trainings(judgement, _row(tables, "episodes", "run").trainings)


def _beside_chance(tables: Tables, row: str, tolerance: float, doubt: str) -> Judgement:
    """Judge two times, but as inconclusive where chance alone could give the paper's order."""
    ours, papers = _row(tables, row, "run"), _row(tables, row, "paper")
    low, high = ours[["gap_low", "gap_high"]]
    if not low <= 0 <= high:
        return _both_times(ours[_ROUNDS], row, tolerance)
    judgement = _both_times(ours[_ROUNDS], row, tolerance, doubt)
    if judgement.verdict == Verdict.REPRODUCED or low <= papers["round_3"] - papers["round_5"] <= high:
        return replace(judgement, verdict=Verdict.INCONCLUSIVE)
    return judgement


def _printed(row: str) -> np.ndarray:
    table = published_table(_TABLE_1).set_index(["group", "pairing"])["ms"]
    return np.array([table[row, "White"], table[row, "Black"]])


def _row(tables: Tables, row: str, similarities: str) -> pd.Series:
    return tables["iat_table1"].set_index(["row", "similarities"]).loc[row, similarities]


def _both_times(ms: pd.Series, row: str, tolerance: float, remark: str = "") -> Judgement:
    measured, printed = ms.to_numpy(float), _printed(row)
    holds = np.allclose(measured, printed, rtol=tolerance) and np.diff(measured) * np.diff(printed) > 0
    verdict = Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED
    return Judgement(verdict, measured[0] - measured[1], note=f"{_times(measured)} {remark}".strip())


def _times(ms: np.ndarray) -> str:
    return f"The times are {ms[0]:.1f} and {ms[1]:.1f} ms."
