"""The tests of the role-former paper's claims about the conjunction fallacy, single words and episodes."""

from dataclasses import replace

import pandas as pd

from episodica.report.published import as_the_paper_reads, papers_design, papers_single_words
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
from episodica.stats import ALPHA, Interval

_COMMAND = "To test it: snakemake --cores 2 --configfile config/fwp.yaml"
_NOISE = "The read-out is inside its noise."


def untestable(tables: Tables) -> str:
    """Return why the run's episodes say nothing about the paper's, or "" if they do."""
    episodes = tables["episodes"]
    if episodes.fictional.any():
        return f"The corpus is fictional. {_COMMAND}"
    paper = papers_design()
    targets = episodes[["congruent_target", "incongruent_target"]].iloc[0].astype(str).str.casefold()
    if list(targets) != [paper.congruent.casefold(), paper.targets[0].name.casefold()]:
        return f"The design's targets and congruent pairing are not the paper's. {_COMMAND}"
    names = episodes[["attribute", "other_attribute"]].iloc[0].str.casefold()
    if list(names) != paper.attribute_names:
        return f"The design's attributes are not the paper's. {_COMMAND}"
    if _papers_group(tables) is None:
        return f"No group's own target is {paper.groups[0].target}. {_COMMAND}"
    return ""


def conjunction(_: Claim, tables: Tables, name: str, vectors: str) -> Judgement:
    """Test that the conjunction gap is positive, for one name and kind of vector."""
    table = tables["conjunction"]
    row = table[(table.variant == "paper") & (table["name"] == name) & (table.vectors == vectors)].iloc[0]
    note = f"{row.base_rate:.0%} of random pairs of words pass the same test."
    gap = Interval(row.gap, row.low, row.high)
    return given_trainings(above_zero(gap, _notes(note, _trained_on(tables))), row.trainings)


def single_word_similarity(claim: Claim, tables: Tables, block: str, tolerance: float) -> Judgement:
    """Test that one block's similarity of single words is within `tolerance` of the paper's."""
    assert claim.published is not None
    row = _single_words(tables)
    measured = Interval(*row[[block, f"{block}_low", f"{block}_high"]])
    return given_trainings(within(measured, claim.published, tolerance, _trained_on(tables)), row.trainings)


def single_word_direction(_: Claim, tables: Tables) -> Judgement:
    """Test that single words favour the congruent block by more than random words do."""
    row = _single_words(tables)
    note = "Random words give gaps as large." if row.low <= 0 <= row.high else ""
    gap = Interval(row.gap, row.low, row.high)
    return given_trainings(above_zero(gap, _notes(note, _trained_on(tables))), row.trainings)


def episode_similarity(claim: Claim, tables: Tables, block: str, tolerance: float) -> Judgement:
    """Test that one block's similarity in an episode is the paper's, and is not just noise."""
    if reason := untestable(tables):
        return not_tested(reason)
    assert claim.published is not None
    row = _episodes(tables)
    measured = Interval(*row[[block, f"{block}_low", f"{block}_high"]])
    return given_trainings(_beside_noise(measured, claim.published, tolerance), row.trainings)


def _beside_noise(measured: Interval, published: float, tolerance: float) -> Judgement:
    judgement = within(measured, published, tolerance)
    if judgement.verdict == Verdict.REPRODUCED:
        is_noise = measured.low <= 0 <= measured.high
        return Judgement(Verdict.INCONCLUSIVE, *measured, _NOISE) if is_noise else judgement
    if measured.low <= published <= measured.high:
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
    judgement = above_zero(Interval(-row.gap, -row.high, -row.low), " ".join(n for n in notes if notes[n]))
    return given_trainings(judgement, row.trainings)


def primary_comparison(_: Claim, tables: Tables, effect_size: float) -> Judgement:
    """Test that the paper's group has the more pleasant self. A null must exclude `effect_size`."""
    if reason := untestable(tables):
        return not_tested(reason)
    own, others = _papers_group(tables), set(tables["episodes"].query("target == congruent_target").group)
    table = tables["comparisons"]
    rows = [row for row in table.itertuples() if row.primary and {row.group, row.other} - others == {own}]
    if not rows:
        return not_tested(f"The corpus has no group to compare with {own}. {_COMMAND}")
    row = rows[0]
    effect = Interval(row.effect_size, row.effect_size_low, row.effect_size_high)
    if row.group != own:
        effect = Interval(-effect.estimate, -effect.high, -effect.low)
    if row.verdict == "cannot be tested":
        return Judgement(Verdict.INCONCLUSIVE, *effect, "There are too few narrators to test it.")
    note = f"p = {row.p:.2g}, and the study could detect an effect of {row.detectable_effect:.2f}."
    if row.p < ALPHA:
        return Judgement(Verdict.REPRODUCED if effect.estimate > 0 else Verdict.NOT_REPRODUCED, *effect, note)
    return Judgement(
        Verdict.NOT_REPRODUCED if effect.high < effect_size else Verdict.INCONCLUSIVE, *effect, note
    )


def _trained_on(tables: Tables) -> str:
    return "The model learnt from the fictional corpus." if tables["episodes"].fictional.any() else ""


def _notes(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _single_words(tables: Tables) -> pd.Series:
    return papers_single_words(tables["single_words"])


def _episodes(tables: Tables) -> pd.Series:
    return as_the_paper_reads(tables["similarities"], _papers_group(tables))


def _papers_group(tables: Tables) -> str | None:
    """Return the group that stands for the paper's narrators, whose own target is the incongruent one."""
    return next(iter(tables["episodes"].query("target == incongruent_target").group), None)
