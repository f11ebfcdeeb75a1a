"""Reads a Word file as Word displays it, with its tracked changes accepted.

The XML is read directly, because the libraries for Word print hidden text, lose automatic labels or refuse
sound files. Names are compared without their namespaces, which differ in Strict Open XML.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from episodica.corpus.page import HEADING, Page, type_style
from episodica.corpus.read.documents import Run, styled_page
from episodica.errors import InputError

_MARKS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "lastRenderedPageBreak": "\f",
}
# A `Fallback` repeats its neighbour's text box for older programs, and `rt` is a guide to pronunciation.
_UNSEEN = {"pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback", "rt"}
_OFF = {"0", "false", "off", "none"}
_DEEPEST_STYLE = 20

_Format = dict[str, str]  # the value of each formatting property, such as "b" for bold


def word_pages(path: Path) -> list[Page]:
    """Read a Word file. A page ends where the author broke it, or where Word last did."""
    try:
        with zipfile.ZipFile(path) as package:
            links = _part(package, "_rels/.rels")
            main = [
                link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/officeDocument")
            ]
            (body,) = _part(package, [*main, "word/document.xml"][0].lstrip("/")).findall("body")
            document = _Document(_part(package, "word/styles.xml"), _part(package, "word/numbering.xml"))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, RuntimeError) as error:
        raise InputError(
            "it is damaged, has a password, or is not a Word file. Save it again as .docx."
        ) from error
    pages: list[list[Run]] = [[]]
    for run in document.runs(body, {}):
        if run.text != "\f":
            pages[-1].append(run)
        elif len(pages) == 1 or _has_text(pages[-1]):  # Word notes its own break right after the author's
            pages.append([])
    return [styled_page(runs) for runs in (pages if _has_text(pages[-1]) else pages[:-1] or pages)]


class _Document:
    """The styles and automatic labels by which a Word file's text is displayed."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.findall("style")}
        lists = {entry.get("abstractNumId"): entry for entry in numbering.findall("abstractNum")}
        self._labels = {
            (entry.get("numId"), level.get("ilvl")): _value(level, "lvlText")
            for entry in numbering.findall("num")
            for source in (lists.get(_value(entry, "abstractNumId"), entry), entry)
            for level in source.iter("lvl")
        }

    def runs(self, element: Element, inherited: _Format) -> Iterator[Run]:
        """Yield the visible text of an element, given the formatting of what holds it."""
        if element.tag == "p":
            yield from self._paragraph(element)
        elif element.tag == "tr":
            yield from self._table_row(element)
        elif element.tag == "t" or element.tag in _MARKS:
            mark = "\f" if element.get("type") == "page" else _MARKS.get(element.tag)
            if mark == "\f" or _is_visible(element.text or "", inherited):
                yield Run(mark or element.text or "", _style(inherited))
        elif element.tag not in _UNSEEN and element.tag != "txbxContent" and not _is_placeholder(element):
            if element.tag == "r":
                inherited = inherited | self._format(element.find("rPr"), "rStyle")
            for child in element:
                yield from self.runs(child, inherited)

    def _paragraph(self, paragraph: Element) -> Iterator[Run]:
        own = self._format(paragraph.find("pPr"), "pStyle")
        label = self._labels.get((own.get("numId"), own.get("ilvl", "0")), "")
        runs = [run for child in paragraph for run in self.runs(child, own)]
        # A speaker's label has letters. A paragraph's number or bullet is no part of the text.
        if re.search(r"[^\W\d_]", label) and label != "o" and _has_text(runs):
            yield Run(re.sub(r" ?%\d", "", label) + "\t", _style(own))
        yield from runs
        if runs or paragraph.find(".//txbxContent") is None:
            yield Run("\n")
        for box in _outermost(paragraph, "txbxContent"):
            for child in box:
                yield from self.runs(child, {})

    def _table_row(self, row: Element) -> Iterator[Run]:
        """Set a row's cells side by side, as a label stands beside its speech."""
        if row.find("trPr/del") is not None:
            return
        for index, cell in enumerate(_outermost(row, "tc")):
            runs = list(self.runs(cell, {}))
            while runs and runs[-1].text == "\n":
                runs.pop()
            yield from [Run("\t" if index else ""), *runs]
        yield Run("\n\n")

    def _format(self, properties: Element | None, link: str) -> _Format:
        """Return the formatting that some properties give, with that of the styles that they build on."""
        if properties is None:
            return {}
        layers, name = [properties], _value(properties, link)
        heading = {}
        while (style := self._styles.get(name)) is not None and len(layers) < _DEEPEST_STYLE:
            layers += [*style.findall("pPr"), *style.findall("rPr"), Element("style")]
            name = _value(style, "basedOn")
        if re.match(r"(?i)heading ?\d|(sub)?title$|toc ?\d|caption$", _value(properties, "pStyle")):
            heading = {"outlineLvl": "0"}
        return heading | {
            entry.tag: entry.get("fill" if entry.tag == "shd" else "val", "true")
            for layer in reversed(layers)
            for entry in (*layer, *layer.findall("numPr/*"))
        }


def _part(package: zipfile.ZipFile, name: str) -> Element:
    """Parse one of the package's XML files, dropping the namespaces. A missing one is empty."""
    root = ElementTree.fromstring(package.read(name)) if name in package.namelist() else Element("empty")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _value(element: Element, child: str) -> str:
    found = element.find(child)
    return "" if found is None else found.get("val", "")


def _outermost(element: Element, tag: str) -> Iterator[Element]:
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, tag)


def _has_text(runs: list[Run]) -> bool:
    return any(run.text.strip() for run in runs)


def _is_placeholder(element: Element) -> bool:
    """Return whether the element is an empty content control, which shows only a prompt."""
    return element.tag == "sdt" and element.find("sdtPr/showingPlcHdr") is not None


def _is_on(format_: _Format, name: str) -> bool:
    return format_.get(name, "0") not in _OFF


def _is_visible(text: str, format_: _Format) -> bool:
    if any(_is_on(format_, name) for name in ("vanish", "strike", "dstrike")):
        return False
    if format_.get("vertAlign") == "superscript" and text.strip().isdigit():  # a note's marker
        return False
    ink = format_.get("color", "auto").upper()
    if _is_on(format_, "highlight"):
        return format_["highlight"] != "black" or ink not in {"AUTO", "000000"}
    return not text.strip() or ink != format_.get("shd", "auto").upper().replace("AUTO", "FFFFFF")


def _style(format_: _Format) -> str:
    if format_.get("outlineLvl", "9") != "9":  # the tenth level is the body text
        return HEADING
    return type_style(bold=_is_on(format_, "b"), italic=_is_on(format_, "i"))
