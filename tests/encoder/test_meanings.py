import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from episodica.encoder import Encoder
from episodica.encoder.bert import Bert, is_plain_bert
from episodica.encoder.checkpoint import hub_folder
from episodica.errors import InputError
from episodica.experiments.validation import checks
from episodica.report.published import published_table

TEXTS = ["vice president", "African-American", "joy", "I never did like the mill, and I told them so."]


def test_the_numpy_network_agrees_with_transformers(meanings):
    folder = hub_folder(meanings.settings.name, meanings.settings.revision, download=False)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    with torch.inference_mode():
        expected = [model(**tokenizer(text, return_tensors="pt"))[0][0].mean(0) for text in TEXTS]
    assert is_plain_bert(folder)
    np.testing.assert_allclose(Bert(folder).pooled(TEXTS), np.stack(expected), atol=1e-4)


def test_other_encoders_pool_through_transformers(tiny_folder):
    texts = ["the bank", "a b c"]
    pooled = Encoder.load(tiny_folder, precision="float32").pooled(texts)
    np.testing.assert_allclose(pooled, Bert(tiny_folder).pooled(texts), atol=2e-3)


def test_a_meaning_has_unit_length_and_owes_nothing_to_other_texts(meanings):
    together = meanings.of(TEXTS)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1)
    np.testing.assert_allclose(together, [meanings.of([text])[0] for text in TEXTS], atol=1e-6)
    assert np.linalg.norm(meanings.vectors.mean(axis=0)) < 0.05


@pytest.mark.parametrize("texts", ["joy", ["joy", " "]])
def test_a_blank_or_a_bare_string_is_refused(meanings, texts):
    with pytest.raises(InputError, match="list of words"):
        meanings.of(texts)


def test_five_words_a_side_predict_rated_valence(meanings):
    assert checks.valence(meanings, checks.rated_words()[::8])["r"] > 0.6


def test_a_topic_is_predicted_without_its_own_d_and_turns_round_with_its_labels(meanings):
    topics = published_table("iat_topics")
    predicted = checks.predict_topics(meanings, topics)
    turned = topics.copy()
    turned.loc[0, ["with_good", "with_bad", "d"]] = topics.with_bad[0], topics.with_good[0], 5
    assert checks.predict_topics(meanings, turned)[0] == pytest.approx(-predicted[0])
