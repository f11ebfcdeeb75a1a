"""Puts positioned words into reading order, for text layers and OCR alike."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from episodica.corpus.page import PLAIN

# These widths are in letters. A gutter is the white strip between two columns.
_GUTTER = 1.5
_TAB = 2.5
_COLUMN = 18  # a narrower column holds labels or line numbers, which belong beside their text
_COLUMN_ROWS = 4
_CELLS = 4  # the cells in one letter's width, in the grid on which gutters are found
_SPACED = 1.4  # a row that is this many times the usual distance below the last has a gap above it


class Word(NamedTuple):
    """A word, its bounding box in any unit with y growing downwards, and its letter of `Page.styles`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: str = PLAIN

    @property
    def middle(self) -> float:
        """The height of its centre."""
        return (self.top + self.bottom) / 2


_WordRow = list[Word]


def in_reading_order(words: Sequence[Word]) -> tuple[str, str]:
    """Return a page's `text`, one column after another, and its `styles`, as `Page` describes them."""
    if not words:
        return "", ""
    letter = _letter_width(words)
    blocks = [_with_labels_raised(block, letter) for block in _blocks(rows_of(words), letter)]
    styles = "".join(word.style for block in blocks for row in block for word in row)
    return "\n\n".join(_typeset(block, letter) for block in blocks), styles if styles.strip(PLAIN) else ""


def has_columns(words: Sequence[Word], letter: float) -> bool:
    """Return whether the words stand in several columns of prose, given the width of a letter."""
    return any(_gutters(rows_of(words), letter))


def _letter_width(words: Sequence[Word]) -> float:
    span = max(word.right for word in words) - min(word.left for word in words)
    return max(median((word.right - word.left) / len(word.text) for word in words), span / 1000, 1e-3)


def rows_of(words: Sequence[Word]) -> list[_WordRow]:
    """Group words into rows, from the top down and from left to right."""
    rows: list[_WordRow] = []
    reach = median(word.bottom - word.top for word in words) / 2 if words else 0
    for word in sorted(words, key=lambda word: word.middle):
        if rows and word.middle - rows[-1][len(rows[-1]) // 2].middle <= reach:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word.left) for row in rows]


def _blocks(rows: list[_WordRow], letter: float) -> Iterator[list[_WordRow]]:
    """Split rows at the tallest gutter, into what lies above it, left of it, right of it and below it."""
    if not rows:
        return
    gutter = max(_gutters(rows, letter), key=lambda gutter: gutter[1] - gutter[0], default=None)
    if gutter is None:
        yield rows
        return
    start, stop, x = gutter
    start, stop = _within_margins(rows, start, stop)
    beside = [word for row in rows[start:stop] for word in row]
    left, right = [w for w in beside if w.left < x], [w for w in beside if w.left >= x]
    for part in (rows[:start], rows_of(left), rows_of(right), rows[stop:]):
        yield from _blocks(part, letter)


def _within_margins(rows: list[_WordRow], start: int, stop: int) -> tuple[int, int]:
    """Shorten a gutter's span of rows to leave out a header or footer that stands well apart."""
    steps = np.diff([row[0].middle for row in rows[start:stop]])
    gaps = start + 1 + np.flatnonzero(steps > 2.5 * np.median(steps))
    heads, feet = (
        gaps[gaps <= min(2, stop - _COLUMN_ROWS)],
        gaps[gaps >= max(len(rows) - 3, start + _COLUMN_ROWS)],
    )
    return int(max(heads, default=start)), int(min(feet, default=stop))


def _gutters(rows: list[_WordRow], letter: float) -> Iterator[tuple[int, int, float]]:
    """Yield each white strip between two columns of prose, as (first row, end row, x)."""
    cell, width = letter / _CELLS, int(_GUTTER * _CELLS)
    origin = min(row[0].left for row in rows)
    ink = np.zeros((len(rows), int((max(w.right for row in rows for w in row) - origin) / cell) + 2), bool)
    for cells, row in zip(ink, rows, strict=True):
        for word in row:
            cells[int((word.left - origin) / cell) + 1 : round((word.right - origin) / cell) + 1] = True
    before = ink.cumsum(axis=1)
    white = before[:, width:] == before[:, :-width]
    opens = white[:, :-_CELLS] & (before[:, width + _CELLS :] > before[:, width:-_CELLS])
    for strip in np.flatnonzero(opens.sum(axis=0) >= _COLUMN_ROWS):
        for above, stop in pairwise([-1, *np.flatnonzero(~white[:, strip]), len(rows)]):
            run = slice(above + 1, stop)
            left = before[run, strip]
            if opens[run, strip].sum() >= _COLUMN_ROWS and _are_prose(left, before[run, -1] - left):
                yield run.start, stop, origin + (strip + width / 2) * cell


def _are_prose(left: np.ndarray, right: np.ndarray) -> bool:
    """Judge two columns by each row's inked cells. A left column with far fewer rows holds labels."""
    left, right = left[left > 0], right[right > 0]
    return len(left) >= max(_COLUMN_ROWS, 0.6 * len(right)) and all(
        np.median(side) >= _COLUMN * _CELLS for side in (left, right)
    )


def _with_labels_raised(rows: list[_WordRow], letter: float) -> list[_WordRow]:
    """Move the margin's labels up to their paragraphs' first rows, on a page where they sit lower."""
    labels, body = _margin_and_body(rows, letter)
    if not labels or len(body) < 2:
        return rows
    heights, leading = [row[0].middle for row in body], _leading(body)
    # A turn may start at a row that follows a sentence. It surely does below a gap, or in another type.
    may_start = [True] + [
        not row[0].text.islower() or above[-1].text[-1] in ".?!-—" for above, row in pairwise(body)
    ]
    starts = [0] + [
        index
        for index, (above, row) in enumerate(pairwise(body), 1)
        if row[0].middle - above[0].middle > _SPACED * leading
        or not {word.style for word in above} & {word.style for word in row}
    ]

    def rows_above(by: float) -> list[int]:
        return [max(bisect_right(heights, label[0].middle - by * leading) - 1, 0) for label in labels]

    if all(may_start[index] or index in starts for index in [*rows_above(-0.55), *rows_above(-0.25)]):
        return rows  # no label stands in mid-sentence
    beside, targets = rows_above(-0.25), rows_above(0.3)
    is_near = [
        label[0].middle - heights[at] < 1.5 * leading for label, at in zip(labels, targets, strict=True)
    ]
    fitting = sum(near and (may_start[at] or at in starts) for near, at in zip(is_near, targets, strict=True))
    if fitting < 0.9 * len(labels):  # they are not all a row low, but may be centred beside their paragraphs
        targets = [starts[bisect_right(starts, index) - 1] for index in beside]
        if len(set(targets)) < len(targets):
            return rows
    words = [word for row in body for word in row]
    for label, index in zip(labels, targets, strict=True):
        words += [word._replace(top=body[index][0].top, bottom=body[index][0].bottom) for word in label]
    return rows_of(words)


def _margin_and_body(rows: list[_WordRow], letter: float) -> tuple[list[_WordRow], list[_WordRow]]:
    """Part the rows into what stands alone in the left margin, and the rest."""
    openings = (
        next((word for before, word in pairwise(row[:4]) if word.left - before.right > _TAB * letter), row[0])
        for row in rows
        if len(row) > 3
    )
    edges = Counter(round(word.left / letter) for word in openings)
    edge = (max(edges, key=edges.__getitem__, default=0) - 1) * letter
    labels, body = [], []
    for row in rows:
        count = sum(word.right < edge for word in row)
        if count and (count == len(row) or row[count].left - row[count - 1].right > _TAB * letter):
            labels.append(row[:count])
            row = row[count:]
        if row:
            body.append(row)
    return labels, body


def _leading(rows: list[_WordRow]) -> float:
    """Return the usual distance from one row to the next within a paragraph."""
    steps = sorted(below[0].middle - row[0].middle for row, below in pairwise(rows))
    return max(steps[len(steps) // 4], 1e-3) if steps else 0


def _typeset(rows: list[_WordRow], letter: float) -> str:
    margin = min(row[0].left for row in rows)
    steps = [b[0].middle - a[0].middle for a, b in pairwise(rows)]
    leading = _leading(rows)
    lines = []
    for row, step in zip(rows, [0, *steps], strict=True):
        if step > _SPACED * leading:
            lines.append("")
        rest = (("\t" if b.left - a.right > _TAB * letter else " ") + b.text for a, b in pairwise(row))
        lines.append(" " * round((row[0].left - margin) / letter) + row[0].text + "".join(rest))
    return "\n".join(lines)
