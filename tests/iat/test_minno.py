"""minno.js, as files of its own and inside a Qualtrics survey."""

import pandas as pd
import pytest

from episodica.errors import InputError
from episodica.iat import read_trials, score
from tests.iat.exports import DEFINITIONS, assert_same_d, minno_records, notes_on, survey


@pytest.mark.parametrize(
    "resave",
    [
        lambda record: record,
        lambda record: record.replace("\n", "\r\n"),
        lambda record: record.replace("\n", " "),
        lambda record: record.replace("\n", ""),
        lambda record: record.replace('"', '""'),
        lambda record: record.replace(",joy,", ',"great\njoy",'),
    ],
)
def test_records_are_read_from_a_surveys_cells(table, saved, resave):
    answers = pd.DataFrame({"Q7": map(resave, minno_records(table)), "home": ["coast", "inland", "coast"]})
    path = saved(survey(table, answers))
    assert_same_d(path, table, "D1")
    trials = read_trials(path, group_column="home")
    assert list(trials.people["group"]) == ["coast", "inland", "coast"]
    assert (trials.software, trials.congruent) == ("minno.js", DEFINITIONS["congruent"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda r: r[:900],
        lambda r: r.replace('Bad"', "Bad", 1),
        lambda r: r.replace(",left,", ",", 1),
        lambda r: "?",
    ],
)
def test_a_record_that_is_damaged_or_absent_spoils_no_other(table, saved, damage):
    first, second, _ = minno_records(table)
    scores = score(read_trials(saved(survey(table, pd.DataFrame({"Q7": [damage(first), second, ""]}))))).table
    reasons = ["the record of Q7 is damaged or cut short", "", "no trials in the combined blocks"]
    assert list(scores["excluded"]) == reasons


@pytest.mark.parametrize("separator", ";\t")
def test_the_table_in_a_cell_is_not_taken_for_the_surveys_own(table, saved, separator):
    export = survey(table, pd.DataFrame({"Q7": minno_records(table)})).replace("Response ID", "Antwort-ID")
    assert_same_d(saved(export, sep=separator), table, "D1")


def test_the_congruent_pairing_can_be_named_by_its_categories(table, saved):
    path = saved(survey(table, pd.DataFrame({"Q7": minno_records(table)})))
    swapped = table["pairing"].map({"congruent": "incongruent", "incongruent": "congruent"})
    assert_same_d(path, table.assign(pairing=swapped), "D1", congruent="Wasp/Good")


def test_errors_that_needed_no_correction_are_penalised(table, tmp_path):
    for who, record in zip(table["participant"].unique(), minno_records(table), strict=True):
        (tmp_path / who).mkdir()
        (tmp_path / who / "iat.csv").write_text(record.replace(",left,1,", ",onError,1,"))
    assert_same_d(tmp_path, table, "D4")


def test_another_tasks_records_are_named_and_not_scored(table, saved):
    other = "block,trial,cond,type,cat,stim,resp,err,rt,fb\n1,1,a,b,c,d,left,0,500,"
    assert "'q9' hold other trials" in notes_on(
        saved(survey(table, pd.DataFrame({"Q7": minno_records(table), "Q9": other})))
    )
    with pytest.raises(InputError, match=r"nor from minno\.js's standard IAT"):
        read_trials(saved(survey(table, pd.DataFrame({"Q9": [other] * 3}))))


def test_the_full_log_is_read_by_its_own_names(table, saved):
    columns = {
        "sessionId": table["participant"],
        "latency": table["latency"],
        "data.block": table["block"],
        "data.condition": table["pairing"].map(DEFINITIONS),
        "data.score": 1 - table["correct"],
    }
    assert_same_d(saved(pd.DataFrame(columns)), table, "D1", congruent="Rose/Good")
