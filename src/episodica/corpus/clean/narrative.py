"""Finds who says what in prose without labels: a writer who quotes the narrator, or the narrator alone."""

import re
from collections.abc import Iterator

from episodica.corpus.clean import reasons
from episodica.corpus.clean.attribution import NARRATOR, WRITER, attribute_quotations, is_question
from episodica.corpus.clean.passages import (
    Passage,
    Row,
    ends_sentence,
    is_title,
    join,
    paragraphs_of,
    wrap_width,
)
from episodica.corpus.clean.quotes import Span, quotation_spans

_OTHER = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|him|Mrs?)\b")
_FORM_ROWS = 4
_LONGEST_NOTE = 300  # words


def parse_narrative(rows: list[Row], self_word: re.Pattern[str]) -> tuple[list[Passage], bool]:
    """Sort a narrative's text by speaker.

    Parameters
    ----------
    rows : list[Row]
        The body rows of the whole file.
    self_word : re.Pattern[str]
        Finds the words by which people speak of themselves.

    Returns
    -------
    passages : list[Passage]
        The passages, whose speakers are `NARRATOR`, `WRITER`, `OTHERS` or nobody.
    is_quoted : bool
        Whether the narrator's passages are those in quotation marks.
    """
    paragraphs = [join(paragraph) for paragraph in paragraphs_of(rows, wrap_width(rows))]
    start = _cover_length(paragraphs)
    cover = [paragraph._replace(reason=reasons.FRONT_MATTER) for paragraph in paragraphs[:start]]
    body = paragraphs[start:]
    if not body:
        return cover, False
    parts = quotation_spans([paragraph.text for paragraph in body], self_word)
    if _is_first_person(body, parts, self_word):
        return [*cover, *_monologue(body, self_word)], False
    return [*cover, *attribute_quotations(body, parts)], True


def _cover_length(paragraphs: list[Passage]) -> int:
    """Count the paragraphs before the story's first sentence, passing over an archivist's note."""
    sizes = [len(paragraph.text.split()) for paragraph in paragraphs]
    start, note, form = None, 0, 0
    for index, (paragraph, words) in enumerate(zip(paragraphs, sizes, strict=True)):
        if not is_prose(paragraph.text):
            form += 1
            continue
        start = index if start is None or form >= _FORM_ROWS else start
        note, form = note + words, 0
        if note > min(_LONGEST_NOTE, sum(sizes) / 5) or (paragraph.text[0] in '"“' and words > 20):
            break
    return len(paragraphs) if start is None else start


def is_prose(text: str) -> bool:
    """Return whether a paragraph holds a sentence, which a title or a cover sheet's row does not."""
    if is_title(text) or (len(text) < 150 and re.match(r"[\w .]{1,30}:", text)):
        return False
    return len(text.split()) > 15 or (ends_sentence(text) and text[-1] not in ")>]") or text[0] in '"“'


def _is_first_person(paragraphs: list[Passage], parts: list[list[Span]], self_word: re.Pattern[str]) -> bool:
    """Return whether most of the text is outside quotation marks and is somebody's own story."""
    texts = [
        (paragraph.text[span.start : span.stop], span.quoted and span.start > 0)
        for paragraph, spans in zip(paragraphs, parts, strict=True)
        for span in spans
    ]
    prose, speech = (" ".join(text for text, quoted in texts if quoted == kind) for kind in (False, True))
    own, others, words = len(self_word.findall(prose)), len(_OTHER.findall(prose)), len(prose.split())
    length = max(len(prose) + len(speech), 1)
    quoted = len(speech) / length
    opened = sum(len(paragraph.text) for paragraph in paragraphs if paragraph.text[0] in '"“') / length
    # A narrator quotes people in passing. A visitor who says "I" gives them paragraphs of their own.
    is_own = (quoted < 0.1 and own > 0.02 * words) or (opened < 0.12 and own > 0.035 * words)
    return is_own and own > 0.6 * others


def _monologue(paragraphs: list[Passage], self_word: re.Pattern[str]) -> Iterator[Passage]:
    """Give a first-person story to the narrator, except for a writer's introduction and closing remarks."""
    own = [
        index
        for index, paragraph in enumerate(paragraphs)
        if 2 * len(self_word.findall(paragraph.text)) > len(_OTHER.findall(paragraph.text))
    ] or [0]
    for index, paragraph in enumerate(paragraphs):
        is_aside = index < own[0] or (index > own[-1] and _OTHER.search(paragraph.text))
        is_aside = is_aside or is_question(paragraph.text)
        is_heading = is_title(paragraph.text) and not (
            self_word.search(paragraph.text) and ends_sentence(paragraph.text)
        )
        is_credit = index > own[-1] and not is_prose(paragraph.text)
        if is_heading or is_credit:
            yield paragraph._replace(reason=reasons.END_MATTER if is_credit else reasons.HEADING)
        else:
            yield paragraph._replace(speaker=WRITER if is_aside else NARRATOR)
