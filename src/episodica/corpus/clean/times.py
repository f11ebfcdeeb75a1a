"""Finds the time stamps with which a transcript's rows open, and tells them from times that are spoken."""

import re
from itertools import pairwise

from episodica.corpus.clean.passages import Row

_CLOCK = r"(?:\d\d?-)?\d{1,3}:\d\d?(?::\d\d?){0,2}(?:[.,]\d+)?"
_IN_WORDS = r"\d+ (?:hours?|minutes?|seconds?)(?: \d+ (?:minutes?|seconds?)){0,2}"  # as Teams writes it
_SPAN = rf"{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?"
TIME = re.compile(rf"[\[(]?{_SPAN}[\])]?|{_IN_WORDS}(?:{_CLOCK})?")

# Nobody says these. The last is a mission's days, hours, minutes and seconds, whose digits OCR garbles.
STAMP = re.compile(
    rf"(?:[\[(]{_SPAN}[\])]:?|{_CLOCK} ?--> ?{_CLOCK}(?: \w+:\S+)*|(?:\d\d?-)?\d\d?:\d\d:\d\d\S*|\d\d:\d\d$"
    r"|\w\w \w\w \w\w\t)\s*"
)
# Somebody may say "5:30", "2.50" or "10 minutes", so these count only if they run on through the file.
_POSSIBLE_STAMP = re.compile(
    rf"(?:{_SPAN}|\d{{1,3}}(?:[.:;]\d\d){{1,3}})(?:\s*$|\t|\s\s|\s(?![a-z]|[AP]\.?M))\s*"
    rf"|{_IN_WORDS}(?:{_CLOCK})?$"
)


def without_times(rows: list[Row]) -> list[Row]:
    """Remove the time stamps that open rows, and the rows that hold nothing else."""
    certain = [STAMP.match(row.text) for row in rows]
    possible = [
        None if stamp else _POSSIBLE_STAMP.match(row.text) for row, stamp in zip(rows, certain, strict=True)
    ]
    times = [_seconds(stamp[0]) for stamp in possible if stamp]
    rising = sum(later >= time for time, later in pairwise(times))
    runs_on = (rising >= max(2, 0.75 * (len(times) - 1)) and len(times) > len(rows) / 200) or (
        sum(map(bool, certain)) > 3 * len(times)
    )
    kept, gap = [], False
    for row, stamp, perhaps in zip(rows, certain, possible, strict=True):
        if stamp := stamp or (perhaps if runs_on else None):
            row = row.after(stamp.end())
        if row.text:
            kept.append(row._replace(spaced=True) if gap else row)
        gap = not row.text and row.spaced
    return kept


def _seconds(stamp: str) -> int:
    """Return a time as a number that grows with it."""
    if units := re.findall(r"(\d+) ([hms])", stamp):
        return sum(int(count) * {"h": 3600, "m": 60, "s": 1}[unit] for count, unit in units)
    parts = re.findall(r"\d+", stamp.split()[0])[:3]
    return sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
