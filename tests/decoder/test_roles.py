"""Reading a role-former's roles from its vectors, and what the workflow and `explain` make of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from episodica.encoder.encodings import Encodings
from episodica.errors import InputError
from episodica.experiments.roles.readers import read_mixtures
from episodica.experiments.roles.roles import Usage, score_readers, survey, typical_words
from episodica.roleformer import RoleFormer, RoleFormerSettings, load, represent
from episodica.roleformer.trained import explain


def text(seed=0):
    words = np.tile(np.array(["[CLS]", "The", "sea", "the", "boat", "[SEP]"], object), 8)
    vectors = 3 * np.random.default_rng(seed).standard_normal((48, 16)).astype(np.float16)
    return Encodings(
        words, vectors, np.arange(0, 49, 6), np.arange(48) // 6, pd.DataFrame({"text": [""] * 8})
    )


def model(variant, pools=(12, 7, 5)):
    settings = RoleFormerSettings(dimension=256, pools=list(pools), hidden=[8] * (len(pools) - 1))
    return RoleFormer(settings.recipe(variant), 16)


@pytest.mark.parametrize("variant", ["paper", "balanced"])
@pytest.mark.parametrize("pools", [(12, 7), (12, 7, 5), (9, 7, 5, 4)])
def test_the_resonator_recovers_the_models_own_weights(variant, pools):
    former = model(variant, pools)
    own = represent(former, text())
    first, *blocks = read_mixtures(own.levels[-1], former.pools, former.recipe.beta / former.recipe.alpha)
    for read, weights in zip(blocks, own.weights[1:], strict=True):
        np.testing.assert_allclose(read, weights, atol=0.02)
    assert min(np.corrcoef(pair)[0, 1] for pair in zip(first, own.weights[0], strict=True)) > 0.99


def test_scores_fall_to_chance_for_the_wrong_words_vectors():
    former = model("balanced")
    sample = survey(former, [text(seed) for seed in range(3)], 80, seed=0).sample
    right, wrong = (
        score_readers(sample._replace(vectors=vectors), former.pools, 2 / 3)
        .set_index(["reader", "level"])
        .score
        for vectors in (sample.vectors, np.roll(sample.vectors, 7, axis=0))
    )
    assert right["resonator"].min() > 0.95
    assert abs(wrong["resonator", 1]) < 0.2
    assert right["chance"].tolist() == [0, 1 / 7, 1 / 5]
    assert right["commonest", 2] == np.bincount(sample.weights[1].argmax(axis=1)).max() / 80


def test_the_survey_counts_spoken_words_in_any_letter_case():
    found = survey(model("paper"), [text(0), text(1)], 1000, seed=0)
    uses = dict(zip(found.usage.words, found.usage.totals[1].sum(axis=1).round(3), strict=True))
    assert uses == {"": 0, "the": 32, "sea": 16, "boat": 16}
    assert len(found.sample.vectors) == 64


def test_transcripts_with_no_capitals_give_away_no_name():
    lower = replace(text(), words=np.where(text().words == "The", "maren", text().words))
    listed = survey(model("balanced"), [lower, lower, text(), text()], 5, 0).usage.words
    assert set(listed) == {"", "the", "sea", "boat"}


def test_a_typical_word_is_not_just_a_common_one():
    totals = np.array([[50, 50, 0], [10, 0, 0], [0, 30, 0.1]])
    table = typical_words(Usage(np.array(["the", "sea", "farm"]), [totals]), 1)
    assert table[["role", "typical_words"]].to_numpy().tolist() == [[1, "farm"], [0, "sea"]]


def test_explain_prints_the_models_own_weights(quick_study):
    run = quick_study.folder / "results" / "quick"
    heading, *rows = explain(run, "I mended nets.", "balanced", 1).splitlines()
    _, own = load(run).read("I mended nets.")
    assert heading.count("level") == 3
    assert [row.split()[0] for row in rows] == ["I", "mended", "nets", "."]
    assert rows[1].split()[1:] == [f"{level[2].argmax()}:{level[2].max():.2f}" for level in own.weights]
    with pytest.raises(InputError, match="empty"):
        explain(run, " \n", "balanced", 1)


def test_the_workflows_tables(quick_study):
    tables = quick_study.folder / "results" / "quick" / "tables"
    success = pd.read_csv(tables / "decoder_capacity.csv").groupby("decoder").success.min()
    assert success["factorize"] == 1 > success[["original", "attention"]].max()
    scores = pd.read_csv(tables / "role_readout.csv").set_index(["reader", "variant", "level"])
    assert (scores.low["resonator"]["balanced"] > scores.score["commonest"]["balanced"]).all()
