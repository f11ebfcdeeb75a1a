"""Finds the quoted speech in prose whose quotation marks are often missing or misplaced.

Each mark may open a quotation, close one, or be noise, at a cost that depends on the spaces around it.
Dynamic programming finds the cheapest interpretation. A second pass also weighs the words, by whether the
first pass found them more often inside or outside quotations in this file.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

_DOUBLE = re.compile(r"[\"“”„«»]|''")
_SINGLE = re.compile(r"(?<!\S)['‘](?=[A-Z])|(?<=[,.] )‘|(?<=[,.?!])['’](?!\w)")
SELF = re.compile(r"\b(?:I|Ah|Ise|[Mm]y|[Mm]ah|me|myself|[Ww]e|[Oo]ur|us)\b")
_MISREAD_OPENING = re.compile(r"['‘*®]+ ?[A-Z]")
_WORD = re.compile(r"[\w'’]+")
_DEPTHS = (0, 1, 2)  # the writer's prose, speech, and speech quoted within speech
_MISSHAPEN, _IGNORED, _NESTED = 3.0, 2.5, 1.0
_UNOPENED, _UNOPENED_IN_SPEECH = 4.0, 1.5
_MOST_EVIDENCE = 6.0


class Span(NamedTuple):
    """The characters of a paragraph from `start` to `stop`, and whether they are quoted speech."""

    start: int
    stop: int
    quoted: bool


def quotation_spans(paragraphs: Sequence[str]) -> list[list[Span]]:
    """Split each paragraph into the writer's prose and quoted speech.

    Parameters
    ----------
    paragraphs : Sequence[str]
        The text of each paragraph.

    Returns
    -------
    list[list[Span]]
        Each paragraph's spans. The quotation marks themselves are in none.
    """
    marks = max(_DOUBLE, _SINGLE, key=lambda marks: sum(bool(marks.match(text)) for text in paragraphs))
    first = _read(paragraphs, marks, lambda _: 0)
    return _read(paragraphs, marks, _evidence_of_speech(paragraphs, first))


def is_left_open(text: str, parts: list[Span]) -> bool:
    """Return whether a paragraph ends inside a quotation, given its spans."""
    return bool(parts) and parts[-1].quoted and not text[parts[-1].stop :].strip()


def _read(
    paragraphs: Sequence[str], marks: re.Pattern[str], evidence: Callable[[str], float]
) -> list[list[Span]]:
    read: list[list[Span]] = []
    in_speech = False
    for text in paragraphs:
        read.append(_most_likely_spans(text, list(marks.finditer(text)), in_speech, evidence))
        in_speech = is_left_open(text, read[-1])
    return read


def _most_likely_spans(
    text: str, marks: list[re.Match[str]], in_speech: bool, evidence: Callable[[str], float]
) -> list[Span]:
    spans = list(zip([0, *(m.end() for m in marks)], [*(m.start() for m in marks), len(text)], strict=True))
    unopened = _UNOPENED_IN_SPEECH if in_speech else _UNOPENED
    if marks and not marks[0].start():
        unopened = math.inf
    elif _MISREAD_OPENING.match(text):
        unopened = -_NESTED
    best: list[tuple[float, tuple[int, ...]]] = [(0, (0,)), (unopened, (1,)), (math.inf, (2,))]
    for mark, (start, stop) in zip([None, *marks], spans, strict=True):
        if mark:
            shape = _shape(text, mark)
            steps = [
                min((cost + _step_cost(path[-1], depth, shape), path) for cost, path in best)
                for depth in _DEPTHS
            ]
            best = [(cost, (*path, depth)) for depth, (cost, path) in zip(_DEPTHS, steps, strict=True)]
        speech = evidence(text[start:stop])
        best = [(cost - (speech if path[-1] else 0), path) for cost, path in best]
    parts: list[Span] = []
    for (start, stop), depth in zip(spans, min(best)[1], strict=True):
        if parts and parts[-1].quoted == bool(depth):
            start = parts.pop().start
        parts.append(Span(start, stop, bool(depth)))
    return [part for part in parts if _WORD.search(text, part.start, part.stop)]


def _shape(text: str, mark: re.Match[str]) -> int:
    """Return +1 for what looks like an opening mark, -1 for a closing one, and 0 if it could be either."""
    before, after = text[max(mark.start() - 1, 0) : mark.start()], text[mark.end() : mark.end() + 1]
    if not before or not after or mark[0] in "«»":
        return 1 if not before or mark[0] == "«" else -1
    return (before.isspace() or before in "([") - (after.isspace() or after in ",.;:)]?!")


def _step_cost(depth: int, next_depth: int, shape: int) -> float:
    step = next_depth - depth
    if abs(step) > 1:
        return _IGNORED if step < 0 and shape < 0 else math.inf
    if not step:
        return _IGNORED
    return _MISSHAPEN * (step * shape < 0) + _NESTED * (next_depth == 2)


def _may_be_unmarked_speech(text: str) -> bool:
    words = len(text.split())
    return words > 40 and len(SELF.findall(text)) > 0.03 * words


def _evidence_of_speech(paragraphs: Sequence[str], read: list[list[Span]]) -> Callable[[str], float]:
    """Build a naive Bayes score for speech. It is damped and capped, as words are not independent."""
    prose: Counter[str] = Counter()
    speech: Counter[str] = Counter()
    for text, parts in zip(paragraphs, read, strict=True):
        for part in parts:
            words = _WORD.findall(text[part.start : part.stop].lower())
            if part.quoted:
                speech.update(words)
            elif not (speech and _may_be_unmarked_speech(text[part.start : part.stop])):
                prose.update(words)
    both = speech + prose
    total, spoken, written = both.total(), speech.total(), prose.total()

    def log_rate(count: int, of: int, word: str) -> float:
        return math.log((count + 100 * both[word] / total) / (of + 100))

    common = [word for word, count in both.items() if count >= 4 and min(spoken, written) >= 20]
    odds = {w: log_rate(speech[w], spoken, w) - log_rate(prose[w], written, w) for w in common}

    def evidence(text: str) -> float:
        weight = 0.35 * sum(odds.get(word, 0) for word in _WORD.findall(text.lower()))
        return max(-_MOST_EVIDENCE, min(_MOST_EVIDENCE, weight))

    return evidence
