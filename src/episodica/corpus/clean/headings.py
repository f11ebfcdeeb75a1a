"""Finds the rows that give a transcript its structure: headings, the names of tapes, and the closing line."""

import re

from episodica.corpus.clean.passages import Row, ends_sentence, is_title
from episodica.corpus.page import BOLD, BOLD_ITALIC, HEADING

_CLOSING = re.compile(
    r"\W*((end|conclusion) of (the )?(interview|transcript|session|recording)\b.{0,30}"
    r"|interview (ends|concluded)|the end|(?-i:E)nds?(?![.,!?])|(\w+ )?index|appendi(x|ces)( \w+)?"
    r"|(end ?)?notes|bibliography|glossary|errata|(reporter's )?certificate( of .*)?|biographical \w+"
    r"|curriculum vitae|(transcribed|edited) by .{0,60})\W*",
    re.IGNORECASE,
)
_TAPE = re.compile(
    r"\W*(?P<edge>(end|begin(ning)?|start) (of )?)?"
    r"(tape|side|reel|disc|track|cassette|film|clip|video|audio)s?( ?\w{1,5}\b.{0,30})?\W*",
    re.IGNORECASE,
)
_MEETING_EVENT = re.compile(r".{1,60} (started|stopped) transcription|.{1,60} (joined|left) the meeting")
_LONGEST = 10  # words


def closes_interview(row: Row, after_sentence: bool) -> bool:
    """Return whether a row is one, such as "End of interview" or "Appendix", after which nobody speaks."""
    return (after_sentence or row.spaced) and not row.text[0].islower() and bool(_CLOSING.fullmatch(row.text))


def is_heading(row: Row, below: Row | None, after_sentence: bool) -> bool:
    """Return whether a row that has no label is a heading, by its type, its words or its place."""
    if (
        set(row.styles) == {HEADING}
        or _names_a_tape(row, after_sentence)
        or _MEETING_EVENT.fullmatch(row.text)
    ):
        return True
    if not after_sentence or (ends_sentence(row.text) and not row.text.isupper()):
        return False
    stands_apart = row.spaced and (below is None or below.spaced) and len(row.text) < 60
    return (row.text.isupper() and len(row.text) > 8) or (stands_apart and is_title(row.text))


def with_bold_headings(rows: list[Row]) -> list[Row]:
    """Give a heading's style to each short bold row that stands alone between sentences."""
    is_bold = [bool(row.styles) and not row.styles.strip(BOLD + BOLD_ITALIC) for row in rows]
    if not 0 < sum(is_bold) < 0.4 * len(rows):
        return rows
    return [
        row._replace(styles=HEADING * len(row.styles))
        if is_bold[index]
        and len(row.styles) <= _LONGEST
        and not ends_sentence(row.text)
        and (not index or row.spaced or ends_sentence(rows[index - 1].text))
        and not any(is_bold[index + 1 : index + 2])
        else row
        for index, row in enumerate(rows)
    ]


def _names_a_tape(row: Row, after_sentence: bool) -> bool:
    if not (tape := _TAPE.fullmatch(row.text)) or row.text[0].islower():
        return False
    is_numbered = bool(re.search(r"\d\W*$", row.text)) and len(row.text) < 25
    is_title_row = is_title(row.text) and (after_sentence or is_numbered) and " " in row.text
    return is_title_row or bool(tape["edge"] and len(row.text.split()) <= 5 and row.text[-1] != ",")
