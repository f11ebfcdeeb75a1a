"""Cuts a transcriber's notes, such as "[laughs]", out of speech, but keeps an editor's supplied words."""

import re
from collections.abc import Iterator, Sequence

from episodica.corpus.clean import reasons
from episodica.corpus.clean.passages import Passage, ends_sentence

# OCR often reads one of a pair of square brackets as a round or a curly one.
_ASIDE = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]{0,120}\]){0,600}+\]|[\[({][^\[\](){}]{0,120}[\])}]|<[^<>]{0,60}>"
    r"|(?<!\S)/[a-z ]{4,20}/|(?P<stamp>-{5,}[^a-z\n\f-]{1,60}-{5,}|#?\b\d\d:\d\d:\d\d(?:[-.,:]\d+)?#?)"
)
_MAY_HOLD_ASIDE = re.compile(r"[\[({</]|-----|:\d\d:")  # a quick test, which most speech fails
STAGE_NOTE = re.compile(
    r"""\b(laugh\w*|chuckl\w+|giggl\w+|paus\w+|sigh(s|ing|ed)?|cough\w*|sneez\w+|cries|crying|weep\w+
    |sob(s|bing)|smil(es|ing)|nod(s|ding)|shrug\w+|shakes|gestur\w+|point(s|ing)|indicat\w+|imitat\w+
    |demonstrat(es|ing)|sing(s|ing)|hum(s|ming)|whisper\w+|shout(s|ing)|claps?|snaps|taps|knock(s|ing)
    |clears|silence|applause|noises?|(in|un)(audible|intelligible|clear|decipherable)|indistinct|illegible
    |not?\ clear|can'?t\ read|phonetic|ph|sp|sic|cross-?talk|overlap\w*|interrupt\w+|rings|ringing|tape
    |record(er|ing)|off\ the\ record|break|recess|whereupon|redacted|deleted|omitted|emphasis
    |cont(inued|'?d)?|note|see|ed\.|i\.e)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_INTERJECTION = re.compile(r"[A-Z][\w.]*( [A-Z]\w+)?: ")  # somebody else's, with their label
_PUNCTUATION = re.compile(r" ?[,.;:?!]+")
_MOST_SUPPLIED = 6  # words


def cut_at_notes(passage: Passage, patterns: Sequence[re.Pattern[str]]) -> Iterator[Passage]:
    """Cut a speaker's passage into speech, the notes within it, and what a study's patterns match.

    Parameters
    ----------
    passage : Passage
        The passage, with its brackets.
    patterns : Sequence[re.Pattern[str]]
        What the study asks to drop.

    Yields
    ------
    Passage
        The pieces in order. Those that are not speech have a reason in place of the speaker.
    """
    text = passage.text
    if not patterns and not _MAY_HOLD_ASIDE.search(text):
        yield passage
        return
    cuts = [(*aside.span(), reasons.NOTE) for aside in _ASIDE.finditer(text) if _is_note(aside)]
    for pattern in patterns:
        matches = pattern.finditer(re.sub(r"\s", " ", text))
        cuts += [(*match.span(), reasons.PATTERN) for match in matches if match[0].strip()]
    position = 0
    for start, stop, reason in sorted(cuts):
        if start < position:
            continue
        # The punctuation after a note belongs to the words before it.
        marks = found[0] if (found := _PUNCTUATION.match(text, stop)) else ""
        speech = _with_supplied_words(passage.part(position, start, passage.speaker))
        yield speech._replace(text=speech.text.rstrip() + marks.strip())
        yield passage.part(start, stop, "", reason)
        position = stop + len(marks)
    yield _with_supplied_words(passage.part(position, len(text), passage.speaker))


def _with_supplied_words(speech: Passage) -> Passage:
    """Remove the brackets around the words that an editor supplied. Round ones are the speaker's own."""
    return speech._replace(
        text=_ASIDE.sub(lambda aside: aside[0] if _is_round(aside) else aside[0][1:-1], speech.text)
    )


def _is_round(aside: re.Match[str]) -> bool:
    return aside[0][0] + aside[0][-1] == "()"


def _is_note(aside: re.Match[str]) -> bool:
    words = " ".join(aside[0][1:-1].split())
    is_short = len(words.split()) <= _MOST_SUPPLIED
    before = aside.string[max(aside.start() - 20, 0) : aside.start()].strip()
    after = aside.string[aside.end() : aside.end() + 20].strip()
    stands_alone = (not before or ends_sentence(before)) and not re.match(r"[a-z,'’]", after)
    is_mark = not re.search(r"[^\W\d_]|^\d{4}$", words)  # a time, a footnote's number or a question mark
    is_remark = _INTERJECTION.match(words) or (STAGE_NOTE.search(words) and (is_short or stands_alone))
    if aside["stamp"] or is_mark or is_remark:
        return True
    return not _is_round(aside) and (stands_alone or not is_short or aside[0][0] in "</")
