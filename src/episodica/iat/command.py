"""The work of the command `episodica iat score`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from episodica.errors import ConfigError
from episodica.iat.reader import read_trials
from episodica.iat.scoring import describe_scoring, score
from episodica.iat.settings import Columns, Reading, Scoring
from episodica.tables import write_csv

Options = Mapping[str, Any]

_BRIEF_COLUMNS = ["participant", "d", "congruent_ms", "incongruent_ms", "excluded"]


def _given(options: Options) -> Options:
    """Drop the options that were left empty, so that their defaults apply."""
    return {name: value for name, value in options.items() if value}


def _named_columns(assignments: Sequence[str]) -> Columns:
    named = {}
    for assignment in assignments:
        role, _, name = assignment.partition("=")
        if role not in Columns.model_fields or not name:
            roles = ", ".join(Columns.model_fields)
            raise ConfigError(f"--column takes ROLE=NAME, not {assignment!r}. The roles are {roles}.")
        named[role] = name
    if "correct" in named and "error" in named:
        raise ConfigError("Name the column `correct` or the column `error`, not both.")
    return Columns(**named)


def print_scores(
    files: Sequence[Path], columns: Sequence[str], reading: Options, scoring: Options, *, details: bool
) -> None:
    """Print everyone's score as CSV, and what it means to standard error.

    Parameters
    ----------
    files : Sequence[Path]
        Exports, or folders of them.
    columns : Sequence[str]
        Assignments such as "latency=RT1".
    reading, scoring : Options
        Fields of `Reading` and `Scoring`. Empty values keep their defaults.
    details : bool
        Whether to add spreads and error rates.
    """
    trials = read_trials(files, Reading(columns=_named_columns(columns), **_given(reading)))
    scores = score(trials, Scoring(**_given(scoring)))
    table = scores.table.drop(columns="group")
    if not details:
        table = table[[*_BRIEF_COLUMNS, "stimulus_set"]]
    write_csv(table if table["stimulus_set"].any() else table.drop(columns="stimulus_set"), sys.stdout)
    print(*describe_scoring(trials, scores), sep="\n", file=sys.stderr)
