"""Prepares a scan for OCR: level and clean, with letters of the size that Tesseract reads fastest."""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from episodica.corpus.read.layout import Word, has_columns

_LETTER = 13  # pixels. Tesseract reads larger letters no better, and more slowly.
_PITCH = 1.0  # of a letter's height. Tesseract's time grows with a line's length, and typewriters run wide.
_MOST_NARROWED = 1.45

_WORKING_SIZE = 2200  # pixels on the longer side: 200 dpi for a letter page
_MAX_SKEW = 20  # degrees
_PICTURE = 0.06  # the least height and width of a picture, as a share of the page's longer side
_MIN_CONTRAST = 40  # grey levels between ink and paper

_INK = 170  # grey level
_WIDEST = 11  # pixels, on a preprocessed page
_JOINED = 5  # pixels of white within which a dot or an underline belongs to a line


class PreprocessedPage(NamedTuple):
    """A page that is ready for OCR.

    Attributes
    ----------
    image : Image.Image
        The page in grey. It may still be upside down.
    has_columns : bool
        Whether its text stands in several columns.
    has_picture : bool
        Whether a picture was erased, of which fragments may be left.
    """

    image: Image.Image
    has_columns: bool
    has_picture: bool


class _InkComponents:
    """The connected components of a page's ink. Each array has an entry for each, in pixels."""

    def __init__(self, image: Image.Image) -> None:
        self.grey = _on_white(image)
        self._label()
        pictures = [box for label, box in enumerate(self.slices, 1) if self._is_picture(label, box)]
        self.has_picture = bool(pictures)
        if pictures:
            for box in pictures:
                self.grey[box] = 255
            self._label()
        boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in self.slices], int).reshape(-1, 4)
        self.left, self.top, self.right, self.bottom = boxes.T
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.x, self.y = (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def _label(self) -> None:
        self.labels, _ = ndimage.label(self.grey < _ink_level(self.grey), np.ones((3, 3)))
        self.slices = ndimage.find_objects(self.labels)

    def _is_picture(self, label: int, box: tuple[slice, slice]) -> bool:
        """Return whether a component is large and has ink in its middle, which a frame or a table has not."""
        height, width = (side.stop - side.start for side in box)
        if min(height, width) < _PICTURE * max(self.grey.shape):
            return False
        if any(side.start == 0 or side.stop == size for side, size in zip(box, self.grey.shape, strict=True)):
            return False  # a black margin, whose box may hold the whole text
        middle = self.labels[box][height // 5 : -height // 5, width // 5 : -width // 5]
        return bool((middle == label).mean() > 0.15)

    @cached_property
    def size(self) -> float:
        """The height of a small letter. Taller components weigh more, or specks would decide it."""
        heights = self.height[(self.height >= 6) & (self.height < 200) & (self.width < 6 * self.height)]
        return float(np.quantile(heights.repeat(np.minimum(heights, 30)), 0.3)) if len(heights) else 0

    @cached_property
    def letters(self) -> np.ndarray:
        """Which components may be letters, or a few letters that touch."""
        rows, columns = self.grey.shape
        inside = (self.left > 0) & (self.top > 0) & (self.right < columns) & (self.bottom < rows)
        return inside & (self.height > 0.65 * self.size) & (self.height < 6 * self.size)

    def covered(self, ink: np.ndarray, across: float = 0, down: float = 0) -> np.ndarray:
        """Return a mask of some components' boxes, grown by so many letter heights."""
        mask = np.zeros(self.grey.shape, bool)
        dx, dy = round(across * self.size), round(down * self.size)
        for index in np.flatnonzero(ink):
            y, x = self.slices[index]
            mask[max(y.start - dy, 0) : y.stop + dy, max(x.start - dx, 0) : x.stop + dx] = True
        return mask

    def is_sideways(self) -> bool:
        """Return whether lines run vertically. Letters are closest along their line."""
        mask, reach = np.pad(self.covered(self.letters), (0, 200)), round(0.5 * self.size)
        beside = mask[self.y, self.right + reach][self.letters].sum()
        below = mask[self.bottom + reach, self.x][self.letters].sum()
        return bool(below > 1.2 * beside)

    def skew(self) -> float:
        """Return the lines' slope in radians: the one along which the letters' feet line up best."""
        x, y = self.x[self.letters], self.bottom[self.letters]
        if len(x) < 20:
            return 0

        def sharpness(angle: float) -> float:
            level = (y * np.cos(angle) - x * np.sin(angle)) / (self.size / 4)
            counts = np.bincount((level - level.min()).astype(int))
            return float(np.square(counts[1:] + counts[:-1]).sum()) * (1 - abs(angle) / 2)

        return max(np.radians(np.arange(-_MAX_SKEW, _MAX_SKEW, 0.2)), key=sharpness)

    def pitch(self) -> float:
        """Return the usual distance from one letter to the next."""
        single = self.letters & (self.width < 2 * self.size)
        order = np.lexsort((self.x[single], self.bottom[single] // self.size))
        steps = np.diff(self.x[single][order])
        steps = steps[(steps > 0.3 * self.size) & (steps < 2 * self.size)]
        return float(np.median(steps)) if len(steps) >= 20 else self.size


def preprocess(scan: Image.Image) -> PreprocessedPage | None:
    """Rotate, deskew, clean and resize a scan.

    Parameters
    ----------
    scan : Image.Image
        The page in grey, at any resolution.

    Returns
    -------
    PreprocessedPage or None
        The page for OCR, or None if it is blank.
    """
    ink = _InkComponents(_at_working_size(scan))
    if not ink.letters.any():
        return None
    if ink.is_sideways():
        scan = scan.transpose(Image.Transpose.ROTATE_90)
        ink = _InkComponents(_at_working_size(scan))
    if 0 < ink.size < _LETTER:  # small print: go back to the scan for its detail
        ink = _InkComponents(_scaled(scan, 1.1 * _LETTER / ink.size * _WORKING_SIZE / max(scan.size)))
    if not ink.letters.any():
        return None
    _erase_dirt(ink)
    _thin_full_stops(ink)
    return _deskew_and_crop(ink)


def count_letters(scan: Image.Image) -> int:
    """Estimate how many letters are visible in a grey image of a page."""
    return int(_InkComponents(_at_working_size(scan)).letters.sum())


def _erase_dirt(ink: _InkComponents) -> None:
    """Erase black edges, frames, drawings, and specks that are far from any letter."""
    near = ink.covered(ink.letters, across=2.5, down=0.6)[ink.y, ink.x]
    for index in np.flatnonzero(~ink.letters & (~near | (ink.height > ink.size))):
        y, x = ink.slices[index]
        box = np.s_[max(y.start - 1, 0) : y.stop + 1, max(x.start - 1, 0) : x.stop + 1]
        labels = ink.labels[box]
        ink.grey[box][(labels == index + 1) | ((labels == 0) & (labels.size < ink.size**2))] = 255


def _thin_full_stops(ink: _InkComponents) -> None:
    """Shrink full stops, which a typewriter punches so hard that Tesseract reads an e or an s."""
    sides = np.stack([ink.width, ink.height]) / ink.size
    for index in np.flatnonzero(((sides > 0.35) & (sides < 0.8)).all(axis=0)):
        y, x = ink.slices[index]
        if (ink.labels[y, x] == index + 1).mean() > 0.65:
            box = np.s_[max(y.start - 3, 0) : y.stop + 3, max(x.start - 1, 0) : x.stop + 1]
            ink.grey[box] = ndimage.maximum_filter(ink.grey[box], 3)


def _deskew_and_crop(ink: _InkComponents) -> PreprocessedPage:
    """Level the lines, narrow wide type and crop the margins."""
    angle, pitch = ink.skew(), ink.pitch()
    cos, sin = math.cos(angle), math.sin(angle)
    x, y, half_width, half_height = (
        values[ink.letters] for values in (ink.x, ink.y, ink.width / 2, ink.height / 2)
    )
    along, down = x * cos + y * sin, y * cos - x * sin
    boxes = np.stack([along - half_width, down - half_height, along + half_width, down + half_height], 1)
    left, top = boxes[:, :2].min(axis=0) - 3 * ink.size
    right, bottom = boxes[:, 2:].max(axis=0) + 3 * ink.size
    span = min(max(pitch / (_PITCH * ink.size), 1), _MOST_NARROWED)
    # Turning costs more for each pixel than resizing does, so the page is brought to its size first.
    scale, (rows, columns) = _LETTER / ink.size, ink.grey.shape
    size = max(1, round(columns * scale / span)), max(1, round(rows * scale))
    small = Image.fromarray(ink.grey).resize(size, Image.Resampling.HAMMING)
    to_page = np.array([[cos, -sin], [sin, cos]]) @ [[span / scale, 0, left], [0, 1 / scale, top]]
    image = small.transform(
        (round((right - left) * scale / span), round((bottom - top) * scale)),
        Image.Transform.AFFINE,
        (to_page * [[small.width / columns], [small.height / rows]]).ravel().tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=255,
    )
    glyphs = [Word("x", *box) for box in (boxes + np.array([-2, 0, 2, 0])).tolist()]
    return PreprocessedPage(image, has_columns(glyphs, pitch), ink.has_picture)


def _at_working_size(image: Image.Image) -> Image.Image:
    return _scaled(image, _WORKING_SIZE / max(image.size))


def _scaled(image: Image.Image, factor: float) -> Image.Image:
    if abs(factor - 1) < 0.02:
        return image
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    return image.resize(size, Image.Resampling.BICUBIC if factor > 1 else Image.Resampling.HAMMING)


def _on_white(image: Image.Image) -> np.ndarray:
    """Return the page as dark ink on evenly white paper, even from a negative or a page in shadow."""
    if _is_negative(np.asarray(image.reduce(4))):
        image = image.point(lambda level: 255 - level)
    paper = ndimage.grey_closing(ndimage.maximum_filter(np.asarray(image.reduce(16)), 3), 5)
    paper = np.maximum(paper, max(paper.max() // 3, 1))
    if np.percentile(paper, 5) > 235:
        return np.array(image)
    light = np.asarray(Image.fromarray(paper).resize(image.size, Image.Resampling.BILINEAR))
    return np.minimum(np.asarray(image) * np.float32(255) / light, 255).astype(np.uint8)


def _is_negative(grey: np.ndarray) -> bool:
    """Judge whether a page is light on dark by its middle, since microfilm has black margins."""
    rows, columns = grey.shape
    middle = grey[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]
    dark, usual, light = np.percentile(middle, [1, 50, 99])
    return bool(usual < 64 or (usual < 128 and light - usual > 2 * (usual - dark)))


def _ink_level(grey: np.ndarray) -> float:
    """Return Otsu's threshold, which a faint page needs, but never so light that paper grain is ink."""
    counts = np.bincount(grey[::3, ::3].ravel(), minlength=256).astype(float)
    darker, total = counts.cumsum(), (counts * np.arange(256)).cumsum()
    between = (total[-1] * darker - total * darker[-1]) ** 2 / (darker * (darker[-1] - darker) + 1)
    return min(int(between.argmax()) + 1, int(np.searchsorted(darker, darker[-1] / 2)) - _MIN_CONTRAST)


class GapsRemoved:
    """A page with the wide gaps cut out of its lines.

    Tesseract spends time on white space, and reads letters into a wide gap.

    Parameters
    ----------
    image : Image.Image
        A preprocessed page of one column.

    Attributes
    ----------
    image
        The page without its gaps.
    """

    def __init__(self, image: Image.Image) -> None:
        grey = np.asarray(image)
        ink = grey < min(_INK + grey.min() // 3, 230)
        is_line = ndimage.maximum_filter1d(ink.any(axis=1), _JOINED)
        self._band, _ = ndimage.label(is_line)
        self._columns = {}
        closed = np.full_like(grey, 255)
        for band, (rows,) in enumerate(ndimage.find_objects(self._band), 1):
            inked = ink[rows].any(axis=0)
            kept = np.flatnonzero(ndimage.maximum_filter1d(inked, _WIDEST))
            closed[rows, : len(kept)] = grey[rows, kept]
            self._columns[band] = np.flatnonzero(inked[kept]), np.flatnonzero(inked)
        self.image = Image.fromarray(closed)

    def restored(self, word: Word) -> list[Word]:
        """Move a word back to its place on the page, and split it if it was read across a gap."""
        if not (band := self._band[int(word.middle)]):
            return [word]
        now, before = self._columns[band]
        first, stop = np.searchsorted(now, [word.left, word.right])
        if not len(inked := before[first:stop]):
            return [word._replace(left=before[first - 1], right=before[first - 1])]
        steps = inked[1:] - inked[:-1]
        whole = [word._replace(left=int(inked[0]), right=int(inked[-1]) + 1)]
        if (widest := steps.max(initial=0)) <= _WIDEST:
            return whole
        pieces = np.split(inked, np.flatnonzero(steps > _WIDEST) + 1)
        widths = np.cumsum([piece[-1] - piece[0] + 2 for piece in pieces])
        cuts = [0, *np.round(len(word.text) * widths / widths[-1]).astype(int)]
        texts = [word.text[start:stop] for start, stop in pairwise(cuts)]
        # Narrow signs have white around them too, but not much.
        if not all(map(str.isalpha, texts)) and not (all(texts) and widest > 2 * _WIDEST):
            return whole
        return [
            word._replace(text=text, left=int(piece[0]), right=int(piece[-1]) + 1)
            for text, piece in zip(texts, pieces, strict=True)
        ]
