"""An episode: all that a narrator or a group said, summed, with its self words tagged as its target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from episodica.errors import InputError
from episodica.memory.design import Design, fold_case
from episodica.memory.multi import Symbols

Readout = Literal["exact", "holographic"]
SELF = 2  # the self words' rows follow the two targets'
NO_TARGET = -1
_TAGS = ("<first target>", "<second target>")


@dataclass(frozen=True, eq=False)
class WordSums:
    """The distinct words of a text, each with the sum of its vectors over all its uses.

    Attributes
    ----------
    words : Sequence[str]
        The words, case-folded.
    counts : ndarray, shape (words,)
        How often each is used.
    levels : Sequence[ndarray]
        A (words, width) array for each level, from level 0.
    """

    words: Sequence[str]
    counts: np.ndarray
    levels: Sequence[np.ndarray]

    def among(self, words: Iterable[str]) -> np.ndarray:
        """Return which of the distinct words are among those given, in any letter case: (words,)."""
        wanted = set(map(fold_case, words))
        return np.array([word in wanted for word in self.words], bool)


@dataclass(frozen=True, eq=False)
class Episode:
    """All that one narrator or one group said. Episodes with the same own target add and subtract.

    Attributes
    ----------
    own : int
        The position, in the design, of the target that the self words stand for, or `NO_TARGET`.
    words : int
        The number of words stored, punctuation included.
    uses : ndarray, shape (2 + self words,)
        How often each target's words, and then each self word, are used.
    sums : Sequence[ndarray]
        For each level from 0, the vectors summed over those uses: (2 + self words, width).
    multi : ndarray, shape (draws, D)
        The Multi vector under each draw of the symbols.
    symbols : Symbols
        The symbols that Multi was made with.
    """

    own: int
    words: int
    uses: np.ndarray
    sums: Sequence[np.ndarray]
    multi: np.ndarray
    symbols: Symbols

    @classmethod
    def of(cls, said: WordSums, design: Design, group: str, symbols: Symbols) -> Self:
        """Make the episode of some speech.

        Parameters
        ----------
        said : WordSums
            The speech's words and their summed vectors.
        design : Design
            The study's targets, attributes and groups.
        group : str
            The speaker's group, which decides the own target.
        symbols : Symbols
            The symbols to make Multi with.

        Returns
        -------
        Episode
            The episode.
        """
        lists = [*(target.words for target in design.targets), *([form] for form in design.self_forms)]
        masks = [said.among(words) for words in lists]
        sums = [np.stack([level[mask].sum(axis=0) for mask in masks]) for level in said.levels]
        own = design.place(target) if (target := design.own_target(group)) else NO_TARGET
        tagged = _tag(np.stack(sums[1:], axis=1), own).swapaxes(0, 1)
        multi = symbols.store(said.words, np.stack(said.levels[1:])) + symbols.store(_TAGS, tagged)
        uses = np.array([said.counts[mask].sum() for mask in masks])
        return cls(own, int(said.counts.sum()), uses, sums, multi, symbols)

    def __add__(self, other: Self) -> Self:
        return self._plus(other, 1)

    def __sub__(self, other: Self) -> Self:
        return self._plus(other, -1)

    @property
    def self_uses(self) -> int:
        """How often the self words are used."""
        return int(self.uses[SELF:].sum())

    def target_uses(self, *, tagged: bool = True) -> np.ndarray:
        """Count the words that stand for each target.

        Parameters
        ----------
        tagged : bool, default True
            Whether the self words count towards the episode's own target.

        Returns
        -------
        ndarray, shape (2,)
            The counts, in the design's order.
        """
        return _tag(self.uses, self.own) if tagged else self.uses[:SELF]

    def exact(self, level: int, *, tagged: bool = True) -> np.ndarray:
        """Read out each target's vector exactly, as the sum over its words' uses.

        Parameters
        ----------
        level : int
            0 for the raw encodings, or a level of the role-former from 1.
        tagged : bool, default True
            Whether the self words count towards the episode's own target.

        Returns
        -------
        ndarray, shape (2, width)
            The sums.
        """
        return _tag(self.sums[level], self.own) if tagged else self.sums[level][:SELF]

    def holographic(self, level: int) -> np.ndarray:
        """Read out each target's vector by unbinding it from Multi, as the role-former paper does.

        Parameters
        ----------
        level : int
            A level from 1.

        Returns
        -------
        ndarray, shape (draws, 2, D)
            Noisy estimates of what `exact` gives.
        """
        if not 0 < level < len(self.sums):
            raise InputError(f"Multi holds levels 1 to {len(self.sums) - 1}, not {level}.")
        return np.stack([self.symbols.recall(self.multi, tag, level) for tag in _TAGS], axis=1)

    def _plus(self, other: Self, sign: int) -> Self:
        if (self.own, self.symbols) != (other.own, other.symbols):
            raise InputError("Only episodes with the same own target and symbols can be combined.")
        return type(self)(
            self.own,
            self.words + sign * other.words,
            self.uses + sign * other.uses,
            [ours + sign * theirs for ours, theirs in zip(self.sums, other.sums, strict=True)],
            self.multi + sign * other.multi,
            self.symbols,
        )


def _tag(rows: np.ndarray, own: int) -> np.ndarray:
    """Add the self words' rows to the own target's: (2 + self words, ...) becomes (2, ...)."""
    targets = rows[:SELF].copy()
    if own != NO_TARGET:
        targets[own] += rows[SELF:].sum(axis=0)
    return targets
