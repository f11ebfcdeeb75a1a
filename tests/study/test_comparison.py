"""From lines to tables, on fictional narrators whose differences are known."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from episodica import artifacts
from episodica.errors import ConfigError, InputError
from episodica.experiments.episodes.settings import PowerSettings
from episodica.experiments.study import comparisons, drivers, figures, planted_trials, selves, sentences
from episodica.linear_model import GroupModel
from episodica.memory import Category, Contrast, Design, Selves, compare_groups
from episodica.memory.groups import both_tests
from episodica.memory.sentences import split_sentences
from episodica.report.published import papers_design
from episodica.tables import read_csv

FARM = Category(name="farm", words=["farm", "crop", "field", "harvest", "corn"])
MILL = Category(name="mill", words=["mill", "loom", "factory", "night shift", "machine"])
DESIGN = Design(
    attributes=[FARM, MILL],
    groups=[{"name": name} for name in ("farmers", "weavers", "spinners")],
    covariates=["age"],
)
WORK = {
    "farmers": ["I plowed with a mule.", "My wheat came up well.", "I fed the hogs."],
    "weavers": ["I ran six looms.", "My plant laid off workers.", "I oiled the engines."],
}
OTHER = [
    f"{who} {what}."
    for who, what in product(
        ["I saw", "I liked", "I lost", "She found"], ["the dog", "a letter", "the town", "a hat", "the song"]
    )
]


@pytest.fixture(scope="module")
def study(tmp_path_factory, meanings, vocabulary):
    known = [*OTHER, *WORK["farmers"], *WORK["weavers"]]
    vectors = pd.DataFrame(meanings.of(known), known)

    def run(design=DESIGN, each=7, order=slice(None), prefix=""):
        folder, rng, people = tmp_path_factory.mktemp("study"), np.random.default_rng(0), []
        for group, number in product(design.groups, range(each)):
            said = [*rng.choice(OTHER, 14), *rng.choice(WORK.get(group.name, WORK["weavers"]), 4)]
            table = split_sentences(pd.DataFrame({"page": 1, "text": said}))
            name = f"{prefix}{group.name} {number}"
            arrays = {"vectors": vectors.loc[said].to_numpy()}
            artifacts.write(folder / name, sentences.FORMAT, arrays=arrays, tables={"sentences": table})
            people.append({"narrator": name, "group": group.name, "pair": "", "age": rng.normal(50, 9)})
        sheet = [
            {"narrator": row["narrator"], "file": row["narrator"], "excerpt": ""} for row in people[order]
        ]
        files = [folder / row["file"] for row in sheet]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(selves, "require_speech", lambda _: None)
            selves.run(files, files, sheet, people[order], design, folder / "selves")
        comparisons.run(folder / "selves", vocabulary, None, 2000, folder / "comparisons")
        stored = artifacts.read(folder / "comparisons")
        tables = {name: stored.table(name) for name in stored.table_names}
        return SimpleNamespace(
            tables=tables, folder=folder, inputs=(folder / "selves", files, vocabulary, sheet, None)
        )

    return run


@pytest.fixture(scope="module")
def three(study):
    return study()


def test_real_differences_are_found_and_no_other(three):
    table = three.tables["comparisons"].query("primary")
    assert table.verdict.tolist() == ["the groups differ", "the groups differ", "no difference found"]
    assert (table.low[:2] > 0).all()
    larger = table[["p_narrators", "p_words"]].max(axis=1)
    assert (table.p.min(), table.p.max()) == pytest.approx((3 * larger.min(), larger.max()))
    assert set(table.attribute) == {"farm"}


def test_the_unadjusted_difference_is_that_of_the_groups_means(three):
    means = three.tables["groups"].set_index("group").association
    row = three.tables["comparisons"].query("not primary").iloc[0]
    assert row.difference == pytest.approx(means.farmers - means.weavers)
    assert means.farmers > 0 > means.weavers


def test_the_sheets_order_and_its_names_change_nothing(study, three):
    other = study(order=slice(None, None, -1), prefix="renamed ")
    for name in ("comparisons", "groups", "random_lists"):
        pd.testing.assert_frame_equal(three.tables[name], other.tables[name], check_exact=True)


def test_swapping_the_attributes_or_their_words_only_turns_the_sign(three, meanings):
    turned = Contrast.of([Category(name="mill", words=MILL.words[::-1]), FARM], meanings)
    before = three.tables["comparisons"].query("primary")
    after = compare_groups(Selves.read(three.folder / "selves"), turned, 2000)
    np.testing.assert_allclose(after[["difference", "p"]], before[["difference", "p"]] * [-1, 1])


def test_groups_whose_speech_differs_do_not_differ_on_random_words(meanings):
    rng, first = np.random.default_rng(0), np.arange(200) < 100
    vectors = meanings.vectors[rng.choice(4000, (200, 30))].mean(axis=1)
    vectors += np.outer(first, meanings.vectors[rng.choice(4000, 30)].mean(axis=0))
    lists = rng.choice(meanings.words, (20, 2, 3))
    contrasts = [
        Contrast.of([Category(name="x", words=list(words)) for words in pair], meanings) for pair in lists
    ]
    results = pd.DataFrame(both_tests(GroupModel(first), vectors, contrast, 100) for contrast in contrasts)
    assert (results.p_narrators < 0.05).mean() > 0.6 > 0.2 > (results.p_words < 0.05).mean()


def test_the_sentences_contributions_add_up_to_the_difference(three, meanings):
    outputs = [three.folder / f"{name}.csv" for name in ("all", "sentences", "words")]
    drivers.run(*three.inputs, outputs)
    every, driving, words = map(read_csv, outputs)
    parts = drivers.contributions(Selves.read(three.folder / "selves"), every, "farmers", "weavers")
    assert len(every) == 3 * 7 * 18
    assert parts.contribution.sum() == pytest.approx(three.tables["comparisons"].difference[0])
    assert driving.text[0] in [*WORK["farmers"], *WORK["weavers"]]
    assert words.word[0] in " ".join([*WORK["farmers"], *WORK["weavers"]])


def test_a_narrator_who_says_little_is_made_up_with_everyones_mean():
    sums, words = np.zeros((4, 3, 1)), np.zeros((4, 3), int)
    sums[:, 2, 0], words[:, 2] = [400, -400, 10, 0], [400, 400, 10, 0]
    found = Selves(DESIGN, None, None, sums, words, words)
    assert found.has_self.tolist() == [True, True, True, False]
    assert found.vectors[:3, 0] == pytest.approx([1, -1, (10 + 90 * 10 / 810) / 100])


@pytest.mark.parametrize("each", [1, 2, 3])
def test_too_few_narrators_are_not_called_a_null_result(study, each):
    tables = study(DESIGN.model_copy(update={"groups": DESIGN.groups[:2]}), each).tables
    assert set(tables["comparisons"].verdict) == {"cannot be tested"}
    assert figures.selves(tables).axes
    assert figures.comparisons(tables).axes


def test_one_group_has_an_association_and_no_comparison(study):
    made = study(DESIGN.model_copy(update={"groups": DESIGN.groups[:1]}))
    drivers.run(*made.inputs, [made.folder / name for name in "abc"])
    assert made.tables["comparisons"].empty
    assert made.tables["groups"].association_low[0] > 0
    assert read_csv(made.folder / "b").empty


def test_a_group_with_no_self_is_refused(study):
    with pytest.raises(InputError, match="group farmers says any of yo"):
        study(DESIGN.model_copy(update={"self_words": ["yo"]}), each=1)


def test_plants_follow_the_studys_attributes_and_are_found(study):
    made = study(DESIGN.model_copy(update={"groups": DESIGN.groups[1:]}), each=10)
    planted_trials.run(*made.inputs, PowerSettings(trials=20, share=0.5), 0, made.folder / "power")
    planted, plain = artifacts.read(made.folder / "power").table("power").itertuples()
    assert planted.rate >= 0.8 > 0.2 >= plain.rate
    assert "vegetation" in planted.phrases
    assert not set(planted.phrases.split(", ")) & set(DESIGN.words)


def test_plants_avoid_the_designs_words_and_need_two_groups():
    with pytest.raises(ConfigError, match="'happy'"):
        PowerSettings(plants=["so Happy,"]).checked_against(Design())
    with pytest.raises(ConfigError, match="only one"):
        PowerSettings().checked_against(papers_design())
