"""The role-former paper's five-block IAT: its blocks, its keys, and the rules that a participant recalls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from episodica.memory.declarative import DeclarativeMemory

PAIRINGS = ("congruent", "incongruent")
TARGETS = ("target_1", "target_2")
ATTRIBUTES = ("attribute_1", "attribute_2")
SLOTS = ("pleasant", "unpleasant")
"""A rule's slots for the first and the second attribute, whatever the study calls them."""
_KEYS = ("E", "I")


class Block(NamedTuple):
    """One block of the IAT: the pairing in force, and the categories that are shown."""

    pairing: str
    categories: tuple[str, ...]

    @property
    def is_combined(self) -> bool:
        """Whether both the targets and the attributes are shown."""
        return len(self.categories) == 4


BLOCKS = (
    Block("congruent", ATTRIBUTES),
    Block("congruent", TARGETS),
    Block("congruent", TARGETS + ATTRIBUTES),
    Block("incongruent", TARGETS),
    Block("incongruent", TARGETS + ATTRIBUTES),
)


def key_for(pairing: str, category: str) -> str:
    """Return the key for a category under a pairing. The attributes keep their keys, and the targets swap."""
    if category in ATTRIBUTES:
        return _KEYS[ATTRIBUTES.index(category)]
    return _KEYS[TARGETS.index(category) ^ PAIRINGS.index(pairing)]


def partners(pairing: str, targets: Sequence[str], attributes: Sequence[str] = SLOTS) -> dict[str, str]:
    """Return the target that shares a key with each attribute. `targets` has the congruent one first."""
    in_order = targets if pairing == "congruent" else targets[::-1]
    return dict(zip(attributes, in_order, strict=True))


def block_activations(memory: DeclarativeMemory) -> np.ndarray:
    """Return the activation of the congruent and the incongruent pairing's rules: (2,)."""
    rules = (partners(pairing, memory.targets, memory.attributes) for pairing in PAIRINGS)
    return np.array([memory.activation(*rule.items()) for rule in rules])


def stimuli(block_trials: int, rng: np.random.Generator) -> Iterator[tuple[Block, str]]:
    """Yield the block and the category of each trial of one participant, shuffled within blocks."""
    for block in BLOCKS:
        for category in rng.permutation(np.resize(block.categories, block_trials)):
            yield block, str(category)
