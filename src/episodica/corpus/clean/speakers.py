"""Decides which labels stand for the same person, and which person is the narrator."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, pairwise

from rapidfuzz.distance import OSA, LCSseq

from episodica.corpus.clean.labels import Label, label_key
from episodica.corpus.clean.passages import Passage, words_by_speaker

_TITLES = {"MR", "MRS", "MS", "MISS", "DR", "REV", "PROF", "SISTER", "AUNT", "UNCLE"}
_SUFFIXES = {"JR", "SR", "II", "III"}
_LOOKALIKES = str.maketrans("0QD1L584", "OOOIISBA")
_ASKS = re.compile(r"Q|QUESTION|INT|INTERVIEWER\d?|MODERATOR|RESEARCHER|I")
_ANSWERS = re.compile(r"A|ANSWER|NARRATOR|INTERVIEWEE|RESPONDENT|INFORMANT|PARTICIPANT|SUBJECT|(THE)?WITNESS")
# A question that is put to somebody, and not a tag such as "you see?"
_QUESTION = re.compile(
    r"(?:^|(?<=[.?!,] ))(?:(?:and|so|but|now|well) )?(?:(?:wh(?:at|en|ere|o|om|ose|y|ich)|how)\b[^.?!]*\?"
    r"|(?:d(?:id|o|oes)|w(?:as|ere|ould|ill)|is|are|ha(?:d|ve|s)|c(?:an|ould))(?: [^\s.?!]+){3,}\?"
    r"|(?:please )?(?:tell (?:me|us)|describe|talk about)\b[^.?!]*)",
    re.IGNORECASE,
)
_TAG = re.compile(r"\b(you (see|know|understand)|see|right|eh|okay)\?\W*$", re.IGNORECASE)
_MOST_SPEAKERS = 40  # a label is compared with at most this many others
_CLEAR_LEAD = 1.5  # the narrator says at least this many times the next speaker's words


def merge_labels(labels: Sequence[Label]) -> dict[str, str]:
    """Merge the labels that are one person's: a name, its initials, and misreadings of them.

    Parameters
    ----------
    labels : Sequence[Label]
        The label of each turn, in order.

    Returns
    -------
    dict[str, str]
        The speaker of each label's key. A speaker is called by their commonest label.
    """
    counts = Counter(label.key for label in labels)
    names = {label_key(name): name for name, _ in reversed(Counter(x.name for x in labels).most_common())}
    replies = Counter(frozenset((a.key, b.key)) for a, b in pairwise(labels) if not b.continued)
    # Initials that a full name introduces are somebody's own, however like another's they are.
    first = [names[key] for key in islice(counts, _MOST_SPEAKERS)]
    introduced = {key: {name for name in first if _abbreviates(names[key], name)} for key in counts}
    speakers: dict[str, str] = {}
    for key, count in counts.most_common():
        # People answer each other, but nobody answers themselves.
        others = [
            other
            for other in islice(dict.fromkeys(speakers.values()), _MOST_SPEAKERS)
            if replies[frozenset((key, other))] <= max(count / 2, names[other] in introduced[key])
            or names[key] in introduced[other]
        ]
        same = [o for o in others if (introduced[key] | {names[key]}) & (introduced[o] | {names[o]})]
        misread = (other for other in others if _misreads(names[key], names[other]))
        same = same or [other for other in misread if not (introduced[key] and _distance(key, other))]
        speakers[key] = min(
            same, key=lambda o: (replies[frozenset((key, o))], _distance(key, o)), default=key
        )
    return {key: names[speaker] for key, speaker in speakers.items()}


def speakers_called(name: str, speakers: dict[str, str]) -> Collection[str]:
    """Find the speakers whom a user may mean by a name or label.

    Parameters
    ----------
    name : str
        What the user wrote.
    speakers : dict[str, str]
        The speaker of each label.

    Returns
    -------
    Collection[str]
        The exact match if there is one, and otherwise those whose names abbreviate it or that it abbreviates.
    """
    exact = {speaker for label, speaker in speakers.items() if label_key(label) == label_key(name)}
    return exact or {
        s for label, s in speakers.items() if _abbreviates(name, label) or _abbreviates(label, name)
    }


def find_narrator(passages: Sequence[Passage]) -> str:
    """Return whoever clearly says the most among those who do not ask the questions, or "" if none."""
    words = words_by_speaker(passages)
    # A cover sheet's "Interviewee:" is no speaker.
    answering = [s for s in words if _ANSWERS.fullmatch(label_key(s)) and 10 * words[s] > words.total()]
    if len(answering) == 1:
        return answering[0]
    candidates = [speaker for speaker, _ in words.most_common() if not names_interviewer(speaker)]
    turns, asking = turns_and_questions(passages)
    if tellers := [speaker for speaker in candidates if asking[speaker] < 0.4 * turns[speaker]]:
        teller, talker = tellers[0], candidates[0]
        # A passer-by asks nothing either, but does not answer turn after turn.
        if 3 * words[teller] > words[talker] or (turns[teller] > turns[talker] / 2 and asking[talker] > 1):
            candidates = tellers
    leads = len(candidates) == 1 or (
        candidates and words[candidates[0]] >= _CLEAR_LEAD * words[candidates[1]]
    )
    return candidates[0] if leads else ""


def names_interviewer(label: str) -> bool:
    """Return whether a label, such as "Q", says that its speaker asks the questions."""
    return bool(_ASKS.fullmatch(label_key(label)))


def turns_and_questions(passages: Sequence[Passage]) -> tuple[Counter[str], Counter[str]]:
    """Count each speaker's turns, and those of them that end by asking something."""
    turns: Counter[str] = Counter()
    asking: Counter[str] = Counter()
    for speaker, parts in groupby((p for p in passages if p.speaker), lambda passage: passage.speaker):
        text = " ".join(part.text for part in parts)
        turns[speaker] += 1
        is_short_question = len(text) < 80 and "?" in text and not _TAG.search(text)
        asking[speaker] += is_short_question or any(len(text) - q.end() < 60 for q in questions(text))
    return turns, asking


def questions(text: str) -> Iterator[re.Match[str]]:
    """Find the questions and prompts that a text puts to somebody."""
    return _QUESTION.finditer(text)


@lru_cache(4096)
def _parts(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’]", "", name.upper())))


def _abbreviates(short: str, full: str) -> bool:
    """Return whether `short` is the initials of the name `full`, or a part of it."""
    own, whole = ([p for p in _parts(name) if p not in _TITLES | _SUFFIXES] for name in (short, full))
    if not own or not whole or label_key(short) == label_key(full) or _are_told_apart(short, full):
        return False
    initials, letters = "".join(part[0] for part in whole), "".join(own)
    if len(whole) > 1 and 2 <= len(letters) <= 4 and max(map(len, whole)) > 2:
        has_ends = (letters[0], letters[-1]) == (initials[0], initials[-1])
        if has_ends and LCSseq.similarity(letters, initials) == min(len(letters), len(initials)):
            return True
    return len(own[-1]) > 2 and set(own) <= set(whole) and len(_parts(short)) <= len(_parts(full)) + 1


def _misreads(rare: str, usual: str) -> bool:
    key, other = label_key(rare), label_key(usual)
    if _are_told_apart(rare, usual):
        return False
    if len(other) == 1:
        return other.translate(_LOOKALIKES) in key.translate(_LOOKALIKES) and len(key) <= 2
    return _distance(key, other) <= max(1, len(other) // 5)


def _distance(key: str, other: str) -> int:
    return OSA.distance(key.translate(_LOOKALIKES), other.translate(_LOOKALIKES))


def _are_told_apart(name: str, other: str) -> bool:
    """Return whether two names differ on purpose, like Mr. and Mrs. Long or Speakers 1 and 2."""
    marks = [
        {part for part in _parts(text) if part in _TITLES | _SUFFIXES}
        | set(re.findall(r"(?<=[A-Za-z]{4})[ #_]*(\d+| [A-Z])$|^[PSRI](\d+)$", text))
        for text in (name, other)
    ]
    return all(marks) and marks[0] != marks[1]
