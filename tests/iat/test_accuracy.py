"""Right and wrong answers: as flags, as counts, coded in reverse, or not recorded."""

import numpy as np
import pytest

from episodica.errors import InputError
from episodica.iat import Reading, Scoring, Trials, read_trials, score
from episodica.iat.scoring import summarize_scores
from tests.iat.exports import assert_same_d, notes_on


@pytest.mark.parametrize("name", ["errors", "Error Count", "err"])
@pytest.mark.parametrize("kind", [int, float])
def test_errors_may_be_counted(table, saved, name, kind):
    counts = (1 - table["correct"]) * (1 + table.index % 3)
    assert_same_d(saved(table.drop(columns="correct").assign(**{name: counts.astype(kind)})), table)


def test_the_key_that_was_pressed_may_stand_beside_the_right_one(table, saved):
    keys = {"response": np.where(table["correct"], "e", "i"), "Correct Response": "E"}
    assert_same_d(saved(table.drop(columns="correct").assign(**keys)), table)


@pytest.mark.parametrize("named", [{}, {"correct": "correct"}])
def test_more_errors_than_right_answers_stop_the_reading(table, saved, named):
    table["correct"] = (table.index % 9 < 4).astype(int)
    with pytest.raises(InputError, match=r"56% of answers are wrong.* reversed.* --column error=correct"):
        read_trials(saved(table), Reading(columns=named))
    assert_same_d(saved(table), table.assign(correct=1 - table["correct"]), columns={"error": "correct"})


def test_people_who_press_keys_without_looking_say_nothing_about_the_coding(table, saved):
    is_careless = table["participant"] != "007"
    table.loc[is_careless, ["latency", "correct"]] = 150, 0
    assert list(score(read_trials(saved(table))).table["d"].notna()) == [True, False, False]


@pytest.mark.parametrize("change", [lambda t: t.drop(columns="correct"), lambda t: t.assign(correct="")])
def test_without_accuracy_times_are_scored_as_recorded_and_there_is_no_error_rate(table, saved, change):
    path = saved(change(table.assign(side=table.index % 2)))
    assert_same_d(path, table, "D1")
    assert "no error rate" in notes_on(path)
    scores = score(read_trials(path)).table
    assert scores[["congruent_errors", "incongruent_errors"]].isna().all(axis=None)
    assert np.isnan(summarize_scores(scores)["congruent_errors"])
    with pytest.raises(InputError, match="D4 replaces the times of errors"):
        score(read_trials(path), Scoring(algorithm="D4"))


@pytest.mark.parametrize("values", [(1, 0), (0, 2), ("richtig", "falsch")])
def test_an_unknown_column_that_looks_like_accuracy_is_not_passed_over(table, saved, values):
    path = saved(table.drop(columns="correct").assign(Antwort=np.where(table["correct"], *values)))
    with pytest.raises(InputError, match=r"'antwort' may be one.* correct=none"):
        read_trials(path)
    assert_same_d(path, table, "D1", columns={"correct": "none"})


def test_a_table_of_ones_own_needs_no_errors(table):
    own = table.assign(ms=table["latency"], incongruent=table["pairing"] == "incongruent")
    scores = score(Trials.from_table(own))
    assert scores.algorithm == "D1"
    assert scores.table["congruent_errors"].isna().all()
