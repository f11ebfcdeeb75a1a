"""The stage `roles`, which scores the recovery of roles from vectors, and lists each role's typical words."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.backend import reproducibly
from episodica.encoder.encodings import Encodings, content_order
from episodica.experiments.roles.readers import read_mixtures, read_terms
from episodica.experiments.roles.settings import ReadoutSettings
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.representation import stream
from episodica.roleformer.trained import FORMAT, load_model
from episodica.stats import Interval, mean_interval, proportion_interval

_FEWEST_CAPITALS = 0.01  # as a share of words. Ordinary prose has about 0.07


class Sample(NamedTuple):
    """Words drawn at random from a corpus, as a role-former represents them.

    Attributes
    ----------
    vectors : ndarray, shape (words, dimension)
        Their last-level vectors.
    weights : list[ndarray]
        The model's own role weights: a (words, roles) array for each level.
    """

    vectors: np.ndarray
    weights: list[np.ndarray]


class Usage(NamedTuple):
    """How much each distinct word of a corpus uses each role.

    Attributes
    ----------
    words : ndarray, shape (distinct words,)
        The words, in lower case. A word that may be a name is "".
    totals : list[ndarray]
        A (distinct words, roles) array for each level: the weights summed over a word's uses.
    """

    words: np.ndarray
    totals: list[np.ndarray]


class RoleSurvey(NamedTuple):
    """What one pass of a role-former over a corpus collects."""

    sample: Sample
    usage: Usage


def survey(model: RoleFormer, texts: Sequence[Encodings], sample_size: int, seed: int) -> RoleSurvey:
    """Pass a corpus through a model, in memory that grows only with the vocabulary and the sample.

    Parameters
    ----------
    model : RoleFormer
        The role-former.
    texts : Sequence[Encodings]
        The transcripts' encodings. [CLS] and [SEP] are left out.
    sample_size : int
        How many words to draw.
    seed : int
        The run's seed.

    Returns
    -------
    RoleSurvey
        The sample, and the use of each role.
    """
    kinds, words = pd.factorize(pd.Series(np.concatenate([text.words for text in texts])).str.lower())
    spoken = ~np.concatenate([text.special for text in texts])
    drawn = np.zeros(len(kinds), bool)
    drawn[np.random.default_rng([seed, *b"readout"]).permutation(np.flatnonzero(spoken))[:sample_size]] = True

    totals = [np.zeros((len(words), count)) for count in model.recipe.pools]
    sampled, end = [], 0
    for text in texts:
        for _, part in stream(model, text):
            rows = slice(end, end := end + part.levels.shape[1])
            for total, weights in zip(totals, part.weights, strict=True):
                np.add.at(total, kinds[rows][spoken[rows]], weights[spoken[rows]].astype(float))
            sampled.append([array[drawn[rows]] for array in (part.levels[-1], *part.weights)])
    vectors, *sampled_weights = map(np.concatenate, zip(*sampled, strict=True))
    return RoleSurvey(
        Sample(vectors, sampled_weights), Usage(np.where(words.isin(_common_words(texts)), words, ""), totals)
    )


def _common_words(texts: Sequence[Encodings]) -> set[str]:
    """Return the words that two transcripts write in lower case, which keeps names out of a shared table.

    A transcript with hardly any capitals, as from speech recognition, does not count.
    """
    cased = [text for text in texts if _has_capitals(text.words.tolist())]
    uses = Counter(word for text in cased for word in set(text.words) if word == word.lower())
    return {"i", *(word for word, transcripts in uses.items() if transcripts >= min(2, len(texts)))}


def _has_capitals(words: list[str]) -> bool:
    return sum(len(word) > 1 and word.istitle() for word in words) >= _FEWEST_CAPITALS * len(words)


def typical_words(usage: Usage, count: int) -> pd.DataFrame:
    """List the words that are typical of each role.

    A word's typicality is its term in the Kullback-Leibler divergence of the role's words from the corpus's.
    So it must be frequent in the role, and more so than elsewhere.

    Parameters
    ----------
    usage : Usage
        The use of each role.
    count : int
        The most words to list for a role.

    Returns
    -------
    DataFrame
        A row for each role that holds the weight of one word or more, the most used first.
    """
    rows = []
    for level, totals in enumerate(usage.totals, start=1):
        shares, uses = totals.sum(axis=0) / totals.sum(), totals.sum(axis=1)
        for role in np.argsort(-shares, kind="stable")[: np.count_nonzero(totals.sum(axis=0) >= 1)]:
            held = totals[:, role]
            typicality = held * np.log((held + 1e-30) / (uses * shares[role] + 1e-30))
            typicality[usage.words == ""] = 0
            best = [word for word in np.argsort(-typicality, kind="stable")[:count] if typicality[word] > 0]
            rows.append((level, role, shares[role], " ".join(usage.words[best])))
    return pd.DataFrame(rows, columns=["level", "role", "share", "typical_words"])


def score_readers(sample: Sample, pools: Sequence[np.ndarray], ratio: float) -> pd.DataFrame:
    """Score the recovered role weights against the model's own.

    Parameters
    ----------
    sample : Sample
        The words.
    pools : Sequence[ndarray]
        The model's (roles, dimension) array for each level.
    ratio : float
        The model's beta over its alpha.

    Returns
    -------
    DataFrame
        A row for each level and reader: the rank correlation at level 1, and agreement on the top role above
        it. The baseline `commonest` ignores the vector, and is fitted to the very words that it is scored on.
    """
    readings = {
        "resonator": read_mixtures(sample.vectors, pools, ratio),
        "factorize": read_terms(sample.vectors, pools),
    }
    rows = []
    for level, own in enumerate(sample.weights, start=1):
        if level == 1:
            measure, score, usual, chance = "rank correlation", _correlation, _ranks(own).mean(axis=0), 0.0
        else:
            usual = np.bincount(own.argmax(axis=1), minlength=own.shape[1])
            measure, score, chance = "top role", _agreement, 1 / own.shape[1]
        scores = {name: score(reading[level - 1], own) for name, reading in readings.items()}
        scores["commonest"] = score(np.broadcast_to(usual, own.shape), own)
        scores["chance"] = Interval(chance, chance, chance)
        rows += [(level, measure, reader, len(own), *interval) for reader, interval in scores.items()]
    return pd.DataFrame(rows, columns=["level", "measure", "reader", "words", "score", "low", "high"])


def _agreement(read: np.ndarray, own: np.ndarray) -> Interval:
    """Return how often the top roles agree. A reader that gives no role any weight has missed."""
    hits = (read.argmax(axis=1) == own.argmax(axis=1)) & (read.max(axis=1) > 0)
    return proportion_interval(int(hits.sum()), len(hits))


def _correlation(read: np.ndarray, own: np.ndarray) -> Interval:
    """Return the mean over words of Spearman's correlation over roles. Equal weights score 0."""
    first, second = _ranks(read), _ranks(own)
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return mean_interval(np.vecdot(first, second) / np.maximum(lengths, 1e-30))


def _ranks(weights: np.ndarray) -> np.ndarray:
    """Rank each row's weights around zero. Ties share their mean rank."""
    return pd.DataFrame(weights).rank(axis=1).to_numpy() - (weights.shape[1] + 1) / 2


def run(
    models: list[Path], encodings: list[Path], settings: ReadoutSettings, seed: int, output: Path
) -> None:
    """Store the readers' scores and the typical words, for each variant.

    Parameters
    ----------
    models : list[Path]
        The artifact of each variant.
    encodings : list[Path]
        The training transcripts' artifacts of encodings.
    settings : ReadoutSettings
        How many words to read and to list.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    texts = [Encodings.load(encodings[row]) for row in content_order(map(Encodings.load, encodings))]
    scores, words = {}, {}
    for path in models:
        model = load_model(path, artifacts.read(path, FORMAT).metadata["recipe"]["device"])
        with reproducibly(model.recipe.threads):
            found = survey(model, texts, settings.words, seed)
        recipe = model.recipe
        scores[recipe.variant] = score_readers(found.sample, model.pools, recipe.beta / recipe.alpha)
        words[recipe.variant] = typical_words(found.usage, settings.typical_words)
    tables = {"role_readout": scores, "role_words": words}
    joined = {
        name: pd.concat(parts, names=["variant"]).reset_index(level=0) for name, parts in tables.items()
    }
    artifacts.write(output, tables=joined)
