import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from episodica.encoder import Encoder, Encodings, backend
from tests.encoder.tiny import LIMIT


@pytest.fixture(scope="module")
def encoder(tiny_folder):
    return Encoder.load(tiny_folder, device="cpu", precision="float32")


def hidden_states(folder, ids):
    with torch.no_grad():
        return AutoModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state[0].numpy()


def test_a_word_is_the_mean_of_its_pieces(encoder, tiny_folder):
    found = encoder.encode(["a far longer line that forces padding", "the bankteller!"]).only([False, True])
    states = hidden_states(
        tiny_folder, AutoTokenizer.from_pretrained(tiny_folder)("the bankteller!").input_ids
    )
    assert found.words.tolist() == ["[CLS]", "the", "bankteller", "!", "[SEP]"]
    expected = [states[0], states[1], states[2:4].mean(axis=0), states[4], states[5]]
    np.testing.assert_allclose(found.vectors, expected, atol=3e-3)


def test_a_word_across_two_windows_gets_the_pieces_of_both(encoder, tiny_folder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_folder)
    line = "the " * (LIMIT - 3) + "bankteller the"
    opening, *pieces, closing = tokenizer(line).input_ids
    first = hidden_states(tiny_folder, [opening, *pieces[: LIMIT - 2], closing])
    second = hidden_states(tiny_folder, [opening, *pieces[LIMIT - 2 :], closing])
    found = encoder.encode(line)
    assert found.words[-5:].tolist() == ["bankteller", "[SEP]", "[CLS]", "the", "[SEP]"]
    np.testing.assert_allclose(found.vectors[-5], (first[-2] + second[1]) / 2, atol=3e-3)


@given(st.lists(st.lists(st.text("abXY", min_size=1, max_size=80), max_size=12), max_size=4))
def test_no_word_is_lost_however_long_the_line(encoder, lines):
    found = encoder.encode([" ".join(words) for words in lines])
    for number, words in enumerate(lines):
        assert found.words[(found.line == number) & ~found.special].tolist() == words
    assert (np.diff(found.offsets) <= LIMIT).all()
    assert (found.words[found.offsets[:-1]] == "[CLS]").all()
    assert np.abs(found.vectors).sum(axis=1).all()


def test_marks_in_the_text_stay_text(encoder):
    found = encoder.encode("I'm [SEP] né")
    assert found.words[~found.special].tolist() == ["I", "'", "m", "[", "SEP", "]", "né"]


@pytest.mark.parametrize("texts", [["one two", "three"], []])
def test_encodings_are_stored_with_their_lines_columns(encoder, tmp_path, texts):
    lines = pd.DataFrame({"text": pd.array(texts, "str"), "excerpt": np.arange(len(texts)) > 0})
    made = encoder.encode(lines)
    made.save(tmp_path / "file")
    loaded = Encodings.load(tmp_path / "file")
    pd.testing.assert_frame_equal(loaded.lines, lines)
    np.testing.assert_array_equal(loaded.vectors, made.vectors)
    excerpt = loaded.only(loaded.lines.excerpt)
    assert excerpt.words[~excerpt.special].tolist() == texts[1:]
    assert excerpt.offsets.tolist() == ([0, 3] if texts else [0])


def test_the_papers_encoder_gives_nearly_the_same_vectors_in_this_machines_best_precision():
    line = "Linda is a bankteller, and I'se glad of it."
    best, exact = (Encoder.load(precision=precision).encode(line) for precision in ("auto", "float32"))
    assert best.vectors.shape == (15, 768)
    cosines = torch.cosine_similarity(*(torch.from_numpy(found.vectors).float() for found in (best, exact)))
    assert cosines.min() > 0.998


@pytest.mark.parametrize("amd", [False, True])
def test_both_libraries_give_the_plain_product(amd, monkeypatch):
    monkeypatch.setattr(backend, "is_amd", lambda: amd)
    x, weight, bias = (np.random.default_rng(0).random(shape, np.float32) for shape in ((200, 9), (5, 9), 5))
    np.testing.assert_allclose(backend.torch_linear(x, weight, bias), x @ weight.T + bias, rtol=1e-5)
