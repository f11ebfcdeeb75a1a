"""The words in a PDF page's text layer, and a measure of whether they can be trusted."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pdfminer.layout import LTChar, LTContainer

from episodica.corpus.read.layout import Word

_SPACE = 0.15  # of the font's size
_WELL_FORMED = re.compile(r"[^\W\d_]+|\d+(st|nd|rd|th|[A-Za-z])?|[A-Z]{1,3}\d+")
_PUNCTUATION = re.compile(r"[-‐–—.,;:!?'‘’\"“”()\[\]/&%$#§…*•，。：、]+")
_GARBLED = re.compile(r"[a-z][A-Z]{2}|[a-z]{2}[A-Z]$|^[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{5}|^[Ol]\d")


def layer_words(page: Any) -> list[Word]:
    """Return the words of a pdfplumber page, rotated so that most of them read from left to right."""
    glyphs = [glyph for glyph in _glyphs(page.layout) if _is_on(page.layout, glyph)]
    turns = [round(math.atan2(glyph.matrix[1], glyph.matrix[0]) / (math.pi / 2)) % 4 for glyph in glyphs]
    # Text that runs another way than the rest is a stamp in the margin.
    usual = max(Counter(turns).items(), key=lambda count: count[1], default=(0, 0))[0]
    letters = (_upright(glyph, turn) for glyph, turn in zip(glyphs, turns, strict=True) if turn == usual)
    return list(_words(_without_overprinting(letters)))


def well_formed_share(words: Sequence[Word]) -> float:
    """Return the share of the text that is made of plausible words and numbers."""
    if sum("(cid:" in word.text or "\ufffd" in word.text for word in words) > 0.02 * len(words):
        return 0
    parts = [part for word in words for part in _PUNCTUATION.split(word.text) if part]
    sound = sum(
        bool(_WELL_FORMED.fullmatch(_unaccented(part))) and not _GARBLED.search(part) for part in parts
    )
    return sound / len(parts) if parts else 0


def _unaccented(text: str) -> str:
    return text if text.isascii() else "".join(c for c in text if unicodedata.category(c)[0] != "M")


def _glyphs(container: LTContainer) -> Iterator[LTChar]:
    """Yield a page's glyphs. pdfplumber's `chars` is several times slower, as it resolves every font."""
    for item in container:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            yield from _glyphs(item)


def _is_on(page: LTContainer, glyph: LTChar) -> bool:
    return glyph.x1 >= page.x0 and glyph.x0 <= page.x1 and glyph.y1 >= page.y0 and glyph.y0 <= page.y1


def _upright(glyph: LTChar, turns: int) -> Word:
    left, top, right, bottom = glyph.x0, -glyph.y1, glyph.x1, -glyph.y0
    for _ in range(turns):
        left, top, right, bottom = -bottom, left, -top, right
    return Word(glyph.get_text(), left, top, right, bottom)


def _without_overprinting(letters: Iterator[Word]) -> Iterator[Word]:
    """Drop the repeats of a glyph that simulated bold type prints at tiny offsets."""
    seen: dict[tuple[str, int], list[Word]] = {}
    for letter in letters:
        hair, row = (letter.right - letter.left) * 0.4, round(letter.top / 2)
        nearby = (other for r in (row - 1, row, row + 1) for other in seen.get((letter.text, r), ()))
        if not any(abs(other.left - letter.left) < hair for other in nearby):
            seen.setdefault((letter.text, row), []).append(letter)
            yield letter


def _words(letters: Iterator[Word]) -> Iterator[Word]:
    run: list[Word] = []
    for letter in letters:
        if run and (letter.text.isspace() or not _follows(run[-1], letter)):
            yield _joined(run)
            run = []
        if letter.text.strip():
            run.append(letter)
    if run:
        yield _joined(run)


def _follows(last: Word, letter: Word) -> bool:
    size = last.bottom - last.top
    return -size < letter.left - last.right < _SPACE * size and abs(letter.top - last.top) < size / 2


def _joined(letters: list[Word]) -> Word:
    text = "".join(letter.text for letter in letters)
    return letters[0]._replace(text=text, right=max(letters[-1].right, letters[0].right))
