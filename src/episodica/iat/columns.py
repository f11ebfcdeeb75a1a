"""Finds which column of an export holds the participant, the block, the time and so on: the column's role."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from episodica.errors import InputError
from episodica.iat.cells import files_of, quoted_list
from episodica.iat.settings import Columns
from episodica.tables import read_user_table

NAMES = {
    "participant": (
        *("participant", "participant_id", "subject", "subject_id", "subjectid", "subj"),
        *("session_id", "responseid"),
    ),
    "latency": ("latency", "latency_ms", "trial_latency", "rt", "rt_ms", "response_time", "reaction_time"),
    "correct": ("correct", "accuracy", "acc"),
    "error": ("error", "trial_error"),
    "pairing": (
        *("block_pairing_definition", "block_pairing_definition_s"),
        *("blockcode", "pairing", "congruency", "congruent"),
    ),
    "block": (
        *("block", "block_number", "blocknum", "block_name", "block_name_s"),
        *("blocks.thisn", "phase", "blocktype"),
    ),
    "stimulus": ("stimulusitem1", "stimulusitem", "trial_name", "trial_name_s", "stimulus", "stimulustext"),
}
CONDITIONS = ("condition", "compatibility", "block_type")
SITTING = ("date", "time", "startdate", "starttime", "session", "task_name", "task_name_s")
IATGEN_BLOCK = re.compile(r"(?:^|[ ._])[rl]([pn])([3467])$")

# Two candidates for one of these are a question for the user. For other roles the earlier name wins.
_NEVER_GUESSED = ("participant", "latency", "correct", "error")
_PSYCHOPY_SUFFIXES = {"latency": ".rt", "correct": ".corr"}
_FORMATS_OWN = (
    *("trialcode", "response"),
    *("trialtype", "trial_type", "stimulusimage", "requiredresponse.keys"),
    *("v1", "q3 rp3", "q4 rp4", "q3.rp3", "q4.rp4"),
)
_KNOWN = {*(name for names in NAMES.values() for name in names), *CONDITIONS, *SITTING, *_FORMATS_OWN}


def read_rows(file: Path, named: Collection[str]) -> pd.DataFrame:
    """Read the columns of a file that can matter: those that are recognised, and those in `named`."""
    suffixes = tuple(_PSYCHOPY_SUFFIXES.values())
    return read_user_table(
        file,
        [*sorted(_KNOWN), *named],
        select=lambda names: [name for name in names if IATGEN_BLOCK.search(name) or name.endswith(suffixes)],
    )


def candidates(rows: pd.DataFrame, named: Columns, role: str) -> list[str]:
    """List the columns that could have a role, the likeliest first."""
    if given := getattr(named, role):
        return [given.strip().lower()]
    found = [name for name in NAMES[role] if name in rows]
    suffix = _PSYCHOPY_SUFFIXES.get(role)
    return found or [name for name in rows if suffix and name.endswith(suffix)]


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


def how_to_name(role: str) -> str:
    """Return the sentence that tells a user how to name the column for a role."""
    return f"Name it with --column {role}=NAME (iat.reading.columns.{role} in a config)."


def _all_columns(rows: pd.DataFrame) -> str:
    whole = read_user_table(Path(rows.index.levels[0][0]), rows.columns)
    return f"The columns are {', '.join(whole.columns)}."
