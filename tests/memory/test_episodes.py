import numpy as np
import pytest
import yaml
from pydantic import ValidationError

from episodica import artifacts
from episodica.corpus.sheet import Transcript
from episodica.errors import ConfigError, InputError
from episodica.experiments.episodes.settings import ConjunctionSettings, MemorySettings
from episodica.memory import Design, Memory, Narrator, build_memory
from episodica.memory.building import excerpts, sum_words
from episodica.roleformer.representation import represent
from episodica.runs.config import parse_config
from episodica.runs.inputs import episode_narrators
from episodica.vsa import fhrr

DESIGN = Design()
ANN, BEA, CAL = Narrator("Ann", "coast"), Narrator("Bea", "coast"), Narrator("Cal", "inland")
SAID = {
    ANN: ["I left the COAST.", "My valley, and I'm in it"],
    BEA: ["the harbour suits me"],
    CAL: ["I keep bees"],
}


@pytest.fixture(scope="module")
def remember(encoder, models):
    def build(said, variant="balanced", draws=2):
        speech = [(narrator, [encoder.encode(lines)]) for narrator, lines in said.items()]
        return build_memory(models[variant], speech, encoder.encode(DESIGN.words), DESIGN, draws)

    return build


@pytest.mark.parametrize("variant", ["paper", "balanced"])
def test_a_target_is_the_sum_of_its_words_and_the_own_one_takes_the_self(remember, encoder, models, variant):
    text = encoder.encode(SAID[ANN])
    raw = text.vectors.astype(float)
    raw = raw / np.linalg.norm(raw, axis=1, keepdims=True) if variant == "balanced" else raw
    memory = remember(SAID, variant)
    episode = memory.episodes[0]
    for level, vectors in enumerate([raw, *represent(models[variant], text).levels]):
        selves, coast, inland = (
            vectors[np.isin(text.words, w)].sum(0) for w in (["I", "My"], "COAST", "valley")
        )
        np.testing.assert_allclose(memory.selves(level, adjusted=False)[0], selves, atol=1e-4)
        np.testing.assert_allclose(episode.exact(level), [coast + selves, inland], atol=1e-4)
        np.testing.assert_allclose(episode.exact(level, tagged=False), [coast, inland], atol=1e-4)
    assert (episode.words, episode.uses.tolist()) == (14, [1, 1, 2, 0, 1, 0, 0])


def test_a_groups_episode_is_that_of_all_its_lines(remember):
    group = remember(SAID).episode("coast")
    whole = remember({ANN: SAID[ANN] + SAID[BEA]}).episodes[0]
    np.testing.assert_allclose(group.multi, whole.multi, atol=1e-4)
    np.testing.assert_allclose(group.exact(2), whole.exact(2), atol=1e-4)


def test_a_self_word_listed_twice_counts_once(encoder, models):
    design = Design(self_words=["I", "i"])
    speech = [(CAL, [encoder.encode(SAID[CAL])])]
    assert (
        build_memory(models["paper"], speech, encoder.encode(design.words), design).episodes[0].self_uses == 1
    )


def test_a_narrators_files_are_summed_as_one(encoder, models):
    apart = sum_words(models["paper"], [encoder.encode([line]) for line in SAID[ANN]])
    together = sum_words(models["paper"], [encoder.encode(SAID[ANN])])
    assert apart.words == together.words
    np.testing.assert_allclose(apart.levels[3], together.levels[3], atol=1e-3)


def test_unbinding_estimates_the_exact_sums(remember):
    episode = remember(SAID, draws=3000).episodes[0]
    for level in (1, 2, 3):
        # L is +1 or -1 at the two real terms, where its powers cannot tell level 1 from level 3.
        found, exact = np.fft.rfft([episode.holographic(level).mean(axis=0), episode.exact(level)])[..., 1:-1]
        assert (fhrr.similarity(found, exact) > 0.97).all()


@pytest.mark.parametrize("readout", ["exact", "holographic"])
def test_a_target_that_never_occurs_takes_its_single_words(remember, readout):
    memory = remember(SAID)
    coast, inland = memory.targets(1, "inland", readout)
    np.testing.assert_allclose(coast, (memory.word("coast", 1) + memory.word("harbour", 1)) / 2, atol=1e-6)
    assert not np.allclose(inland, memory.targets(1)[1])


def test_only_the_papers_variant_reads_attributes_by_name(remember):
    paper, balanced = remember(SAID, "paper"), remember(SAID)
    np.testing.assert_array_equal(paper.attributes(1)[1], paper.word("unpleasant", 1))
    expected = np.mean([balanced.word(word, 1) for word in DESIGN.attributes[1].words], axis=0)
    np.testing.assert_allclose(balanced.attributes(1)[1], expected)


def test_a_stored_memory_and_its_control_read_as_before(remember, tmp_path):
    memory, control = remember(SAID), remember({who: ["I sang"] for who in SAID}, draws=1)
    memory.save(tmp_path / "memory", control, {})
    for before, untrained in ((memory, False), (control, True)):
        after = Memory.load(tmp_path / "memory", untrained=untrained)
        np.testing.assert_array_equal(*(m.targets(2, "coast", "holographic") for m in (before, after)))
        np.testing.assert_array_equal(*(m.targets(0, "inland") for m in (before, after)))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda m: m.targets(1, "hills"), "no group 'hills', only coast, inland"),
        (lambda m: m.targets(4, "coast"), "levels 0 to 3, not 4"),
        (lambda m: m.selves(-1), "levels 0 to 3, not -1"),
        (lambda m: m.targets(0, "coast", "holographic"), "levels 1 to 3, not 0"),
        (lambda m: m.targets(1, "coast", "exakt"), "exact or holographic"),
        (lambda m: m.word("kipper", 1), "'kipper' is not among"),
        (lambda m: m.episode("coast") + m.episode("inland"), "same own target"),
    ],
)
def test_a_wrong_request_names_its_cause(remember, ask, message):
    with pytest.raises(InputError, match=message):
        ask(remember(SAID))


def test_an_episode_takes_only_the_excerpt_of_each_file(encoder, tmp_path):
    text = encoder.encode(SAID[ANN])
    text.lines["page"] = [1, 2]
    text.save(file := tmp_path / "encodings")
    found = dict(excerpts([ANN, BEA, ANN], [file] * 3, ["2", "", ""]))
    assert [text.lines.text.tolist() for text in found[ANN]] == [SAID[ANN][1:], SAID[ANN]]
    with pytest.raises(InputError, match="Ann gives no speech"):
        list(excerpts([ANN], [file], ["3"]))


def test_training_texts_make_no_episode_and_may_be_of_any_group():
    ann = Transcript("a", None, "a", "elsewhere", "a", use="train")
    bea = Transcript("b", None, "b", "coast", "b", use="episode")
    assert episode_narrators([ann, bea]) == {"b": Narrator("b", "coast")}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"self_words": ["I'm"]}, "split at spaces and punctuation"),
        ({"attributes": [{"name": "a", "words": ["?"]}, {"name": "b", "words": ["b"]}]}, "should match"),
        ({"attributes": [{"name": "Coast", "words": ["a"]}, {"name": "b", "words": ["b"]}]}, "used twice"),
        (
            {"attributes": [{"name": "a", "words": ["Bad"]}, {"name": "b", "words": ["bad"]}]},
            "'bad' is in more than one list",
        ),
        ({"self_words": ["Coast"]}, "'coast' is in more than one list"),
        ({"congruent": "sea"}, "not one of the targets"),
    ],
)
def test_a_design_that_would_match_wrongly_is_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Design(**settings)


def test_the_replaced_settings_are_refused_with_the_block_that_takes_their_place():
    with pytest.raises(ConfigError) as error:
        parse_config({"design": {"pleasant": ["nice", "yes"], **Design().model_dump(exclude={"attributes"})}})
    attributes = parse_config(yaml.safe_load(str(error.value).split("\n\n")[1])).design.attributes
    assert [attribute.words for attribute in attributes] == [["nice", "yes"], Design().attributes[1].words]


def test_a_memory_from_the_first_release_gets_its_attributes(remember, tmp_path):
    memory = remember(SAID)
    memory.save(tmp_path / "new", memory, {})
    stored = artifacts.read(tmp_path / "new", None)
    design = stored.metadata["design"]
    design |= {each["name"]: each["words"] for each in design.pop("attributes")}
    del design["covariates"]
    arrays = memory._arrays("")
    artifacts.write(
        tmp_path / "old",
        artifacts.Format("memory", 1),
        arrays=arrays,
        tables={"narrators": memory.narrators},
        metadata=stored.metadata,
    )
    assert Memory.load(tmp_path / "old").design == DESIGN


def test_settings_at_odds_with_the_study_are_refused():
    with pytest.raises(ConfigError, match="gives 2 levels"):
        MemorySettings(primary_level=3).primary_level_of(2)
    with pytest.raises(ValidationError, match="must name Linda"):
        ConjunctionSettings(descriptions=["She is 31."])
