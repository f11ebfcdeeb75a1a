"""Sets aside what is not a page's own text: headers, footers, page and line numbers, footnotes, indexes."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat

from rapidfuzz import fuzz, process

from episodica.corpus.clean import reasons
from episodica.corpus.clean.passages import Row, ends_sentence, is_title
from episodica.corpus.clean.times import STAMP, without_times
from episodica.corpus.page import FOOTNOTE, PLAIN, Page

_EDGE = 5  # rows at a page's top or foot that may be a header or footer
_NEIGHBOURS = 4  # pages on each side in which a running header must recur
_PLAIN = {
    **dict.fromkeys([*range(9), *range(11, 32), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in [0xA0, 0x202F, *range(0xFB00, 0xFB07)]},
}
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*((page|p\.) ?)?\d{1,3}( of \d+)?[-–—\]) ]*|page \d+\.", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"(\d{1,4})(?:[.:]?\s|$)")
_MISREAD_NUMBER = re.compile(r"(?![QA]\b)\S{1,3}\t|(?=\S?\d)\S{1,3}(\s|$)")
_MARGIN_NUMBER = {  # a number that a wide gap parts from its row, on the left or on the right
    "left": re.compile(r"^(\d{1,4})(?:\t|\s\s)\s*"),
    "right": re.compile(r"(?:\t|\s\s|^)(\d{1,4})$"),
}
_REFERENCE = re.compile(r"\d+:\d+|[\w)\"”][,.:\t ]+\d{1,3}([-–]\d+)?(ff?|n)?[,;]?$|\b[Ss]ee also\b")
_DIGIT = re.compile(r"\d")
_INDEX = re.compile(r"(\w+ )?index( of [\w ]+)?:?", re.IGNORECASE)
_CONTINUED = re.compile(r"\(\s*cont", re.IGNORECASE)


def body_rows(pages: Sequence[Page], patterns: Sequence[re.Pattern[str]]) -> tuple[list[Row], list[Row]]:
    """Split pages into rows, and part the body text from the rest.

    Parameters
    ----------
    pages : Sequence[Page]
        The file's pages.
    patterns : Sequence[re.Pattern[str]]
        What the study asks to drop.

    Returns
    -------
    body : list[Row]
        The rows of the body text, without line numbers or leading time stamps.
    rest : list[Row]
        The other rows, each with its reason.
    """
    rest: list[Row] = []

    def sifted(before: list[Row], after: list[Row], reason: str) -> list[Row]:
        if after is not before:
            stays = {row.position for row in after}
            rest.extend(row._replace(reason=reason) for row in before if row.position not in stays)
        return after

    printed_pages, position = [], 0
    for number, page in enumerate(pages, 1):
        rows = list(_rows(number, page, position))
        position += len(rows)
        rows = sifted(rows, [row for row in rows if set(row.styles) != {FOOTNOTE}], reasons.FOOTNOTE)
        rows = _without_margin_numbers(rows)
        if (unnumbered := _unnumbered(rows)) is not rows:
            rows = sifted([row for row in rows if not row.text.isdigit()], unnumbered, reasons.HEADER)
        rows = sifted(rows, _without_index(rows), reasons.INDEX)
        printed_pages += (parts := _split_at_page_numbers(rows))
        sifted(rows, [row for part in parts for row in part], reasons.HEADER)
    body = []
    for whole, inner in zip(printed_pages, _without_headers_and_footers(printed_pages), strict=True):
        body += sifted(sifted(whole, inner, reasons.HEADER), _without_footnote(inner), reasons.FOOTNOTE)
    for pattern in patterns:
        matches = ((row, match) for row in body for match in pattern.finditer(row.text))
        rest += [row.part(*match.span())._replace(reason=reasons.PATTERN) for row, match in matches]
        body = [_without_matches(row, pattern) for row in body]
    body = without_times([row for row in body if row.text])
    if sum(row.spaced and row.text[:1].islower() for row in body) > len(body) / 4:  # double spacing
        body = [row._replace(spaced=False) for row in body]
    return body, [row for row in rest if row.text]


def plain_characters(text: str) -> str:
    """Resolve a web page's entities and a font's ligatures, and drop the characters that do not print."""
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    text = re.sub(r"\xad(?<=[\w-].) *$", "-", unicodedata.normalize("NFC", text), flags=re.MULTILINE)
    text = re.sub(r"([^\w\n])\1\1{79,}", lambda run: run[1] * 80, text)  # long rules only slow the rest
    return text.translate(_PLAIN)


def _rows(number: int, page: Page, position: int) -> Iterator[Row]:
    lines = plain_characters(page.text).split("\n")
    for (above, line), styles in zip(pairwise(["top", *lines]), _styles_by_line(page), strict=False):
        if text := line.strip():
            indent = len(line[: line.index(text)].expandtabs())
            fitted = styles and styles.ljust(count := len(text.split()), styles[-1])[:count]
            yield Row(number, text, indent, not above.strip(), fitted, position)
            position += 1


def _styles_by_line(page: Page) -> Iterable[str]:
    start = 0
    for line in page.text.split("\n") if page.styles else ():
        styles = page.styles[start : (start := start + len(line.split()))]
        yield styles if styles.strip(PLAIN) else ""
    yield from repeat("")


def _without_matches(row: Row, pattern: re.Pattern[str]) -> Row:
    for match in reversed([match for match in pattern.finditer(row.text) if match[0]]):
        before, after = row.part(0, match.start()), row.part(match.end())
        head, tail = row.text[: match.start()], row.text[match.end() :]
        text = (head.rstrip() if re.match(r"[,.;:?!]", tail) else head) + tail
        row = row._replace(text=text, styles=(before.styles + after.styles)[: len(text.split())])
    return row._replace(text=row.text.strip())


def _without_margin_numbers(rows: list[Row]) -> list[Row]:
    """Remove line numbers that stand on the right, or that only every fifth or tenth row has."""
    for side, pattern in _MARGIN_NUMBER.items():
        matches = [
            pattern.search(row.text) if row.text[0 if side == "left" else -1].isdigit() else None
            for row in rows
        ]
        numbers = [int(match[1]) for match in matches if match]
        steps = Counter(b - a for a, b in pairwise(numbers))
        is_sparse = max(steps[5], steps[10]) >= max(2, 0.7 * steps.total())
        is_dense = side == "right" and steps[1] >= max(2, 0.7 * steps.total(), 0.4 * len(rows))
        if is_sparse or is_dense:
            parts = (
                row if not match else row.after(match.end()) if side == "left" else row.part(0, match.start())
                for row, match in zip(rows, matches, strict=True)
            )
            rows = [row for row in parts if row.text]
    return rows


def _unnumbered(rows: list[Row]) -> list[Row]:
    numbers = [_LINE_NUMBER.match(row.text) for row in rows]
    found = [(index, int(number[1])) for index, number in enumerate(numbers) if number]
    in_order = [(a, b) for a, b in pairwise(found) if b[1] - a[1] in {1, b[0] - a[0]}]
    if len(in_order) < max(3, 0.4 * len(rows)):
        return rows
    # Whatever is outside the numbered lines is a header or a footer.
    (first, lowest), (last, highest) = in_order[0][0], in_order[-1][1]
    feet = (at for at in range(last + 1, len(rows)) if highest == 25 or (rows[at].spaced and not numbers[at]))
    body = rows[first if lowest == 1 else 0 : next(feet, None)]
    starts = (_LINE_NUMBER.match(row.text) or _MISREAD_NUMBER.match(row.text) for row in body)
    body = [row.after(start.end()) if start else row for row, start in zip(body, starts, strict=True)]
    return [row for row in body if row.text]


def _without_index(rows: list[Row]) -> list[Row]:
    """Drop an index or a table of contents: a page, or the rest of one, whose rows end in numbers."""
    headings = [index for index, row in enumerate(rows) if len(row.text) < 80 and _INDEX.fullmatch(row.text)]
    for start in [0, *headings]:
        if sum(bool(_DIGIT.search(row.text[-80:])) for row in rows[start:]) <= len(rows[start:]) / 2:
            continue
        entries = [row for row in rows[start:] if not STAMP.search(row.text)]
        references = sum(bool(_REFERENCE.search(row.text[-80:])) for row in entries)
        if references >= 3 and references > 0.5 * len(rows[start:]) > sum(
            ends_sentence(r.text) for r in entries
        ):
            return rows[:start]
    return rows


def _split_at_page_numbers(rows: list[Row]) -> list[list[Row]]:
    """Split rows into printed pages, since a text file may mark them only by their numbers."""
    printed_pages: list[list[Row]] = [[]]
    for index, row in enumerate(rows):
        if not _PAGE_NUMBER.fullmatch(row.text):
            printed_pages[-1].append(row)
        elif _EDGE < index < len(rows) - _EDGE:
            printed_pages.append([])
    return [printed_page for printed_page in printed_pages if printed_page]


def _without_headers_and_footers(printed_pages: list[list[Row]]) -> Iterator[list[Row]]:
    letters = [
        [re.sub(r"[\W\d_]", "", row.text[:200].lower()) for row in printed_page]
        for printed_page in printed_pages
    ]
    in_body = Counter(text for printed_page in letters for text in printed_page[_EDGE:-_EDGE])
    for index, (printed_page, own) in enumerate(zip(printed_pages, letters, strict=True)):
        around = [*letters[max(index - _NEIGHBOURS, 0) : index], *letters[index + 1 :][:_NEIGHBOURS]]
        # A page that was scanned twice repeats all its rows.
        edges = [[*other[:_EDGE], *other[-_EDGE:]] for other in around if other != own]
        start = _header_length(printed_page[:_EDGE], own, edges, in_body)
        stop = len(printed_page) - _header_length(printed_page[::-1][:_EDGE], own[::-1], edges, in_body)
        inner = printed_page[start:stop]
        yield [row._replace(spaced=False) for row in inner[:1]] + inner[1:]


def _header_length(rows: list[Row], letters: list[str], edges: list[list[str]], in_body: Counter[str]) -> int:
    """Count the rows, from a page's edge inwards, that are stray marks or recur on nearby pages."""
    count, is_doubtful = 0, False
    for depth, (row, text) in enumerate(zip(rows, letters, strict=False), 1):
        likeness = 75 if len(text) < 30 else 88  # OCR garbles a short header more
        repeats = sum(
            bool(process.extractOne(text, e, scorer=fuzz.ratio, score_cutoff=likeness)) for e in edges
        )
        recurs = repeats >= (1 if len(edges) < 3 or len(text) > 20 else 2) and in_body[text] < 2
        if _looks_like_speech(row.text):
            break
        if recurs or (_is_page_number_or_stamp(row.text) and not is_doubtful):
            count, is_doubtful = depth, False
        elif len(text) < 25 and (is_title(row.text) or re.search(r"\d\W*$", row.text)):
            is_doubtful = True  # it is a garbled row of a header if the next one recurs
        else:
            break
    return count


def _looks_like_speech(text: str) -> bool:
    """Return whether a row is a speaker's label or a short sentence, which can recur by chance."""
    is_short_sentence = len(text) < 40 and ends_sentence(text) and not re.search(r"\d\W*$|©", text)
    return (
        is_short_sentence
        or text.endswith(":")
        or bool(_CONTINUED.search(text) or re.fullmatch(r"\d{4}\.", text))
    )


def _is_page_number_or_stamp(text: str) -> bool:
    """Return whether a row holds no real word."""
    if re.fullmatch(r"[ivx]{1,6}", text):
        return True
    return (
        ":" not in text
        and not re.search(r"[^\W\d_]{3}", re.sub(r"(?i)page", "", text))
        and not text.isalpha()
    )


def _without_footnote(rows: list[Row]) -> list[Row]:
    for index in range(max(len(rows) - _EDGE, 1), len(rows)):
        if rows[index].spaced and re.match(r"[*†¹²³]+ ?\w|\d ?[A-Z][a-z]", rows[index].text):
            return rows[:index]
    return rows
