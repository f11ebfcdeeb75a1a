"""Reads text and Word files."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from episodica.corpus.page import Page
from episodica.errors import InputError
from episodica.tables import read_text

# Some archives' text exports end a page with U+FEFF and its number.
_PAGE_BREAK = re.compile(r"\f|\ufeff(?: ?\d{1,4}(?!\d)|[ivx]{1,6}$)?", re.MULTILINE)
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": "\f"}


def text_pages(path: Path) -> list[Page]:
    """Read a text file. A form feed, or U+FEFF and a page number, ends a page."""
    text = re.sub(r"\r+\n?|[\x85\u2028\u2029\v]", "\n", read_text(path).lstrip("\ufeff"))
    return _pages(text.replace("\x1a", ""))


def word_pages(path: Path) -> list[Page]:
    """Read a Word file. A page ends where the author broke it, or where Word last did."""
    import docx
    from docx.opc.exceptions import OpcError

    try:
        body = docx.Document(str(path)).element.body
    except (OpcError, zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(
            "it is damaged, has a password, or is not a Word file. Save it again as .docx."
        ) from error
    # Word notes its own break right after the author's.
    return _pages(re.sub(r"\f(\s*)\f", "\f\\1", "".join(_word_text(body))))


def _word_text(element: Any) -> Iterator[str]:
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name in _WORD_MARKS:
        yield "\f" if "page" in element.attrib.values() else _WORD_MARKS[name]
    elif name == "tr":  # a table's row is a label beside its speech
        cells = ("".join(_word_text(cell)).strip("\n") for cell in element.xpath("./w:tc"))
        yield "\t".join(cells) + "\n\n"
    elif name not in {"pPr", "del", "moveFrom", "drawing", "pict"}:
        for child in element:
            yield from _word_text(child)
        if name == "p":
            yield "\n"


def _pages(text: str) -> list[Page]:
    texts = _PAGE_BREAK.split(text)
    if len(texts) > 1 and not texts[-1].strip():
        texts.pop()
    return [Page(text.strip("\n"), "text" if text.strip() else "blank") for text in texts]
