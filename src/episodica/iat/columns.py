"""Finds which column of an export holds the participant, the block, the time and so on: the column's role."""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

import pandas as pd

from episodica.errors import InputError
from episodica.iat.cells import could_be_outcomes, files_of, quoted_list
from episodica.iat.settings import Columns
from episodica.tables import read_user_table, squeezed

_LATENCIES = ("latency", "trial_latency", "rt", "response_time", "reaction_time")
# These names count only where none of the usual ones is present.
_RARER = {
    "participant": ("session_id", "sub", "subjnum", "subject_nr", "subject_number", "participant_number"),
    "correct": ("is_correct",),
    "error": ("err", "errors", "is_error", "n_errors", "num_errors", "error_count", "data.score"),
}
NAMES = {
    "participant": (
        *("participant", "participant_id", "subject", "subject_id", "subj", "responseid"),
        *_RARER["participant"],
    ),
    "latency": tuple(name + unit for name in _LATENCIES for unit in ("", "_ms", "_s")),
    "correct": ("correct", "accuracy", "acc", *_RARER["correct"]),
    "error": ("error", "trial_error", *_RARER["error"]),
    "pairing": (
        *("block_pairing_definition", "block_pairing_definition_s"),
        *("blockcode", "pairing", "congruency", "congruent", "data.condition"),
    ),
    "block": (
        *("block", "block_number", "blocknum", "block_name", "block_name_s", "data.block"),
        *("blocks.thisn", "praccrit", "phase", "block_type"),
    ),
    "stimulus": (
        *("stimulusitem1", "stimulusitem", "trial_name", "trial_name_s"),
        *("stimulus", "stimulustext", "stim"),
    ),
}
"""The usual names of the column for each role."""

CONDITIONS = ("condition", "cond", "compatibility", "block_type")
"""Columns that hold the pairing in some exports, and a participant's group or order in others."""
SITTINGS = ("date", "time", "startdate", "starttime", "session", "task_name", "task_name_s")
PRACTICE_FLAGS = ("practice", "is_practice", "critical", "is_critical")
TRIAL_NUMBERS = ("trial", "trialnum", "trial_number", "trials.thisn")
RIGHT_KEYS = ("correct_response", "correct_key", "corrans")
PRACTICE = re.compile(r"(?i)prac|train|warm.?up")
"""Part of a value that marks a practice block."""
MOST_PHASES = 10
"""A column with more values than this does not say which blocks are practice."""
IATGEN_BLOCK = re.compile(r"(?:^|[ ._])([rl])([pn])([3467])(?:[ ._]+\(?\w+\)?)?$")
"""The name of a column with one of iatgen's combined blocks, such as `Q3 RP3` or, for a copy, `Q3.RP3.1`."""
TEST_NAME = re.compile(
    r"(iat|task|test|exp|experiment|study|script|measure|session|wave|visit|time|timepoint)"
    r"(name|type|id|number|num|nr|version)?s?"
)
"""The name, without its spaces, of a column that may tell one IAT or session from another."""

# Two candidates for one of these are a question for the user. For other roles the earlier name wins.
_NEVER_GUESSED = ("participant", "latency", "correct", "error")
_LONGEST_NAME = 40
_PSYCHOPY_SUFFIXES = {"latency": ".rt", "correct": ".corr"}
_INQUISIT = ("trialcode", "response")
_OPEN_SOURCE_IAT = (
    "trialtype",
    "trial_type",
    "stimulusimage",
    "requiredresponse.keys",
    "requiredresponse.rt",
    "feedbackresponse.corr",
)
_MINNO = ("comp", "resp", "id")
# Qualtrics has several rows of headers. These names are in the first, which is the one to read.
_QUALTRICS = ("enddate", "recordeddate", "userlanguage", "v1", "v8", "v9", "v10")
_KNOWN = (
    *(name for names in NAMES.values() for name in names),
    *(*CONDITIONS, *SITTINGS, *PRACTICE_FLAGS, *TRIAL_NUMBERS, *RIGHT_KEYS),
    *(*_INQUISIT, *_OPEN_SOURCE_IAT, *_QUALTRICS),
)


def read_rows(file: Path, named: Collection[str], *, has_outcomes: bool) -> pd.DataFrame:
    """Read the columns of a file that can matter.

    Parameters
    ----------
    file : Path
        The export.
    named : Collection[str]
        The columns that the user named.
    has_outcomes : bool
        Whether those include the column of right and wrong answers.

    Returns
    -------
    DataFrame
        The cells as text, indexed by row.
    """
    return read_user_table(file, [*_KNOWN, *named], select=partial(_telling, has_outcomes=has_outcomes))


def _is_survey(names: Collection[str]) -> bool:
    """Return whether columns of these names come from Qualtrics, with a row for each person."""
    has_times = any(name in names for name in NAMES["latency"])
    return any(map(IATGEN_BLOCK.search, names)) or (
        not has_times and ("responseid" in names or "v1" in names)
    )


def _telling(sample: dict[str, set[str]], *, has_outcomes: bool) -> list[str]:
    """Choose the columns that matter in spite of their unknown names, by their first values."""
    if _is_survey(sample):
        return list(sample)
    has_outcomes |= any(name in sample for name in (*NAMES["correct"], *NAMES["error"]))
    return [
        name
        for name, values in sample.items()
        if name in _MINNO
        or name.endswith(tuple(_PSYCHOPY_SUFFIXES.values()))
        or TEST_NAME.fullmatch(squeezed(name))
        or (len(values) <= MOST_PHASES and any(map(PRACTICE.search, values)))
        or (not has_outcomes and could_be_outcomes(values))
        or any(value.startswith("block,trial,cond,") for value in values)
    ]


def candidates(rows: pd.DataFrame, named: Columns, role: str) -> list[str]:
    """List the columns that could have a role, the likeliest first."""
    if given := getattr(named, role):
        return [given.strip().lower()]
    found = [name for name in NAMES.get(role, ()) if name in rows]
    usual = [name for name in found if name not in _RARER.get(role, ())]
    suffix = _PSYCHOPY_SUFFIXES.get(role)
    suffixed = [name for name in rows if suffix and name.endswith(suffix)]
    # PsychoPy may save a column again under its loop's name, as in trials.key.rt beside key.rt.
    return usual or [name for name in suffixed if name.partition(".")[2] not in suffixed] or found


def find(rows: pd.DataFrame, named: Columns, role: str) -> pd.Series | None:
    """Return the column that has a role, or None. Raise an InputError if several could have it."""
    found = candidates(rows, named, role)
    if len(found) > 1 and role in _NEVER_GUESSED:
        raise InputError(
            f"{files_of(rows)}: {role} could be any of {quoted_list(found)}. {how_to_name(role)}"
        )
    return column(rows, found[0]) if found else None


def require(rows: pd.DataFrame, named: Columns, role: str) -> pd.Series:
    """Return the column that has a role, or raise an InputError that lists all the columns."""
    found = find(rows, named, role)
    if found is None:
        raise InputError(
            f"{files_of(rows)}: no column was recognised as {role}. {_all_columns(rows)} {how_to_name(role)}"
        )
    return found


def column(rows: pd.DataFrame, name: str) -> pd.Series:
    """Return a column by its name in any letter case, or raise an InputError that lists all the columns."""
    if name.strip().lower() not in rows:
        raise InputError(f"{files_of(rows)} has no column {name!r}. {_all_columns(rows)}")
    return rows[name.strip().lower()]


def present(rows: pd.DataFrame, names: Collection[str]) -> list[pd.Series]:
    """Return those of the named columns that an export has."""
    return [rows[name] for name in names if name in rows]


def names_an_iat(name: str) -> bool:
    """Return whether a column's name says that it tells different IATs apart, and not sessions of one."""
    return bool(re.fullmatch(r"(iat|task|test)(name|type)?", squeezed(name)))


def how_to_name(role: str) -> str:
    """Return the sentence that tells a user how to name the column for a role."""
    return f"Name it with --column {role}=NAME (iat.reading.columns.{role} in a config)."


def _all_columns(rows: pd.DataFrame) -> str:
    whole = read_user_table(Path(rows.index.levels[0][0]), rows.columns)
    # A survey's columns may be named by their whole questions.
    names = (" ".join(name.split())[:_LONGEST_NAME] for name in whole.columns)
    return f"The columns are {', '.join(names)}."
