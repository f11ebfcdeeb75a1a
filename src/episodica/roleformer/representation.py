"""Passes encodings through a role-former, to get each word's vectors and role weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from episodica.encoder.encodings import Encodings
from episodica.errors import InputError
from episodica.roleformer.batch import batches
from episodica.roleformer.model import RoleFormer


class Representation(NamedTuple):
    """What a role-former makes of some words. Index 0 of each field is level 1.

    Attributes
    ----------
    levels : ndarray, shape (levels, words, dimension)
        The role superpositions. Those of `balanced` have length 1.
    weights : list[ndarray]
        A (words, roles) array for each level, whose rows sum to 1. In a block, they are the mean over a
        word's partners.
    """

    levels: np.ndarray
    weights: list[np.ndarray]


def stream(model: RoleFormer, encodings: Encodings) -> Iterator[tuple[slice, Representation]]:
    """Represent the words a few thousand at a time, so that a whole corpus needs little memory.

    Parameters
    ----------
    model : RoleFormer
        The role-former.
    encodings : Encodings
        The words, from the encoder that the model was trained with.

    Yields
    ------
    tuple[slice, Representation]
        The next words' rows in the encodings, and their representation.
    """
    if (width := encodings.vectors.shape[1]) != model.width:
        raise InputError(
            f"The model was trained on encodings of width {model.width}, and these have {width}. "
            "Use the encoder that it was trained with."
        )
    start = 0
    for batch in batches(encodings.sequences(), model.device):
        with torch.inference_mode():
            levels = model(batch)
            vectors = torch.stack([level.vectors(model.recipe.dimension) for level in levels])
        rows = slice(start, start := start + len(batch.vectors))
        yield rows, Representation(vectors.cpu().numpy(), [level.weights.cpu().numpy() for level in levels])


def represent(model: RoleFormer, encodings: Encodings) -> Representation:
    """Represent all the words at once, at 4 kB for each word and level. For a corpus, use `stream`.

    Parameters
    ----------
    model : RoleFormer
        The role-former.
    encodings : Encodings
        The words, from the encoder that the model was trained with.

    Returns
    -------
    Representation
        Each word's vectors and role weights at each level.
    """
    words, pools = len(encodings.words), model.recipe.pools
    whole = Representation(
        np.empty((len(pools), words, model.recipe.dimension), np.float32),
        [np.empty((words, count), np.float32) for count in pools],
    )
    for rows, part in stream(model, encodings):
        whole.levels[:, rows] = part.levels
        for weights, some in zip(whole.weights, part.weights, strict=True):
            weights[rows] = some
    return whole
