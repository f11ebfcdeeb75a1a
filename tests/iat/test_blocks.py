"""No trial is dropped or pooled without a word."""

import numpy as np
import pandas as pd
import pytest

from episodica.errors import InputError
from episodica.iat import Reading, Scoring, read_trials, score
from episodica.iat.scoring import describe_scoring
from tests.iat.exports import DEFINITIONS, assert_same_d, block_numbers, notes_on


def changed(table, column, rows, value):
    return table.assign(**{column: table[column].astype(str).mask(table.index.isin(rows), value)})


@pytest.mark.parametrize("value", ["congurent", "kongruent", "x", "", "NA"])
@pytest.mark.parametrize("blocks", ["named", "numbered", "absent"])
def test_a_stray_pairing_is_refused_with_its_rows(table, saved, value, blocks):
    export = {
        "named": table,
        "numbered": table.assign(block=block_numbers(table)),
        "absent": table.drop(columns="block"),
    }[blocks]
    path = saved(changed(export, "pairing", [3, 4, 20], value))
    with pytest.raises(InputError, match=f"column pairing .*{value}.* in rows 5-6, 22, .* --leave-out"):
        read_trials(path)
    kept = table.drop(index=[3, 4, 20])
    assert_same_d(path, kept.assign(block=1) if blocks == "absent" else kept, leave_out=[value])


def test_a_stray_pairing_at_the_edge_of_a_block_is_refused(table, saved):
    with pytest.raises(InputError, match="'x' in rows 2, 217,"):
        read_trials(saved(changed(table, "pairing", [0, 215], "x")))


def test_a_misspelt_block_is_named_with_its_rows_and_its_owner_has_no_score(table, saved):
    path = saved(changed(table, "block", [20, 21], "tset"))
    assert "may be misspelt, in rows 22-23." in notes_on(path)
    assert list(score(read_trials(path)).table["excluded"]) == ["a few trials make an extra block", "", ""]


def test_a_whole_misspelt_block_is_refused(table, saved):
    with pytest.raises(InputError, match="'congurent' in rows 2-13"):
        read_trials(saved(changed(table, "pairing", range(12), "congurent")))


@pytest.mark.parametrize(
    ("names", "stray", "reading"),
    [
        (DEFINITIONS, "Rose/Godo,Wasp/Bad", {"congruent": "Rose/Good"}),
        ({"congruent": "pair1", "incongruent": "pair2"}, "pari1", {"congruent": "pair1"}),
        ({"congruent": "A", "incongruent": "B"}, "C", {"congruent": "A", "incongruent": "B"}),
    ],
)
def test_a_stray_pairing_is_named_whatever_the_pairings_are_called(table, saved, names, stray, reading):
    export = changed(table.assign(pairing=table["pairing"].map(names)), "pairing", [3], stray)
    with pytest.raises(InputError, match=f"'{stray}' (is )?in row 5"):
        read_trials(saved(export), Reading(**reading))


@pytest.mark.parametrize("name", ["attributes", "flowers alone", ""])
def test_the_blocks_that_sort_two_categories_are_named_in_a_note(table, saved, name):
    path = saved(pd.concat([table[:10].assign(pairing=name), table]))
    assert_same_d(path, table)
    assert f"not scored: 10. They have {name or 'no pairing'} in rows 2-11." in notes_on(path)


@pytest.mark.parametrize("blank", ["", "NA"])
def test_a_blank_block_is_refused_with_its_rows(table, saved, blank):
    with pytest.raises(InputError, match="column block is blank in rows 5-6, 102, so"):
        read_trials(saved(changed(table, "block", [3, 4, 100], blank)))


@pytest.mark.parametrize(
    ("column", "practice", "test"),
    [
        ("praccrit", "prac", "crit"),
        ("Phase", "warm-up", "main"),
        ("Is Practice", "TRUE", "FALSE"),
        ("Teil", "Practice", "Test"),
        ("stage", "training", ""),
    ],
)
@pytest.mark.parametrize("pairing", ["pairing", "block"])
def test_any_column_may_tell_practice_from_test(table, saved, column, practice, test, pairing):
    phase = np.where(table["block"] == "practice", practice, test)
    path = saved(table.drop(columns="block").rename(columns={"pairing": pairing}).assign(**{column: phase}))
    assert_same_d(path, table)
    assert not notes_on(path)


def test_a_count_of_trials_that_starts_again_tells_practice_from_test(table, saved):
    export = table.assign(trial=table.groupby(["participant", "pairing", "block"]).cumcount())
    assert_same_d(saved(export.drop(columns="block")), table)
    by_stimulus = export.drop(columns="block").sort_values("stimulus", kind="stable")
    assert_same_d(saved(by_stimulus), table.assign(block=1))


@pytest.mark.parametrize("change", [lambda t: t.drop(columns="block"), lambda t: t.assign(block="")])
def test_practice_and_test_are_pooled_with_a_note_where_nothing_tells_them_apart(table, saved, change):
    path = saved(change(table))
    assert_same_d(path, table.assign(block=1))
    assert "pooled" in notes_on(path)


def test_trials_that_the_algorithm_or_the_user_drops_are_counted(table, saved):
    table["latency"] = table["latency"].clip(lower=400)
    table.loc[[0, 2, 3], "latency"] = 12_000, 399, 350
    trials = read_trials(saved(table), Reading(leave_out="wasp"))
    said = " ".join(describe_scoring(trials, score(trials, Scoring(algorithm="D2"))))
    assert "over 10,000 ms, which the algorithm drops: 1." in said
    assert "under 400 ms, which the algorithm drops: 1." in said
    assert "asked to leave out: 54." in said
