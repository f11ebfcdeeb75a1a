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


def windows(tokenizer: Tokenizer, lines: Sequence[str], length: int) -> Iterator[Window]:
    """Split lines into windows, losing no piece.

    Parameters
    ----------
    tokenizer : Tokenizer
        It must not truncate.
    lines : Sequence[str]
        The text.
    length : int
        The most pieces in a window, with the special ones.

    Yields
    ------
    Window
        The windows, in the order of the text.
    """
    for number, line in enumerate(lines):
        found = _WORDS.pre_tokenize_str(line)
        starts, ends = [span[0] for _, span in found], [span[1] for _, span in found]
        encoding = tokenizer.encode(line)
        ids, offsets, is_special = encoding.ids, encoding.offsets, encoding.special_tokens_mask
        places: dict[int, int] = {}
        before = 0
        for part in _parts(is_special, length):
            words: list[str] = []
            links = []
            for piece, at in enumerate(part):
                start, end = offsets[at]
                if is_special[at]:
                    links.append((piece, len(words)))
                    words.append(CLOSING if piece else OPENING)
                    continue
                for word in range(bisect_right(ends, start), bisect_left(starts, end)):
                    if word not in places:
                        places[word] = before + len(words)
                        words.append(found[word][0])
                    links.append((piece, places[word] - before))
            yield Window(number, [ids[at] for at in part], words, links)
            before += len(words)


def _parts(is_special: list[int], length: int) -> Iterator[list[int]]:
    """Divide a line's pieces among windows, each with the special pieces that open and close the line.

    The tokenizer's own overflow is not used, since tokenizers 0.23.2 silently drops it.
    """
    pieces = list(range(len(is_special)))
    if len(pieces) <= length:
        yield pieces
        return
    first, end = is_special.index(0), len(pieces) - is_special[::-1].index(0)
    opening, text, closing = pieces[:first], pieces[first:end], pieces[end:]
    room = length - len(opening) - len(closing)
    for start in range(0, len(text), room):
        yield [*opening, *text[start : start + room], *closing]
