"""The English model that ships with episodica, on the development split of the English Web Treebank, which
played no part in training or in choosing its settings. Punctuation counts. For open slots, the split's raw
text is made into a memory and asked every question that its trees answer, and a filler must be the right
lemma from the right sentence. `fwp_trees.csv` has model-labelled trees for 100 random `fwp` sentences of 4
to 30 words, which were labelled without sight of the parser's answers. Times are on one thread.
"""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, Row
from benchmarks.studies import fwp_study
from episodica.encoder.encodings import Encoder
from episodica.encoder.meanings import Meanings
from episodica.experiments.relations.sentence_decoding import score_sentences
from episodica.memory import DeclarativeMemory
from episodica.memory.clauses import find_clauses, head_rows
from episodica.memory.gathering import Reading, gather_interviews
from episodica.memory.sentences import dialect_share
from episodica.paths import bundled
from episodica.roleformer.relational.model import Relational
from episodica.roleformer.relational.settings import SHIPPED_MODEL
from episodica.roleformer.relational.treebank import Treebank, attachment_scores

DEVELOPMENT = SHARED_DATA / "ud" / "en_ewt-dev.conllu.gz"
SELF_WORDS = ["I", "me", "my", "mine", "myself"]


def key(text: str) -> str:
    """Stands for a sentence or a passage, which the project does not copy."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def at_least(what: str, share: float, target: float, more: str = "") -> Row:
    return Row(what, f"{share:.3f}{more}", target=f"{target} or more", met=share >= target)


def plain_triples(words: pd.DataFrame) -> pd.DataFrame:
    """Only what a tree states outright: a verb's own subject and object, with a passive turned round."""
    slots = {"nsubj": "subject", "obl:agent": "subject", "obj": "object", "nsubj:pass": "object"}
    table = words.assign(slot=words.role.map(slots), verb=head_rows(words), row=words.index).dropna()
    table = table[words.tag.to_numpy()[table.verb] == "VERB"]
    return table.pivot_table("row", "verb", "slot", "first").fillna(-1).astype(int).reset_index()


def slot_scores(memory: DeclarativeMemory, words: pd.DataFrame, triples: pd.DataFrame) -> tuple[float, ...]:
    """Ask for each slot of each triple from its other slots, and return the F1, precision and recall."""
    lemmas = np.r_[words.lemma.str.casefold().replace(["me", "my", "mine", "myself"], "i"), [""]]
    slots = ["subject", "verb", "object"]
    facts = pd.DataFrame({slot: lemmas[triples[slot]] for slot in slots}).assign(
        page=words.sentence.to_numpy()[triples.verb]
    )
    right = found = wanted = 0
    for asked in slots:
        given = [slot for slot in slots if slot != asked]
        for pattern in facts[(facts[slots] != "").all(axis=1)][given].drop_duplicates().to_dict("records"):
            if all(any(map(str.isalnum, word)) for word in pattern.values()):
                answers = memory.ask(**pattern, top=None)
                fitting = facts[(facts[given] == pd.Series(pattern)).all(axis=1)]
                ours, theirs = (
                    {
                        (page, word.casefold())
                        for page, word in zip(table.page, table[asked], strict=True)
                        if word
                    }
                    for table in (answers, fitting)
                )
                right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    return 2 * right / (found + wanted), right / found, right / wanted


def on_the_treebank(model: Relational) -> Iterator[Row]:
    treebank = Treebank.read(DEVELOPMENT)
    right = treebank.trees()
    scores = attachment_scores(right, model.parse(treebank.sentences))
    more = "; heads alone {unlabelled:.3f}; with subtypes {labelled_with_subtypes:.3f}".format(**scores)
    yield at_least("Labelled attachment", scores["labelled"], 0.89, more)
    yield at_least(
        "Subjects and objects labelled as such, among all roles", scores["subject_or_object"], 0.95
    )
    texts = [line.removeprefix("# text = ") for line in treebank.lines if line.startswith("# text = ")]
    meanings = Meanings.load()
    # Each sentence is given a page of its own, by which an answer is traced.
    sentences = pd.DataFrame({"page": range(len(texts)), "text": texts, "words": 1})
    source = dict.fromkeys(["narrator", "group", "file"], "the treebank")
    vectors, words = np.ones((len(texts), len(meanings.centre))), model.read(texts)
    reading = Reading(source, sentences, vectors, words, find_clauses(words))
    memory = DeclarativeMemory(
        {}, interviews=gather_interviews([reading], SELF_WORDS, model.language, meanings)
    )
    for name, triples in {
        "the right trees' clauses": find_clauses(right),
        "only the subjects and objects that they state outright": plain_triples(right),
    }.items():
        f1, precision, recall = slot_scores(memory, right, triples)
        yield at_least(
            f"F1 of open slots, against {name}", f1, 0.85, f"; precision {precision:.3f}, recall {recall:.3f}"
        )


def on_the_transcripts(run: Path) -> Iterator[Row]:
    model, interviews = Relational.load(run), DeclarativeMemory.load(run).interviews
    labels = pd.read_csv(Path(__file__).with_name("fwp_trees.csv"))
    labels["said"] = labels.sentence.map({key(text): text for text in interviews.sentences.text})
    labels = labels.dropna()
    in_dialect = labels.said.map(lambda text: dialect_share([text]) > 0)
    for name, some in {"": labels, " with a non-standard spelling": labels[in_dialect]}.items():
        right = pd.DataFrame(
            {
                "head": some.heads.str.split().explode().astype(int).array,
                "role": some.roles.str.split().explode().array,
            }
        )
        scores = attachment_scores(right, model.read(some.said.tolist()))
        measured = (
            "{labelled:.3f}; heads alone {unlabelled:.3f}; subjects and objects {subject_or_object:.3f}"
        )
        yield Row(f"Labelled attachment on {len(some)} `fwp` sentences{name}", measured.format(**scores))
    lengths, rng = np.bincount(interviews.relations.sentence), np.random.default_rng(1)
    start = time.process_time()
    found = score_sentences(
        interviews, rng.choice(np.flatnonzero((lengths > 0) & (lengths <= 12)), 100, replace=False)
    )
    more = (
        f"; {found['spurious']} spurious; {(time.process_time() - start) / 100:.2f} core-seconds a sentence"
    )
    yield at_least(
        f"Relations factorized from 100 sentences of up to 12, over {found['vocabulary']:,} words",
        found["recovered"],
        0.95,
        more,
    )
    yield from cost_of_reading(model, interviews.sentences.text.tolist()[:500])


def cost_of_reading(model: Relational, texts: list[str]) -> Iterator[Row]:
    encoder, states, spent = Encoder.load(), model.encoder.states, []

    def timed(work, given):
        start = time.process_time()
        result = work(given)
        spent.append(time.process_time() - start)
        return result

    timed(encoder.encode, texts)
    model.encoder.states = lambda sentences: timed(states, sentences)
    timed(model.read, texts)
    encoding, *layers, reading = spent
    added = (reading - sum(layers)) / encoding
    yield Row(
        "Time that heads, roles and lemmas add to encoding",
        f"{added:.0%}; with the five layers that it reads, {reading:.1f} s in all",
        f"Encoding the same {len(texts)} sentences: {encoding:.1f} s",
        "25% or less",
        added <= 0.25,
    )


def measure() -> Iterator[Row]:
    size = bundled(SHIPPED_MODEL).stat().st_size / 1e6
    yield Row("The model's file", f"{size:.1f} MB", target="under 5 MB", met=size < 5)
    if SHARED_DATA.is_dir():
        yield from on_the_treebank(Relational.load())
        yield from on_the_transcripts(fwp_study())
