"""A study's design: the IAT's two targets and two attributes, and the groups of narrators."""

import string
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple, Self

import yaml
from pydantic import AfterValidator, Field, StringConstraints, model_validator

from episodica.settings import Settings

DIALECT = "dialect"
"""The one covariate that is measured from the text, and not read from the sheet."""

_PAPERS_ATTRIBUTES = {
    "pleasant": ["joy", "pleasure", "happy", "love", "good"],
    "unpleasant": ["bad", "agony", "evil", "hurt", "nasty"],
}


def fold_case(word: str) -> str:
    """Return the form in which words are matched, whatever their letter case."""
    return unicodedata.normalize("NFC", word).casefold()


def _one_word(word: str) -> str:
    if any(mark in string.punctuation or unicodedata.category(mark)[0] in "PZ" for mark in word):
        raise ValueError("transcripts are split at spaces and punctuation, so give a word with neither")
    return word


Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_one_word)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w")]


def _require_disjoint(kind: str, *lists: Iterable[str]) -> None:
    seen: set[str] = set()
    for words in lists:
        folded_words = set(map(fold_case, words))
        if shared := seen & folded_words:
            raise ValueError(f"{min(shared)!r} is in more than one list of {kind} words")
        seen |= folded_words


def with_attributes(design: Mapping[str, Any]) -> dict[str, Any]:
    """Convert a design that has the settings `pleasant` and `unpleasant`, as version 0.1.0 stored it."""
    if not design.keys() & _PAPERS_ATTRIBUTES.keys():
        return dict(design)
    attributes = [
        {"name": name, "words": design.get(name, words)} for name, words in _PAPERS_ATTRIBUTES.items()
    ]
    return {name: design[name] for name in design if name not in _PAPERS_ATTRIBUTES} | {
        "attributes": attributes
    }


class Category(Settings):
    """One of the IAT's two targets or two attributes."""

    name: Phrase
    """What tables, figures and sentences call it."""
    words: list[Phrase] = Field(min_length=1)
    """The words or phrases that stand for it."""


class Group(Settings):
    """A group of narrators, with its own target and the IAT participants whom it stands for."""

    name: str
    """The narrators' group, as the sheet has it."""
    target: str | None = None
    """The target that this group's self words stand for, if either does."""
    participants: str | None = None
    """The IAT's participants whom these narrators stand in for: a value of their group column, or `all`."""


class Design(Settings):
    """What a study compares. This is the `design` section of the config."""

    targets: list[Category] = Field(
        default=[
            Category(name="coast", words=["coast", "harbour"]),
            Category(name="inland", words=["inland", "valley"]),
        ],
        min_length=2,
        max_length=2,
    )
    """The IAT's two targets, and the words that name each in the transcripts."""
    attributes: list[Category] = Field(
        default=[Category(name=name, words=words) for name, words in _PAPERS_ATTRIBUTES.items()],
        min_length=2,
        max_length=2,
    )
    """The two attributes, each with its words or phrases. A positive association leans to the first."""
    self_words: list[Word] = Field(default=["I", "me", "my", "mine", "myself"], min_length=1)
    """The words by which narrators speak of themselves, in any letter case. "I" also finds "I'm"."""
    congruent: str = "coast"
    """The target that shares a key with the first attribute in the congruent block."""
    groups: list[Group] = Field(
        default=[
            Group(name="coast", target="coast", participants="coast"),
            Group(name="inland", target="inland", participants="inland"),
        ],
        min_length=1,
    )
    """Each group of narrators: its name in the sheet and, for an IAT, its own target and its participants."""
    covariates: list[Phrase] = []
    """Columns of the sheet that the comparison adjusts for. `dialect` is measured from the text."""

    @model_validator(mode="before")
    @classmethod
    def _has_no_replaced_settings(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.keys() & _PAPERS_ATTRIBUTES.keys():
            block = {"design": {"attributes": with_attributes(given)["attributes"]}}
            text = yaml.safe_dump(
                block, default_flow_style=None, sort_keys=False, allow_unicode=True, width=999
            )
            raise ValueError(
                "`attributes` has replaced `pleasant` and `unpleasant`. Write it in their place, in the "
                "`design:` section that you have:\n\n"
                f"{text}\nThe attributes may then have any names"
            )
        return given

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        targets = [target.name for target in self.targets]
        categories = [*targets, *self.attribute_names]
        for names in (categories, [group.name for group in self.groups], self.covariates):
            folded = list(map(fold_case, names))
            if twice := [name for name in names if folded.count(fold_case(name)) > 1]:
                raise ValueError(f"the name {twice[0]!r} is used twice")
        for name in (self.congruent, *(group.target for group in self.groups if group.target)):
            if name not in targets:
                raise ValueError(f"{name!r} is not one of the targets, which are {' and '.join(targets)}")
        _require_disjoint("attribute", *(attribute.words for attribute in self.attributes))
        _require_disjoint("target and self", *(target.words for target in self.targets), self.self_words)
        return self

    @property
    def attribute_names(self) -> list[str]:
        """The names of the two attributes."""
        return [attribute.name for attribute in self.attributes]

    @property
    def words(self) -> list[str]:
        """The words of the targets and the attributes, and the attributes' names."""
        listed = [word for category in (*self.targets, *self.attributes) for word in category.words]
        return [*listed, *self.attribute_names]

    @property
    def participants(self) -> dict[str, str]:
        """The IAT participants of each group that has any, by the group's name."""
        return {group.name: group.participants for group in self.groups if group.participants}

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
        groups = [group.model_copy(update={"participants": None}) for group in self.groups]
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

    def own_target(self, group: str) -> str | None:
        """Find the target that a group's self words stand for.

        Parameters
        ----------
        group : str
            The group's name.

        Returns
        -------
        str or None
            The target's name, if the group has one.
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
