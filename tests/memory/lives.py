"""Four short fictional lives, for the tests of a memory that holds interviews."""

from dataclasses import replace

import pandas as pd

from episodica.memory.clauses import find_clauses
from episodica.memory.gathering import Reading, gather_interviews
from episodica.memory.sentences import split_sentences
from episodica.roleformer.relational.settings import Language

LIVES = {
    ("Ada", "coast"): [
        "I was taught by my mother. I never worked in a shop.",
        "A storm wrecked our boat, and my brother drowned in the harbour.",
        "I mended the nets. My father caught herring. I had a boat.",
    ],
    ("Bea", "coast"): [
        "My father caught crabs. I sold the boat.",
        'The sign said "=1+1", and I painted the boat.',
    ],
    ("Cora", "inland"): [
        "My aunt teaches the chillun. Ah picked cotton. My father plowed the field.",
        "The doctor gave me medicine when I had a fever.",
    ],
    ("Dot", "inland"): ["I picked cotton. My father owned a mule. My uncle owned the mine."],
}
SELF_WORDS = ["I", "me", "my", "mine", "Ah"]


def remember(relational, meanings):
    language = Language(spellings={"Chillun": "children", "ah": "I"})
    readings = []
    for (narrator, group), pages in LIVES.items():
        sentences = split_sentences(pd.DataFrame({"page": range(1, len(pages) + 1), "text": pages}))
        texts, source = (
            sentences.text.tolist(),
            {"narrator": narrator, "group": group, "file": f"{narrator}.txt"},
        )
        words = replace(relational, language=language).read(texts)
        readings.append(Reading(source, sentences, meanings.of(texts), words, find_clauses(words)))
    return gather_interviews(readings, SELF_WORDS, language, meanings)
