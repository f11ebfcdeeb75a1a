"""A page of text, the settings by which pages are read, and the stored form of a file's pages."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from episodica import artifacts
from episodica.settings import Settings

PAGES = artifacts.Format("pages", 2)

# The styles of type. Each word of a page has one of these letters.
PLAIN, BOLD, ITALIC, BOLD_ITALIC, HEADING, FOOTNOTE = ".biBhf"


class Turn(NamedTuple):
    """A row of a table of turns: what one speaker says on one page.

    Attributes
    ----------
    page : int
        The page's number, from 1.
    speaker : str
        Who says it. It is empty for text that nobody speaks.
    text : str
        What is said.
    kept : bool or None
        Whether it is kept as the narrator's speech. It is None where a file does not say.
    reason : str
        Why it is dropped.
    """

    page: int
    speaker: str
    text: str
    kept: bool | None = None
    reason: str = ""


@dataclass(frozen=True)
class Page:
    """One page of a transcript.

    Attributes
    ----------
    text : str
        The text in reading order. Spaces indent a row, a tab is a wide gap, and an empty row is extra space
        between rows.
    method : {'text', 'layer', 'ocr', 'blank'}
        How it was read: from a file that holds text, from a PDF's text layer, by OCR, or not at all because
        it is blank.
    confidence : float or None
        Tesseract's mean confidence in the words, from 0 to 100.
    styles : str
        A letter for each word of the text: `.` for plain type, `b` for bold, `i` for italic, `B` for both,
        `h` for a heading and `f` for a footnote. It is empty if all are plain.
    turns : tuple[Turn, ...]
        The page's turns, if the file's format names their speakers, as captions and tables do.
    """

    text: str
    method: Literal["text", "layer", "ocr", "blank"]
    confidence: float | None = None
    styles: str = ""
    turns: tuple[Turn, ...] = ()


def type_style(*, bold: bool, italic: bool) -> str:
    """Return the letter of `Page.styles` for a typeface."""
    return (BOLD_ITALIC if italic else BOLD) if bold else ITALIC if italic else PLAIN


def store_pages(path: Path, pages: Iterable[Page], problem: str = "") -> None:
    """Write a file's pages as an artifact, or with `problem` the reason why it could not be read."""
    artifacts.write(path, PAGES, metadata={"pages": list(map(asdict, pages)), "problem": problem})


def load_pages(path: Path) -> tuple[list[Page], str]:
    """Return the pages in an artifact, and the reason why their file could not be read, if any."""
    metadata = artifacts.read(path, PAGES).metadata
    return [_stored_page(**page) for page in metadata["pages"]], metadata["problem"]


def _stored_page(turns: Iterable[list[Any]] = (), **fields: Any) -> Page:
    return Page(**fields, turns=tuple(map(Turn._make, turns)))


class PageSettings(Settings):
    """How pages are read."""

    language: str = "eng"
    """Tesseract's name for the scans' language, or several as in eng+fra."""
    max_pages: int = Field(default=5000, gt=0)
    """A PDF or TIFF with more pages is refused."""
    max_megapixels: float = Field(default=300, gt=0)
    """A file with a larger image is refused. A letter page at 1,200 dpi has 135."""
    max_seconds: float = Field(default=120, gt=0)
    """The longest that Tesseract may take over a page, averaged over up to eight."""
