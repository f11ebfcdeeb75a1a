"""The one shape to which every export format is brought, before its blocks and cells are interpreted."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from episodica.iat.settings import Unit


class DamagedRecord(NamedTuple):
    """A participant's record of a test that cannot be read, and why."""

    participant: str
    test: str
    cause: str


@dataclass(frozen=True)
class Export:
    """An export's columns by role, and what its format is known to mean.

    Every column holds text, has a row for each trial, and is indexed by the file and row that it came from.

    Attributes
    ----------
    outcome : Series or None
        Whether each answer was right, where the export says.
    true_is_error : bool
        Whether 1 in `outcome` is a wrong answer.
    definition : Series or None
        The categories on each key, as in `Rose/Good,Wasp/Bad`, where `pairing` does not spell them out.
    phases : list[Series]
        Columns that may tell practice from test where `block` does not.
    trial_number : Series or None
        A count that may start again with each block.
    own_test : Series or None
        Which of a survey's IATs each trial belongs to. Its name says what shows that.
    tests : list[Series]
        Columns that may tell one IAT or session from another.
    sittings : list[Series]
        Columns, such as the date, that cannot change within one person's block.
    corrected : bool
        Whether an error's time is known to run to the corrected answer.
    congruent : list[str]
        The pairings that the file itself calls congruent.
    """

    software: str
    participant: pd.Series
    block: pd.Series
    pairing: pd.Series
    latency: pd.Series
    outcome: pd.Series | None
    true_is_error: bool = False
    stimulus: pd.Series | None = None
    definition: pd.Series | None = None
    phases: list[pd.Series] = field(default_factory=list)
    trial_number: pd.Series | None = None
    own_test: pd.Series | None = None
    tests: list[pd.Series] = field(default_factory=list)
    sittings: list[pd.Series] = field(default_factory=list)
    corrected: bool = False
    unit: Unit | None = None
    congruent: list[str] = field(default_factory=list)
    damaged: list[DamagedRecord] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def definitions(self) -> pd.Series:
        """The fullest name of each row's pairing."""
        return self.pairing if self.definition is None else self.definition
