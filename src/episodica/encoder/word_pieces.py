"""Splits lines into the encoder's word pieces, and records which word each piece belongs to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import BertPreTokenizer

OPENING, CLOSING = "[CLS]", "[SEP]"

# Tokenizers differ on what a word is. One definition lets every encoder give the same words.
_WORDS = BertPreTokenizer()


class Window(NamedTuple):
    """As much of one line as the encoder can take at once.

    Attributes
    ----------
    line : int
        The line's number.
    ids : list[int]
        The pieces' ids.
    words : list[str]
        The words that begin in this window.
    links : list[tuple[int, int]]
        Pairs of a piece and a word that it overlaps. Word 0 is the window's first, so a word that began in an
        earlier window is negative.
    """

    line: int
    ids: list[int]
    words: list[str]
    links: list[tuple[int, int]]


def windows(tokenizer: Tokenizer, lines: Sequence[str]) -> Iterator[Window]:
    """Split lines into windows, losing no piece.

    Parameters
    ----------
    tokenizer : Tokenizer
        Its truncation length is the length of a window.
    lines : Sequence[str]
        The text.

    Yields
    ------
    Window
        The windows, in the order of the text.
    """
    for number, line in enumerate(lines):
        found = _WORDS.pre_tokenize_str(line)
        starts, ends = [span[0] for _, span in found], [span[1] for _, span in found]
        first = tokenizer.encode(line)
        places: dict[int, int] = {}
        before = 0
        for part in (first, *first.overflowing):
            words: list[str] = []
            links = []
            for piece, ((start, end), special) in enumerate(
                zip(part.offsets, part.special_tokens_mask, strict=True)
            ):
                if special:
                    links.append((piece, len(words)))
                    words.append(CLOSING if piece else OPENING)
                    continue
                for word in range(bisect_right(ends, start), bisect_left(starts, end)):
                    if word not in places:
                        places[word] = before + len(words)
                        words.append(found[word][0])
                    links.append((piece, places[word] - before))
            yield Window(number, part.ids, words, links)
            before += len(words)
