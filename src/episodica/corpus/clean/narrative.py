"""Finds who says what in prose without labels: a writer who quotes the narrator, or the narrator alone.

A speech tag is a phrase such as "she said" beside a quotation. Its subject tells who is speaking.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from episodica.corpus.clean.passages import (
    Passage,
    Row,
    ends_sentence,
    is_title,
    join,
    paragraphs_of,
    wrap_width,
)
from episodica.corpus.clean.quotes import SELF, Span, is_left_open, quotation_spans

_OTHER = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|him|Mrs?)\b")
_YOU = re.compile(r"\b(?:[Yy]our?|Mrs?|Aunt|Uncle)\b")
_FORM_ROWS = 4
_LONGEST_NOTE = 300  # words
_SHORT_QUOTE = 6  # words
_LONG_QUESTION = 35

WRITER, NARRATOR, OTHERS = "writer", "narrator", "others"

_SAYS = (
    r"(?:sa(?:id|ys)|ask(?:ed|s)|t(?:old|ells)|repl(?:ied|ies)|cried|went on|put in|spoke|beg[ai]ns?"
    r"|(?:answer|add|remark|explain|exclaim|call|shout|yell|suggest|laugh|interrupt|insist|comment|protest|whisper"
    r"|question|respond|retort|murmur|prompt|assert|interject|volunteer|repeat|object|greet)(?:ed|s)"
    r"|(?:continu|inquir|enquir|declar|observ|ventur|interpos|agre|announc|resum|urg|invit|assur|stat|chim)e[ds]"
    r"|queried|admitted)"
)
_TITLE = r"(?:Mrs?\.?|Miss|Dr\.|Aunt|Uncle)"
_PERSON = (
    r"(?:husband|wife|son|daughter|mother|father|sister|brother|grand\w+|boy|girl|child|neighbou?r|customer"
    r"|visitor|friend|voice|clerk|interviewer|writer)"
)
_NOT_NAMES = (
    r"(?!(?:The|Then|And|But|When|As|After|At|In|On|It|This|That|There|Here|With|They|His|Her|A|So|Now)\b)"
)
_SUBJECT = (
    rf"\b(?P<who>I|[Ww]e|[Ss]?[Hh]e"
    rf"|(?:[Hh]is|[Hh]er|[Tt]he|[Aa]n?|[Oo]ne|[Aa]nother) (?:\w+ ){{0,2}}?{_PERSON}"
    rf"|(?:{_TITLE} )?{_NOT_NAMES}[A-Z][a-z]+(?: [A-Z][a-z]+)?)\b(?!['’])"
)
_TAGS_AFTER = [
    re.compile(rf"\W*{_SUBJECT} (?:\w+ly |then |had )?{_SAYS}\b"),
    re.compile(rf"\W*{_SAYS} {_SUBJECT}"),
]
_TAG_BEFORE = re.compile(rf"{_SUBJECT}(?=(?:(?!\bI\b|\bs?he\b)[^.?!]){{0,120}}?\b{_SAYS}\b[^.?!]{{0,60}}$)")
_SEXES = {
    **dict.fromkeys(["he", "his", "him", "mr", "uncle"], "he"),
    **dict.fromkeys(["she", "her", "mrs", "miss", "aunt"], "she"),
}
_PRONOUN = re.compile(r"\b(?:he|his|him|she|her)\b", re.IGNORECASE)


class _Quote(NamedTuple):
    """A quotation within a paragraph.

    Attributes
    ----------
    tag : str
        The subject of its speech tag, if it has one.
    """

    span: Span
    text: str
    tag: str


class _People:
    """The people of one narrative. Its narrator is the man or woman of whom the writer tells most.

    Parameters
    ----------
    prose : str
        The text outside quotation marks.
    tagged : Iterable[tuple[str, int]]
        The subject of each speech tag, with the number of words that it speaks.
    """

    def __init__(self, prose: str, tagged: Iterable[tuple[str, int]]) -> None:
        self._prose = prose
        words: Counter[str] = Counter()
        for subject, count in tagged:
            words[subject] += count
        self._sexes = {subject: self._sex(subject) for subject in words}
        by_sex: Counter[str] = Counter(_SEXES[word.lower()] for word in _PRONOUN.findall(prose))
        for subject, count in words.items():
            by_sex[self._sexes[subject]] += count
        self._sex_of_narrator = max(("she", "he"), key=by_sex.__getitem__)
        names = [s for s, _ in words.most_common() if _is_name(s) and self._may_be_narrator(s)]
        self._name = max(names, key=lambda name: words[name] * prose.count(name), default="")

    def speaker(self, subject: str) -> str:
        if subject.lower() in {"i", "we"} or subject.endswith(("interviewer", "writer")):
            return WRITER
        if not self._may_be_narrator(subject) or re.search(rf" {_PERSON}$", subject):
            return OTHERS
        if _is_name(subject) and subject.split()[-1] not in self._name:
            is_minor = 3 * self._prose.count(subject) < self._prose.count(self._name)
            return OTHERS if is_minor else NARRATOR
        return NARRATOR

    def _may_be_narrator(self, subject: str) -> bool:
        return self._sexes[subject] in {self._sex_of_narrator, ""}

    def _sex(self, subject: str) -> str:
        """Infer a subject's sex from a pronoun or title, or else from the pronouns that follow the name."""
        if (first := subject.split()[0].lower().rstrip(".")) in _SEXES and not re.search(
            rf" {_PERSON}$", subject
        ):
            return _SEXES[first]
        if not _is_name(subject):
            return ""
        after = (
            self._prose[name.end() : name.end() + 80] for name in re.finditer(re.escape(subject), self._prose)
        )
        votes = Counter(
            _SEXES[found[0].lower()] for text in after if (found := _PRONOUN.search(text.split("\0")[0]))
        )
        return next((sex for sex, count in votes.items() if count >= max(2, 0.7 * votes.total())), "")


def parse_narrative(rows: list[Row]) -> tuple[list[Passage], bool]:
    """Sort a narrative's text by speaker.

    Parameters
    ----------
    rows : list[Row]
        The body rows of the whole file.

    Returns
    -------
    passages : list[Passage]
        The passages, whose speakers are `NARRATOR`, `WRITER`, `OTHERS` or nobody.
    is_quoted : bool
        Whether the narrator's passages are those in quotation marks.
    """
    paragraphs = [join(paragraph) for paragraph in paragraphs_of(rows, wrap_width(rows))]
    start = _cover_length(paragraphs)
    cover, body = paragraphs[:start], paragraphs[start:]
    if not body:
        return cover, False
    parts = quotation_spans([paragraph.text for paragraph in body])
    if _is_first_person(body, parts):
        return [*cover, *_monologue(body)], False
    return [*cover, *_quoted(body, parts)], True


def _cover_length(paragraphs: list[Passage]) -> int:
    """Count the paragraphs before the story's first sentence, passing over an archivist's note."""
    sizes = [len(paragraph.text.split()) for paragraph in paragraphs]
    start, note, form = None, 0, 0
    for index, (paragraph, words) in enumerate(zip(paragraphs, sizes, strict=True)):
        if not _is_prose(paragraph.text):
            form += 1
            continue
        start = index if start is None or form >= _FORM_ROWS else start
        note, form = note + words, 0
        if note > min(_LONGEST_NOTE, sum(sizes) / 5) or (paragraph.text[0] in '"“' and words > 20):
            break
    return len(paragraphs) if start is None else start


def _is_prose(text: str) -> bool:
    """Return whether a paragraph holds a sentence, which a title or a cover sheet's row does not."""
    if is_title(text) or (len(text) < 150 and re.match(r"[\w .]{1,30}:", text)):
        return False
    return len(text.split()) > 15 or (ends_sentence(text) and text[-1] not in ")>]") or text[0] in '"“'


def _is_first_person(paragraphs: list[Passage], parts: list[list[Span]]) -> bool:
    """Return whether most of the text is outside quotation marks and is somebody's own story."""
    texts = [
        (p.text[s.start : s.stop], s.quoted) for p, cut in zip(paragraphs, parts, strict=True) for s in cut
    ]
    prose, speech = (" ".join(text for text, quoted in texts if quoted == kind) for kind in (False, True))
    own, others, words = len(SELF.findall(prose)), len(_OTHER.findall(prose)), len(prose.split())
    length = max(len(prose) + len(speech), 1)
    quoted = len(speech) / length
    opened = sum(len(paragraph.text) for paragraph in paragraphs if paragraph.text[0] in '"“') / length
    # A narrator quotes people in passing. A visitor who says "I" gives them paragraphs of their own.
    is_own = (quoted < 0.1 and own > 0.02 * words) or (opened < 0.12 and own > 0.035 * words)
    return is_own and own > 0.6 * others


def _monologue(paragraphs: list[Passage]) -> Iterator[Passage]:
    """Give a first-person story to the narrator, except for a writer's introduction and closing remarks."""
    own = [
        index
        for index, paragraph in enumerate(paragraphs)
        if 2 * len(SELF.findall(paragraph.text)) > len(_OTHER.findall(paragraph.text))
    ] or [0]
    for index, paragraph in enumerate(paragraphs):
        is_aside = index < own[0] or (index > own[-1] and _OTHER.search(paragraph.text))
        is_aside = is_aside or _is_question(paragraph.text)
        is_heading = is_title(paragraph.text) and not (
            SELF.search(paragraph.text) and ends_sentence(paragraph.text)
        )
        is_credit = index > own[-1] and not _is_prose(paragraph.text)
        yield paragraph._replace(speaker="" if is_heading or is_credit else WRITER if is_aside else NARRATOR)


def _is_question(text: str) -> bool:
    """Return whether the text is a short question put to somebody who is present."""
    return text.rstrip().endswith("?") and len(text.split()) < _LONG_QUESTION and bool(_YOU.search(text))


def _quoted(paragraphs: list[Passage], parts: list[list[Span]]) -> Iterator[Passage]:
    leads = ["", *(p.text if p.text.endswith((":", ",")) else "" for p in paragraphs)]
    quotes = [
        list(_quotes(p.text, cut, lead)) for p, cut, lead in zip(paragraphs, parts, leads, strict=False)
    ]
    prose = (
        p.text[s.start : s.stop]
        for p, cut in zip(paragraphs, parts, strict=True)
        for s in cut
        if not s.quoted
    )
    tagged = ((quote.tag, len(quote.text.split())) for found in quotes for quote in found if quote.tag)
    people = _People("\0".join(prose), tagged)
    speaking = ""
    for paragraph, cut, found in zip(paragraphs, parts, quotes, strict=True):
        speakers = dict(_speakers(found, people, speaking))
        for span in cut:
            yield paragraph.part(span.start, span.stop, speakers.get(span, WRITER))
        speaking = speakers.get(cut[-1], "") if is_left_open(paragraph.text, cut) else ""


def _quotes(text: str, cut: list[Span], lead: str) -> Iterator[_Quote]:
    """Yield the quotations that are speech, and not titles or single words that the writer quotes."""
    pieces = [lead, *(text[span.start : span.stop] for span in cut), ""]
    for span, before, quote, after in zip(cut, pieces, pieces[1:], pieces[2:], strict=False):
        if not span.quoted:
            continue
        tag = _speech_tag_after(after) or _speech_tag_before(before)
        in_sentence = before.rstrip()[-1:].isalnum()
        is_short = len(quote.split()) <= _SHORT_QUOTE
        is_phrase = is_short and (in_sentence or not re.search(r"[.,?!…—-]['’\s]*$", quote))
        if _speech_tag_after(after) or not (
            is_phrase or (len(quote.split()) > 2 and is_title(quote) and len(cut) == 1)
        ):
            yield _Quote(span, quote, tag)


def _speakers(quotes: list[_Quote], people: _People, speaking: str) -> Iterator[tuple[Span, str]]:
    """Yield who speaks each of a paragraph's quotations. `speaking` left the last paragraph's open."""
    speaker = speaking if speaking == NARRATOR else ""
    for quote in quotes:
        words = len(quote.text.split())
        is_question = _is_question(quote.text)
        if quote.tag:
            speaker = people.speaker(quote.tag)
        elif is_question and not speaker and (len(quotes) == 1 or quote is quotes[0]):
            yield quote.span, WRITER
            continue
        elif not speaker or (speaker == WRITER and not is_question and words > 25):
            speaker = speaking if speaking and speaking != WRITER else NARRATOR
        yield quote.span, speaker


def _speech_tag_after(prose: str) -> str:
    """Return the subject of the speech tag that opens this prose, if one does."""
    match = next(filter(None, (tag.match(" ".join(prose[:120].split())) for tag in _TAGS_AFTER)), None)
    return match["who"] if match else ""


def _speech_tag_before(prose: str) -> str:
    """Return the subject of the speech tag with which this prose leads into a quotation, if any."""
    match = _TAG_BEFORE.search(" ".join(prose[-200:].split()).rstrip("."))
    return match["who"] if match else ""


def _is_name(subject: str) -> bool:
    return subject.split()[-1].istitle() and subject.lower() not in {"i", "we", "he", "she"}
