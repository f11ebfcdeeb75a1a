"""Reads a page's typography: struck and spaced-out words, headings, footnotes and their markers."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from episodica.corpus.page import FOOTNOTE, HEADING
from episodica.corpus.read.layout import Word, rows_of

MARKER_SIZE, _FOOTNOTE_SIZE, _HEADING_SIZE = 0.8, 0.92, 1.15  # of the body's size
_MARKER = re.compile(r"[\d*†‡,]{1,5}")
_OPENS_FOOTNOTE = re.compile(r"\[?\d{1,3}[.)\]]?(?![\d:.,])|[*†‡¹²³]")


def as_typeset(sizes: dict[Word, float], rules: list[Word]) -> list[Word]:
    """Return the words as a reader takes them, with the styles of headings and footnotes.

    Parameters
    ----------
    sizes : dict[Word, float]
        Each word on the page, and the size of its type relative to the body's.
    rules : list[Word]
        The boxes of the straight lines that are drawn on the page.
    """
    rows = [_without_overprinting(row) for row in rows_of(_without_struck(list(sizes), rules))]
    return [word for row in _with_roles(rows, sizes, rules) for word in _with_letters_joined(row)]


def _without_struck(words: list[Word], rules: list[Word]) -> list[Word]:
    """Drop the words that a line runs through. A table's line, which runs on beyond them, strikes nothing."""
    if not rules or not words:
        return words
    left, top, right, bottom = np.array([word[1:5] for word in words]).T
    middle, height = (left + right) / 2, bottom - top
    struck = np.zeros(len(words), bool)
    for rule in rules:
        depth = (rule.middle - top) / np.maximum(height, 1e-3)
        under = (depth > 0.35) & (depth < 0.72) & (middle > rule.left) & (middle < rule.right)
        if under.any() and rule.bottom - rule.top < height[under].min() / 2:
            beyond = max(left[under].min() - rule.left, rule.right - right[under].max())
            struck |= under & (beyond < height[under].max())
    return [word for word, is_struck in zip(words, struck, strict=True) if not is_struck]


def _without_overprinting(row: list[Word]) -> list[Word]:
    """Drop the repeats of a word that simulated bold type prints at tiny offsets."""
    return row[:1] + [
        word
        for before, word in pairwise(row)
        if word.text != before.text or word.left - before.left > 0.15 * (word.bottom - word.top)
    ]


def _with_roles(rows: list[list[Word]], sizes: dict[Word, float], rules: list[Word]) -> Iterator[list[Word]]:
    """Mark headings and footnotes, and drop the footnotes' markers. `sizes` are relative to the body's."""
    footnotes = _footnote_rows(rows, sizes, rules)
    for index, row in enumerate(rows):
        is_large = all(sizes[word] >= _HEADING_SIZE for word in row)
        if index in footnotes or (is_large and len(row) <= 12 and row[-1].text[-1] not in ".,?!"):
            yield [word._replace(style=FOOTNOTE if index in footnotes else HEADING) for word in row]
        else:
            yield list(_without_markers(row, sizes))


def _without_markers(row: list[Word], sizes: dict[Word, float]) -> Iterator[Word]:
    """Drop raised numbers, and join other raised letters, as in "4th", to their word."""
    last, is_joined = row[0], False
    for before, word in pairwise(row):
        height = before.bottom - before.top
        is_raised = sizes[word] < MARKER_SIZE * sizes[before] and word.bottom < before.bottom - 0.15 * height
        touches = word.left - before.right < 0.1 * height
        if is_raised and _MARKER.fullmatch(word.text):
            is_joined = touches
        elif touches and (is_raised or is_joined):
            last = last._replace(text=last.text + word.text, right=word.right)
        else:
            yield last
            last, is_joined = word, False
    yield last


def _footnote_rows(rows: list[list[Word]], sizes: dict[Word, float], rules: list[Word]) -> range:
    """Find the rows in small type at a page's foot that open with a marker or lie under a short rule."""
    is_small = [max(sizes[word] for word in row) < _FOOTNOTE_SIZE for row in rows]
    stop = len(rows)
    while (
        stop > max(len(rows) - 3, 0) and not is_small[stop - 1] and rows[stop - 1][-1].text[-1] not in ".?!"
    ):
        stop -= 1  # a footer may be in the body's size
    start = stop
    while start and is_small[start - 1]:
        start -= 1
    width = max(row[-1].right - row[0].left for row in rows) if rows else 0
    for index in range(max(start, 1), stop):
        above, first = rows[index - 1][0], rows[index][0]
        between = [rule for rule in rules if above.bottom < rule.middle < first.middle]
        is_ruled = len(between) == 1 and 0.1 < (between[0].right - between[0].left) / width < 0.6
        if _OPENS_FOOTNOTE.match(first.text) or (is_ruled and index == start):
            return range(index, stop)
    return range(0)


def _with_letters_joined(row: list[Word]) -> Iterator[Word]:
    """Join the letters of spaced-out type, which the layer has as words, except across the wider gaps."""
    for is_letter, group in groupby(row, lambda word: len(word.text) == 1):
        run = list(group)
        if not is_letter or sum(word.text.isalpha() for word in run) < 4:
            yield from run
            continue
        usual = median(after.left - word.right for word, after in pairwise(run))
        joined = run[0]
        for word in run[1:]:
            height = word.bottom - word.top
            if word.left - joined.right < min(usual + 0.12 * height, height):
                joined = joined._replace(text=joined.text + word.text, right=word.right)
            else:
                yield joined
                joined = word
        yield joined
