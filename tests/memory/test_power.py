import numpy as np
import pandas as pd
import pytest

from episodica.errors import ConfigError
from episodica.experiments.episodes.planted_trials import plant, power_table, sum_self_words
from episodica.experiments.episodes.settings import PowerSettings
from episodica.memory import Design
from episodica.memory.building import build_lexicon
from episodica.report.published import papers_design

DESIGN = Design()
LABELS, PAIRS = np.arange(16) < 8, np.arange(16) % 8


@pytest.fixture(scope="module")
def trials(encoder, models, speech):
    model = models["balanced"]
    lexicon = build_lexicon(model, encoder.encode(DESIGN.words))
    meanings = [lexicon.attributes(DESIGN, level) for level in range(4)]

    def run(phrase, labels=LABELS, glad=None, reversed_at=()):
        attributes = [pair[::-1] if level in reversed_at else pair for level, pair in enumerate(meanings)]
        rng = np.random.default_rng(0)
        narrators = [
            sum_self_words(model, encoder, [encoder.encode([*lines, "no self"])], DESIGN, [phrase], rng)
            for lines in speech(DESIGN, each=8, glad=glad).values()
        ]
        return power_table(narrators, labels, PAIRS, attributes, PowerSettings(), seed=0)

    return run


def test_a_plant_stands_before_each_self_word_and_no_other():
    planted = plant(["I'm in MY myth, Imogen"], DESIGN, ["glad,"], np.random.default_rng(0))
    assert planted == ["glad, I'm in glad, MY myth, Imogen"]


def test_a_line_is_planted_whole_in_whichever_file_it_lies(encoder, models):
    def read(*files):
        texts = [encoder.encode(lines) for lines in files]
        return sum_self_words(models["paper"], encoder, texts, DESIGN, ["glad"], np.random.default_rng(0))

    said = read(["no self", "I ran"], ["nor here"], ["so I said I lost my hat"])
    expected = read(["I ran", "so glad I said glad I lost glad my hat"])
    assert (said.word @ said.uses).tolist() == [3, 0, 1, 0, 0]
    np.testing.assert_allclose(said.sums(1, [1]), expected.sums(1), atol=1e-3)


def test_a_pleasant_plant_is_found_and_its_absence_is_not(trials):
    table = trials("glad")
    assert table.query("planted").rate.min() >= 0.9
    assert table.query("planted").effect_size.min() > 2
    assert table.query("not planted").rate.mean() <= 0.1
    assert (table.query("not planted")["shift"] == 0).all()


def test_a_real_difference_between_the_groups_raises_no_false_alarms(trials):
    assert trials("glad", glad="coast").query("not planted").rate.mean() <= 0.1


def test_the_table_owes_nothing_to_who_is_in_which_group(trials):
    pd.testing.assert_frame_equal(trials("glad"), trials("glad", labels=LABELS ^ (PAIRS < 3)))


def test_a_level_that_moves_the_wrong_way_has_no_power_and_is_not_chosen(trials):
    table = trials("glad", reversed_at=(1, 3)).query("phase == 'scoring' and planted")
    assert table.rate.round().tolist() == [1, 0, 1, 0]
    assert table.chosen.tolist() == [False, False, True, False]


def test_plants_avoid_the_designs_words_and_need_two_groups():
    PowerSettings().checked_against(DESIGN)
    with pytest.raises(ConfigError, match="'happy'"):
        PowerSettings(plants=["so Happy,"]).checked_against(DESIGN)
    with pytest.raises(ConfigError, match="only one"):
        PowerSettings().checked_against(papers_design())
