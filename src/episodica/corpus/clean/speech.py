"""Sorts a file's text by speaker, removes the transcriber's notes, and picks out the narrator."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from episodica.corpus.clean.attribution import NARRATOR, OTHERS
from episodica.corpus.clean.boilerplate import body_rows
from episodica.corpus.clean.narrative import parse_narrative
from episodica.corpus.clean.passages import Passage, ends_sentence, rejoin_hyphenated_words, words_by_speaker
from episodica.corpus.clean.speakers import find_narrator, speakers_called
from episodica.corpus.clean.turns import UNASSIGNED, parse_dialogue
from episodica.corpus.page import Page
from episodica.corpus.settings import CleaningSettings

EVERYONE = "all"

# Curly quotation marks are straightened, or the encoder's vectors would reflect how a file was typed.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")

# OCR often reads one of a pair of square brackets as a round or a curly one.
_ASIDE = re.compile(r"\[[^\[\]]{0,600}\]|[\[({][^\[\](){}]{0,120}[\])}]|<[^<>]{0,60}>|(?<!\S)/[a-z ]{4,20}/")
_STAGE_NOTE = re.compile(
    r"""\b(laugh\w*|chuckl\w+|giggl\w+|paus\w+|sigh(s|ing|ed)?|cough\w*|sneez\w+|cries|crying|weep\w+
    |sob(s|bing)|smil(es|ing)|nod(s|ding)|shrug\w+|shakes|gestur\w+|point(s|ing)|indicat\w+|imitat\w+
    |demonstrat(es|ing)|sing(s|ing)|hum(s|ming)|whisper\w+|shout(s|ing)|claps?|snaps|taps|knock(s|ing)
    |clears|silence|applause|noises?|(in|un)(audible|intelligible|clear|decipherable)|indistinct|illegible
    |not?\ clear|can'?t\ read|phonetic|ph|sp|sic|cross-?talk|overlap\w*|interrupt\w+|rings|ringing|tape
    |record(er|ing)|off\ the\ record|break|recess|whereupon|redacted|deleted|omitted|emphasis
    |cont(inued|'?d)?|note|see|ed\.|i\.e)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_BANNER = re.compile(r"-{5,}[^a-z\n\f-]{1,60}-{5,}")
_INTERJECTION = re.compile(r"[A-Z][\w.]*( [A-Z]\w+)?: ")  # somebody else's, with their label
_MOST_SUPPLIED = 6  # words


class Line(NamedTuple):
    """One line of the narrator's speech, and the page that it is on."""

    page: int
    text: str


@dataclass(frozen=True)
class Speech:
    """A transcript sorted by speaker.

    Attributes
    ----------
    layout : {'labelled', 'quoted', 'unquoted', 'paper'}
        How speakers were told apart. `paper` means that they were not, as in the role-former paper.
    passages : list[Passage]
        All of the text, in order.
    line_width : int
        The characters at which `lines` wraps.
    labels : dict[str, str]
        The speaker of each label as it is written.
    narrator : str
        The speaker who is kept, or "all".
    problem : str
        Why no speech could be kept and what to do about it, or "".
    doubts : tuple[str, ...]
        What a person should check.
    """

    layout: Literal["labelled", "quoted", "unquoted", "paper"]
    passages: list[Passage]
    line_width: int
    labels: dict[str, str] = field(default_factory=dict)
    narrator: str = ""
    problem: str = ""
    doubts: tuple[str, ...] = ()

    @property
    def speakers(self) -> Counter[str]:
        """How many words each speaker says."""
        return +words_by_speaker(passage for passage in self.passages if passage.speaker)

    def is_kept(self, passage: Passage) -> bool:
        """Tell whether a passage is part of the narrator's speech.

        Parameters
        ----------
        passage : Passage
            One of `passages`.

        Returns
        -------
        bool
            True if it is kept.
        """
        return bool(passage.speaker) and self.narrator in {passage.speaker, EVERYONE}

    def lines(self) -> list[Line]:
        """Wrap the narrator's speech into lines.

        Returns
        -------
        list[Line]
            The lines, none of which crosses a page or a turn.
        """
        line = re.compile(rf"\S(?:.{{0,{self.line_width - 2}}}\S)?(?!\S)|\S{{{self.line_width}}}")
        return [
            Line(page, text)
            for passage in filter(self.is_kept, self.passages)
            for page, part in enumerate(passage.text.split("\f"), passage.page)
            for text in line.findall(" ".join(part.split()))
        ]


def find_speech(
    pages: Sequence[Page], speaker: str = "", settings: CleaningSettings | None = None, *, person: str = ""
) -> Speech:
    """Sort a transcript's text by speaker, and choose whose speech to keep.

    Parameters
    ----------
    pages : Sequence[Page]
        The pages from `read_pages`.
    speaker : str, optional
        The label to keep, or "all" for everybody. By default the narrator is found.
    settings : CleaningSettings, optional
        The cleaning mode and the line width.
    person : str, optional
        The narrator's name. If a label fits it, that speaker is the narrator.

    Returns
    -------
    Speech
        The sorted text. Check its `problem` and `doubts`.
    """
    settings = settings or CleaningSettings()
    if settings.mode == "paper":
        rows = [(number, row) for number, page in enumerate(pages, 1) for row in page.text.split("\n")]
        passages = [Passage(EVERYONE, number, row) for number, row in rows if row.strip()]
        # A printed line stays whole. Only a paragraph that was saved as one line is wrapped.
        longest = max((len(passage.text.strip()) for passage in passages), default=0)
        width = settings.line_width * (2 if longest <= 2 * settings.line_width else 1)
        speech, speaker = Speech("paper", passages, width), EVERYONE
    else:
        speech = _by_speaker(pages, settings.line_width)
    if not speech.speakers:
        has_text = any(page.text.strip() for page in pages)
        return replace(speech, problem="it has no speech." if has_text else "its pages are blank.")
    return _with_named(speech, speaker) if speaker else _with_narrator(speech, person)


def _by_speaker(pages: Sequence[Page], width: int) -> Speech:
    rows = body_rows([page.text for page in pages])
    if talk := parse_dialogue(rows):
        speech = Speech("labelled", talk.passages, width, talk.speakers)
    else:
        passages, is_quoted = parse_narrative(rows)
        speech = Speech("quoted" if is_quoted else "unquoted", passages, width)
    cleaned = (
        passage._replace(text=_without_stage_notes(passage.text).translate(_STRAIGHT).rstrip())
        for passage in rejoin_hyphenated_words(speech.passages)
    )
    return replace(speech, passages=[passage for passage in cleaned if re.search(r"\w", passage.text)])


def _with_named(speech: Speech, name: str) -> Speech:
    if name.lower() == EVERYONE:
        return replace(speech, narrator=EVERYONE)
    if len(found := _called(name, speech)) == 1:
        return replace(speech, narrator=found[0])
    if speech.layout != "labelled" and any(name.lower() in p.text.lower() for p in speech.passages):
        return _with_narrator(speech)  # a narrative has no label to match a person's name with
    cause = f"{name!r} could be more than one speaker" if found else f"no speaker is called {name!r}"
    return _unresolved(speech, cause)


def _called(name: str, speech: Speech) -> list[str]:
    speakers = speech.speakers
    return [s for s in speakers_called(name, {s: s for s in speakers} | speech.labels) if s in speakers]


def _with_narrator(speech: Speech, person: str = "") -> Speech:
    narrator = NARRATOR
    if speech.layout == "labelled":
        narrator = find_narrator([p for p in speech.passages if p.speaker not in {"", UNASSIGNED}])
        if person and len(called := _called(person, speech)) == 1:
            narrator = called[0]
    if narrator not in speech.speakers:
        return _unresolved(
            speech, "the narrator cannot be told" if speech.layout == "labelled" else "nobody is quoted"
        )
    speech = replace(speech, narrator=narrator)
    return replace(speech, doubts=(*speech.doubts, *_doubts(speech)))


def _unresolved(speech: Speech, cause: str) -> Speech:
    found = ", ".join(f"{name} ({words:,} words)" for name, words in speech.speakers.most_common(12))
    return replace(speech, problem=f"{cause}. The speakers found are {found}. Name one as the speaker.")


def _doubts(speech: Speech) -> Iterator[str]:
    words = speech.speakers
    own = words.pop(speech.narrator)
    if (astray := words.pop(UNASSIGNED, 0)) > own / 50:
        yield f"{astray:,} words are dropped because their labels stand apart from them. A PDF may do better."
    if speech.layout == "unquoted":
        yield 'It has no labels and few quotation marks, so every "I" is taken for the narrator.'
    elif speech.layout == "quoted" and 3 * words[OTHERS] > own:
        yield "Other people are quoted at length too."
    elif speech.layout == "labelled" and words and 2 * max(words.values()) > own:
        other, count = words.most_common(1)[0]
        yield f"{other} says {count:,} words, against the narrator's {own:,}."


def _without_stage_notes(text: str) -> str:
    """Remove notes such as "[laughs]", and keep the words that an editor supplied in a sentence."""
    text = _BANNER.sub("\0", text)
    text = _ASIDE.sub(_kept_text, _ASIDE.sub(_kept_text, text))  # one may hold another
    return re.sub(r"[ \n]*\0 ?(?=[,.;:?!])", "", text).replace("\0", " ")


def _kept_text(aside: re.Match[str]) -> str:
    inside = aside[0][1:-1]
    words = " ".join(inside.split())
    is_short = len(words.split()) <= _MOST_SUPPLIED
    before = aside.string[max(aside.start() - 20, 0) : aside.start()].strip()
    after = aside.string[aside.end() : aside.end() + 20].strip()
    stands_alone = (not before or ends_sentence(before)) and not re.match(r"[a-z,'’]", after)
    is_mark = not re.search(r"[^\W\d_]|^\d{4}$", words)  # a time, a footnote's number or a question mark
    is_note = (
        is_mark or _INTERJECTION.match(words) or (_STAGE_NOTE.search(words) and (is_short or stands_alone))
    )
    if aside[0][0] + aside[0][-1] == "()" and not is_note:
        return aside[0]
    if is_note or stands_alone or not is_short or aside[0][0] in "</":
        return "\f" * inside.count("\f") + "\0"
    return inside
