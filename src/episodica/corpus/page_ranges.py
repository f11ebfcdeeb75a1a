"""The sheet's `pages` column, which picks the pages of a transcript that make an episode."""

import re
import sys
from collections.abc import Iterable
from functools import cache

from episodica.errors import InputError

_RANGE = re.compile(r"(\d+)(?:\.0)?(-(\d*))?")
_NO_END = sys.maxsize


class PageRanges:
    """A set of page numbers, counted from 1 as in a PDF viewer. Test a page with `in`.

    Parameters
    ----------
    text : str, optional
        Ranges such as "3-12, 15, 20-". An empty text or "all" is every page.

    Raises
    ------
    InputError
        If the text is not such a list.
    """

    def __init__(self, text: str = "") -> None:
        self.text = text
        plain = re.sub(r"\s*(?:[-‐‑–—−]+|\bto\b)\s*", "-", re.sub(r"^(pages?|pp?\.?)\s*", "", text.lower()))
        parts = re.findall(r"[^,;\s]+", "" if plain == "all" else plain) or ["1-"]
        self._ranges = list(map(self._range, parts))

    def __contains__(self, page: int) -> bool:
        return any(page in pages for pages in self._ranges)

    def holds(self, pages: Iterable[int]) -> list[bool]:
        """Return whether each of some page numbers is in the set."""
        return list(map(cache(self.__contains__), pages))

    @property
    def last_named(self) -> int:
        """The highest page number that the text names."""
        return max(pages.start if pages.stop == _NO_END else pages[-1] for pages in self._ranges)

    def _range(self, part: str) -> range:
        if not (match := _RANGE.fullmatch(part)):
            raise InputError(
                f"pages is {self.text!r}, not ranges such as 3-12, 15. "
                "If a spreadsheet made a date of it, write 3 to 12."
            )
        first = int(match[1])
        stop = int(match[3]) + 1 if match[3] else _NO_END if match[2] else first + 1
        if not 0 < first < stop:
            raise InputError(f"pages is {self.text!r}, but pages count upwards from 1.")
        return range(first, stop)
