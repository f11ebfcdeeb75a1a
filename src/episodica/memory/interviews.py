"""What a memory holds of the interviews: their passages, words and relations, and its stored form."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array

from episodica import artifacts
from episodica.encoder.checkpoint import IN_FOLDER, MEANINGS_FOLDER_ID
from episodica.encoder.meanings import Meanings
from episodica.encoder.settings import EncoderSettings
from episodica.errors import InputError
from episodica.memory.clauses import EMPTY, SLOTS
from episodica.memory.design import fold_case
from episodica.memory.relations import ROOT, Relation
from episodica.roleformer.relational.settings import Language

FORMAT = artifacts.Format("interviews", 1)
FILE = "private/interviews" + artifacts.SUFFIX

_TABLES = ("sources", "sentences", "words", "forms", "relations", "clauses")


class Passage(NamedTuple):
    """A few sentences of an interview.

    Attributes
    ----------
    narrator, group, file : str
        Who said them, and in which transcript.
    page : int
        Their page.
    text : str
        The sentences.
    """

    narrator: str
    group: str
    file: str
    page: int
    text: str


@dataclass(frozen=True, eq=False)
class Interviews:
    """The passages, words and relations of some interviews. The tables refer to each other by row, or -1.

    Attributes
    ----------
    sources : DataFrame
        Each transcript's `narrator`, `group` and `file`.
    sentences : DataFrame
        Each sentence's `source`, `passage`, `page` and `text`. A passage is whole sentences from one page.
    words : DataFrame
        Each `lemma`, and whether it `is_content`. All the self words are one, which is named by the first.
    forms : DataFrame
        Each `form` that was said, in lower case, with its `word`.
    relations : DataFrame
        Each spoken word's `sentence`, `head`, `role` and `dependent`, which is the word itself.
    clauses : DataFrame
        Each clause's `sentence`, `subject`, `verb` and `object`, and whether it is `negated`.
    passage_vectors, word_vectors : ndarray, shape (passages or words, width)
        Their meanings. A word that is not a content word has zeros.
    self_words : list[str]
        The words that stand for the narrator.
    language : Language
        How words are spelt.
    meanings : Meanings
        What gives a cue its meaning.
    """

    sources: pd.DataFrame
    sentences: pd.DataFrame
    words: pd.DataFrame
    forms: pd.DataFrame
    relations: pd.DataFrame
    clauses: pd.DataFrame
    passage_vectors: np.ndarray
    word_vectors: np.ndarray
    self_words: list[str]
    language: Language
    meanings: Meanings

    @cached_property
    def passages(self) -> pd.DataFrame:
        """Each passage's `source` and `page`, and the `start` and `end` of its rows in `sentences`."""
        bounds = np.searchsorted(self.sentences.passage, np.arange(len(self.passage_vectors) + 1))
        first = self.sentences[["source", "page"]].iloc[bounds[:-1]].reset_index(drop=True)
        return first.assign(start=bounds[:-1], end=bounds[1:])

    def relations_of(self, sentence: int) -> list[Relation]:
        """List one sentence's relations, from which `bundle_relations` makes its vector.

        Parameters
        ----------
        sentence : int
            Its row in `sentences`.

        Returns
        -------
        list[Relation]
            One for each word but the punctuation.
        """
        rows, lemmas = self.relations.iloc[self.spoken(sentence)], self.lemmas
        return list(map(Relation, lemmas[rows["head"]], rows.role, lemmas[rows.dependent], strict=True))

    def only(self, group: str | None = None, narrator: str | None = None) -> Self:
        """Keep the interviews of one group or narrator, and no word that only the others said.

        Parameters
        ----------
        group, narrator : str, optional
            Their names, in any letter case. Without either, everyone's are kept.

        Returns
        -------
        Interviews
            Those interviews.
        """
        sources = np.ones(len(self.sources), bool)
        for column, name in {"group": group, "narrator": narrator}.items():
            if name is not None:
                sources &= self.sources[column] == choose_name(name, self.sources[column][sources], column)
        if sources.all():
            return self
        sources = np.asarray(sources)
        sentences, passages = sources[self.sentences.source], sources[self.passages.source]
        relations, clauses = (table[sentences[table.sentence]] for table in (self.relations, self.clauses))
        used = np.concatenate([relations["head"], relations.dependent, *(clauses[slot] for slot in SLOTS)])
        words = np.bincount(used + 1, minlength=len(self.words) + 1)[1:] > 0
        return replace(
            self,
            sources=renumbered(self.sources[sources]),
            sentences=renumbered(self.sentences[sentences], source=sources, passage=passages),
            words=renumbered(self.words[words]),
            forms=renumbered(self.forms[words[self.forms.word]], word=words),
            relations=renumbered(relations, sentence=sentences, head=words, dependent=words),
            clauses=renumbered(clauses, sentence=sentences, **dict.fromkeys(SLOTS, words)),
            passage_vectors=self.passage_vectors[passages],
            word_vectors=self.word_vectors[words],
        )

    @cached_property
    def lemmas(self) -> np.ndarray:
        """Each word's lemma, and last the root's name, which is thus that of the word -1."""
        return np.array([*self.words.lemma, ROOT], object)

    @cached_property
    def uses_by_group(self) -> np.ndarray:
        """How often each group, in alphabetical order, says each word: (groups, words)."""
        return self.count_uses(pd.factorize(self.sources.group, sort=True)[0]).toarray()

    def count_uses(self, speakers: np.ndarray) -> csr_array:
        """Count how often each narrator or group says each word.

        Parameters
        ----------
        speakers : ndarray, shape (sources,)
            The number of each source's narrator or group.

        Returns
        -------
        csr_array, shape (speakers, words)
            The counts.
        """
        said_by = speakers.astype(np.int32)[self.sentences.source][self.relations.sentence]
        places = (said_by, self.relations.dependent.to_numpy())
        return csr_array((np.ones(len(said_by), np.int32), places), (speakers.max() + 1, len(self.words)))

    def spoken(self, sentence: int) -> slice:
        """Find one sentence's rows in `relations`.

        Parameters
        ----------
        sentence : int
            Its row in `sentences`.

        Returns
        -------
        slice
            The rows.
        """
        numbers = self.relations.sentence.to_numpy()
        return slice(*numbers.searchsorted(np.array([sentence, sentence + 1], numbers.dtype)))


def choose_name(name: str, names: Iterable[str], kind: str) -> str:
    """Return the one of some names that a user means, or raise an InputError that lists them."""
    known = list(dict.fromkeys(names))
    if name in known:
        return name
    if len(alike := [other for other in known if fold_case(other) == fold_case(name.strip())]) == 1:
        return alike[0]
    more = f" and {len(known) - 20} more" * (len(known) > 20)
    raise InputError(
        f"There is no {kind} {name!r}. Choose one of the {kind}s: {', '.join(known[:20])}{more}."
    )


def renumbered(table: pd.DataFrame, **kept: np.ndarray) -> pd.DataFrame:
    """Have some columns refer to the rows that are kept of other tables."""
    numbers = {name: np.r_[np.cumsum(rows) - 1, EMPTY].astype(np.int32) for name, rows in kept.items()}
    return table.assign(**{name: numbers[name][table[name]] for name in kept}).reset_index(drop=True)


def stored_form(interviews: Interviews) -> dict[str, dict[str, Any]]:
    """Return the `arrays`, `tables` and `metadata` that `artifacts.write` takes."""
    meanings = interviews.meanings
    arrays = {name: getattr(interviews, name) for name in ("passage_vectors", "word_vectors")}
    return {
        "arrays": arrays | {"centre": meanings.centre, "reference": meanings.reference},
        "tables": {name: getattr(interviews, name) for name in _TABLES},
        "metadata": {
            "self_words": interviews.self_words,
            "language": interviews.language.model_dump(),
            "meanings": meanings.settings.model_dump(),
        },
    }


def read_interviews(stored: artifacts.Artifact, folder: Path | None) -> Interviews:
    """Read what `stored_form` gave. `folder` holds the encoder of meanings, unless that is from the hub."""
    metadata, settings = stored.metadata, EncoderSettings(**stored.metadata["meanings"])
    centre, reference = stored.array("centre"), stored.array("reference")
    # A cue needs the encoder and its centre, but not the fixed vocabulary.
    folder = folder if settings.name == IN_FOLDER else None
    meanings = Meanings(settings, folder, [], np.zeros(0), np.zeros((0, len(centre))), centre, reference)
    return Interviews(
        **{name: stored.table(name) for name in _TABLES},
        passage_vectors=stored.array("passage_vectors"),
        word_vectors=stored.array("word_vectors"),
        self_words=metadata["self_words"],
        language=Language(**metadata["language"]),
        meanings=meanings,
    )


def load_interviews(run: Path) -> Interviews:
    """Read a run's interviews."""
    if not (run / FILE).is_file():
        raise InputError(
            f"{run} holds no passages or relations, which would be in {FILE}. Make them with: "
            "snakemake --cores 2 study"
        )
    return read_interviews(artifacts.read(run / FILE, FORMAT), run / "sources" / MEANINGS_FOLDER_ID)
