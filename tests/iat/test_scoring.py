import numpy as np
import pandas as pd
import pytest

from benchmarks.plain_d import plain_d
from episodica.iat import Reading, Scoring, Trials, read_trials, score


def scores(path, reading=None, **scoring):
    return score(read_trials(path, reading), Scoring(**scoring)).table.set_index("participant")


@pytest.mark.parametrize("deviation", ["after", "before"])
@pytest.mark.parametrize("algorithm", ["D1", "D2", "D3", "D4", "D5", "D6"])
def test_d_equals_the_plain_reference(table, saved, algorithm, deviation):
    table.loc[5, "latency"] = 12_000
    found = scores(saved(table), algorithm=algorithm, deviation=deviation)
    expected = {who: plain_d(person, algorithm, deviation) for who, person in table.groupby("participant")}
    assert found["d"].to_dict() == pytest.approx(expected, abs=1e-12)


def test_a_worked_example_with_one_pair_of_blocks():
    columns = {
        "incongruent": [0, 0, 0, 1, 1, 1],
        "ms": [500, 600, 700, 700, 800, 900],
        "error": [0, 0, 1, 0, 0, 0],
    }
    result = score(Trials.from_table(pd.DataFrame(columns).assign(participant="a"), corrected=True))
    row = result.table.iloc[0]
    assert (result.algorithm, row["d"]) == ("D1", pytest.approx(200 / np.sqrt(20_000)))
    assert (row["congruent_ms"], row["incongruent_ms"], row["incongruent_sd_ms"]) == (550, 800, 100)
    assert (row["congruent_errors"], row["incongruent_errors"]) == (pytest.approx(1 / 3), 0)


def test_the_sign_follows_the_named_pairing_and_not_the_order(table, saved):
    usual = scores(saved(table))["d"]
    assert (usual > 0).all()
    assert scores(saved(table), Reading(congruent=["incongruent"]))["d"].to_dict() == pytest.approx(
        dict(-usual)
    )
    assert scores(saved(table.sample(frac=1, random_state=0)))["d"].to_dict() == pytest.approx(dict(usual))


def set_times(count, ms):
    return lambda own: own.assign(latency=np.where(np.arange(len(own)) < count, ms, own["latency"]))


@pytest.mark.parametrize(
    ("change", "exclusions", "reason"),
    [
        (set_times(7, 250), "standard", ""),
        (set_times(8, 250), "standard", "more than 10% of trials under 300 ms"),
        (set_times(8, 250), "none", ""),
        (set_times(1, 299), "paper", "a trial under 300 ms"),
        (set_times(1, 10_001), "paper", "a trial over 10000 ms"),
        (lambda own: own[12:], "none", "a combined block is missing"),
        (lambda own: own[own["block"] == "test"], "none", "a combined block is missing"),
        (lambda own: own[:-20], "standard", "a combined block has under half the usual trials"),
        (lambda own: pd.concat([own, own]), "none", "took the test more than once"),
        (lambda own: pd.concat([own, own]).sort_index(), "standard", "twice the usual trials"),
        (lambda own: own.assign(correct=(own.index % 5 == 0) * 1), "standard", "most answers are wrong"),
        (lambda own: own.assign(pairing="attributes"), "none", "no trials in the combined blocks"),
        (lambda own: own.assign(correct=0), "none", "a block has too few usable trials"),
        (lambda own: own.assign(latency=500, correct=1), "none", "a block has too few usable trials"),
    ],
)
def test_everyone_has_a_score_or_a_reason(table, saved, change, exclusions, reason):
    is_own = table["participant"] == "007"
    found = scores(saved(pd.concat([change(table[is_own]), table[~is_own]])), exclusions=exclusions)
    assert found["excluded"].iloc[0].startswith(reason)
    assert list(found["excluded"] != "") == list(found["d"].isna()) == [bool(reason), False, False]


def test_left_out_stimuli_are_not_scored(table, saved):
    without = scores(saved(table[table["stimulus"] != "joy"]))
    pd.testing.assert_frame_equal(scores(saved(table), Reading(leave_out=["JOY"])), without)


@pytest.mark.parametrize(("spread", "low", "high"), [(0, -0.3, 0.3), (150, 0.85, 1)])
def test_reliability_is_high_only_where_people_differ(spread, low, high):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"participant": np.repeat(range(300), 80), "incongruent": np.tile([0, 1], 12_000)})
    effect = rng.normal(0, spread, 300)[table["participant"]] * table["incongruent"]
    trials = Trials.from_table(table.assign(ms=rng.normal(1200, 150, len(table)) + effect, error=False))
    assert low < score(trials).reliability[""] < high
