"""The tests of the role-former paper's claims about the conjunction fallacy, single words and episodes."""

import math
from dataclasses import replace

import pandas as pd

from episodica.report.published import as_the_paper_reads, papers_design, papers_single_words
from episodica.report.tables import Tables
from episodica.report.verdicts import Claim, Judgement, Verdict, above_zero, not_tested, within
from episodica.stats import Interval

_COMMAND = "To test it: snakemake --cores 2 --configfile config/fwp.yaml"
_NOISE = "The read-out is inside its noise."


def untestable(tables: Tables) -> str:
    """Return why the run's episodes say nothing about the paper's, or "" if they do."""
    episodes = tables["episodes"]
    if episodes.fictional.any():
        return f"The corpus is fictional. {_COMMAND}"
    paper = papers_design()
    targets = episodes[["congruent_target", "incongruent_target"]].iloc[0].astype(str).str.casefold()
    if list(targets) != [paper.congruent.casefold(), paper.groups[0].target.casefold()]:
        return f"The design's targets and congruent pairing are not the paper's. {_COMMAND}"
    if _papers_group(tables) is None:
        return f"No group's own target is {paper.groups[0].target}. {_COMMAND}"
    return ""


def conjunction(_: Claim, tables: Tables, name: str, vectors: str) -> Judgement:
    """Test that the conjunction gap is positive, for one name and kind of vector."""
    table = tables["conjunction"]
    row = table[(table.variant == "paper") & (table["name"] == name) & (table.vectors == vectors)].iloc[0]
    note = f"{row.base_rate:.0%} of random pairs of words pass the same test."
    return above_zero(Interval(row.gap, row.low, row.high), _notes(note, _trained_on(tables)))


def single_word_similarity(claim: Claim, tables: Tables, block: str, tolerance: float) -> Judgement:
    """Test that one block's similarity of single words is within `tolerance` of the paper's."""
    assert claim.published is not None
    measured = Interval(_single_words(tables)[block], math.nan, math.nan)
    return within(measured, claim.published, tolerance, _trained_on(tables))


def single_word_direction(_: Claim, tables: Tables) -> Judgement:
    """Test that single words favour the congruent block by more than random words do."""
    row = _single_words(tables)
    note = "Random words give gaps as large." if row.low <= 0 <= row.high else ""
    return above_zero(Interval(row.gap, row.low, row.high), _notes(note, _trained_on(tables)))


def episode_similarity(claim: Claim, tables: Tables, block: str, tolerance: float) -> Judgement:
    """Test that one block's similarity in an episode is the paper's, and is not just noise."""
    if reason := untestable(tables):
        return not_tested(reason)
    assert claim.published is not None
    measured = Interval(*_episodes(tables)[[block, f"{block}_low", f"{block}_high"]])
    judgement = within(measured, claim.published, tolerance)
    if judgement.verdict == Verdict.REPRODUCED:
        is_noise = measured.low <= 0 <= measured.high
        return Judgement(Verdict.INCONCLUSIVE, *measured, _NOISE) if is_noise else judgement
    if measured.low <= claim.published <= measured.high:
        return Judgement(
            Verdict.INCONCLUSIVE, *measured, "One draw of the symbols could give the paper's value."
        )
    return replace(judgement, note="The paper's value lies outside the range of the draws.")


def reversal(claim: Claim, tables: Tables) -> Judgement:
    """Test that the episode favours the incongruent block."""
    if reason := untestable(tables):
        return not_tested(reason)
    row = _episodes(tables)
    notes = {
        _NOISE: row.low <= 0 <= row.high,
        "The paper's gap lies outside the range of the draws.": not -row.high <= claim.published <= -row.low,
        "One target never occurs, and takes its single-word vector.": row.fallback,
    }
    return above_zero(Interval(-row.gap, -row.high, -row.low), " ".join(n for n in notes if notes[n]))


def primary_comparison(_: Claim, tables: Tables, power: float) -> Judgement:
    """Test that the paper's group has the more pleasant self. A null refutes it only with `power`."""
    if reason := untestable(tables):
        return not_tested(reason)
    if tables["comparisons"].empty:
        return not_tested(f"The corpus has one group. {_COMMAND}")
    row = tables["comparisons"].query("primary").iloc[0]
    difference = Interval(row.difference, row.low, row.high)
    if row.group != _papers_group(tables):
        difference = Interval(-row.difference, -row.high, -row.low)
    if math.isnan(difference.low):
        note = f"Too few narrators: the smallest possible p is {row.smallest_p:.2g}."
        return Judgement(Verdict.INCONCLUSIVE, *difference, note)
    rows = tables["comparisons"].set_index(["variant", "readout", "level", "control"])
    chance = rows.p.to_dict()[row.variant, row.readout, row.level, "random"]
    found, trials = _power(tables, row.level)
    note = _notes(
        f"Level {row.level}, p = {row.p:.2g}.",
        f"{chance:.0%} of random attribute words give as large a difference.",
        f"The test found a planted difference in {found:.0%} of {trials} trials."
        if trials
        else "Its power is unknown until the target `power` is run.",
    )
    return above_zero(difference, note, powered=found >= power)


def _trained_on(tables: Tables) -> str:
    return "The model learnt from the fictional corpus." if tables["episodes"].fictional.any() else ""


def _notes(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _single_words(tables: Tables) -> pd.Series:
    return papers_single_words(tables["single_words"])


def _episodes(tables: Tables) -> pd.Series:
    return as_the_paper_reads(tables["similarities"], _papers_group(tables))


def _power(tables: Tables, level: int) -> tuple[float, int]:
    """Return the share of fresh trials in which the planted phrases were found, and the number of trials."""
    if "power" not in tables:
        return math.nan, 0
    scored = tables["power"].query("phase == 'scoring' and planted").set_index("level")
    return scored.rate[level], scored.trials[level]


def _papers_group(tables: Tables) -> str | None:
    """Return the group that stands for the paper's narrators, whose own target is the incongruent one."""
    return next(iter(tables["episodes"].query("target == incongruent_target").group), None)
