"""The words that a person sees in a PDF page's text layer, and a measure of whether they can be trusted.

A layer may hold more than the page shows: text that is cropped, white, covered or struck out. So the page is
drawn, and a word counts only if there is ink in its place.
"""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from episodica.corpus.page import BOLD_ITALIC, ITALIC, PLAIN, type_style
from episodica.corpus.read.layout import Word
from episodica.corpus.read.typography import MARKER_SIZE, as_typeset

_DRAWN_SIZE = 1100  # pixels on the longer side
_LEAST_CONTRAST = 24  # grey levels
_TILT = 8  # degrees from the body's direction, beyond which text is a stamp or a watermark
_WATERMARK_SIZE = 1.5  # of the body's size
_MOST_SIZES = 5  # of type on a page. A scanner's OCR gives each row its own.

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi\b|cmbx|[-,]Bd|[-,]BI?$", re.IGNORECASE)
_ITALIC_FONT = re.compile(r"ital|obli|slant|cmti|(?-i:It$|[-,]B?I$)", re.IGNORECASE)
_ITALIC_FLAG = 1 << 6
_MARKS = str.maketrans({"\x02": "\ufffe", "\0": "\ufffd"})  # a hyphen at a row's end, and an unknown glyph
# Windows maps Calibri's ligatures to these letters when it prints to PDF.
_LIGATURES = str.maketrans({"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf"})
_LOST_LETTER = re.compile(r"[a-z][\ufffd\ue000-\uf8ff]|[\ufffd\ue000-\uefff][a-z]")
_WELL_FORMED = re.compile(r"[^\W\d_]+|\d+(st|nd|rd|th|[A-Za-z])?|[A-Z]{1,3}\d+")
_PUNCTUATION = re.compile(r"[-‐–—.,;:!?'‘’\"“”()\[\]/&%$#§…*•，。：、]+")
_GARBLED = re.compile(r"[a-z][A-Z]{2}|[a-z]{2}[A-Z]$|^[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{5}|^[Ol]\d")

_Box = tuple[float, float, float, float]  # left, bottom, right and top, as PDF has them


class _Type(NamedTuple):
    """How a word is printed. Its `angle` is in degrees, and `is_faint` means light grey or translucent."""

    style: str
    size: float
    angle: int
    is_faint: bool
    is_invisible: bool


class _PrintedWord(NamedTuple):
    text: str
    box: _Box
    type: _Type


def layer_words(page: pdfium.PdfPage, *, is_scan: bool) -> list[Word]:
    """Return the words that show on a page, rotated so that they read from left to right.

    Parameters
    ----------
    page : PdfPage
        The page.
    is_scan : bool
        Whether it may be a scan, whose layer is invisible, and has sizes and weights that mean nothing.

    Returns
    -------
    list[Word]
        The words, each with its style.
    """
    with closing(page.get_textpage()) as layer:
        printed = [word for word in _printed_words(layer) if is_scan or not word.type.is_invisible]
    if not printed:
        return []
    angle = Counter(word.type.angle for word in printed).most_common(1)[0][0]
    quarter_turns = round(angle / 90)
    printed = [word for word in printed if abs((word.type.angle - angle + 180) % 360 - 180) <= _TILT]
    shown = list(_in_sight(printed, page, quarter_turns))
    is_invisible = sum(word.type.is_invisible for word in printed) > len(printed) / 2
    if is_invisible or (is_scan and len({word.type.size for word in printed}) > _MOST_SIZES):
        if len(shown) < 0.95 * len(printed):
            return []  # the layer does not lie over the scan's words, which OCR will have to read
        styles = dict.fromkeys([ITALIC, BOLD_ITALIC], ITALIC)
        return [_upright(w.text, w.box, quarter_turns, styles.get(w.type.style, PLAIN)) for w in shown]
    size = _body_size(shown or printed)
    sizes = {
        _upright(word.text, word.box, quarter_turns, word.type.style): word.type.size / size
        for word in shown
        if not (word.type.is_faint and word.type.size > _WATERMARK_SIZE * size)
    }
    return as_typeset(sizes, [_upright("", box, quarter_turns) for box in _rules(page)])


def well_formed_share(words: Sequence[Word]) -> float:
    """Return the share of the text that is made of plausible words and numbers. A lost letter makes it 0."""
    text = " ".join(word.text for word in words)
    if text.count("\ufffd") > 0.02 * len(words) or _LOST_LETTER.search(text):
        return 0
    parts = _PUNCTUATION.sub(" ", text).split()
    return sum(map(_is_well_formed, parts)) / len(parts) if parts else 0


def area_on_page(image: pdfium.PdfObject) -> float:
    """Return the area that an image covers, in square points."""
    matrix = image.get_matrix().multiply(_to_page(image))
    return abs(matrix.a * matrix.d - matrix.b * matrix.c)


@lru_cache(4096)
def _is_well_formed(part: str) -> bool:
    unaccented = part if part.isascii() else "".join(c for c in part if unicodedata.category(c)[0] != "M")
    return bool(_WELL_FORMED.fullmatch(unaccented)) and not _GARBLED.search(part)


def _to_page(item: pdfium.PdfObject) -> pdfium.PdfMatrix:
    """Return the matrix from the coordinates of the form that holds an object to the page's."""
    matrix, holder = pdfium.PdfMatrix(), item.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    return matrix


def _printed_words(layer: pdfium.PdfTextPage) -> Iterator[_PrintedWord]:
    """Yield the layer's words. PDFium finds the spaces, and is asked only about each word's two ends."""
    handle, rect = layer.raw, raw.FS_RECTF()
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(layer.count_chars()))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes).translate(_MARKS)
    types: dict[int | None, _Type] = {}

    def printed(index: int) -> tuple[_Box, _Type]:
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        owner = ctypes.cast(raw.FPDFText_GetTextObject(handle, index), ctypes.c_void_p).value
        if owner not in types:
            types[owner] = _type(layer, index)
        return (rect.left, rect.bottom, rect.right, rect.top), types[owner]

    def words(start: int, stop: int) -> Iterator[_PrintedWord]:
        (first, type_), (last, last_type) = printed(start), printed(stop - 1)
        box = min(first[0], last[0]), min(first[1], last[1]), max(first[2], last[2]), max(first[3], last[3])
        if stop - start > 1 and not _is_one_word(box, stop - start, type_, last_type):
            cuts = (at for at in range(start + 1, stop) if not _are_adjacent(printed(at - 1), printed(at)))
            if cut := next(cuts, None):
                yield from words(start, cut)
                yield from words(cut, stop)
                return
        is_unmapped = raw.FPDFText_HasUnicodeMapError(handle, start) == 1 and not text[start].isalnum()
        yield _PrintedWord("\ufffd" if is_unmapped else _spelt(text[start:stop]), box, type_)

    for word in re.finditer(r"[^\s\ufffe]+\ufffe?", text):
        yield from words(*word.span())


def _spelt(text: str) -> str:
    if text.isascii():
        return text
    text = text.replace("\ufffe", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    with_ligatures = text.translate(_LIGATURES)
    return with_ligatures if re.fullmatch(r"[ -~‘’“”]+", with_ligatures) and len(text) > 1 else text


def _is_one_word(box: _Box, letters: int, first: _Type, last: _Type) -> bool:
    """Return whether the box around a word's first and last letters is that of one word in one size."""
    width, height = box[2] - box[0], box[3] - box[1]
    along, across = (height, width) if round(first.angle / 90) % 2 else (width, height)
    return first.size == last.size and across < 1.5 * first.size and along < 0.75 * letters * first.size


def _are_adjacent(before: tuple[_Box, _Type], after: tuple[_Box, _Type]) -> bool:
    (a, type_a), (b, type_b) = before, after
    gap = max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3])
    is_marker = min(type_a.size, type_b.size) < MARKER_SIZE * max(type_a.size, type_b.size)
    is_level = type_a.angle % 180 != 0 or abs(a[1] - b[1]) < type_a.size * (0.15 if is_marker else 0.6)
    return gap < 0.7 * type_a.size and is_level


def _type(layer: pdfium.PdfTextPage, index: int) -> _Type:
    name, flags, matrix = ctypes.create_string_buffer(128), ctypes.c_int(), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), flags)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    red, green, blue, alpha = colour = [ctypes.c_uint() for _ in range(4)]
    has_colour = raw.FPDFText_GetFillColor(layer, index, *colour)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, index))
    font = name.value.decode("latin-1").rpartition("+")[2]
    width, height = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    # Where a font has no bold or italic, a word processor outlines its letters or slants them.
    is_slanted = abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.12 * width * height
    return _Type(
        style=type_style(
            bold=bool(_BOLD_FONT.search(font)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            italic=bool(_ITALIC_FONT.search(font) or flags.value & _ITALIC_FLAG) or is_slanted,
        ),
        size=max(round(abs(raw.FPDFText_GetFontSize(layer, index)) * height, 1), 0.1),
        angle=round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360,
        is_faint=bool(has_colour) and (red.value + green.value + blue.value > 400 or alpha.value < 200),
        is_invisible=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def _in_sight(words: list[_PrintedWord], page: pdfium.PdfPage, quarter_turns: int) -> Iterator[_PrintedWord]:
    """Yield the words within the crop box whose letters stand out from what is around them."""
    scale = _DRAWN_SIZE / max(page.get_size())
    drawn = page.render(scale, (90 * quarter_turns - page.get_rotation()) % 360, grayscale=True)
    grey, frame = np.array(drawn.to_pil()), _upright("", page.get_bbox(), quarter_turns)
    for word in words:
        text, left, top, right, bottom, _ = _upright(word.text, word.box, quarter_turns)
        if not (
            frame.left < (left + right) / 2 < frame.right and frame.top < (top + bottom) / 2 < frame.bottom
        ):
            continue
        # A black box may stop short of a name's comma or "'s", so a word is judged by its first half.
        is_long = sum(map(str.isalnum, text)) > 2
        start, stop = (0.15, 0.6) if is_long else (0.08, 0.92)
        high, low = (0.42, 0.7) if any(map(str.isalnum, text)) else (0.1, 0.9)
        x, y, width, height = left - frame.left, top - frame.top, right - left, bottom - top
        patch = grey[
            max(int((y + high * height) * scale), 0) : math.ceil((y + low * height) * scale),
            max(int((x + start * width) * scale), 0) : math.ceil((x + stop * width) * scale),
        ]
        is_legible = word.type.is_invisible or height * scale > 3
        if is_legible and patch.size and patch.max() - patch.min() >= _LEAST_CONTRAST:
            yield word


def _upright(text: str, box: _Box, quarter_turns: int, style: str = PLAIN) -> Word:
    left, top, right, bottom = box[0], -box[3], box[2], -box[1]
    for _ in range(quarter_turns % 4):
        left, top, right, bottom = -bottom, left, -top, right
    return Word(text, left, top, right, bottom, style)


def _body_size(words: list[_PrintedWord]) -> float:
    """Return the largest size of type in which a good part of the page is set."""
    counts = Counter(word.type.size for word in words)
    return max(size for size, count in counts.items() if count >= max(counts.values()) / 3)


def _rules(page: pdfium.PdfPage) -> Iterator[_Box]:
    """Yield the straight lines that are drawn on a page, and those of a reviewer's strike-outs."""
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        left, bottom, right, top = box = _to_page(path).on_rect(*path.get_bounds())
        if min(right - left, top - bottom) < 4.5 < max(right - left, top - bottom):
            yield box
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, quad = raw.FPDFPage_GetAnnot(page, index), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                yield min(xs), sum(ys) / 4, max(xs), sum(ys) / 4
        raw.FPDFPage_CloseAnnot(note)
