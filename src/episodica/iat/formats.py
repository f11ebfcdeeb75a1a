"""Recognises the export formats of IAT software, and brings each to one shape."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, columns
from episodica.iat.pairings import is_conventional
from episodica.iat.settings import Columns, Unit

FILE_NAME = "filename"
"""The value of `columns.participant` that makes each file one person."""

_ROWS_OF_ONE_PERSON = 300
_IATGEN_CELL = r"(\d+[CX]\d+(\.\d+)?,)+END"
_IMPLAUSIBLE_ERROR_RATE = 0.65  # pressing keys at random gives .5


@dataclass(frozen=True)
class Export:
    """An export's columns by role, each indexed by file and row, and what its format is known to mean.

    Attributes
    ----------
    pairing : Series
        Empty on a row that is no trial, or is known to lie outside the combined blocks.
    sitting : list[Series]
        Columns that tell a person's sessions apart.
    corrected : bool
        Whether an error's time is known to run to the corrected answer.
    is_standard : bool
        Whether the format itself fixes how errors are coded.
    congruent : list[str]
        The pairings that the file itself calls congruent.
    faults : dict[str, str]
        Participants whose record is damaged, with the cause.
    """

    software: str
    participant: pd.Series
    block: pd.Series
    pairing: pd.Series
    latency: pd.Series
    outcome: pd.Series
    true_is_error: bool = False
    stimulus: pd.Series | None = None
    sitting: list[pd.Series] = field(default_factory=list)
    corrected: bool = False
    unit: Unit | None = None
    is_standard: bool = False
    congruent: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)


def has_trials(rows: pd.DataFrame, named: Columns) -> bool:
    """Return whether a table holds trials, and is not some other file in the same folder."""
    return _is_iatgen(rows) or any(name in rows for name in columns.candidates(rows, named, "latency"))


def participants(rows: pd.DataFrame, named: Columns) -> pd.Series:
    """Return each row's participant, which is empty for a row that is nobody's."""
    if _is_iatgen(rows):
        is_legacy = "v1" in rows and not named.participant
        who = rows["v1"] if is_legacy else columns.require(rows, named, "participant")
        return who.mask(who.str.match(r'(?i)response ?id$|\{"importid'), "")  # Qualtrics' further headers
    files, rows_in = rows.index.levels[0], np.bincount(rows.index.codes[0])
    is_one_each = len(files) > 1 and rows_in.max() <= _ROWS_OF_ONE_PERSON
    if named.participant == FILE_NAME or (is_one_each and not columns.candidates(rows, named, "participant")):
        stems = pd.Index([Path(file).stem for file in files], dtype=str)
        return pd.Series(stems.take(rows.index.codes[0]), rows.index, name="participant")
    return columns.require(rows, named, "participant")


def recognise(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Recognise an export's format, and find its columns.

    Parameters
    ----------
    rows : DataFrame
        An export's cells as text, indexed by file and row.
    who : Series
        Each row's participant.
    named : Columns
        The columns that the user named.

    Returns
    -------
    Export
        The columns by role.
    """
    if _is_iatgen(rows):
        return _iatgen(rows[who != ""], who[who != ""])
    if {"requiredresponse.rt", "feedbackresponse.corr", "blocks.thisn"} <= set(rows) and not named.latency:
        return _open_source_iat(rows, who, named)
    export = _table(rows, who, named)
    if str(export.pairing.name).startswith("block_pairing_definition"):
        return _project_implicit(export, rows)
    if "blockcode" in rows and "trialcode" in rows:
        return _inquisit(export, rows)
    return export


def _table(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Read any table with a row for each trial."""
    block, pairing = columns.find(rows, named, "block"), columns.find(rows, named, "pairing")
    if pairing is None:
        pairing = _condition(rows, who)
    if pairing is None or (named.block and not named.pairing and pairing.name == "blockcode"):
        pairing = columns.require(rows, named, "block")
    elif pairing.name == "congruent" and cells.is_flag(pairing.unique()):
        pairing = _conventional(cells.is_true(pairing), ~cells.is_missing(pairing))
    latency = columns.require(rows, named, "latency")
    true_is_error = bool(named.error) or not (named.correct or columns.candidates(rows, named, "correct"))
    outcome = columns.find(rows, named, "error") if true_is_error else None
    if outcome is None:
        true_is_error, outcome = False, columns.require(rows, named, "correct")
    return Export(
        "PsychoPy" if str(latency.name).endswith(".rt") else "a trial table",
        who,
        pairing if block is None else block,
        pairing,
        latency,
        outcome,
        true_is_error,
        columns.find(rows, named, "stimulus"),
        sitting=[rows[name] for name in ("session",) if name in rows],
    )


def _condition(rows: pd.DataFrame, who: pd.Series) -> pd.Series | None:
    """Find a column of conditions that says both congruent and incongruent of one person."""
    for name in columns.CONDITIONS:
        if name in rows:
            seen = pd.DataFrame({"who": who, "name": rows[name]}).drop_duplicates()
            if seen["who"][seen["name"].map(is_conventional)].duplicated().any():
                return rows[name]
    return None


def _conventional(is_congruent: pd.Series, is_combined: pd.Series) -> pd.Series:
    names = pd.Index(["", "incongruent", "congruent"], dtype=str)
    codes = is_combined.to_numpy(int) * (1 + is_congruent.to_numpy(int))
    return pd.Series(names.take(codes), is_combined.index, name="pairing")


def _sittings(rows: pd.DataFrame) -> list[pd.Series]:
    return [rows[name] for name in columns.SITTING if name in rows]


def _inquisit(table: Export, rows: pd.DataFrame) -> Export:
    is_trial = ~rows["trialcode"].str.match("(?i)reminder|instruction")
    return replace(
        table,
        software="Inquisit",
        pairing=table.pairing.where(is_trial, ""),
        sitting=_sittings(rows),
        corrected="response" in rows and _errors_end_on_the_right_key(table, rows),
        unit="ms",
        is_standard=True,
    )


def _errors_end_on_the_right_key(table: Export, rows: pd.DataFrame) -> bool:
    """Detect that Inquisit waited for corrections, as it then records the right key."""
    keys = rows["response"]
    situation = keys.groupby([table.participant, table.pairing, rows["trialcode"], keys], sort=False).ngroup()
    is_right = cells.is_true(table.outcome) != table.true_is_error
    shows_keys = (
        keys[is_right].value_counts(normalize=True).max() < 0.9
    )  # else the column holds something else
    return bool(shows_keys and not situation[~is_right].isin(situation[is_right]).mean() < 0.5)


def _project_implicit(table: Export, rows: pd.DataFrame) -> Export:
    """Read Project Implicit's blocks, defined as `left/left,right/right` with either side first."""
    codes, definitions = table.pairing.factorize()
    pairings = pd.Index([",".join(sorted(d.split(","))) if "/" in d else "" for d in definitions], dtype=str)
    pairing = pd.Series(pairings.take(codes), rows.index, name=table.pairing.name)
    marked = pairing[cells.is_true(rows["congruent"])].unique() if "congruent" in rows else []
    return replace(
        table,
        software="Project Implicit",
        pairing=pairing,
        sitting=_sittings(rows),
        corrected=True,
        unit="ms",
        is_standard=True,
        congruent=[name for name in marked if name],
    )


def _open_source_iat(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Read Hussey's PsychoPy IAT, whose compatible blocks give trial types 1 and 3 the same key."""
    kinds = [rows[name] for name in ("trialtype", "trial_type") if name in rows]
    kind = sum(kinds[1:], kinds[0] if kinds else columns.column(rows, "trialtype")).str[:1]
    key, block = columns.column(rows, "requiredresponse.keys"), rows["blocks.thisn"]
    blocks = [rows.index.codes[0], who, block]
    first, third = (key.where(kind == number).groupby(blocks).transform("first") for number in "13")
    stimulus = columns.find(rows, named, "stimulus")
    if stimulus is not None and "stimulusimage" in rows:
        stimulus = stimulus.where(stimulus != "", rows["stimulusimage"])
    return Export(
        "PsychoPy",
        who,
        block,
        _conventional(first == third, first.notna() & third.notna()),
        rows["requiredresponse.rt"],
        rows["feedbackresponse.corr"],
        true_is_error=True,
        stimulus=stimulus,
        sitting=_sittings(rows),
        corrected=True,
        unit="s",
        is_standard=True,
    )


def _is_iatgen(rows: pd.DataFrame) -> bool:
    return any(map(columns.IATGEN_BLOCK.search, rows))


def _iatgen(rows: pd.DataFrame, who: pd.Series) -> Export:
    """Read iatgen, whose cells each hold a block. In the P orders, blocks 3 and 4 are compatible."""
    parts = []
    faults: dict[str, str] = {}
    for name in rows:
        if match := columns.IATGEN_BLOCK.search(name):
            written = rows[name].str.replace(" ", "", regex=False).str.upper()
            is_whole = written.str.fullmatch(_IATGEN_CELL)
            damaged = who[~is_whole & ~cells.is_missing(written)]
            faults |= dict.fromkeys(damaged, f"the record of {name.upper()} is damaged or cut short")
            trials = written[is_whole].str.removesuffix(",END").str.split(",").explode().astype(str)
            pairing = "compatible" if (match[1] == "p") == (match[2] in "34") else "incompatible"
            parts.append(pd.DataFrame({"trial": trials, "block": match[2], "pairing": pairing}))
    table = pd.concat(parts)
    if table.empty:
        raise InputError(
            f"{cells.files_of(rows)} has iatgen's columns, but no whole block of trials in them."
        )
    answer = table["trial"].str.lstrip("0123456789")
    return Export(
        "iatgen",
        who.reindex(table.index),
        table["block"],
        table["pairing"],
        answer.str[1:].rename("latency"),
        answer.str[:1],
        sitting=[pd.Series(table.index.get_level_values(1), table.index)],
        corrected=True,
        unit="ms",
        is_standard=True,
        faults=faults,
    )


def check_error_coding(export: Export, is_error: np.ndarray, named: Columns) -> None:
    """Refuse a column of outcomes that seems to mean the reverse of its name, unless it was named."""
    if is_error.mean() > _IMPLAUSIBLE_ERROR_RATE and not (export.is_standard or named.correct or named.error):
        name = export.outcome.name
        raise InputError(
            f"{cells.files_of(export.outcome)}: by the column {name}, {is_error.mean():.0%} of answers are "
            f"wrong, so its coding is unclear. Give --column correct={name} if 1 is a right answer, or "
            f"--column error={name} if it is a wrong one (iat.reading.columns in a config)."
        )
