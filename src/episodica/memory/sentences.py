"""A narrator's sentences: splitting her lines into them, finding words in them, and measuring spelling."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cache

import numpy as np
import pandas as pd
lazy from spellchecker import SpellChecker

LONGEST_SENTENCE = 60
"""Speech with no full stops, as from captions, is cut into even parts of at most this many words."""

_ENDING = re.compile(r"[.!?…。]['\"’”)\]]*$")
_ABBREVIATION = re.compile(r"\W*(Mrs?|Ms|Dr|St|Rev|Prof|Capt|Col|Gen|Jr|Sr|[A-HJ-Z]|(\w\.)+\w)\.")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# The dictionary lists these as rare words, but in a transcript they nearly always stand for common ones.
_EYE_DIALECT = frozenset({"de", "dem", "dey", "dis", "em", "fer", "git", "mo", "o", "yo"})


def split_sentences(lines: pd.DataFrame) -> pd.DataFrame:
    """Join a transcript's wrapped lines, and split them into sentences.

    Parameters
    ----------
    lines : DataFrame
        The `page` and `text` of each line.

    Returns
    -------
    DataFrame
        Each sentence's first `page`, its `text` and its number of `words`.
    """
    spoken = [
        (page, word) for page, text in zip(lines.page, lines.text, strict=True) for word in text.split()
    ]
    words = [word for _, word in spoken]
    rows = [(spoken[start][0], " ".join(words[start:end]), end - start) for start, end in _spans(words)]
    return pd.DataFrame(rows, columns=["page", "text", "words"]).astype({"text": "str", "words": int})


def _spans(words: list[str]) -> Iterator[tuple[int, int]]:
    ends = [
        n for n, word in enumerate(words, 1) if _ENDING.search(word) and not _ABBREVIATION.fullmatch(word)
    ]
    for start, end in zip([0, *ends], [*ends, len(words)], strict=True):
        parts = math.ceil((end - start) / LONGEST_SENTENCE)
        for part in range(parts):
            yield start + (end - start) * part // parts, start + (end - start) * (part + 1) // parts


def count_uses(words: Iterable[str], texts: Iterable[str]) -> np.ndarray:
    """Count the uses of some words or phrases in each text.

    Letter case is ignored, a hyphen matches a space, and "I" also finds "I'm".

    Parameters
    ----------
    words : Iterable[str]
        The words or phrases.
    texts : Iterable[str]
        The texts to search.

    Returns
    -------
    ndarray, shape (texts,)
        The counts.
    """
    forms = sorted((_plain(word).casefold() for word in words), key=len, reverse=True)
    pattern = re.compile(rf"(?:{'|'.join(map(_at_start_of_word, forms))})(?!\w)")
    return np.array([len(pattern.findall(_plain(text).casefold())) for text in texts], int)


def _at_start_of_word(phrase: str) -> str:
    """Make a phrase's pattern. It looks behind only after its first letter, which is fast to search for."""
    rest = r"[\s-]+".join(map(re.escape, re.split(r"[\s-]+", phrase[1:])))
    return rf"{re.escape(phrase[:1])}(?<!\w.){rest}"


def words_of(text: str) -> list[str]:
    """Return a text's words as they are spelt, without punctuation or numbers."""
    return _WORD.findall(_plain(text))


def dialect_share(texts: Iterable[str]) -> float:
    """Measure the share of words that are not spelt as in an American English dictionary.

    Parameters
    ----------
    texts : Iterable[str]
        What one narrator said.

    Returns
    -------
    float
        The share, among words in lower case. The others may be names.
    """
    uses = {word: count for word, count in Counter(words_of(" ".join(texts))).items() if word.islower()}
    return sum(count for word, count in uses.items() if _is_dialect(word)) / max(sum(uses.values()), 1)


def _is_dialect(word: str) -> bool:
    stem = word.removesuffix("'s")
    return stem not in _dictionary() or stem in _EYE_DIALECT


@cache
def _dictionary() -> Container[str]:
    return SpellChecker().word_frequency.dictionary


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'")
