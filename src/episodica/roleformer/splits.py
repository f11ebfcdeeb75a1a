"""Splits the lines into those that a role-former is trained on and those that it is scored on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from episodica.encoder.encodings import Encodings, content_order
from episodica.errors import InputError

Lines = list[np.ndarray]
"""Each line's encodings, (words, width). They are still on disk if the encodings were loaded."""

_FEWEST_LINES = 10


class Splits(NamedTuple):
    """The lines' encodings, in four disjoint sets.

    Attributes
    ----------
    train, validation, test : Lines
        80%, 10% and 10% of the lines of the narrators who were not held out.
    narrator : Lines
        All lines of the narrators who were held out. It may be empty.
    """

    train: Lines
    validation: Lines
    test: Lines
    narrator: Lines


def split_lines(
    texts: Sequence[Encodings], narrators: Sequence[str] = (), *, held_out: int = 0, seed: int = 0
) -> Splits:
    """Hold out some whole narrators, and split the other lines 80 : 10 : 10 at random.

    Parameters
    ----------
    texts : Sequence[Encodings]
        Each transcript's encodings. Their order makes no difference.
    narrators : Sequence[str], optional
        The narrator of each text. By default each text has its own.
    held_out : int, default 0
        How many narrators to hold out. It is never more than a quarter of them.
    seed : int, default 0
        The seed of the random numbers.

    Returns
    -------
    Splits
        The four sets.

    Raises
    ------
    InputError
        If fewer than 10 lines are left.
    """
    rng = np.random.default_rng([seed, *b"splits"])
    order = content_order(texts)
    texts, speakers = [texts[row] for row in order], [narrators[row] if narrators else row for row in order]
    people = list(dict.fromkeys(speakers))
    absent = {people[i] for i in rng.permutation(len(people))[: min(held_out, len(people) // 4)]}
    lines: Lines = []
    unheard: Lines = []
    for text, speaker in zip(texts, speakers, strict=True):
        (unheard if speaker in absent else lines).extend(text.sequences())
    if len(lines) < _FEWEST_LINES:
        raise InputError(
            f"The role-former needs at least {_FEWEST_LINES} lines to learn from, and has {len(lines)}. "
            "Add transcripts whose `use` is train or both."
        )
    lines, tenth = shuffled(lines, rng), len(lines) // 10
    return Splits(lines[2 * tenth :], lines[:tenth], lines[tenth : 2 * tenth], shuffled(unheard, rng))


def shuffled(lines: Lines, rng: np.random.Generator) -> Lines:
    """Return the lines in a random order."""
    return [lines[i] for i in rng.permutation(len(lines))]
