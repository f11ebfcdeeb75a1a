"""Finds the speaker labels, such as "Q:" or "MR. LONG:", with which rows open."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from episodica.corpus.clean.notes import STAGE_NOTE
from episodica.corpus.clean.passages import Row, ends_sentence, is_title
from episodica.corpus.clean.times import TIME

_TOKEN = r"[^\W_][\w.'’&-]{0,24}"
_NAME = rf"[*_|‘'.]{{0,2}}(?P<name>{_TOKEN}(?:(?:,(?= [A-Z]))? (?:{_TOKEN}|#\d)){{0,4}}?)"
_CONTINUED = r"(?P<continued>,? ?[(\[{] ?[Cc][Oo0][Nn][^)\]}:\t]{0,10}[)\]}]?| cont(?:inued|['’.]{0,2}d?\.?))"
_ASIDE = rf"(?:{_CONTINUED}| ?[(\[][^)\]]{{1,30}}[)\]])?(?:(?:\s+|\s*[-–|] )(?:{TIME.pattern}))?"
_STYLES = {
    "colon": re.compile(rf"{_NAME}{_ASIDE}\s?[:：](?!\d\d|//)[*_]*\s*"),
    "brackets": re.compile(rf"\[{_NAME}\](?P<continued>)(?:\s*(?:{TIME.pattern}))?(?::\s*|\s+(?![a-z])|$)"),
    "parentheses": re.compile(rf"\({_NAME}\)(?P<continued>):?\s+(?![a-z])"),
    "full stop": re.compile(r"(?P<name>(?:(?i:mrs?|ms|dr)\. )?[A-Z][A-Z'’-]+)(?P<continued>)\.[-–— ]+(?=\S)"),
    "letter": re.compile(r"(?P<name>[QA])(?P<continued>)(?:[.,;)]\s*|\t|\s\s+| ?[-–—] | (?=[A-Z]))"),
    "alone": re.compile(rf"{_NAME}{_ASIDE}(?<![.?!])$"),
    "column": re.compile(rf"{_NAME}{_ASIDE}(?<![.?!])(?:\t|\s\s+| [-–—] )\s*"),
    "capitals": re.compile(r"(?P<name>(?:M[RS]S?\. )?[A-Z][A-Z'’-]+)(?P<continued>) (?=\W?[A-Z\d\[])"),
}
_ANY_LABEL = re.compile(
    rf"\W{{0,2}}(?P<name>\S{{1,20}}?(?: \S{{1,2}}?)??){_CONTINUED}?(?P<end>\s?[:;.,]*\t| ?[:;]+|[.,]? )\s*"
)
_RUN_IN = re.compile(
    r"(?:(?<=[.?!\]\"”,:;\d/—…-])|(?<=[.?!]\))|(?<=\s\s))\s*"
    r"(?P<name>(?:(?i:mrs?|ms|dr|rev)\. )?[A-Z][\w'’]*(?: [A-Z](?:\.|(?:-?[\w'’])*)){0,2}):(?!\S)"
)
_TIMED = re.compile(rf"\s(?:{TIME.pattern})$")
_CONTINUES = re.compile(_CONTINUED)
_PERSONAL = re.compile(r"[A-Z]{2}$|(?i:mrs?|ms|miss|dr)\b")  # RE may be initials, and Mr. Race a name
_FIELD = re.compile(
    r"(.* )?(date[sd]?|place|location|address|time|title|subject|topics?|project|collection|tape|side|session"
    r"|occupation|born|birth|age|race|sex|notes?|source|length|duration|number|no|name|by|transcriber|editor"
    r"|writer|reviser|abstract|summary|keywords|copyright|citation|restrictions?|appearances|present|re|with)"
    r"|(date|place|name|number) of .*",
    re.IGNORECASE,
)


class Label(NamedTuple):
    """A speaker's label at the start of a row.

    Attributes
    ----------
    name : str
        The label as it is written, without its colon.
    end : int
        Where the speech starts in the row.
    continued : bool
        Whether it may only repeat the previous label, as at the top of a new page.
    is_field : bool
        Whether it is a field of a cover sheet, such as "Date of birth", and not a speaker.
    """

    name: str
    end: int
    continued: bool = False
    is_field: bool = False

    @property
    def key(self) -> str:
        """Its name in the form in which labels are compared."""
        return label_key(self.name)


def label_key(name: str) -> str:
    """Reduce a label's name to its letters and digits, in upper case."""
    return re.sub(r"[\W_]", "", name).upper()


def find_labels(rows: list[Row]) -> list[Label | None]:
    """Find each row's speaker label, in the style that the file uses most.

    Parameters
    ----------
    rows : list[Row]
        The body rows of the whole file.

    Returns
    -------
    list[Label | None]
        A label for each row, or None where it has none.
    """
    styles = {style: _with_fields([_label(row, style) for row in rows], rows) for style in _STYLES}
    styles["colon"] = [
        label and _with_continuation_mark(label, rows[at : at + 2])
        for at, label in enumerate(styles["colon"])
    ]
    recurring = {style: _recurring(labels, 2 if style == "colon" else 3) for style, labels in styles.items()}
    recurring["letter"] = recurring["letter"] if len(recurring["letter"]) == 2 else Counter()
    for style in ("brackets", "parentheses", "full stop"):  # "[Laughter]" and "OK." recur too
        if len(recurring[style]) < 2 or any(map(STAGE_NOTE.search, recurring[style])):
            recurring[style] = Counter()
    # Court transcripts name most speakers, but give Q and A to an examination.
    usual = max(_STYLES, key=lambda style: recurring[style].total())
    known = recurring[usual] + recurring["letter"]
    margin = _text_margin(rows, styles[usual])
    labels = []
    for index, row in enumerate(rows):
        opens = not index or row.spaced or ends_sentence(rows[index - 1].text)
        in_margin = margin is not None and row.indent < margin[row.page]
        found = (styles[style][index] for style in ("colon", usual, "letter"))
        label = next((label for label in found if label and label.key in known), None)
        if margin is None or in_margin:
            label = label or _one_off_label(row, styles["colon"][index], opens or in_margin or not known)
            if in_margin or _TIMED.search(row.text) or (usual == "brackets" and "]:" in row.text):
                label = label or styles[usual][index]
            label = label or _misread_label(row, known, in_margin, opens)
        labels.append(label and label._replace(continued=label.continued or rows[index - 1].page < row.page))
    return labels


def split_at_labels(rows: list[Row]) -> Iterator[Row]:
    """Split the rows in which an export has run several turns, or several labels, together."""
    opening = [_label(row, "colon") for row in rows]
    inside = [
        list(_RUN_IN.finditer(row.text, label.end - 1 if label else 0)) if ":" in row.text else []
        for row, label in zip(rows, opening, strict=True)
    ]
    uses = Counter(label.name for label in opening if label)
    uses.update(match["name"] for matches in inside for match in matches)
    known = {name for name, count in uses.items() if count > 2 and not _names_a_field(name)}
    for row, matches in zip(rows, inside, strict=True):
        cuts = [
            match.start("name")
            for match in matches
            if known & {match["name"], "".join(word[0] for word in match["name"].split())}
        ]
        for start, stop in pairwise([0, *cuts, len(row.text)]):
            yield row.part(start, stop) if cuts else row


def _names_a_field(name: str) -> bool:
    return bool(_FIELD.fullmatch(name.rstrip("."))) and not _PERSONAL.match(name)


def _with_fields(labels: list[Label | None], rows: list[Row]) -> list[Label | None]:
    """Mark the fields of a form. A name such as "Subject" is a speaker's if it answers turn after turn."""
    found = [(label, index) for index, label in enumerate(labels) if label]
    fields = {label.name for label, _ in found if _names_a_field(label.name)}
    answers = Counter(
        label.name
        for (before, _), (label, index) in pairwise(found)
        if label.name in fields and before.name not in fields and ends_sentence(rows[index - 1].text)
    )
    uses = Counter(label.name for label, _ in found)
    fields -= {name for name, count in answers.items() if count > 1 and uses[name] > len(found) / 5}
    return [label._replace(is_field=True) if label and label.name in fields else label for label in labels]


def _with_continuation_mark(label: Label, rows: list[Row]) -> Label:
    """Mark a label as continued if "(cont.)" follows its colon or stands in the row below."""
    after = [rows[0].text[label.end :], *(row.text for row in rows[1:])]
    return label._replace(continued=label.continued or any(map(_CONTINUES.match, after)))


def _label(row: Row, style: str) -> Label | None:
    match = _STYLES[style].match(row.text)
    if not match or (match["name"].isdigit() and style != "colon"):
        return None
    name = match["name"]
    # "Teague, Orrin" is a name, but "Yes, Sir" is speech. Only a colon or a time sets it apart as a label.
    if "," in name and (name.count(",") > 1 or not (style == "colon" or _TIMED.search(row.text))):
        return None
    may_be_lower = (style == "colon" and name.count(" ") < 2) or (style == "column" and len(name) < 3)
    is_name = is_title(name) or (may_be_lower and name.islower())
    return Label(name, match.end(), bool(match["continued"])) if is_name else None


def _recurring(labels: list[Label | None], least: int) -> Counter[str]:
    counts = Counter(label.key for label in labels if label and not label.is_field)
    # A sentence may end a row with "that:" twice, so a label in lower case has to be a usual one.
    written = {label.key for label in labels if label and not label.name.islower()}
    usual = max(least, counts.total() / 10)
    return Counter({key: n for key, n in counts.items() if n >= (least if key in written else usual)})


def _text_margin(rows: list[Row], labels: list[Label | None]) -> dict[int, int] | None:
    """Return, for each page, the indent left of which only labels stand, if they have their own margin."""
    labelled: dict[int, list[int]] = {row.page: [] for row in rows}
    for row, label in zip(rows, labels, strict=True):
        if label:
            labelled[row.page].append(row.indent)
    margin = {page: sorted(at)[len(at) // 2] + 3 if at else -1 for page, at in labelled.items()}
    plain = [row for row, label in zip(rows, labels, strict=True) if not label and labelled[row.page]]
    if not plain or sum(row.indent >= margin[row.page] for row in plain) < 0.75 * len(plain):
        return None
    # On a page with no clean label, a garbled one shows by standing out to the left.
    usual = Counter((row.page, row.indent) for row in rows if not labelled[row.page])
    return margin | {page: indent - 2 for (page, indent), _ in reversed(usual.most_common())}


def _one_off_label(row: Row, label: Label | None, opens: bool) -> Label | None:
    """Accept a label that occurs once, unless it is only a sentence with a colon in it."""
    if label is None or label.name.islower() or "," in label.name:
        return None
    is_initials = label.name.isupper() and len(label.key) > 1
    return (
        label
        if label.continued or is_initials or (opens and not row.text[label.end :][:1].islower())
        else None
    )


def _misread_label(row: Row, known: Counter[str], in_margin: bool, opens: bool) -> Label | None:
    """Find a label whose colon or letters OCR has misread."""
    match = _ANY_LABEL.match(row.text)
    if not match or not known:
        return None
    label = Label(match["name"], match.end(), bool(match["continued"]), _names_a_field(match["name"]))
    is_set_off = match["end"].strip(" ") not in {"", ".", ","}
    if label.continued or (in_margin and is_set_off):
        return label
    if not (in_margin or (opens and label.name.isupper() and (is_set_off or len(label.key) > 1))):
        return None
    slack = 1 if is_set_off or in_margin else 0
    return (
        label
        if any(OSA.distance(label.key, key) <= slack for key in known if len(key) > slack or in_margin)
        else None
    )
