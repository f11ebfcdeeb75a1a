"""From encodings to verdicts, on studies whose truth is planted."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

from episodica.experiments.episodes import figures
from episodica.memory import Design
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
    return study(TWO_GROUPS, speech(TWO_GROUPS, glad="Black"), trainings=3)


@pytest.fixture(scope="module")
def one_group(study, speech):
    return study(papers_design(), speech(papers_design(), each=1))


def verdicts(tables):
    return judge("episodes", tables).set_index("id")


def test_intervals_hold_the_spread_of_the_trainings_and_one_alone_decides_nothing(study, speech, planted):
    alone = study(TWO_GROUPS, speech(TWO_GROUPS, glad="Black"))
    assert set(verdicts(alone).drop("primary-comparison").verdict) == {"inconclusive"}
    assert verdicts(planted).drop("primary-comparison").note.str.contains("over 3 trainings").all()
    raw, trained = (f"readout == 'exact' and level {which}" for which in ("== 0", "> 0"))
    width = [(t.high - t.low) for t in (alone["associations"], planted["associations"])]
    ratio = planted["associations"].assign(ratio=width[1] / width[0])
    np.testing.assert_allclose(*(each[ratio.eval(raw)] for each in width), atol=1e-8)
    assert ratio.query(trained).ratio.median() > 1.5


def test_the_order_of_the_narrators_changes_no_table(study, speech):
    spoken = speech(TWO_GROUPS, each=3)
    forwards, backwards = study(TWO_GROUPS, spoken), study(TWO_GROUPS, dict(reversed(spoken.items())))
    for name, table in forwards.items():
        pd.testing.assert_frame_equal(table, backwards[name], check_exact=True)


def test_a_third_group_needs_no_target(study, speech):
    design = Design(**TWO_GROUPS.model_dump() | {"groups": [*GROUPS, {"name": "other"}]})
    tables = study(design, speech(design, each=2))
    rows = tables["similarities"].query("group == 'other' and readout == 'exact' and level == 1")
    gaps = rows.query("variant == 'balanced'").groupby("control").gap.first()
    assert gaps["none"] == gaps["untagged"]
    assert len(figures.associations(tables).axes) == 4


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


@pytest.mark.parametrize(
    ("effect", "margin", "p", "verdict"),
    [
        (-1, 0.5, 0.01, "reproduced"),
        (1, 0.5, 0.01, "not reproduced"),
        (-1, 0.5, 0.2, "inconclusive"),
        (0, 0.6, 0.9, "inconclusive"),
        (0, 0.4, 0.9, "not reproduced"),
    ],
)
def test_a_null_result_counts_only_if_it_excludes_a_medium_effect(planted, effect, margin, p, verdict):
    row = {"group": "White", "other": "Black", "primary": True, "verdict": "", "detectable_effect": 1, "p": p}
    row |= {"effect_size": effect, "effect_size_low": effect - margin, "effect_size_high": effect + margin}
    claim = verdicts(planted | {"comparisons": pd.DataFrame([row])}).loc["primary-comparison"]
    assert (claim.verdict, claim.measured) == (verdict, -effect)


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
    assert [config.design for config in configs] == [papers_design()]


def test_other_targets_still_test_the_papers_single_words(study, speech, planted):
    claims = verdicts(study(Design(), speech(Design(), each=1), trainings=3))
    assert claims.query("verdict == 'not tested'").index.tolist() == NEEDS_EPISODES
    assert claims.note[NEEDS_EPISODES].str.contains("config/fwp.yaml").all()
    assert claims.measured["single-words-round-3"] == verdicts(planted).measured["single-words-round-3"]


def test_a_fictional_narrator_tests_no_claim_about_episodes(study, speech):
    claims = verdicts(study(papers_design(), speech(papers_design()), fictional=["Black 0"]))
    assert claims.note[NEEDS_EPISODES].str.contains("fictional").all()


@pytest.mark.parametrize("name", load_parts()["episodes"].figures)
def test_figures_are_drawn_for_one_narrator_too(name, one_group):
    axes = getattr(figures, name)(one_group).axes
    assert all(ax.has_data() or ax.texts for ax in axes)
