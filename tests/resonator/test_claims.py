"""The claims' rules, on made-up tables whose verdicts are known."""

import numpy as np
import pandas as pd
import pytest

from episodica.experiments.sweeps import claims as resonator
from episodica.report.published import published_table
from episodica.report.verdicts import Verdict, load_claims

CLAIMS = {claim.id.removeprefix("resonator-"): claim for claim in load_claims("sweeps")}
YES, NO, UNSURE = Verdict.REPRODUCED, Verdict.NOT_REPRODUCED, Verdict.INCONCLUSIVE


def grid(**columns):
    return pd.MultiIndex.from_product(columns.values(), names=list(columns)).to_frame(index=False)


def judge(name, table, measure, values, margin=0.01):
    claim, values = CLAIMS[name], np.asarray(values, float)
    table = table.assign(
        **{measure: values, f"{measure}_low": values - margin, f"{measure}_high": values + margin}
    )
    tables = {file.removeprefix("tables/").removesuffix(".csv"): table for file in claim.evidence}
    return getattr(resonator, claim.test)(claim, tables, **claim.arguments)


def curves(factors, spaces):
    return grid(rule=["attention", "original"], factors=factors, dimension=[1000], target_space=spaces)


@pytest.mark.parametrize(
    ("attention", "margin", "verdict"),
    [
        ([0.9, 0.8], 0.01, YES),
        ([0.9, 0.5], 0.01, YES),
        ([0.9, 0.1], 0.01, UNSURE),
        ([0.2, 0.1], 0.01, NO),
        ([0.52, 0.5], 0.001, UNSURE),
        ([0.6, 0.6], 0.1, UNSURE),
    ],
)
def test_a_lead_must_be_clear_and_never_reversed(attention, margin, verdict):
    found = judge("attention-wins", curves([3], [10, 20]), "accuracy", [*attention, 0.5, 0.5], margin)
    assert found.verdict == verdict
    assert found.low < found.measured == pytest.approx(np.mean(attention) - 0.5)


def test_the_note_says_where_a_claim_fails_and_what_the_paper_omits():
    note = judge("attention-wins", curves([3], [10, 2000]), "accuracy", [0.9, 0.1, 0.5, 0.5]).note
    assert "holds at 1 (M of 10) and fails at 1 (M of 2,000). The paper omits" in note


def test_one_failure_refutes_a_claim_whose_settings_the_paper_gives():
    table = grid(rule=["attention", "original"], algebra=["bipolar"], factors=[2, 4])
    assert judge("attention-wins-small", table, "accuracy", [0.1, 0.9, 0.5, 0.5]).verdict == NO


def test_a_claim_with_no_point_is_not_tested():
    assert judge("attention-wins", curves([2], [10]), "accuracy", [1, 0]).verdict == Verdict.NOT_TESTED


@pytest.mark.parametrize(
    ("attention", "verdict"), [([0.6, 0.9], YES), ([0.9, 0.6], NO), ([0.1, 0.4], UNSURE)]
)
def test_a_shrinking_deficit_is_no_growing_lead(attention, verdict):
    assert judge("gap-grows", curves([3, 4], [10]), "accuracy", [*attention, 0.5, 0.5]).verdict == verdict


@pytest.mark.parametrize(("values", "verdict"), [([1, 3, 5], YES), ([1, 5, 3], UNSURE), ([5, 3, 1], NO)])
def test_each_step_in_beta_counts(values, verdict):
    table = grid(beta=[25, 100, 250], target_space=[10])
    assert judge("beta-accuracy", table, "accuracy", np.divide(values, 5)).verdict == verdict
    assert judge("beta-iterations", table, "iterations", np.subtract(6, values)).verdict == verdict


@pytest.mark.parametrize(("bipolar", "verdict"), [([0.2, 0.5], YES), ([0.5, 0.9], NO)])
def test_fhrr_is_set_beside_twice_the_dimension(bipolar, verdict):
    table = grid(algebra=["fhrr", "bipolar"], dimension=[500, 1000], target_space=[10])
    assert judge("fhrr-double-dimension", table, "accuracy", [0.5, 0.9, *bipolar]).verdict == verdict


@pytest.mark.parametrize(("rates", "verdict"), [([0.9, 0.85], YES), ([0.9, 0.5], UNSURE), ([0.7, 0.5], NO)])
def test_a_scenes_rate_is_inconclusive_where_settings_disagree(rates, verdict):
    table = grid(rule=["attention"], dimension=[800], positions=[3], beta=[50, 250])
    assert judge("scene-attention-800", table, "success", rates).verdict == verdict


@pytest.mark.parametrize(("errors", "verdict"), [(0.02, YES), (0.04, NO), (0.08 * np.eye(36)[0], NO)])
def test_table_1_is_held_to_its_mean_and_its_worst_cell(errors, verdict):
    paper = published_table("resonator")
    assert judge("table-1-attention-bipolar", paper, "success", paper.success - errors).verdict == verdict


@pytest.mark.parametrize(("scale", "verdict"), [(1.1, YES), (0.8, NO)])
def test_table_2s_errors_are_relative(scale, verdict):
    paper = published_table("resonator")
    found = judge("table-2-attention-fhrr", paper, "complexity", paper.complexity * scale)
    assert (found.verdict, found.measured) == (verdict, pytest.approx(abs(scale - 1)))


def test_the_papers_own_numbers_get_the_expected_verdicts():
    paper = published_table("resonator")
    assert judge("fhrr-near-zero", paper, "success", paper.success).verdict == YES
    assert judge("fhrr-near-zero", paper, "success", paper.success + 0.5).verdict == NO
    two, six = (judge(f"order-of-magnitude-{f}", paper, "complexity", paper.complexity) for f in (2, 6))
    assert (two.verdict, six.verdict) == (NO, YES)
    assert six.measured == pytest.approx(10.157, abs=0.001)
