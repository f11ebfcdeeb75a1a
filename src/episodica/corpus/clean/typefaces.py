"""Tells the interviewer from the narrator by bold or italic type, alone or together with labels."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from episodica.corpus.clean import reasons
from episodica.corpus.clean.attribution import NARRATOR
from episodica.corpus.clean.headings import closes_interview, is_heading
from episodica.corpus.clean.narrative import is_prose
from episodica.corpus.clean.passages import Row, ends_sentence, join, paragraphs_of, wrap_width
from episodica.corpus.clean.speakers import questions
from episodica.corpus.page import BOLD, BOLD_ITALIC, ITALIC, PLAIN

INTERVIEWER = "interviewer"

_TYPES = {"bold": BOLD + BOLD_ITALIC, "italic": ITALIC + BOLD_ITALIC}
_CANDIDATES = [*_TYPES.values(), BOLD + ITALIC + BOLD_ITALIC, PLAIN]
_LONGEST_EMPHASIS = 7  # words


class _Run(NamedTuple):
    """Consecutive words that are all in a certain type, or all not, as the pieces of their rows.

    Attributes
    ----------
    is_marked : bool
        Whether they are in the type.
    fills_rows : bool
        Whether they have their first and last rows to themselves.
    ends_within_a_row : bool
        Whether other words follow them in their last row.
    """

    is_marked: bool
    rows: list[Row]
    fills_rows: bool
    ends_within_a_row: bool = False

    @property
    def text(self) -> str:
        return " ".join(row.text for row in self.rows)


def interviewer_styles(rows: list[Row], setting: str) -> str:
    """Return the letters of `Page.styles` in which the interviewer's words are set, or "" if none.

    Parameters
    ----------
    rows : list[Row]
        The body rows of the whole file.
    setting : str
        The setting `interviewer_type`. Under `auto`, a type is the interviewer's if it asks the questions.
    """
    present = set("".join(row.styles for row in rows))
    if setting != "auto" or not present - {PLAIN}:
        return styles if present & set(styles := _TYPES.get(setting, "")) else ""
    scores = {styles: _questions_in_type(rows, styles) for styles in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ""


def sort_by_type(rows: list[Row], styles: str, self_word: re.Pattern[str]) -> list[Row]:
    """Sort the rows of a transcript that has no labels by the type in which they are set.

    Parameters
    ----------
    rows : list[Row]
        The body rows of the whole file.
    styles : str
        The interviewer's styles.
    self_word : re.Pattern[str]
        Finds the words by which people speak of themselves.

    Returns
    -------
    list[Row]
        The rows, each with `INTERVIEWER` or `NARRATOR` as its speaker, or with the reason why it has none.
    """
    body, headings = [], []
    after_sentence = True
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        if is_heading(row, below, False) and not closes_interview(row, after_sentence):
            headings.append(row._replace(reason=reasons.HEADING))
        else:
            body.append(row)
            after_sentence = ends_sentence(row.text)
    turns = [
        row._replace(speaker=INTERVIEWER if run.is_marked else NARRATOR)
        for run in _turns(body, styles)
        for row in run.rows
    ]
    start = _start(turns, self_word)
    front = [row._replace(speaker="", reason=reasons.FRONT_MATTER) for row in turns[:start]]
    return [*front, *_with_end_matter(turns[start:]), *headings]


def corrected_by_type(rows: list[Row], styles: str) -> list[Row] | None:
    """Mend a labelled transcript where a label is missing or out of place, as the type shows.

    Parameters
    ----------
    rows : list[Row]
        The rows, sorted by their labels.
    styles : str
        The interviewer's styles.

    Returns
    -------
    list[Row] or None
        The mended rows, or None if there are too few labels for the turns that the type shows.
    """
    spoken = [row for row in rows if row.speaker]
    runs = list(_turns(spoken, styles))
    marked: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for run in runs:
        for row in run.rows:
            (marked if run.is_marked else plain)[row.speaker] += len(row.text.split())
    askers = [speaker for speaker, words in marked.most_common() if words > plain[speaker]]
    tellers = [speaker for speaker, _ in plain.most_common() if speaker not in askers]
    labelled_turns = sum(1 for _ in groupby(row.speaker for row in spoken))
    if not tellers or (labelled_turns < len(runs) / 3 and len(marked + plain) > 1):
        return None
    if not askers and len(tellers) > 1:
        return rows  # the interviewer is in plain type too, so the other type marks something else
    teller, mended = tellers[0], []
    for run in runs:
        for row in run.rows:
            if run.is_marked:
                speaker = row.speaker if row.speaker in askers else [*askers, INTERVIEWER][0]
            elif row.speaker in askers and not _is_answer(run, row.speaker):
                speaker = row.speaker
            else:
                speaker = teller = teller if row.speaker in askers else row.speaker
            mended.append(row._replace(speaker=speaker))
    # Each speaker's words stay in order with the front and end matter around them.
    return sorted([*mended, *(row for row in rows if not row.speaker)], key=lambda row: row.position)


def _is_answer(run: _Run, asker: str) -> bool:
    """Return whether plain type under the interviewer's label is an answer, and not a lapse or a title."""
    own = [row for row in run.rows if row.speaker == asker]
    is_whole = run.fills_rows or len(own) < len(run.rows)
    return is_whole and not own[-1].text.endswith("?")


def _questions_in_type(rows: list[Row], styles: str) -> int:
    """Count the turns in a type that ask something, or return 0 if that is not what the type is for."""
    runs = [run for run in _turns(rows, styles) if len(run.text.split()) > 1]
    marked, others = ([run.text for run in runs if run.is_marked == kind] for kind in (True, False))
    # A narrator's own sentence may hold a question that she once heard, in italics.
    asking = sum(_asks(run.text) for run in runs if run.is_marked and not run.ends_within_a_row)
    rates = [
        sum(text.count("?") for text in texts) / (sum(map(len, texts)) + 1) for texts in (marked, others)
    ]
    is_shorter = styles != PLAIN or sum(map(len, marked)) < sum(map(len, others))
    return asking if asking >= max(2, len(marked) / 4) and rates[0] >= 2 * rates[1] and is_shorter else 0


def _asks(text: str) -> bool:
    return "?" in text or any(questions(text)) or bool(re.match(r"(?i)(wh\w+|how|did|were) .*\byou", text))


def _turns(rows: list[Row], styles: str) -> Iterator[_Run]:
    """Yield the runs in and out of the interviewer's type. A few stressed words do not count as in it."""

    def is_turn(run: _Run) -> bool:
        words = len(run.text.split())
        is_sentence = not run.text[0].islower() or words > 3 or ends_sentence(run.text)
        return run.is_marked and (
            (run.fills_rows and is_sentence) or (words > 1 and "?" in run.text) or words > _LONGEST_EMPHASIS
        )

    last_words = {row.position: row.text.split()[-1] for row in rows}
    for is_marked, group in groupby(_runs(rows, styles), is_turn):
        runs = list(group)
        pieces = (row for run in runs for row in run.rows)
        whole = [_rejoined(list(row)) for _, row in groupby(pieces, lambda row: (row.position, row.speaker))]
        goes_on = whole[-1].text.split()[-1] != last_words[whole[-1].position]
        yield _Run(is_marked, whole, runs[0].fills_rows or runs[-1].fills_rows, goes_on)


def _runs(rows: list[Row], styles: str) -> Iterator[_Run]:
    pieces = (piece for row in rows for piece in _pieces(row, styles))
    for is_marked, group in groupby(pieces, lambda piece: piece[0]):
        run = list(group)
        yield _Run(is_marked, [row for _, row, _ in run], run[0][2] and run[-1][2])


def _pieces(row: Row, styles: str) -> Iterator[tuple[bool, Row, bool]]:
    """Cut a row where it enters or leaves a type. Yield whether each piece is in it, and is the whole row."""
    marks = [letter in styles for letter in row.styles or PLAIN]
    if len(set(marks)) == 1:
        yield marks[0], row, True
        return
    words = zip(re.finditer(r"\S+", row.text), marks, strict=False)
    for is_marked, group in groupby(words, lambda word: word[1]):
        run = [word for word, _ in group]
        yield is_marked, row.part(run[0].start(), run[-1].end()), False


def _rejoined(pieces: list[Row]) -> Row:
    text, styles = " ".join(row.text for row in pieces), "".join(row.styles for row in pieces)
    return pieces[0]._replace(text=text, styles=styles)


def _start(rows: list[Row], self_word: re.Pattern[str]) -> int:
    """Count the rows of front matter. The narrator may speak for a while before the first question."""
    asked = (index for index, row in enumerate(rows) if row.speaker == INTERVIEWER and _asks(row.text))
    first = start = next(asked, 0)
    for page, group in groupby(reversed(rows[:first]), lambda row: row.page):
        on_page = list(group)[::-1]
        text = " ".join(row.text for row in on_page)
        if page < rows[first].page and len(self_word.findall(text)) < 0.025 * len(text.split()):
            return start
        for _, turn in groupby(reversed(on_page), lambda row: row.speaker):
            for paragraph in reversed(paragraphs_of(list(turn)[::-1], wrap_width(rows))):
                said = join(paragraph).text
                opens_question = start == first and paragraph[0].speaker == INTERVIEWER
                if not (is_prose(said) or self_word.search(said) or opens_question):
                    return start
                start -= len(paragraph)
    return start


def _with_end_matter(rows: list[Row]) -> Iterator[Row]:
    """Drop what follows a closing line, up to the next question."""
    is_over, after_sentence = False, True
    for row in rows:
        resumes = row.speaker == INTERVIEWER and _asks(row.text)
        is_over = closes_interview(row, after_sentence) or (is_over and not resumes)
        yield row._replace(speaker="", reason=reasons.END_MATTER) if is_over else row
        after_sentence = ends_sentence(row.text)
