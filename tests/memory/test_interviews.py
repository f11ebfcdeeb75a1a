"""Recalling passages, asking who did what, comparing words, and a memory that changes with use."""

import stat

import numpy as np
import pandas as pd
import pytest

from episodica.errors import ArtifactError, InputError
from episodica.memory import DeclarativeMemory, Relation, bundle_relations, factorize_relations
from episodica.memory.clauses import SLOTS, find_clauses
from episodica.memory.gathering import Reading, gather_interviews
from episodica.memory.sentences import split_sentences


@pytest.fixture
def memory(interviews):
    return DeclarativeMemory({}, interviews=interviews, encode=interviews.meanings.of, formula="signed")


def triples(table):
    return {" ".join(row).strip() for row in table[list(SLOTS)].to_numpy()}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I never worked.", ["not I work"]),
        ("I was taught by my mother.", ["mother teach I"]),
        ("My sister and I picked cotton.", ["sister pick cotton", "I pick cotton"]),
        ("The man who taught me died.", ["man teach I", "man die"]),
        ("I was born and raised in Georgia.", ["bear I", "raise I"]),
        ("I was fired and went home.", ["fire I", "I go"]),
        ("She taught me to sew.", ["she teach I", "I sew"]),
        ("I didn't smoke or drink.", ["not I smoke", "not I drink"]),
        ("I never went to school and worked in the mill.", ["not I go", "I work"]),
        ("He not only sang but danced.", ["he sing", "he dance"]),
        ("We had no shoes.", ["not we have shoe"]),
        ("I was a cook.", ["I be cook"]),
        ("I wasn't in town.", ["not I be"]),
        ("Oh, well!", []),
    ],
)
def test_clauses_say_who_did_what(relational, sentence, expected):
    words = relational.read(sentence)
    found = [
        " ".join(["not"] * negated + [words.lemma[row] for row in slots if row >= 0])
        for *slots, negated in find_clauses(words).itertuples(index=False)
    ]
    assert found == expected


def test_a_sentences_vector_comes_apart_with_no_other_record():
    words, roles = [f"word{number}" for number in range(300)], ["nsubj", "obj", "amod", "det"]
    said = [Relation("word1", "nsubj", "word2"), Relation("word2", "nsubj", "word1")]
    said += 2 * [Relation("word7", "det", "word9")]
    (found,) = factorize_relations(bundle_relations(said), words, roles)
    assert sorted(found) == sorted(said)
    assert abs(np.vdot(bundle_relations(said[:1]), bundle_relations(said[1:2]))) < 150


@pytest.mark.parametrize(
    ("cue", "narrator", "page"),
    [
        ("herring nets", "Ada", 3),
        ("a shipwreck killed a sibling", "Ada", 2),
        ("illness", "Cora", 2),
        ("CHILDREN", "Cora", 1),
    ],
)
def test_a_cue_recalls_its_passage_with_its_source(memory, cue, narrator, page):
    found = memory.recall(cue, top=3)
    assert found.iloc[0][["narrator", "file", "page"]].tolist() == [narrator, f"{narrator}.txt", page]
    assert (found.activation.is_monotonic_decreasing, found.seconds.is_monotonic_increasing) == (True, True)


def test_no_passage_is_long_and_none_is_lost(relational, meanings, interviews):
    text = "We went to town. " * 20 + "and on " * 45
    sentences = split_sentences(pd.DataFrame({"page": [1], "text": [text]}))
    source, texts = {"narrator": "A", "group": "a", "file": "a"}, sentences.text.tolist()
    words = relational.read(texts)
    reading = Reading(source, sentences, meanings.of(texts), words, find_clauses(words))
    held = gather_interviews([reading], ["I"], interviews.language, meanings)
    passages = DeclarativeMemory({}, interviews=held).recall("town", top=99).sort_index().text
    assert (" ".join(passages), passages.str.split().str.len().max()) == (text.strip(), 60)


def test_an_excerpt_holds_only_its_own_clauses(relational, meanings, interviews):
    texts = ["My father caught crabs.", "Oh, well!", "I sold the boat.", "My aunt plowed the field."]
    sentences, words = pd.DataFrame({"page": [1, 2, 3, 4], "text": texts, "words": 4}), relational.read(texts)
    source = {"narrator": "A", "group": "a", "file": "a"}
    whole = Reading(source, sentences, meanings.of(texts), words, find_clauses(words))
    excerpts = [whole.only(np.arange(4) == page - 1) for page in (2, 4, 3)]
    memory = DeclarativeMemory(
        {}, interviews=gather_interviews(excerpts, ["I"], interviews.language, meanings)
    )
    assert memory.ask(subject="father").empty
    answers = pd.concat([memory.ask(verb="sell"), memory.ask(verb="plow")])
    assert (triples(answers), answers.page.tolist()) == ({"I sell boat", "aunt plow field"}, [3, 4])


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ({"verb": "Taught"}, {"mother teach I", "aunt teach child"}),
        ({"object": "me"}, {"mother teach I", "doctor give I"}),
        ({"subject": "Ah", "object": "cotton"}, {"I pick cotton"}),
        ({"subject": "my father", "verb": "catches"}, {"father catch herring", "father catch crab"}),
        ({"subject": "bea"}, {"I sell boat", "I paint boat"}),
        ({"subject": "uncle"}, {"uncle own mine"}),
        ({"subject": "mom"}, {"mother teach I"}),
        ({"subject": "robot"}, set()),
        ({"subject": "sister"}, set()),
        ({"subject": "boat", "verb": "sell"}, set()),
    ],
)
def test_a_pattern_has_its_open_slots_filled(memory, pattern, expected):
    assert triples(memory.ask(**pattern)) == expected


def test_an_answer_is_marked_if_negated_and_quotes_its_sentence(memory):
    found = memory.ask("I", top=None)
    assert found[found.negated][["verb", "narrator", "text"]].to_numpy().tolist() == [
        ["work", "Ada", "I never worked in a shop."]
    ]
    assert memory.ask("mom").activation.iloc[0] < memory.ask("mother").activation.iloc[0]


def test_a_groups_memory_holds_nothing_of_the_others(interviews):
    coast, cora = (
        DeclarativeMemory({}, interviews=interviews.only(*whose)) for whose in (["Coast"], [None, "cora"])
    )
    assert (coast.retrieve("childhood").chunk.group, cora.retrieve("childhood").chunk.narrator) == (
        "coast",
        "Cora",
    )
    assert (triples(coast.ask(verb="teach")), triples(cora.ask(verb="teach"))) == (
        {"mother teach I"},
        {"aunt teach child"},
    )
    assert "cotton" not in {*coast.interviews.words.lemma, *coast.interviews.forms.form}
    assert cora.interviews.relations_of(1)[-1] == Relation("pick", "obj", "cotton")
    with pytest.raises(InputError, match="narrators: Ada, Bea"):
        interviews.only("coast", "Cora")


def test_groups_are_compared_by_narrators_and_not_by_uses(memory):
    first = memory.goes_with("fathers").groupby("group").first()
    assert first.loc["coast", ["head", "role", "dependent", "narrators"]].tolist() == [
        "catch",
        "nsubj",
        "father",
        2,
    ]
    assert first["head"]["inland"] in {"plow", "own"}
    words = memory.distinctive_words(top=2).groupby("group").word.agg(set)
    assert words.to_dict() == {"coast": {"boat", "catch"}, "inland": {"cotton", "pick"}}
    assert memory.goes_with("robot").empty


def test_retrieval_strengthens_and_disuse_decays(memory):
    def activation():
        return memory.recall("herring").activation.iloc[0]

    similarity = activation()
    assert activation() == similarity  # without a decay, use changes nothing
    memory.configure(decay=0.5)
    memory.wait(10)
    used = activation()
    assert used - similarity == pytest.approx(
        np.log(2 * 10.4**-0.5), abs=0.05
    )  # two uses, each about ten seconds ago
    memory.wait(1e6)
    assert activation() < used - 4


def test_context_spreads_to_what_holds_its_words(memory):
    assert memory.ask("father", context=["mule"]).object.iloc[0] == "mule"
    assert memory.recall("father", context=["crabs"]).narrator.iloc[0] == "Bea"


def test_added_chunks_learn_too(memory):
    memory.configure(decay=0.5, similarity_weight=0)
    memory.add("supper", ["bread", "fish"])
    memory.wait(100)
    memory.add("dinner")
    memory.wait(1)
    assert memory.retrieve("meal")[:2] == ("dinner", 0)
    memory.configure(spreading=10)
    assert memory.retrieve("meal", context=["fish"]).chunk == "supper"


def test_a_used_memory_goes_on_where_it_was_saved(memory, tmp_path):
    memory.configure(decay=0.5, noise=0.3)
    memory.recall("herring")
    memory.ask("I")
    memory.add("supper", ["bread", "fish"])
    for _ in range(2):
        memory.save(tmp_path / "used")
    loaded = DeclarativeMemory.load(tmp_path / "used")
    pd.testing.assert_frame_equal(loaded.recall("a boat"), memory.recall("a boat"))
    pd.testing.assert_frame_equal(loaded.ask("I"), memory.ask("I"))
    assert loaded.retrieve("a new word") == memory.retrieve("a new word")
    assert stat.S_IMODE((tmp_path / "used").stat().st_mode) == 0o600


def test_saving_overwrites_no_other_file(memory, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a saved memory"):
        memory.save(notes)
    with pytest.raises(ArtifactError, match="notes"):
        DeclarativeMemory.load(notes)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda memory: memory.recall(" ?! "), "at least one word"),
        (lambda memory: memory.ask(verb=""), "at least one word"),
        (lambda memory: memory.recall("boat", top=0), "at least 1"),
        (lambda memory: memory.wait(-1), "cannot wait"),
        (lambda memory: DeclarativeMemory({}).recall("boat"), "no interviews"),
        (
            lambda memory: DeclarativeMemory(
                {}, interviews=memory.interviews.only("coast")
            ).distinctive_words(),
            "one group",
        ),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(memory, question, cause):
    with pytest.raises(InputError, match=cause):
        question(memory)
