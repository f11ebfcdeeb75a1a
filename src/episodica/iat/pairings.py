"""Decides which blocks are congruent, and which are compared with which, by name and never by order."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat.cells import is_missing_value, quoted_list
from episodica.iat.columns import PRACTICE
from episodica.iat.settings import Reading

INSTRUCTIONS = "instructions"
"""The pairing of a row that shows instructions."""

_PHASE = r"(?:practice|prac|test|critical|iat|[\W_])+"
_AROUND_A_NAME = re.compile(rf"^{_PHASE}|{_PHASE}\d*$", re.IGNORECASE)
_CONVENTIONAL = ("congruent", "compatible", "consistent")
_LOCATED = 4
_NUMBERED = re.compile(r"(?i)[\W_]*(key_)?[^\W\d_]*[\W_]*\d+")  # block 3, pair1, key_resp_3


def pairing_of(block: str) -> str:
    """Strip the phase from a block's name: practice.iat.Milkbad is Milkbad, compatibletest1 is compatible."""
    if "/" in block or (_NUMBERED.fullmatch(block) and not is_conventional(block)):
        return block
    name = _AROUND_A_NAME.sub("", block)
    # A final number is the phase, unless the phase has just been removed or the number names the pairing.
    if block.endswith(name) and not re.fullmatch(r"(?i)pair(ing)?\d", name):
        name = name.rstrip("0123456789")
    return name or block


def is_conventional(block: str) -> bool:
    """Return whether a name says congruent, compatible or consistent, or their opposite."""
    return block.lower().removeprefix("in").startswith(_CONVENTIONAL)


def is_definition(pairing: str) -> bool:
    """Return whether a name lists the categories on each key, as in `Rose/Good,Wasp/Bad`."""
    return "/" in pairing and "," in pairing


def could_be_combined(pairing: str) -> bool:
    """Return whether a name may be that of a combined block, and is not blank or one of instructions."""
    return not is_missing_value(pairing) and pairing.lower() != INSTRUCTIONS


def with_keys_in_order(pairing: str) -> str:
    """Write a definition the same way whichever key was on the left. Other names are unchanged."""
    return ",".join(sorted(key.strip() for key in pairing.split(","))) if is_definition(pairing) else pairing


def categories(definition: str) -> str:
    """List a definition's categories, which both pairings of an IAT share: `bad/good/rose/wasp`."""
    return "/".join(sorted(category.strip() for category in re.split("[/,]", definition.lower())))


def are_numbered(blocks: pd.DataFrame) -> bool:
    """Return whether only numbers tell the pairings apart."""
    return bool(blocks["pairing"].str.fullmatch(r"(?i)(block|round|b|key|key_resp)?[\W_]*[\d.]+").all())


def sides(
    blocks: pd.DataFrame,
    reading: Reading,
    marked: Sequence[str],
    source: str,
    locate: Callable[[pd.Index], str],
) -> np.ndarray:
    """Sort the blocks into congruent, incongruent and not scored.

    Parameters
    ----------
    blocks : DataFrame
        The distinct values of `pairing`, `block` and `definition`.
    reading : Reading
        The pairings that the user named, if any.
    marked : Sequence[str]
        The pairings that the file itself calls congruent.
    source : str
        The files' names, for messages.
    locate : Callable[[Index], str]
        Names the rows in which some of `blocks` occur, for messages.

    Returns
    -------
    ndarray, shape (blocks,)
        0 for congruent, 1 for incongruent, and -1 for a block that is not scored.
    """
    names = blocks["pairing"].map(pairing_of)
    lower = names.str.lower()
    usual = [lower.isin([prefix + name for name in _CONVENTIONAL]).to_numpy() for prefix in ("", "in")]
    is_defined = names.map(is_definition).to_numpy(bool)
    # Where the names show which blocks are combined, no other block is a candidate.
    is_candidate = usual[0] | usual[1] if all(map(np.any, usual)) else is_defined | ~is_defined.any()
    choices = quoted_list(_distinct(names[is_candidate]))

    def named(wanted: Sequence[str]) -> np.ndarray:
        return np.any([_matching(blocks, names, name, source, choices) for name in wanted], axis=0)

    wanted = reading.congruent or marked
    congruent = named(wanted) if wanted else usual[0]
    if not congruent.any():
        by_number = (
            " If the order differed between people, name the column of pairings: --column pairing=NAME."
        )
        raise InputError(
            f"{source} does not say which pairing is congruent. Choose among {choices} with --congruent "
            f"(iat.reading.congruent in a config).{by_number if are_numbered(blocks) else ''}"
        )
    incongruent = named(reading.incongruent) if reading.incongruent else is_candidate & ~congruent
    definitions = blocks["definition"]
    if not reading.incongruent and definitions[congruent].map(is_definition).all():
        sorted_categories = definitions.map(categories)
        incongruent &= sorted_categories.isin(
            set(sorted_categories[congruent])
        ).to_numpy()  # not another IAT's
    elif not reading.incongruent and lower[incongruent].nunique() > 1:
        others = _distinct(names[incongruent])
        located = (f"{n!r} is in {locate(blocks.index[lower == n.lower()])}" for n in others[:_LOCATED])
        raise InputError(
            f"{source} has several other blocks, so the incongruent ones are unclear. Choose among "
            f"{quoted_list(others)} with --incongruent (iat.reading.incongruent in a config), or correct "
            f"any that is misspelt: {'; '.join(located)}."
        )
    if (congruent & incongruent).any():
        both = quoted_list(_distinct(names[congruent & incongruent]))
        raise InputError(f"{source}: {both} is named as both congruent and incongruent.")
    if not incongruent.any():
        raise InputError(f"{source} has no incongruent block: its only pairings are {choices}.")
    return np.select([congruent, incongruent], [0, 1], -1)


def describe(blocks: pd.DataFrame) -> str:
    """Name the pairings of some blocks, for a message."""
    return " or ".join(_distinct(blocks["definition"].map(pairing_of)))


def phase_order(blocks: pd.Series) -> np.ndarray:
    """Rank blocks by their names: practice before test, and then by the numbers in them."""
    names = blocks.str.lower().str.replace(r"\.0$", "", regex=True).str.replace(r"[\s.]+", " ", regex=True)
    order = sorted(set(names), key=lambda name: (not PRACTICE.search(name), _natural(name)))
    return pd.Index(order).get_indexer(names)


def _natural(name: str) -> list[str | int]:
    """Split a name so that block 9 sorts before block 11."""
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

    spellings = zip(names, blocks["pairing"], blocks["block"], blocks["definition"], strict=True)
    known = [set().union(*map(keys, spelling)) for spelling in spellings]
    if not keys(wanted) <= set().union(*known):
        raise InputError(f"{source} has no pairing or block {wanted!r}. It has {choices}.")
    return np.array([bool(keys(wanted) & spelling) for spelling in known])
