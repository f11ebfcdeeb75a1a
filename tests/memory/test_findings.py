"""From encodings to verdicts, on studies whose truth is planted."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

from episodica.errors import InputError
from episodica.experiments.episodes import figures
from episodica.memory import Design, Narrator
from episodica.report.parts import load_parts
from episodica.report.published import papers_design
from episodica.report.verdicts import judge
from episodica.runs.config import parse_config
from tests.workflow.driver import CHECKOUT

GROUPS = [{"name": name, "target": name, "participants": name} for name in ("White", "Black")]
TWO_GROUPS = Design(**papers_design().model_dump() | {"groups": GROUPS})
NEEDS_EPISODES = ["episodes-round-3", "episodes-round-5", "episodes-reversal", "primary-comparison"]


@pytest.fixture(scope="module")
def planted(study, speech):
    return study(TWO_GROUPS, speech(TWO_GROUPS, glad="Black"))


@pytest.fixture(scope="module")
def one_group(study, speech):
    return study(papers_design(), speech(papers_design(), each=1))


def verdicts(tables):
    return judge("episodes", tables).set_index("id")


def test_a_planted_difference_is_found_whichever_group_comes_first(planted):
    claim = verdicts(planted).loc["primary-comparison"]
    groups = planted["associations"].query("variant == 'balanced' and readout == 'exact' and level == 1")
    association = groups.set_index("group").association
    assert claim.verdict == "reproduced"
    assert claim.measured == pytest.approx(association.Black - association.White, abs=1e-6)
    assert planted["permutations"].labellings.sum() == 924


def test_spelling_the_self_differently_makes_no_difference_between_the_groups(study, speech):
    spoken = {
        who: [line.replace(" I ", " me " if who.group == "Black" else " I ") for line in lines]
        for who, lines in speech(TWO_GROUPS).items()
    }
    rows = study(TWO_GROUPS, spoken)["comparisons"].query("variant == 'balanced' and readout == 'exact'")
    p = rows.groupby("control").p.min()
    assert p["unadjusted"] < 0.01 < 0.5 < p["none"]


def test_the_controls_remove_or_move_the_planted_gap(planted):
    rows = planted["similarities"].query("variant == 'balanced' and readout == 'exact' and level == 0")
    gap = rows.groupby(["control", "group"]).gap.mean()
    assert gap["none", "Black"] < gap["untagged", "Black"] - 0.2
    assert gap["swapped", "White"] == gap["none", "Black"]
    assert abs(gap["random", "Black"]) < 0.1


def test_sensitivity_holds_each_variants_own_reading(planted):
    table = planted["sensitivity"]
    own = table[(table.variant == "paper") == (table.attributes == "names")]
    main = planted["similarities"].query("control == 'none' and readout != 'single'")
    assert len(table) == 2 * 2 * 7 * 2
    np.testing.assert_allclose(own.gap, main.gap)


def test_words_are_counted_by_group(planted):
    uses = planted["word_counts"].set_index(["word", "group"]).uses
    assert (uses["I", "Black"], uses["joy", "Black"]) == (6 * 12, 0)


@pytest.mark.parametrize(
    ("low", "power", "verdict"),
    [
        (-0.1, None, "inconclusive"),
        (-0.1, 0.78, "inconclusive"),
        (-0.1, 0.8, "not reproduced"),
        (np.nan, 1.0, "inconclusive"),
    ],
)
def test_a_null_result_counts_only_with_power_and_enough_narrators(planted, low, power, verdict):
    tables = planted | {"comparisons": planted["comparisons"].assign(difference=0, low=low, high=-low)}
    if power:
        tables["power"] = pd.DataFrame(
            [{"phase": "scoring", "planted": True, "level": 1, "rate": power, "trials": 50}]
        )
    assert verdicts(tables).verdict["primary-comparison"] == verdict


@pytest.mark.parametrize(
    ("value", "noise", "verdict"),
    [
        (0.17, 0.05, "reproduced"),
        (0.17, 0.2, "inconclusive"),
        (0.0, 0.2, "inconclusive"),
        (0.0, 0.07, "not reproduced"),
    ],
)
def test_a_read_out_inside_its_noise_is_not_interpreted(planted, value, noise, verdict):
    block = {"incongruent": value, "incongruent_low": value - noise, "incongruent_high": value + noise}
    tables = planted | {"similarities": planted["similarities"].assign(**block)}
    assert verdicts(tables).verdict["episodes-round-5"] == verdict


def test_the_reversal_is_round_5_above_round_3(planted):
    for gap, verdict in ((-0.2, "reproduced"), (0.2, "not reproduced")):
        changed = planted["similarities"].assign(gap=gap, low=gap - 0.1, high=gap + 0.1)
        assert verdicts(planted | {"similarities": changed}).verdict["episodes-reversal"] == verdict


def test_one_group_leaves_only_the_comparison_untested(one_group):
    assert verdicts(one_group).query("verdict == 'not tested'").index.tolist() == ["primary-comparison"]


def test_the_manuals_config_for_the_papers_corpus_has_the_papers_design():
    manual = (CHECKOUT / "docs/episodes.md").read_text("utf-8")
    configs = [
        parse_config(yaml.safe_load(text)) for text in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    ]
    assert [config.design for config in configs] == [Design(), papers_design()]


def test_other_targets_still_test_the_papers_single_words(study, speech, planted):
    claims = verdicts(study(Design(), speech(Design(), each=1)))
    assert claims.query("verdict == 'not tested'").index.tolist() == NEEDS_EPISODES
    assert claims.note[NEEDS_EPISODES].str.contains("config/fwp.yaml").all()
    assert claims.measured["single-words-round-3"] == verdicts(planted).measured["single-words-round-3"]


def test_a_fictional_narrator_tests_no_claim_about_episodes(study, speech):
    claims = verdicts(study(papers_design(), speech(papers_design()), fictional=["Black 0"]))
    assert claims.note[NEEDS_EPISODES].str.contains("fictional").all()


def test_a_group_with_no_self_is_refused(study):
    with pytest.raises(InputError, match="group Black says any of I, me, my"):
        study(papers_design(), {Narrator("Ana", "Black"): ["yo nací aquí"]})


@pytest.mark.parametrize("name", load_parts()["episodes"].figures)
def test_figures_are_drawn_for_one_narrator_too(name, one_group):
    axes = getattr(figures, name)(one_group).axes
    assert all(ax.has_data() or ax.texts for ax in axes)
