"""Decides which blocks are congruent, and which are compared with which, by name and never by order."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat.cells import quoted_list
from episodica.iat.settings import Reading

_PHASE = r"(?:practice|prac|test|critical|iat|[\W_])+"
_AROUND_A_NAME = re.compile(rf"^{_PHASE}|{_PHASE}\d*$", re.IGNORECASE)
_CONVENTIONAL = ("congruent", "compatible", "consistent")


def pairing_of(block: str) -> str:
    """Strip the phase from a block's name: practice.iat.Milkbad is Milkbad, compatibletest1 is compatible."""
    if "/" in block or (re.fullmatch(r"[\W_]*[^\W\d_]*[\W_]*\d+", block) and not is_conventional(block)):
        return block  # a definition, or a number such as "block 3"
    return re.sub(r"\d+$", "", _AROUND_A_NAME.sub("", block)) or block


def is_conventional(block: str) -> bool:
    """Return whether a name says congruent, compatible or consistent, or their opposite."""
    return block.lower().removeprefix("in").startswith(_CONVENTIONAL)


def are_numbered(blocks: pd.DataFrame) -> bool:
    """Return whether only numbers tell the pairings apart."""
    return bool(blocks["pairing"].str.fullmatch(r"(?i)(block|round|b)?\W*[\d.]+").all())


def sides(blocks: pd.DataFrame, reading: Reading, marked: Sequence[str], source: str) -> np.ndarray:
    """Sort the blocks into congruent, incongruent and not scored.

    Parameters
    ----------
    blocks : DataFrame
        The distinct values of `pairing` and `block`.
    reading : Reading
        The pairings that the user named, if any.
    marked : Sequence[str]
        The pairings that the file itself calls congruent.
    source : str
        The files' names, for messages.

    Returns
    -------
    ndarray, shape (blocks,)
        0 for congruent, 1 for incongruent, and -1 for a block that is not scored.
    """
    names = blocks["pairing"].map(pairing_of)
    lower = names.str.lower()
    usual = [lower.isin([prefix + name for name in _CONVENTIONAL]).to_numpy() for prefix in ("", "in")]
    is_open = usual[0] | usual[1] if all(map(np.any, usual)) else np.ones(len(blocks), bool)
    choices = quoted_list(_distinct(names[is_open]))

    def named(wanted: Sequence[str]) -> np.ndarray:
        return np.any([_matching(blocks, names, name, source, choices) for name in wanted], axis=0)

    wanted = reading.congruent or marked
    congruent = named(wanted) if wanted else usual[0]
    if not congruent.any():
        raise InputError(
            f"{source} does not say which pairing is congruent. Choose among {choices} with --congruent "
            "(iat.reading.congruent in a config)."
            + " If the order differed between people, name the column of pairings: --column pairing=NAME."
            * are_numbered(blocks)
        )
    incongruent = named(reading.incongruent) if reading.incongruent else is_open & ~congruent
    if not reading.incongruent and names[incongruent].str.contains("/").all():
        categories = names.map(lambda name: frozenset(re.split("[/,]", name.lower())))
        incongruent &= categories.isin(set(categories[congruent])).to_numpy()  # not another IAT's blocks
    elif not reading.incongruent and lower[incongruent].nunique() > 1:
        raise InputError(
            f"{source} has several other blocks, so the incongruent ones are unclear. Choose among "
            f"{quoted_list(_distinct(names[incongruent]))} with --incongruent "
            "(iat.reading.incongruent in a config)."
        )
    if (congruent & incongruent).any():
        both = quoted_list(_distinct(names[congruent & incongruent]))
        raise InputError(f"{source}: {both} is named as both congruent and incongruent.")
    if not incongruent.any():
        raise InputError(f"{source} has no incongruent block: its only pairings are {choices}.")
    return np.select([congruent, incongruent], [0, 1], -1)


def describe(blocks: pd.DataFrame) -> str:
    """Name the pairings of some blocks, for a message."""
    return " or ".join(_distinct(blocks["pairing"].map(pairing_of)))


def phase_order(blocks: pd.DataFrame) -> np.ndarray:
    """Rank the blocks: practice before test, and then by the numbers in their names."""
    names = (blocks["pairing"] + " " + blocks["block"]).str.lower().str.replace(r"[\s.]+", " ", regex=True)
    order = sorted(set(names), key=lambda name: ("prac" not in name, _natural(name)))
    return pd.Index(order).get_indexer(names)


def _natural(name: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", name.lower()))]


def _distinct(names: pd.Series) -> list[str]:
    return sorted({name.lower(): name for name in names}.values(), key=_natural)


def _matching(blocks: pd.DataFrame, names: pd.Series, wanted: str, source: str, choices: str) -> np.ndarray:
    """Find the blocks that a user's name means: a pairing, one key of it, a block, or a list of those."""

    def keys(text: str) -> set[frozenset[str]]:
        return {
            frozenset(part.strip().removesuffix(".0") for part in key.split("/"))
            for key in text.lower().split(",")
        }

    spellings = zip(names, blocks["pairing"], blocks["block"], strict=True)
    known = [set().union(*map(keys, spelling)) for spelling in spellings]
    if not keys(wanted) <= set().union(*known):
        raise InputError(f"{source} has no pairing or block {wanted!r}. It has {choices}.")
    return np.array([bool(keys(wanted) & spelling) for spelling in known])
