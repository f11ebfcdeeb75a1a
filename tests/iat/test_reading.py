import io

import numpy as np
import pandas as pd
import pytest

from episodica.errors import ConfigError, InputError
from episodica.iat import Reading, Scoring, read_trials, score
from episodica.iat.command import print_scores
from tests.iat.exports import assert_same_d, block_numbers, iatgen_blocks, survey


def as_inquisit(table, *, corrected=True):
    is_left = table["stimulus"].isin(["rose", "joy"])
    codes = table["pairing"].str.replace("congruent", "compatible") + table["block"].map(
        {"practice": "test1", "test": "test2"}
    )
    columns = {
        "date": "010224",
        "subject": table["participant"],
        "blockcode": codes,
        "trialcode": np.where(is_left, "left", "right"),
        "response": np.where(is_left == (corrected | (table["correct"] == 1)), 18, 23),
        "stimulusitem1": table["stimulus"],
    }
    export = table[["correct", "latency"]].assign(**columns)
    extra = [
        export[:1].assign(trialcode="instructions", latency=9000),
        export[:3].assign(blockcode="attributepractice"),
    ]
    return pd.concat([*extra, export])


@pytest.mark.parametrize(("corrected", "algorithm"), [(True, "D1"), (False, "D4")])
def test_inquisit_shows_by_its_keys_whether_errors_were_corrected(table, saved, corrected, algorithm):
    assert_same_d(saved(as_inquisit(table, corrected=corrected), "a.iqdat", sep="\t"), table, algorithm)


def test_project_implicit_is_read_by_its_definitions_on_either_side(table, saved):
    definitions = np.array(
        [["Rose/Good,Wasp/Bad", "Wasp/Good,Rose/Bad"], ["Wasp/Bad,Rose/Good", "Rose/Bad,Wasp/Good"]]
    )
    is_incongruent = (table["pairing"] == "incongruent").to_numpy(int)
    columns = {
        "SESSION_ID": table["participant"],
        "BLOCK_NUMBER": block_numbers(table),
        "BLOCK_PAIRING_DEFINITION": definitions[
            (table["participant"] == "007").to_numpy(int), is_incongruent
        ],
        "TRIAL_LATENCY": table["latency"],
        "TRIAL_ERROR": 1 - table["correct"],
    }
    path = saved(pd.DataFrame(columns))
    assert_same_d(path, table, "D1", congruent="good/rose")
    with pytest.raises(InputError, match="Choose among 'Rose/Bad,Wasp/Good', 'Rose/Good,Wasp/Bad'"):
        read_trials(path)


def test_iatgen_is_read_in_every_order_and_a_damaged_record_is_named(table, saved):
    export = survey(table, iatgen_blocks(table))
    assert_same_d(saved(export), table, "D1")

    export.loc[2, "Q4 RP4"] = export.loc[2, "Q4 RP4"][:30]
    export.loc[5, "ResponseId"] = "left"
    reasons = score(read_trials(saved(export))).table["excluded"]
    assert list(reasons) == [
        "the record of Q4 RP4 is damaged or cut short",
        "",
        "",
        "no trials in the combined blocks",
    ]


def test_the_open_source_psychopy_iat_shows_its_pairing_by_its_keys(table, saved):
    kind = table["stimulus"].map({"rose": 1, "wasp": 2, "joy": 3, "hurt": 4})
    is_left = (kind % 2 == 1) ^ ((kind < 3) & (table["pairing"] == "incongruent"))
    columns = {
        "participant": table["participant"],
        "trialtype": kind,
        "blocks.thisN": block_numbers(table),
        "requiredResponse.keys": np.where(is_left, "e", "i"),
        "requiredResponse.rt": table["latency"] / 1000,
        "feedbackResponse.corr": 1 - table["correct"],
    }
    assert_same_d(saved(pd.DataFrame(columns)), table, "D1")


def test_a_column_of_conditions_gives_the_pairing_only_where_it_varies_within_a_person(table, saved):
    numbers = block_numbers(table)
    export = table.assign(block=numbers).rename(columns={"pairing": "condition"})
    assert_same_d(saved(export), table)
    order = export.groupby("participant")["condition"].transform("first")
    with pytest.raises(InputError, match=r"Choose among '1', .* If the order differed"):
        read_trials(saved(export.assign(condition=order)))
    by_number = Reading(congruent=["1,2"], incongruent=["3,4"])
    assert "same order" in read_trials(saved(export.drop(columns="condition")), by_number).notes[0]


def test_any_conditions_are_the_pairings_where_the_blocks_say_only_practice_and_test(table, saved):
    condition = table["pairing"].map({"congruent": "rose first", "incongruent": "wasp first"})
    assert_same_d(
        saved(table.drop(columns="pairing").assign(condition=condition)), table, congruent="rose first"
    )


def test_rows_of_units_and_totals_are_nobody(table, saved):
    units, total = (pd.DataFrame([{"participant": a, "latency": b}]) for a, b in [("-", "ms"), ("Total", 9)])
    assert_same_d(saved(pd.concat([units, table, total]).convert_dtypes()), table)


def test_a_folder_of_psychopy_files_is_one_input(table, saved, tmp_path):
    for who, own in table.rename(columns={"latency": "key.rt", "correct": "key.corr"}).groupby("participant"):
        saved(own.drop(columns="participant").assign(**{"key.rt": own["key.rt"] / 1000}), f"study/{who}.csv")
    saved(pd.DataFrame({"participant": ["007"], "age": [30]}), "study/ages.csv")
    assert_same_d(tmp_path / "study", table)
    assert "ages.csv" in read_trials(tmp_path / "study").notes[0]


def test_any_table_is_read_once_its_columns_and_blocks_are_named(table, saved):
    numbers = {
        "congruent practice": 1,
        "congruent test": 2,
        "incongruent practice": 9,
        "incongruent test": 11,
    }
    blocks = (table["pairing"] + " " + table["block"]).map(numbers)
    export = pd.DataFrame(
        {
            "Wer": table["participant"],
            "Teil": blocks,
            "Zeit": table["latency"],
            "Fehler": 1 - table["correct"],
        }
    )
    path = saved(pd.concat([export, export[:5].assign(Teil=12)]))
    columns = {"participant": "Wer", "block": "Teil", "latency": "Zeit", "error": "Fehler"}
    assert_same_d(path, table, columns=columns, congruent=["1,2"], incongruent=[9, 11])
    with pytest.raises(InputError, match=r"incongruent ones are unclear. Choose among '9', '11', '12'"):
        read_trials(path, Reading(columns=columns, congruent=[1, 2]))


@pytest.mark.parametrize(
    "spell",
    [
        "{:,}".format,
        "{:,.2f}".format,
        lambda ms: f"{ms:,}".replace(",", "."),
        lambda ms: f"{ms:,}".replace(",", "\u202f"),
        lambda ms: f"{ms:,.1f}".translate(str.maketrans(",.", ".,")),
        lambda ms: f"{ms / 1000:.3f}",
        lambda ms: f"{ms / 1000:g}".replace(".", ","),
        "{:.4E}".format,
        lambda ms: f"[{ms / 1000}]",
    ],
)
def test_times_are_read_in_any_spelling(table, saved, spell):
    assert_same_d(saved(table.assign(latency=table["latency"].map(spell)), sep=";"), table)


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("correct", "error"), ("1.0", "0.0")])
def test_outcomes_are_read_in_any_spelling(table, saved, words):
    assert_same_d(saved(table.assign(correct=np.where(table["correct"], *words))), table)


def with_cell(column, value):
    return lambda table: table.assign(**{column: table[column].astype(str).mask(table.index == 3, value)})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(pairing=t["pairing"].str[0]), "Choose among 'c', 'i' with --congruent"),
        (lambda t: t.assign(latency=t["latency"] / 20), "Say ms or s"),
        (lambda t: t.assign(correct=1 - t["correct"]), "85% of answers are wrong.* --column error=correct"),
        (lambda t: t.assign(correct=t["correct"] + 1), "row 2: '2' in the column correct says neither"),
        (lambda t: t.assign(rt=1), "latency could be any of 'latency', 'rt'"),
        (lambda t: t.rename(columns={"participant": "who"}), "The columns are who, .* --column participant="),
        (lambda t: t[t["pairing"] == "congruent"], "no incongruent block"),
        (lambda t: t[:0], "holds no trials"),
        (with_cell("latency", "soon"), "row 5: 'soon' in the column latency is not a time"),
        (with_cell("latency", "-1"), "row 5: '-1' in the column latency is below zero"),
        (with_cell("participant", ""), "row 5: .* is no participant"),
    ],
)
def test_what_is_unclear_is_asked_and_never_guessed(table, saved, change, message):
    with pytest.raises(InputError, match=f"export.csv.*{message}"):
        read_trials(saved(change(table)))


@pytest.mark.parametrize("reading", [{"congruent": ["congruant"]}, {"leave_out": ["lily"]}])
def test_a_misspelt_name_is_refused_with_the_choices(table, saved, reading):
    with pytest.raises(InputError, match=r"has no .* It has '(congruent|hurt)'"):
        read_trials(saved(table), Reading(**reading))


def test_a_trial_without_a_time_is_left_out_and_counted(table, saved):
    path = saved(with_cell("latency", "NA")(table))
    assert_same_d(path, table.drop(index=3))
    assert read_trials(path).notes == ("Trials without a time, which are left out: 1, in row 5.",)


def test_two_sittings_under_one_id_are_not_merged(table, saved):
    export = as_inquisit(table)
    again = export[export["subject"] == "Zoë"].assign(date="020224")
    for paths in ([saved(pd.concat([export, again]))], [saved(export, "a.csv"), saved(again, "b.csv")]):
        reasons = score(read_trials(paths), Scoring(exclusions="none")).table["excluded"]
        assert list(reasons) == ["", "took the test more than once under one id", ""]


def test_the_command_prints_five_columns_and_says_what_they_mean(table, saved, capsys):
    print_scores([saved(table)], [], {}, {}, details=False)
    printed = capsys.readouterr()
    assert printed.out.splitlines()[0] == "participant,d,congruent_ms,incongruent_ms,excluded"
    assert [line.split(",")[0] for line in printed.out.splitlines()[1:]] == ["007", "Zoë", "'=1+1"]
    assert "The algorithm is D4" in printed.err
    assert "faster answers in [congruent] than in [incongruent]" in printed.err


def test_stimulus_sets_are_shown_where_they_differ(table, saved, capsys):
    other = table["stimulus"].replace({"rose": "cat", "wasp": "dog"})
    table["stimulus"] = table["stimulus"].where(table["participant"] != "Zoë", other)
    print_scores([saved(table)], [], {}, {}, details=False)
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(printed["stimulus_set"]) == ["rose", "cat", "rose"]
    assert printed["d"].notna().all()


@pytest.mark.parametrize("given", [["who"], ["person=who"], ["correct=a", "error=b"]])
def test_a_bad_column_option_is_refused(table, saved, given):
    with pytest.raises(ConfigError):
        print_scores([saved(table)], given, {}, {}, details=False)


def test_headers_are_recognised_however_they_are_spaced(table, saved):
    export = as_inquisit(table).assign(sessionid=1)
    names = {
        "blockcode": "Block Code",
        "trialcode": "Trial.Code",
        "subject": "SubjectID",
        "latency": "RT (ms)",
    }
    assert_same_d(saved(export.rename(columns=names)), table, "D1")


def with_keyboards(table, keyboard):
    """PsychoPy's columns where each block has a keyboard, and the instructions have one too."""
    answers = pd.DataFrame({"corr": table["correct"], "rt": table["latency"] / 1000})
    own = [block.add_prefix(f"{name}.") for name, block in answers.groupby(keyboard)]
    copies = [block.add_prefix("trials.") for block in own]
    instructions = pd.DataFrame({"participant": ["007"], "ready.rt": [4.2]})
    return pd.concat([instructions, pd.concat([table["participant"], *own, *copies], axis=1)])


@pytest.mark.parametrize(
    "name", ["key_resp_{pairing}_{block}", "{block}_{pairing}_key", "{pairing}{block}Resp"]
)
def test_psychopys_keyboards_may_name_the_blocks(table, saved, name):
    keyboard = table.apply(lambda row: name.format(**row), axis=1)
    assert_same_d(saved(with_keyboards(table, keyboard)), table)


def test_psychopys_numbered_keyboards_are_chosen_by_the_user(table, saved):
    number = 2 * (table["pairing"] == "incongruent") + (table["block"] == "test") + 3
    table, single = table[4:], table[:4]
    path = saved(
        with_keyboards(pd.concat([single, table]), "key_resp_" + number.mask(number.index < 4, 1).astype(str))
    )
    with pytest.raises(InputError, match="Choose among 'key_resp_1', 'key_resp_5', 'key_resp_6'"):
        read_trials(path, Reading(congruent="key_resp_3,key_resp_4"))
    assert_same_d(path, table, congruent="key_resp_3,key_resp_4", incongruent="key_resp_5,key_resp_6")


def test_two_keyboards_in_one_trial_are_a_question(table, saved):
    keys = {"a.rt": table["latency"] / 1000, "a.corr": table["correct"], "b.rt": 0.2, "b.corr": 1}
    path = saved(table.drop(columns=["latency", "correct"]).assign(**keys))
    with pytest.raises(InputError, match=r"latency could be any of 'a\.rt', 'b\.rt'"):
        read_trials(path)
    assert_same_d(path, table, columns={"latency": "a.rt"})


def test_a_phase_may_follow_a_numbered_pairing(table, saved):
    names = table["pairing"].map({"congruent": "pair1_", "incongruent": "pair2_"}) + table["block"]
    assert_same_d(saved(table.drop(columns="pairing").assign(block=names)), table, congruent="pair1")
