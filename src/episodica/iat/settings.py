"""The `iat` section of the config."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from episodica.settings import Settings

Algorithm = Literal["D1", "D2", "D3", "D4", "D5", "D6"]
Exclusions = Literal["standard", "paper", "none"]
Deviation = Literal["after", "before"]
Unit = Literal["ms", "s"]
OneOrMore = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str | int) else v)]


class Columns(Settings):
    """The names of a trial table's columns, for those that are not recognised."""

    participant: str | None = None
    """Who took the trial. `filename` makes each file one person."""
    block: str | None = None
    """The block's name or number."""
    pairing: str | None = None
    """Which categories shared a key, where the block does not say."""
    latency: str | None = None
    """The response time."""
    correct: str | None = None
    """A column in which 1 or true is a right answer, or `none` if accuracy was not recorded."""
    error: str | None = None
    """A column in which 1 or true is a wrong answer, or that counts errors. Name this or `correct`."""
    stimulus: str | None = None
    """The word or picture shown."""
    test: str | None = None
    """Which IAT or session the trial belongs to, where people took several."""

    @model_validator(mode="after")
    def _one_coding(self) -> Self:
        if self.correct and self.error:
            raise ValueError("name the column `correct` or the column `error`, not both")
        return self


class Reading(Settings):
    """How to read an IAT export, where the file alone leaves it unclear."""

    columns: Columns = Columns()
    """The columns of a trial table, where they are not recognised."""
    congruent: OneOrMore = []
    """The pairing, or the blocks, in which `design.congruent` shared a key with the first attribute."""
    incongruent: OneOrMore = []
    """The reverse pairing or its blocks, where the file has other blocks too."""
    test: OneOrMore = []
    """The IAT or session to score, where people took several. `all` says that they are one test."""
    unit: Unit | None = None
    """The unit of the times, ms or s, where their size leaves it unclear."""
    leave_out: OneOrMore = []
    """Stimuli, or unknown pairings, whose trials are not scored."""


class Scoring(Settings):
    """How to compute D."""

    algorithm: Algorithm | None = None
    """D1 to D6. Unset, it is D1 where a time is known to run to the corrected answer, and else D4."""
    exclusions: Exclusions = "standard"
    """standard: over 10% of trials under 300 ms. paper: any under 300 or over 10,000 ms. Or none."""
    deviation: Deviation = "after"
    """Whether D's standard deviation is taken before or after errors' times are replaced."""


class IatSettings(Settings):
    """A study's IAT data, and how they are read, scored and fitted."""

    trials: str | None = None
    """An IAT export, or a folder of them. Only the built-in study falls back on simulated trials."""
    means: OneOrMore = []
    """Tables of mean times (group, pairing, ms). Each is fitted; without trials, ACT-R takes the first."""
    group_sheet: str | None = None
    """A table of participants and their groups."""
    group_column: str | None = None
    """The column with each participant's group: in `group_sheet` if that is set, else in the trials."""
    stimulus_set: str | None = None
    """Where people saw different stimuli: one stimulus of the set to use, or `all`."""
    reading: Reading = Reading()
    scoring: Scoring = Scoring()
    bootstrap: int = Field(default=2000, ge=100, le=100_000)
    """Resamples of the participants, for the intervals of F and f."""

    @model_validator(mode="after")
    def _sheet_has_a_column(self) -> Self:
        if self.group_sheet and not self.group_column:
            raise ValueError("group_sheet needs group_column, the name of its column of groups")
        return self
