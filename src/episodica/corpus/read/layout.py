"""Puts positioned words into reading order, for text layers and OCR alike."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

# These widths are in letters. A gutter is the white strip between two columns.
_GUTTER = 1.5
_TAB = 2.5
_COLUMN = 18  # a narrower column holds labels or line numbers, which belong beside their text
_COLUMN_ROWS = 4
_CELLS = 4  # the cells in one letter's width, in the grid on which gutters are found


class Word(NamedTuple):
    """A word and its bounding box, in any unit, with y growing downwards."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        """The height of its centre."""
        return (self.top + self.bottom) / 2


_WordRow = list[Word]


def in_reading_order(words: Sequence[Word]) -> str:
    """Return a page's text one column after another, with the indents and gaps of `Page.text`."""
    if not words:
        return ""
    letter = _letter_width(words)
    return "\n\n".join(_typeset(block, letter) for block in _blocks(_rows(words), letter))


def has_columns(words: Sequence[Word], letter: float) -> bool:
    """Return whether the words stand in several columns of prose, given the width of a letter."""
    return any(_gutters(_rows(words), letter))


def _letter_width(words: Sequence[Word]) -> float:
    span = max(word.right for word in words) - min(word.left for word in words)
    return max(median((word.right - word.left) / len(word.text) for word in words), span / 1000, 1e-3)


def _rows(words: Sequence[Word]) -> list[_WordRow]:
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
    for part in (rows[:start], _rows(left), _rows(right), rows[stop:]):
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


def _typeset(rows: list[_WordRow], letter: float) -> str:
    margin = min(row[0].left for row in rows)
    steps = [b[0].middle - a[0].middle for a, b in pairwise(rows)]
    leading = sorted(steps)[len(steps) // 4] if steps else 0
    lines = []
    for row, step in zip(rows, [0, *steps], strict=True):
        if step > 1.4 * leading:
            lines.append("")
        rest = (("\t" if b.left - a.right > _TAB * letter else " ") + b.text for a, b in pairwise(row))
        lines.append(" " * round((row[0].left - margin) / letter) + row[0].text + "".join(rest))
    return "\n".join(lines)
