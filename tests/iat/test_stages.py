"""From a config to the fit and its claims, on speech and similarities that are made up."""

import io

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import ttest_ind

from data.sample.simulate_iat import simulate
from episodica import artifacts
from episodica.errors import InputError
from episodica.experiments.iat import claims, figures, iat_fit, iat_table1, iat_times
from episodica.iat import Times, fit_latency
from episodica.iat.groups import require_same_pairing
from episodica.memory import Selves
from episodica.memory.selves import Speech
from episodica.paths import bundled
from episodica.report.verdicts import judge
from episodica.runs.config import parse_config
from episodica.runs.inputs import iat_data
from episodica.runs.keys import Source
from episodica.tables import write_csv

FWP = yaml.safe_load(bundled("config/fwp.yaml").read_text())
RACE = {"design": FWP["design"]}


def made_up_similarities(design):
    """The paper's reading has the paper's values."""
    rows = [["paper", "single", 3, "", "none", 0, 0.5, 0.49]]
    rows += [["paper", "holographic", 1, group.name, "none", 0, -0.0378, 0.1794] for group in design.groups]
    table = pd.DataFrame(
        rows, columns=["variant", "readout", "level", "group", "control", "draw", "congruent", "incongruent"]
    )
    gap = table["congruent"] - table["incongruent"]
    table = table.assign(low=gap - 0.05, high=gap + 0.05, trainings=5)
    return {"similarities": table, "single_words": table[table["readout"] == "single"]}


def word_checks(check, real, random=(0.1, 0.1)):
    """Two trainings, in which every draw of random words gives the same two similarities."""
    drawn = [("none", 0, *real), *(("random words", draw, *random) for draw in range(100))]
    rows = [(training, *row) for training in (1, 2) for row in drawn]
    table = pd.DataFrame(rows, columns=["training", "control", "draw", "congruent", "incongruent"])
    return table.assign(check=check, group=None)


@pytest.fixture
def run(tmp_path, meanings, vocabulary):
    def tables(values, said=("I was so happy and glad.", "I loved my life.")):
        config = parse_config(values)
        arguments = {name: v.path if isinstance(v, Source) else v for name, v in iat_data(config).items()}
        arguments["means"] = [source.path for source in arguments["means"]]
        times, associations, fit = (tmp_path / name for name in ("times", "associations", "fit"))
        iat_times.run(**arguments, design=config.design, output=times)
        artifacts.write(associations, tables=made_up_similarities(config.design))
        iat_table1.run(associations, config.design, tmp_path / "table1")
        groups = [group.name for group in config.design.groups]
        speech = [Speech.of(said, meanings.of(said), config.design, group) for group in groups]
        narrators = pd.DataFrame({"narrator": groups, "group": groups})
        Selves.of(narrators, speech, config.design).save(tmp_path / "selves")
        iat_fit.run(
            tmp_path / "selves",
            vocabulary,
            times,
            None,
            config.design,
            config.actr.episodic_weight,
            40,
            300,
            0,
            fit,
        )
        stored = map(artifacts.read, (times, fit, tmp_path / "table1"))
        return {name: made.table(name) for made in stored for name in made.table_names}

    return tables


def primary(table):
    return table.query("formula == 'signed'")


def test_the_sample_trials_are_those_of_their_script():
    written = io.StringIO()
    write_csv(simulate(), written)
    assert (
        bundled("data/sample/simulated_iat.csv").read_text().splitlines() == written.getvalue().splitlines()
    )


def test_the_built_in_study_is_fitted_to_trials_labelled_simulated(run):
    tables = run({})
    assert list(tables["iat_times"]["source"]) == ["simulated trials"] * 2
    outcomes = primary(tables["iat_fit"]).set_index(["memory", "group"])["outcome"]
    assert list(outcomes["episodes"]) == ["fitted", "fitted"]
    assert list(outcomes["single words"]).count("failed prediction") == 1
    shared = primary(tables["iat_shared_fit"]).set_index("memory")
    assert shared["error_ms"].idxmin() == "episodes"
    assert shared["error_ms"]["swapped episodes"] == shared["error_ms"]["constant time"]
    assert shared["random_as_good"]["episodes"] < 0.5 < shared["random_as_good"]["swapped episodes"]
    assert list(shared["outcome"][["episodes", "swapped episodes"]]) == ["fitted", "failed prediction"]


@pytest.mark.parametrize(
    "config", [{"transcripts": "episodica:config/fwp.csv"}, {"design": {"self_words": ["I"]}}, RACE]
)
def test_no_other_study_is_fitted_to_the_simulated_trials(run, config):
    tables = run(config)
    assert [len(tables[name]) for name in ("iat_scores", "iat_times", "iat_fit", "iat_shared_fit")] == [0] * 4
    assert "no IAT data" in figures.iat_shared_fit(tables).axes[0].texts[0].get_text()


@pytest.mark.parametrize(
    ("own", "leader", "follower"),
    [
        ("women", "boss,vice president", "assistant,helper"),
        ("men", "boss,vice president", "assistant,helper"),
        ("men", "boss,leader,manager,executive", "assistant,helper,follower,subordinate,aide"),
    ],
)
def test_what_the_narrators_said_decides_the_sign_of_the_prediction(run, own, leader, follower):
    design = {
        "targets": [{"name": "men", "words": ["man", "men"]}, {"name": "women", "words": ["woman", "women"]}],
        "attributes": [
            {"name": "leader", "words": leader.split(",")},
            {"name": "follower", "words": follower.split(",")},
        ],
        "congruent": "men",
        "groups": [{"name": own, "target": own}],
    }
    leading, following = (
        run({"design": design}, [said])["iat_prediction"].iloc[0]
        for said in ("I was the CEO and I ran the company", "I was an assistant and did as I was told")
    )
    assert leading.gap * following.gap < 0
    assert leading.favours == f"{own} with leader"
    assert f"{own} rests on only 2 uses." in leading.note


def test_groups_of_participants_are_compared_on_d(run):
    tables = run({})
    coast, inland = (scores["d"] for _, scores in tables["iat_scores"].query("fitted").groupby("group"))
    row, expected = tables["iat_comparisons"].iloc[0], ttest_ind(coast, inland, equal_var=False)
    assert row["difference"] == pytest.approx(coast.mean() - inland.mean())
    assert [row["difference_low"], row["difference_high"]] == pytest.approx(
        expected.confidence_interval(), abs=0.01
    )
    assert row["p"] < 0.001


def test_a_human_effect_whose_interval_holds_zero_fails_no_prediction(run, saved):
    trials = simulate()
    inland = trials[trials["home"] == "inland"]["participant"].unique()
    coast = trials[trials["home"] == "coast"]["participant"].unique()
    mixed = trials[trials["participant"].isin([*inland[:2], *coast[:2]])]
    design = {"groups": [{"name": "coast", "target": "coast", "participants": "all"}]}
    for said in ("I was so happy.", "I was in agony."):
        tables = run({"design": design, "iat": {"trials": str(saved(mixed))}}, [said])
        assert set(tables["iat_fit"]["outcome"]) == {"no clear human effect"}
        assert list(tables["iat_shared_fit"].query("primary")["outcome"]) == ["no clear human effect"]


def test_a_fit_that_needs_an_absurd_factor_is_not_identified():
    times = [Times(np.array([900.0, 1000]))]
    outcomes = [fit_latency([[0.5 + gap, 0.5]], times).outcome for gap in (0.2, 0.001, -0.2)]
    assert outcomes == ["fitted", "not identified", "failed prediction"]


def test_published_means_follow_the_designs_pairing(run):
    reverse = {**FWP, "design": {**FWP["design"], "congruent": "Black"}}
    assert [run(config)["iat_times"]["congruent_ms"][0] for config in (FWP, reverse)] == [1051, 960]


@pytest.mark.parametrize(
    ("reason", "expected"), [("", "reproduced"), ("The corpus is fictional.", "not tested")]
)
def test_claims_are_judged_from_the_tables(run, monkeypatch, reason, expected):
    monkeypatch.setattr(claims, "untestable", lambda _: reason)
    checks = pd.concat([word_checks("single words", [0.5, 0.49]), word_checks("episodes", [-0.0378, 0.1794])])
    tables = {**run(FWP), "actr_baseline": pd.DataFrame(), "word_checks": checks}
    verdicts = judge("iat", tables).set_index("id")["verdict"]
    assert set(verdicts.filter(like="arithmetic")) == {"reproduced"}
    assert dict(verdicts.filter(like="table-1")) == {
        "iat-table-1-overall": "reproduced",
        "iat-table-1-actr": "not tested",
        "iat-table-1-single-words": "not reproduced",
        "iat-table-1-episodes": expected,
    }


@pytest.mark.parametrize(
    ("ms", "margin", "verdict"),
    [
        ([1070, 1030], 20, "reproduced"),
        ([1070, 1030], 50, "inconclusive"),
        ([1200, 1100], 20, "not reproduced"),
    ],
)
def test_plain_actr_must_fit_as_well_as_the_papers_model(ms, margin, verdict):
    effect = ms[1] - ms[0]
    columns = ["congruent_ms", "incongruent_ms", "effect_ms", "effect_ms_low", "effect_ms_high"]
    baseline = pd.DataFrame([[*ms, effect, effect - margin, effect + margin]], columns=columns)
    finding = claims.plain_actr(None, {"actr_baseline": baseline})
    assert (finding.verdict, finding.measured, finding.low) == (verdict, -effect, -effect - margin)


@pytest.mark.parametrize(
    ("ms", "random", "verdict"),
    [
        ([1090, 1095], [0.996, 0.997], "reproduced"),
        ([1090, 1095], [0.997, 0.996], "inconclusive"),
        ([1095, 1090], [0.996, 0.997], "not reproduced"),
    ],
)
def test_times_that_random_words_give_too_decide_nothing(ms, random, verdict):
    table = pd.DataFrame(
        [["single words", "run", *ms]], columns=["row", "similarities", "round_3_ms", "round_5_ms"]
    )
    tables = {"iat_table1": table, "word_checks": word_checks("single words", [0.997, 0.996], random)}
    assert claims.single_words(None, tables, 0.05).verdict == verdict


@pytest.mark.parametrize(
    ("real", "random", "verdict"),
    [
        ([0.997348, 0.996907], [0.9999, 0.9999], "reproduced"),
        ([0.997348, 0.996907], [0.997348, 0.996907], "not reproduced"),
        ([0.9999, 0.99999], [0.99999, 0.99999], "not reproduced"),
    ],
)
def test_single_words_must_fit_white_participants_better_than_random_words_do(real, random, verdict):
    found = claims.fits_white_better(None, {"word_checks": word_checks("single words", real, random)})
    assert found.verdict == verdict


def test_groups_come_only_from_what_the_user_names(run, table, saved):
    homes = {"007": "Coast", "Zoë": "inland", "=1+1": "coast"}
    trials = {"trials": str(saved(table.assign(group=table["participant"].map(homes))))}
    with pytest.raises(InputError, match=r"None of them has a group. Name the groups' column"):
        run({"iat": trials})
    assert list(run({"iat": {**trials, "group_column": "group"}})["iat_times"]["people"]) == [2, 1]

    sheet = saved(pd.DataFrame({"Subject": list(homes), "Home": ["inland", "inland", "coast"]}), "homes.csv")
    times = run({"iat": {**trials, "group_sheet": str(sheet), "group_column": "Home"}})["iat_times"]
    assert list(times["people"]) == [1, 2]
    with pytest.raises(
        InputError, match="row 3: 'joy' in the column stimulus is a second group for participant 007"
    ):
        run({"iat": {**trials, "group_column": "stimulus"}})


def test_a_sheet_finds_ids_that_a_spreadsheet_has_retyped_and_the_rest_are_counted(run, table, saved):
    sheet = saved(pd.DataFrame({"participant": ["7.0", "ZOË"], "home": ["inland", "coast"]}), "homes.csv")
    tables = run({"iat": {"trials": str(saved(table)), "group_sheet": str(sheet), "group_column": "home"}})
    assert list(tables["iat_scores"]["group"]) == ["inland", "coast", ""]
    assert tables["iat_reading"]["note"].iloc[-1].endswith("or the stimulus set: 1.")


def test_pooling_two_stimulus_sets_asks_for_a_choice(run, table, saved):
    table.loc[table["participant"] == "Zoë", "stimulus"] = "cat"
    design = {"groups": [{"name": "coast", "target": "coast", "participants": "all"}]}
    trials = {"trials": str(saved(table))}
    with pytest.raises(InputError, match=r"in the sets 'cat', 'hurt'. Set iat.stimulus_set"):
        run({"design": design, "iat": trials})
    for choice, people in {"cat": 1, "hurt": 2, "all": 3}.items():
        tables = run({"design": design, "iat": {**trials, "stimulus_set": choice}})
        assert tables["iat_times"]["people"][0] == tables["iat_scores"]["fitted"].sum() == people


def test_means_for_other_groups_are_refused(run):
    with pytest.raises(InputError, match="needs one row with the group coast and the pairing coast"):
        run({"iat": FWP["iat"]})


@pytest.mark.realdata
def test_the_gawronski_trials_are_fitted_by_config_alone(run, shared_data):
    folder = shared_data / "iat/gawronski2017"
    reading = {"columns": {"participant": "Subj1"}, "congruent": [6, 7], "incongruent": [11, 12]}
    files = {"trials": str(folder / "iat1.csv"), "group_sheet": str(folder / "start1.csv")}
    tables = run({**RACE, "iat": {**files, "group_column": "ethn1", "reading": reading}})
    times = tables["iat_times"].set_index("participants")[["people", "congruent_ms", "incongruent_ms"]]
    assert times.round().T.to_dict("list") == {"Black": [8, 917, 984], "White": [58, 699, 920]}
    assert len(tables["iat_scores"]) == 165
    white = primary(tables["iat_fit"]).set_index(["memory", "group"]).loc["episodes", "White"]
    assert 0 < white["exponent_low"] < white["exponent"] < white["exponent_high"]


def test_a_config_chooses_one_of_two_tests_which_need_no_accuracy(run, saved):
    first = simulate().drop(columns="correct")
    second = first.assign(latency=first["latency"] + 1000)
    iat = {
        "trials": str(saved(pd.concat([first.assign(task="a"), second.assign(task="b")]))),
        "group_column": "home",
    }
    with pytest.raises(InputError, match=r"iat\.reading\.test"):
        run({"iat": iat})
    a, b = (run({"iat": iat | {"reading": {"test": name}}}) for name in "ab")
    assert list(b["iat_times"]["congruent_ms"] - a["iat_times"]["congruent_ms"]) == pytest.approx(
        [1000] * 2, abs=5
    )
    assert b["iat_times"]["congruent_errors"].isna().all()
    assert b["iat_reading"]["note"].str.contains("Trials of other tests").any()


@pytest.mark.parametrize(
    ("agreeing", "contradicting"),
    [
        ("White/Pleasant", "Black/Pleasant"),
        ("black/unpleasant,white/pleasant", "black/pleasant,white/unpleasant"),
        ("BlackUnpleasant", "WhiteUnpleasant"),
        ("compatible", "white_people/agony"),
    ],
)
def test_a_congruent_pairing_may_not_contradict_the_design(agreeing, contradicting):
    design = parse_config(RACE).design
    require_same_pairing(agreeing, design)
    with pytest.raises(InputError, match="wrong sign"):
        require_same_pairing(contradicting, design)
