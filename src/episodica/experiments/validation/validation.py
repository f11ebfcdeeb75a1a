"""The stage `validation`, which puts meanings, raw encodings and both role-formers to the same checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.encodings import Encoder
from episodica.encoder.meanings import Meanings, read_meanings
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.validation import checks
from episodica.experiments.validation.archive_episodes import KNOWN_GROUPS, by_measure
from episodica.experiments.validation.archive_selves import EVERYONE, read_speech
from episodica.memory.building import build_lexicon
from episodica.memory.comparison import adjusted_selves
from episodica.memory.selves import Selves, Speech
from episodica.report.published import papers_design, published_table
from episodica.roleformer.trained import load_model
from episodica.vsa.common import unit_length

MEANINGS = "meanings"
_KNOWN_COLUMNS = [
    *("contrast", "measure", "group", "other", "effect_size", "effect_size_low", "effect_size_high"),
    *("p_narrators", "p_words"),
]


@dataclass(frozen=True, eq=False)
class _Lookup(Meanings):
    """Vectors of words that were encoded beforehand, by any measure."""

    known: Mapping[str, np.ndarray]

    def of(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack([self.known[text] for text in texts])


def _lookup(meanings: Meanings, words: Sequence[str], vectors: np.ndarray) -> Meanings:
    """Stand other vectors in for the meanings. `words` starts with the vocabulary."""
    vocabulary, zeros = vectors[: len(meanings.words)], np.zeros(vectors.shape[1])
    known = dict(zip(words, vectors, strict=True))
    return _Lookup(
        meanings.settings, None, meanings.words, meanings.frequencies, vocabulary, zeros, zeros, known
    )


def _sentence_selves(speech: Mapping[str, Speech], ids: pd.Series) -> np.ndarray:
    selves = Selves.of(
        pd.DataFrame({"narrator": ids, "group": "all"}), [speech[name] for name in ids], EVERYONE
    )
    return selves.vectors[pd.Index(selves.narrators.narrator).get_indexer(ids)]


def _self_word_selves(shards: Sequence[artifacts.Artifact], measure: str, ids: pd.Series) -> np.ndarray:
    rows = pd.Index(pd.concat(shard.table("narrators") for shard in shards).id).get_indexer(ids)
    sums, uses = (np.concatenate([shard.array(name) for shard in shards])[rows] for name in (measure, "uses"))
    return unit_length(adjusted_selves(sums, uses))


def _check(
    measures: Mapping[str, checks.Measure], narrators: pd.DataFrame, trials: int, seed: int
) -> dict[str, pd.DataFrame]:
    rng, known = np.random.default_rng([seed, *b"validation"]), narrators.query(KNOWN_GROUPS)
    ratings, topics = checks.rated_words(), published_table("iat_topics")
    groups: list[dict[str, Any]] = []
    alarms = [
        {"check": f"{kind} lists, Black and White narrators", "measure": MEANINGS}
        | checks.random_words(measures[MEANINGS], narrators, trials, rng, coherent=kind == "coherent")
        for kind in ("random", "coherent")
    ]
    valence, scores, predictions = [], [], topics[["with_good", "with_bad", "d"]].copy()
    for name, measure in measures.items():
        groups += [{"measure": name} | row for row in checks.known_groups(measure, known)]
        halves = checks.random_halves(measure, known, trials, rng)
        alarms.append({"check": "random halves of one group", "measure": name} | halves)
        valence.append({"measure": name} | checks.valence(measure.meanings, ratings))
        predictions[name] = predicted = checks.predict_topics(measure.meanings, topics)
        scores.append({"measure": name} | checks.topic_scores(predicted, topics.d.to_numpy()))
    table = pd.DataFrame(groups, columns=_KNOWN_COLUMNS)
    return {
        "known_groups": table.iloc[np.argsort(pd.factorize(table.contrast)[0], kind="stable")],
        "false_alarms": pd.DataFrame(alarms),
        "valence": pd.DataFrame(valence),
        "iat_topics": pd.DataFrame(scores),
        "iat_topic_predictions": predictions,
    }


def run(
    archive: Path,
    selves: list[Path],
    episodes: list[Path],
    vocabulary: Path,
    models: list[Path],
    level: int,
    trials: int,
    seed: int,
    meanings_folder: Path | None,
    encoder: EncoderSettings,
    encoder_folder: Path | None,
    output: Path,
) -> None:
    """Store the tables of all the checks.

    Parameters
    ----------
    archive, vocabulary : Path
        The artifacts of those stages.
    selves, episodes : list[Path]
        The artifacts of `archive_selves` and `archive_episodes`.
    models : list[Path]
        Each variant's artifact of the role-former.
    level : int
        The level at which the role-formers are read.
    trials : int
        The trials in each count of false alarms.
    seed : int
        The run's seed.
    meanings_folder, encoder_folder : Path or None
        The two encoders' folders, if they are not from the hub.
    encoder : EncoderSettings
        The role-formers' encoder, as `resolve_encoder` gives it.
    output : Path
        Where to write the artifact.
    """
    meanings, topics = read_meanings(vocabulary, meanings_folder), published_table("iat_topics")
    listed = [
        word for known in checks.load_known_groups() for side in known.attributes for word in side.words
    ]
    others = [
        *listed,
        *papers_design().words,
        *topics.with_good,
        *topics.with_bad,
        *checks.rated_words().index,
    ]
    words = list(dict.fromkeys([*meanings.words, *others]))
    speech = {name: said for shard in selves for name, said in read_speech(shard).items()}
    vectors = np.concatenate([meanings.vectors, meanings.of(words[len(meanings.words) :])])
    measures = {
        MEANINGS: checks.Measure(_lookup(meanings, words, vectors), partial(_sentence_selves, speech))
    }

    encoded, shards = Encoder(encoder, encoder_folder).encode(words), list(map(artifacts.read, episodes))
    lexicons = {model: list(build_lexicon(model, encoded).levels) for model in map(load_model, models)}
    for name, each in by_measure(lexicons, level).items():
        lookup = _lookup(meanings, words, unit_length(each))
        measures[name] = checks.Measure(lookup, partial(_self_word_selves, shards, name))
    narrators = artifacts.read(archive).table("narrators")
    artifacts.write(output, tables=_check(measures, narrators[narrators.id.isin(speech)], trials, seed))
