"""Gathers transcripts, as the encoders have read them, into the interviews that a memory holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from episodica.encoder.meanings import Meanings
from episodica.memory.clauses import EMPTY, SLOTS, head_rows
from episodica.memory.design import fold_case
from episodica.memory.interviews import Interviews, renumbered
from episodica.memory.sentences import LONGEST_SENTENCE
from episodica.roleformer.relational.settings import Language
from episodica.vsa.common import unit_length

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")


class Reading(NamedTuple):
    """One transcript, as the encoders have read it.

    Attributes
    ----------
    source : Mapping[str, str]
        Its `narrator`, `group` and `file`.
    sentences : DataFrame
        Each sentence's `page`, `text` and number of `words`.
    vectors : ndarray, shape (sentences, width)
        Their meanings.
    words : DataFrame
        Their words, as from `Relational.read`.
    clauses : DataFrame
        Their clauses, as from `find_clauses`.
    """

    source: Mapping[str, str]
    sentences: pd.DataFrame
    vectors: np.ndarray
    words: pd.DataFrame
    clauses: pd.DataFrame

    def only(self, sentences: np.ndarray) -> Reading:
        """Keep the sentences for which a (sentences,) mask is true."""
        if sentences.all():
            return self
        words = sentences[self.words.sentence]
        return Reading(
            self.source,
            renumbered(self.sentences[sentences]),
            self.vectors[sentences],
            renumbered(self.words[words], sentence=sentences),
            renumbered(self.clauses[words[self.clauses.verb]], **dict.fromkeys(SLOTS, words)),
        )


def gather_interviews(
    readings: Iterable[Reading], self_words: Sequence[str], language: Language, meanings: Meanings
) -> Interviews:
    """Join transcripts into one store, and give its words their meanings."""
    sources, said, spoken, clauses, vectors = _joined(readings)
    form, lemma = (spoken[column].astype("category") for column in ("word", "lemma"))
    form = _each_distinct(fold_case, form)
    # "Mine" is a self word, but not where it is a noun.
    is_self = form.isin(list(map(fold_case, self_words))) & (spoken.tag != "NOUN")
    lemma = lemma.cat.set_categories(lemma.cat.categories.union(self_words[:1])).mask(is_self, self_words[0])
    is_word = _each_distinct(lambda text: any(map(str.isalnum, text)), form).to_numpy(bool)
    symbols = np.full(len(spoken) + 1, EMPTY, np.int32)  # the last is that of the row -1
    symbols[:-1][is_word] = pd.factorize(_each_distinct(fold_case, lemma)[is_word])[0]
    table = spoken[["sentence", "role"]].assign(
        head=symbols[head_rows(spoken)],
        dependent=symbols[:-1],
        form=form,
        lemma=lemma,
        is_content=spoken.tag.isin(_CONTENT),
    )[is_word]
    clauses = clauses.assign(
        sentence=spoken.sentence.to_numpy()[clauses.verb], **{slot: symbols[clauses[slot]] for slot in SLOTS}
    )
    clauses = clauses[clauses.verb != EMPTY].drop_duplicates()
    uses = table.groupby(["dependent", "form", "lemma", "is_content"], as_index=False, sort=False).size()
    uses = uses.astype({"form": "str", "lemma": "str"})
    words = pd.DataFrame({column: _commonest(uses, column) for column in ("lemma", "is_content")})
    forms = uses[["form", "dependent"]].drop_duplicates().set_axis(["form", "word"], axis=1)
    word_vectors = np.zeros((len(words), len(meanings.centre)), np.float32)
    word_vectors[words.is_content] = meanings.of(words.lemma[words.is_content].tolist())
    # Equally active clauses are retrieved in this order, which takes each transcript's in turn.
    turns = clauses.groupby(said.source.to_numpy()[clauses.sentence]).cumcount()
    return Interviews(
        sources,
        said,
        renumbered(words),
        renumbered(forms),
        renumbered(table[["sentence", "head", "role", "dependent"]].astype({"role": "category"})),
        renumbered(clauses.iloc[np.argsort(turns, kind="stable")]),
        vectors,
        word_vectors,
        list(self_words),
        language,
        meanings,
    )


def _joined(
    readings: Iterable[Reading],
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, pd.DataFrame, np.ndarray]:
    """Lay readings end to end. Return their sources, sentences, words, clauses and passages' meanings."""
    parts = []
    for reading in readings:
        passage, lengths = _number_passages(reading.sentences), reading.sentences.words.to_numpy()
        sums = np.add.reduceat(
            reading.vectors * lengths[:, None], np.flatnonzero(np.diff(passage, prepend=-1))
        )
        meanings = unit_length(sums).astype(np.float32)
        parts.append((reading.source, reading.sentences, reading.words, reading.clauses, passage, meanings))
    sources, sentences, words, clauses, passages, vectors = zip(*parts, strict=True)

    said = pd.concat(sentences, ignore_index=True)[["page", "text"]]
    said["source"] = np.repeat(np.arange(len(sources)), list(map(len, sentences)))
    said["passage"] = np.concatenate(passages) + _rows_before(vectors, passages)
    spoken = pd.concat(words, ignore_index=True)
    spoken["sentence"] = (spoken.sentence + _rows_before(sentences, words)).astype(np.int32)
    found = pd.concat(clauses, ignore_index=True)
    for slot in SLOTS:
        found[slot] += (found[slot] != EMPTY) * _rows_before(words, clauses)
    return pd.DataFrame(map(dict, sources)), said, spoken, found, np.concatenate(vectors)


def _rows_before(referred_to: Sequence[Sized], referring: Sequence[Sized]) -> np.ndarray:
    """For each row of the referring tables, count the rows that earlier transcripts have in the others."""
    return np.repeat(np.cumsum([0, *map(len, referred_to[:-1])]), list(map(len, referring)))


def _each_distinct(function: Callable[[str], Any], column: pd.Series) -> pd.Series:
    """Map a categorical column to another, calling a function once for each distinct value."""
    codes, values = pd.factorize(column.cat.categories.map(function))
    return pd.Series(pd.Categorical.from_codes(codes[column.cat.codes], values))


def _commonest(uses: pd.DataFrame, column: str) -> pd.Series:
    """Find each word's commonest value in a column."""
    counts = uses.groupby(["dependent", column], as_index=False)["size"].sum()
    return counts.sort_values("size", kind="stable").groupby("dependent")[column].last()


def _number_passages(sentences: pd.DataFrame) -> np.ndarray:
    """Fill each passage with sentences of one page, up to as many words as the longest sentence has."""
    numbers: list[int] = []
    number, room, last_page = -1, 0, None
    for page, words in zip(sentences.page.tolist(), sentences.words.tolist(), strict=True):
        if words > room or page != last_page:
            number, room, last_page = number + 1, LONGEST_SENTENCE, page
        numbers.append(number)
        room -= words
    return np.array(numbers, int)
