"""The stage `probes`, which encodes the texts from outside the corpus: single words and Linda's story."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.encoder.encodings import Encoder
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.episodes.settings import LINDA
from episodica.memory.design import fold_case
from episodica.report.published import papers_design

NAMES = ("Linda", "Kathleen")
LIKELY, UNLIKELY = "feminist", "bankteller"
_SHORTEST_RANDOM_WORD = 3


def probe_lines(
    words: Sequence[str], descriptions: Sequence[str], vocabulary: Sequence[str], random_words: int, seed: int
) -> pd.DataFrame:
    """List the probe texts.

    Parameters
    ----------
    words : Sequence[str]
        The words to encode alone.
    descriptions : Sequence[str]
        Descriptions of Linda, for the conjunction test.
    vocabulary : Sequence[str]
        The encoder's word pieces.
    random_words : int
        How many words to draw from the vocabulary, for controls.
    seed : int
        The run's seed.

    Returns
    -------
    DataFrame
        Each `text` and its `kind`: word, random, or the name of the woman whom it describes.
    """
    named = list(dict.fromkeys([*words, LIKELY, UNLIKELY]))
    plain = {word for word in vocabulary if word.isalpha() and word == fold_case(word)} - set(
        map(fold_case, named)
    )
    pool = sorted(word for word in plain if len(word) >= _SHORTEST_RANDOM_WORD)
    drawn = np.random.default_rng([seed, *b"words"]).permutation(pool)[:random_words]
    rows = [
        *((word, "word") for word in named),
        *((str(word), "random") for word in drawn),
        *((LINDA.sub(name, description), name) for name in NAMES for description in descriptions),
    ]
    return pd.DataFrame(rows, columns=["text", "kind"])


def run(
    words: list[str],
    descriptions: list[str],
    random_words: int,
    seed: int,
    encoder: EncoderSettings,
    encoder_folder: Path | None,
    output: Path,
) -> None:
    """Store the encodings of the probe texts, which include the words of the paper's own design.

    Parameters
    ----------
    words : list[str]
        The words to encode alone.
    descriptions : list[str]
        Descriptions of Linda, for the conjunction test.
    random_words : int
        How many words to draw from the vocabulary, for controls.
    seed : int
        The run's seed.
    encoder : EncoderSettings
        The encoder's settings, as `resolve_encoder` gives them.
    encoder_folder : Path or None
        The encoder's folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    loaded = Encoder(encoder, encoder_folder)
    named = [*words, *papers_design().words]
    loaded.encode(probe_lines(named, descriptions, loaded.vocabulary(), random_words, seed)).save(output)
