"""A study's design: the IAT's two targets and two attributes, and the groups of narrators."""

import string
import unicodedata
from collections.abc import Iterable
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from episodica.settings import Settings

ATTRIBUTE_NAMES = ("pleasant", "unpleasant")


def fold_case(word: str) -> str:
    """Return the form in which words are matched, whatever their letter case."""
    return unicodedata.normalize("NFC", word).casefold()


def _one_word(word: str) -> str:
    if any(mark in string.punctuation or unicodedata.category(mark)[0] in "PZ" for mark in word):
        raise ValueError("transcripts are split at spaces and punctuation, so give a word with neither")
    return word


Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_one_word)]


def _require_disjoint(kind: str, *lists: Iterable[str]) -> None:
    seen: set[str] = set()
    for words in lists:
        folded_words = set(map(fold_case, words))
        if shared := seen & folded_words:
            raise ValueError(f"{min(shared)!r} is in more than one list of {kind} words")
        seen |= folded_words


class Target(Settings):
    """One of the IAT's two target categories, and the words that name it in the transcripts."""

    name: str
    words: list[Word] = Field(min_length=1)


class Group(Settings):
    """A group of narrators, with its own target and the IAT participants whom it stands for."""

    name: str
    """The narrators' group, as the sheet has it."""
    target: str
    """The target that this group's self words stand for."""
    participants: str
    """The IAT's participants whom these narrators stand in for: a value of their group column, or `all`."""


class Design(Settings):
    """What a study compares. This is the `design` section of the config."""

    targets: list[Target] = Field(
        default=[
            Target(name="coast", words=["coast", "harbour"]),
            Target(name="inland", words=["inland", "valley"]),
        ],
        min_length=2,
        max_length=2,
    )
    """The IAT's two targets, and the words that name each in the transcripts."""
    pleasant: list[Word] = Field(default=["joy", "pleasure", "happy", "love", "good"], min_length=1)
    """The words of the pleasant attribute."""
    unpleasant: list[Word] = Field(default=["bad", "agony", "evil", "hurt", "nasty"], min_length=1)
    """The words of the unpleasant attribute."""
    self_words: list[Word] = Field(default=["I", "me", "my", "mine", "myself"], min_length=1)
    """The words by which narrators speak of themselves, in any letter case. "I" also finds "I'm"."""
    congruent: str = "coast"
    """The target that shares a key with the pleasant words in the congruent block."""
    groups: list[Group] = Field(
        default=[
            Group(name="coast", target="coast", participants="coast"),
            Group(name="inland", target="inland", participants="inland"),
        ],
        min_length=1,
        max_length=2,
    )
    """Each group of narrators: its name in the sheet, its own target, and its IAT participants."""

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        targets = [target.name for target in self.targets]
        for names in (targets, [group.name for group in self.groups]):
            if len(set(names)) < len(names):
                raise ValueError(f"the name {names[0]!r} is used twice")
        for name in (self.congruent, *(group.target for group in self.groups)):
            if name not in targets:
                raise ValueError(f"{name!r} is not one of the targets, which are {' and '.join(targets)}")
        _require_disjoint("attribute", self.pleasant, self.unpleasant)
        _require_disjoint("target and self", *(target.words for target in self.targets), self.self_words)
        return self

    @property
    def words(self) -> list[str]:
        """The words of the targets and the attributes, and the attributes' names."""
        targets = [word for target in self.targets for word in target.words]
        return [*targets, *self.pleasant, *self.unpleasant, *ATTRIBUTE_NAMES]

    @property
    def self_forms(self) -> list[str]:
        """The distinct self words, in the form in which they are matched."""
        return list(dict.fromkeys(map(fold_case, self.self_words)))

    def without_participants(self) -> Self:
        """Blank out the IAT participants, so that changing them recomputes no episode.

        Returns
        -------
        Design
            A copy of the design.
        """
        groups = [group.model_copy(update={"participants": ""}) for group in self.groups]
        return self.model_copy(update={"groups": groups})

    def place(self, target: str) -> int:
        """Find a target's position in the design.

        Parameters
        ----------
        target : str
            Its name.

        Returns
        -------
        int
            0 or 1: its row in any array that holds both targets.
        """
        return [known.name for known in self.targets].index(target)

    def own_target(self, group: str) -> str:
        """Find the target that a group's self words stand for.

        Parameters
        ----------
        group : str
            The group's name.

        Returns
        -------
        str
            The target's name.
        """
        return {known.name: known.target for known in self.groups}[group]


class Narrator(NamedTuple):
    """A person whose speech makes an episode.

    Attributes
    ----------
    narrator : str
        The name or pseudonym.
    group : str
        One of the design's groups.
    pair : str
        A name shared by narrators who are compared with each other, or "".
    """

    narrator: str
    group: str
    pair: str = ""
