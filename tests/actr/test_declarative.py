import re

import numpy as np
import pytest

from episodica.actr import to_lisp
from episodica.errors import InputError
from episodica.memory.declarative import DeclarativeMemory, save_memories

WORDS = {"sea": [1, 0], "salt": [0.8, 0.6], "hay": [0.6, 0.8]}


def with_chunks(*arguments, **parameters):
    memory = DeclarativeMemory(WORDS, *arguments, **parameters)
    memory.add("salt")
    memory.add("hay")
    return memory


def test_activation_is_the_semantic_part_plus_the_weighted_episodic_part():
    memory = with_chunks({"sea": [0, 1]}, episodic_weight=0.5, latency_factor=0.2, latency_exponent=1)
    activation = np.log(0.64 / 0.36) + 0.5 * np.log(0.36 / 0.64)
    assert memory.retrieve("SEA") == (
        "salt",
        pytest.approx(activation),
        pytest.approx(0.2 * np.exp(-activation)),
    )
    memory.configure(episodic_weight=2)
    assert memory.retrieve("sea").chunk == "hay"


def test_combining_vectors_moves_a_word_towards_its_episodic_vector():
    memory = with_chunks({"sea": [1, 2]}, combine="vectors", formula="signed", episodic_weight=0.5)
    assert memory.activation(("sea", "salt")) == pytest.approx(2 * np.arctanh(1.4 / np.sqrt(2)))
    assert memory.retrieve("sea").activation == pytest.approx(memory.activation(("sea", "salt")))
    memory.configure(episodic_weight=2)
    assert memory.retrieve("sea").chunk == "hay"


def test_a_failure_takes_the_time_of_the_threshold():
    memory = with_chunks(threshold=2, latency_factor=1, latency_exponent=1)
    assert memory.retrieve("sea") == (None, 2, pytest.approx(np.exp(-2)))
    assert DeclarativeMemory(WORDS).retrieve("sea").chunk is None


def test_noise_is_logistic_and_seeded():
    first, again = (with_chunks(noise=0.5, threshold=1.65, seed=3) for _ in range(2))
    assert [first.retrieve("sea") for _ in range(9)] == [again.retrieve("sea") for _ in range(9)]
    successes = [first.choose(["only"], [1.15]).chunk is not None for _ in range(2000)]
    assert np.mean(successes) == pytest.approx(1 / (1 + np.e), abs=0.03)


def test_a_chunk_means_its_words_and_new_words_are_encoded():
    memory = with_chunks(encode=lambda words: np.array([[-1.0, 3.0]] * len(words)))
    assert memory.retrieve(["cake", "hay"]).chunk == "hay"
    memory.add("picnic", ["hay", "cake"])
    assert memory.retrieve(["cake", "hay"]).chunk == "picnic"
    with pytest.raises(InputError, match="no vector for 'cake'"):
        with_chunks().retrieve("cake")


def test_a_run_gives_back_each_groups_memory(planted, tmp_path):
    memories = {"coast": planted("coast", latency_factor=0.3), "inland": planted("inland")}
    save_memories(tmp_path / "artifacts/declarative.episodica", memories, {})
    for group, memory in memories.items():
        loaded = DeclarativeMemory.load(tmp_path, group)
        assert (loaded.parameters, loaded.targets) == (memory.parameters, memory.targets)
        assert loaded.activation(("coast", "pleasant")) == memory.activation(("coast", "pleasant"))
    assert DeclarativeMemory.load(tmp_path, "coast", noise=1).parameters.noise == 1
    with pytest.raises(InputError, match="coast, inland"):
        DeclarativeMemory.load(tmp_path)


def test_lisp_similarities_scale_back_to_the_activations(planted):
    memory = planted()
    lisp = to_lisp(memory).replace("d+", "e+").replace("d-0", "e-0")
    base, penalty = (float(re.search(rf":{name} (\S+)", lisp)[1]) for name in ("blc", "mp"))
    rows = re.findall(r"\(WORD-(\w+) WORD-(\w+) ([^)]+)\)", lisp)
    assert len(rows) == 6
    for first, second, similarity in rows:
        assert -1 <= float(similarity) <= 0
        assert base + penalty * float(similarity) == pytest.approx(memory.activation((first, second)))


def test_a_users_words_are_never_lisp_syntax(planted):
    lisp = to_lisp(planted("nil", targets=["nil", '#.(quit) |"é\\;']))
    body = lisp.split("\n", 1)[1]
    assert re.fullmatch(r"[\w\s():.+-]+", body, re.ASCII)
    assert "(quit)" not in body.lower()
    assert "(WORD-NIL)" in body
