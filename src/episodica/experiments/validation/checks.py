"""The checks of one measure: known groups, false alarms, rated valence, and 34 IATs."""

from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml

from episodica.encoder.meanings import Meanings
from episodica.experiments.validation.archive import is_for_reporting
from episodica.experiments.validation.settings import CONTRASTS
from episodica.linear_model import GroupModel
from episodica.memory.comparison import attribute_axis, block_similarities
from episodica.memory.design import Category
from episodica.memory.groups import PERMUTATIONS, Contrast, both_tests
from episodica.paths import bundled
from episodica.report.published import papers_design
from episodica.settings import Settings
from episodica.stats import ALPHA, correlation_interval, proportion_interval

_TRIAL_PERMUTATIONS = 500
_LIST_WORDS = 5
_Row = dict[str, Any]


class KnownGroups(Settings):
    """Two groups of the archive's narrators, as queries, and the attributes on which they should differ."""

    name: str
    group: str
    other: str
    attributes: list[Category]


class Measure(NamedTuple):
    """One way of giving vectors to words and to selves.

    Attributes
    ----------
    meanings : Meanings
        The vectors of words.
    selves : Callable[[Series], ndarray]
        Gives the (narrators, width) selves of a study of some narrators, from their ids.
    """

    meanings: Meanings
    selves: Callable[[pd.Series], np.ndarray]


def load_known_groups() -> list[KnownGroups]:
    """Read data/validation/contrasts.yaml."""
    return [KnownGroups(**entry) for entry in yaml.safe_load(bundled(CONTRASTS).read_bytes())]


def rated_words() -> pd.Series:
    """Read people's ratings of valence for the reporting half of VADER's words, less the attributes'."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    ratings = {word: float(rating) for word, rating, *_ in (line.split("\t") for line in lines)}
    words = {word for word in ratings if word.isalpha() and word.islower() and is_for_reporting(word)}
    return pd.Series({word: ratings[word] for word in sorted(words - set(papers_design().words))})


def known_groups(measure: Measure, narrators: pd.DataFrame) -> Iterator[_Row]:
    """Compare each two known groups. A narrator who belongs to both is left out."""
    for known in load_known_groups():
        first, second = (
            narrators.eval(query, engine="python").to_numpy(bool) for query in (known.group, known.other)
        )
        members = first ^ second
        row = {"contrast": known.name, "group": (first & members).sum(), "other": (second & members).sum()}
        if row["group"] and row["other"]:
            contrast, selves = (
                Contrast.of(known.attributes, measure.meanings),
                measure.selves(narrators.id[members]),
            )
            yield row | both_tests(GroupModel(first[members]), selves, contrast, PERMUTATIONS)


def random_halves(measure: Measure, narrators: pd.DataFrame, trials: int, rng: np.random.Generator) -> _Row:
    """Count how often two random halves of one group are called different, on the paper's attributes."""
    contrast, selves = Contrast.of(papers_design().attributes, measure.meanings), measure.selves(narrators.id)
    models = (GroupModel(rng.permutation(len(selves)) % 2 == 0) for _ in range(trials))
    return _rates([both_tests(model, selves, contrast, _TRIAL_PERMUTATIONS) for model in models])


def random_words(
    measure: Measure, narrators: pd.DataFrame, trials: int, rng: np.random.Generator, *, coherent: bool
) -> _Row:
    """Count how often Black and White narrators are called different on random attributes.

    Parameters
    ----------
    measure : Measure
        The measure.
    narrators : DataFrame
        Their `id` and `race`.
    trials : int
        The number of pairs of lists.
    rng : Generator
        The source of random numbers.
    coherent : bool
        Whether a list is one random word with its nearest neighbours. Otherwise all its words are random.

    Returns
    -------
    dict[str, Any]
        The rates under both tests, and with narrators alone permuted.
    """
    meanings, selves = measure.meanings, measure.selves(narrators.id)
    model, results = GroupModel((narrators.race == "Black").to_numpy()), []
    for _ in range(trials):
        rows = rng.choice(len(meanings.words), (2, _LIST_WORDS), replace=False)
        if coherent:
            rows = np.argsort(-meanings.vectors[rows[:, 0]] @ meanings.vectors.T)[:, :_LIST_WORDS]
        lists = [Category(name="random", words=[meanings.words[row] for row in some]) for some in rows]
        results.append(both_tests(model, selves, Contrast.of(lists, meanings), _TRIAL_PERMUTATIONS))
    return _rates(results)


def _rates(results: Sequence[_Row]) -> _Row:
    passes = pd.DataFrame(results)[["p_narrators", "p_words"]] < ALPHA
    rate = proportion_interval(int(passes.all(axis=1).sum()), len(passes))
    counts = {"narrators": results[0]["narrators"], "trials": len(passes)}
    return counts | _named("rate", rate) | {"narrators_alone": passes.p_narrators.mean()}


def valence(meanings: Meanings, ratings: pd.Series) -> _Row:
    """Correlate words' associations, from the paper's five words a side, with people's ratings."""
    associations = meanings.of(ratings.index.tolist()) @ attribute_axis(_papers_attributes(meanings))
    return {"words": len(ratings), **_named("r", correlation_interval(associations, ratings))}


def predict_topics(meanings: Meanings, topics: pd.DataFrame) -> np.ndarray:
    """Predict each IAT's mean D from its two labels, with a slope from the other topics and no intercept."""
    targets = np.stack([meanings.of(topics[side].tolist()) for side in ("with_good", "with_bad")], axis=1)
    gaps = block_similarities(targets, _papers_attributes(meanings), congruent=0) @ [1, -1]
    d = topics.d.to_numpy()
    return gaps * (gaps @ d - gaps * d) / (gaps @ gaps - gaps**2)


def topic_scores(predicted: np.ndarray, d: np.ndarray) -> _Row:
    """Score the predictions. The topics are listed with D positive, so each is also scored turned round."""
    right = proportion_interval(int((predicted * d > 0).sum()), len(d))
    return {
        "topics": len(d),
        **_named("r_as_listed", correlation_interval(predicted, d)),
        "r_both_orientations": np.corrcoef(np.r_[predicted, -predicted], np.r_[d, -d])[0, 1],
        **_named("right_signs", right),
    }


def _papers_attributes(meanings: Meanings) -> np.ndarray:
    return meanings.of_lists([attribute.words for attribute in papers_design().attributes])


def _named(name: str, interval: Sequence[float]) -> _Row:
    return dict(zip([name, f"{name}_low", f"{name}_high"], interval, strict=True))
