"""A study's episodic memory under one role-former: every narrator's episode, and the words encoded alone.

Loading and reading one needs no torch.
"""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.errors import InputError
from episodica.memory.comparison import adjusted_selves
from episodica.memory.design import Category, Design, Group, with_attributes
from episodica.memory.episode import SELF, Episode, Readout
from episodica.memory.multi import Symbols
from episodica.roleformer.settings import Variant

FORMAT = artifacts.Format("memory", 2)
_UNTRAINED = "untrained/"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words that were each encoded alone, which serve as semantic memory.

    Attributes
    ----------
    words : Sequence[str]
        The words.
    levels : Sequence[ndarray]
        A (words, width) array for each level, from level 0.
    """

    words: Sequence[str]
    levels: Sequence[np.ndarray]

    def require_level(self, level: int) -> None:
        """Raise an InputError unless the level exists."""
        if not 0 <= level < len(self.levels):
            raise InputError(f"There are levels 0 to {len(self.levels) - 1}, not {level}.")

    def vectors(self, words: Iterable[str], level: int) -> np.ndarray:
        """Return some words' vectors at a level: (words, width)."""
        self.require_level(level)
        return self.levels[level][[self._row(word) for word in words]]

    def targets(self, design: Design, level: int) -> np.ndarray:
        """Return the mean of each target's words: (2, width)."""
        return self._means([target.words for target in design.targets], level)

    def attributes(self, design: Design, level: int, *, by_name: bool = False) -> np.ndarray:
        """Return the mean of each attribute's words, or with `by_name` its name alone: (2, width)."""
        lists = [[attribute.name] if by_name else attribute.words for attribute in design.attributes]
        return self._means(lists, level)

    def _means(self, lists: Iterable[Iterable[str]], level: int) -> np.ndarray:
        return np.stack([self.vectors(words, level).mean(axis=0) for words in lists])

    def _row(self, word: str) -> int:
        if word not in self.words:
            raise InputError(f"{word!r} is not among the run's words. memory.encode_words encodes any.")
        return self.words.index(word)


@dataclass(frozen=True, eq=False)
class Memory:
    """Every narrator's episode under one variant of the role-former.

    Attributes
    ----------
    variant : Variant
        The role-former's variant.
    design : Design
        The study's design.
    lexicon : Lexicon
        The design's words, and random ones for controls, each encoded alone.
    narrators : DataFrame
        The `narrator`, `group` and `pair` of each episode.
    episodes : Sequence[Episode]
        One for each narrator.
    """

    variant: Variant
    design: Design
    lexicon: Lexicon
    narrators: pd.DataFrame
    episodes: Sequence[Episode]

    @property
    def levels(self) -> range:
        """The levels that it holds, from 0."""
        return range(len(self.lexicon.levels))

    @property
    def by_name(self) -> bool:
        """Whether an attribute is its name alone, as in the role-former paper, or its words' mean."""
        return self.variant == "paper"

    def members(self, group: str) -> list[Episode]:
        """List a group's episodes.

        Parameters
        ----------
        group : str
            One of the design's groups.

        Returns
        -------
        list[Episode]
            The episode of each of its narrators.
        """
        return [self.episodes[row] for row in self._rows(group)]

    def episode(self, group: str) -> Episode:
        """Add up a group's episodes.

        Parameters
        ----------
        group : str
            One of the design's groups.

        Returns
        -------
        Episode
            The episode of the whole group.
        """
        return reduce(operator.add, self.members(group))

    def selves(self, level: int, group: str | None = None, *, adjusted: bool = True) -> np.ndarray:
        """Sum each narrator's vectors over the self words. A group's self is the sum of its narrators'.

        Parameters
        ----------
        level : int
            0 for the raw encodings, or a level of the role-former from 1.
        group : str, optional
            Whose selves to give. By default they are everybody's.
        adjusted : bool, default True
            Whether to adjust them as if all narrators used the self words in the same proportions.

        Returns
        -------
        ndarray, shape (narrators, width)
            The selves.
        """
        self.lexicon.require_level(level)
        sums = np.stack([episode.sums[level][SELF:] for episode in self.episodes])
        uses = np.stack([episode.uses[SELF:] for episode in self.episodes])
        selves = adjusted_selves(sums, uses) if adjusted else sums.sum(axis=1)
        return selves if group is None else selves[self._rows(group)]

    def word(self, word: str, level: int) -> np.ndarray:
        """Look up a word that was encoded alone.

        Parameters
        ----------
        word : str
            One of the design's words.
        level : int
            0 for the raw encodings, or a level of the role-former from 1.

        Returns
        -------
        ndarray, shape (width,)
            Its vector.
        """
        return self.lexicon.vectors([word], level)[0]

    def attributes(self, level: int) -> np.ndarray:
        """Look up the two attributes.

        Parameters
        ----------
        level : int
            0 for the raw encodings, or a level of the role-former from 1.

        Returns
        -------
        ndarray, shape (2, width)
            Their vectors, in the design's order.
        """
        return self.lexicon.attributes(self.design, level, by_name=self.by_name)

    def targets(self, level: int, group: str | None = None, readout: Readout = "exact") -> np.ndarray:
        """Look up the two targets.

        Parameters
        ----------
        level : int
            0 for the raw encodings, or a level of the role-former from 1.
        group : str, optional
            Read them from this group's episode. By default they are their words encoded alone.
        readout : Readout, default 'exact'
            Whether to sum a target's words directly, or to unbind it from Multi.

        Returns
        -------
        ndarray, shape (2, width)
            Their vectors, in the design's order.
        """
        if group is None:
            return self.lexicon.targets(self.design, level)
        return self.read(self.episode(group), level, readout)[0]

    def read(self, episode: Episode, level: int, readout: Readout, *, tagged: bool = True) -> np.ndarray:
        """Read out the two targets from an episode. One that never occurs takes its words encoded alone.

        Parameters
        ----------
        episode : Episode
            Any episode of this memory, or a sum of them.
        level : int
            0 for the raw encodings, or a level of the role-former from 1.
        readout : Readout
            Whether to sum a target's words directly, or to unbind it from Multi.
        tagged : bool, default True
            Whether the self words count towards the episode's own target.

        Returns
        -------
        ndarray, shape (draws, 2, width)
            Their vectors. An exact read-out has one draw.
        """
        if readout not in ("exact", "holographic"):
            raise InputError(f"The read-out is exact or holographic, not {readout!r}.")
        alone = self.targets(level)
        found = (
            episode.exact(level, tagged=tagged)[None] if readout == "exact" else episode.holographic(level)
        )
        return np.where(episode.target_uses(tagged=tagged)[:, None] > 0, found, alone)

    def save(self, path: Path, untrained: Self, tables: Mapping[str, pd.DataFrame]) -> None:
        """Write the memory as an artifact.

        Parameters
        ----------
        path : Path
            Where to write it.
        untrained : Self
            Its control: the same speech through a model that has seen no text.
        tables : Mapping[str, DataFrame]
            Tables to store with it.
        """
        metadata = {"variant": self.variant, "design": self.design.model_dump(), "words": self.lexicon.words}
        for prefix, memory in {"": self, _UNTRAINED: untrained}.items():
            metadata[f"{prefix}symbols"] = asdict(memory.episodes[0].symbols)
        artifacts.write(
            path,
            FORMAT,
            arrays=self._arrays("") | untrained._arrays(_UNTRAINED),
            tables={"narrators": self.narrators, **tables},
            metadata={**metadata, "levels": len(self.levels)},
        )

    @classmethod
    def load(cls, path: Path | str, *, untrained: bool = False) -> Self:
        """Read a stored memory.

        Parameters
        ----------
        path : Path or str
            An artifact such as results/default/artifacts/episodes/balanced.episodica.
        untrained : bool, default False
            Whether to read its control instead.

        Returns
        -------
        Memory
            The memory.
        """
        stored, prefix = artifacts.read(Path(path), FORMAT), _UNTRAINED if untrained else ""
        metadata = stored.metadata
        sums, alone = (
            [stored.array(f"{prefix}{name}/{level}") for level in range(metadata["levels"])]
            for name in ("sums", "lexicon")
        )
        own, words, uses, multi = (stored.array(prefix + name) for name in ("own", "words", "uses", "multi"))
        symbols = Symbols(**metadata[f"{prefix}symbols"])
        episodes = [
            Episode(int(own[row]), int(words[row]), uses[row], [s[row] for s in sums], multi[row], symbols)
            for row in range(len(own))
        ]
        lexicon = Lexicon(metadata["words"], alone)
        design = _stored_design(metadata["design"])
        return cls(metadata["variant"], design, lexicon, stored.table("narrators"), episodes)

    def _rows(self, group: str) -> list[int]:
        rows = np.flatnonzero(self.narrators.group == group).tolist()
        if not rows:
            raise InputError(f"There is no group {group!r}, only {', '.join(self.narrators.group.unique())}.")
        return rows

    def _arrays(self, prefix: str) -> dict[str, np.ndarray]:
        arrays = {
            name: np.array([getattr(episode, name) for episode in self.episodes])
            for name in ("own", "words", "uses", "multi")
        }
        for level in self.levels:
            arrays[f"sums/{level}"] = np.stack([episode.sums[level] for episode in self.episodes])
            arrays[f"lexicon/{level}"] = self.lexicon.levels[level]
        return {prefix + name: array for name, array in arrays.items()}


def _stored_design(stored: Mapping[str, Any]) -> Design:
    """Rebuild a design without checking it, since the rules for names were looser when some were stored."""
    fields = with_attributes(stored)
    for name, kind in (("targets", Category), ("attributes", Category), ("groups", Group)):
        fields[name] = [kind.model_construct(**entry) for entry in fields[name]]
    return Design.model_construct(**fields)
