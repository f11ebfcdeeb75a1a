"""Recognises the formats that have a row for each trial, and finds their columns."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, columns, pairings
from episodica.iat.export import Export
from episodica.iat.settings import Columns
from episodica.tables import squeezed

FILE_NAME = "filename"
"""The value of `columns.participant` that makes each file one person."""
NO_COLUMN = "none"
"""The value of `columns.correct` which says that right and wrong answers were not recorded."""

_ROWS_OF_ONE_PERSON = 300
_KEYBOARD = re.compile(r"keyboard|keys?|response|resp|kb")
# In a column of outcomes, at least this share of the cells say "right".
_LEAST_ACCURACY = 0.7


def participants(rows: pd.DataFrame, named: Columns) -> pd.Series:
    """Return each row's participant, which is empty for a row that is nobody's."""
    files, rows_in = rows.index.levels[0], np.bincount(rows.index.codes[0])
    is_unnamed = not columns.candidates(rows, named, "participant")
    if is_unnamed and _is_minno(rows) and "id" in rows:
        return rows["id"]
    is_one_each = (len(files) > 1 or _is_minno(rows)) and rows_in.max() <= _ROWS_OF_ONE_PERSON
    if named.participant == FILE_NAME or (is_one_each and is_unnamed):
        names = [Path(file).stem for file in files]
        if len(set(names)) == 1 < len(files):  # each person has a folder
            names = [Path(file).parent.name for file in files]
        return pd.Series(pd.Index(names, dtype=str).take(rows.index.codes[0]), rows.index, name="participant")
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
    if {"requiredresponse.rt", "feedbackresponse.corr", "blocks.thisn"} <= set(rows) and not named.latency:
        return _open_source_iat(rows, who, named)
    if _is_minno(rows):
        return minno(rows, who, named)
    export = _table(*_with_one_keyboard(rows, named), who)
    if str(export.pairing.name).startswith("block_pairing_definition"):
        return _project_implicit(export, rows)
    if export.pairing.name == "data.condition":
        return replace(export, software="minno.js", corrected=True, unit="ms")
    if "blockcode" in rows and "trialcode" in rows:
        return _inquisit(export, rows)
    return export


def _table(rows: pd.DataFrame, named: Columns, who: pd.Series) -> Export:
    """Read any table with a row for each trial."""
    block, pairing = columns.find(rows, named, "block"), columns.find(rows, named, "pairing")
    if pairing is None:
        pairing = _condition(rows, who, block)
    if pairing is None or (named.block and not named.pairing and pairing.name == "blockcode"):
        pairing = columns.require(rows, named, "block")
    elif pairing.name == "congruent" and cells.is_flag(pairing.unique()):
        pairing = _conventional(cells.is_true(pairing), ~cells.is_missing(pairing))
    latency = columns.require(rows, named, "latency")
    outcome, true_is_error = _outcome(rows, named, who, pairing)
    return Export(
        "PsychoPy" if str(latency.name).endswith(".rt") else "a trial table",
        who,
        pairing if block is None else block,
        pairing,
        latency,
        outcome,
        true_is_error,
        columns.find(rows, named, "stimulus"),
        phases=_phases(rows),
        trial_number=next(iter(columns.present(rows, columns.TRIAL_NUMBERS)), None),
        tests=_tests(rows, named, who),
        sittings=columns.present(rows, ["session"]),
    )


def _condition(rows: pd.DataFrame, who: pd.Series, block: pd.Series | None) -> pd.Series | None:
    """Find a column of conditions that names two pairings of one person.

    Its values must look like pairings, unless the blocks are absent or say only practice and test.
    """
    blocks = [] if block is None else block.unique()
    is_only_source = block is None or (len(blocks) <= 2 and any(map(columns.PRACTICE.search, blocks)))
    for condition in columns.present(rows, columns.CONDITIONS):
        seen = pd.DataFrame({"who": who, "name": condition}).drop_duplicates()
        names = [
            name
            for name in seen["name"].unique()
            if pairings.is_conventional(name) or pairings.is_definition(name) or (name and is_only_source)
        ]
        if seen["who"][seen["name"].isin(names)].duplicated().any():
            return condition
    return None


def _conventional(is_congruent: pd.Series, is_combined: pd.Series) -> pd.Series:
    """Name each row's pairing congruent or incongruent, or leave it empty outside the combined blocks."""
    names = pd.Index(["", "incongruent", "congruent"], dtype=str)
    codes = is_combined.to_numpy(int) * (1 + is_congruent.to_numpy(int))
    return pd.Series(names.take(codes), is_combined.index, name="pairing")


def _outcome(
    rows: pd.DataFrame, named: Columns, who: pd.Series, pairing: pd.Series
) -> tuple[pd.Series | None, bool]:
    """Find the column of right and wrong answers, if there is one, and whether 1 in it is an error."""
    if named.correct == NO_COLUMN:
        return None, False
    for role in ["error"] if named.error else ["correct", "error"]:
        found = columns.find(rows, named, role)
        if found is not None and (found != "").any():
            return found, role == "error"
    if "response" in rows and (right := columns.present(rows, columns.RIGHT_KEYS)):
        is_right = rows["response"].str.lower() == right[0].str.lower()
        return is_right.map({True: "1", False: "0"}).astype(str).rename(right[0].name), False
    if unknown := [name for name in rows if _looks_like_outcomes(rows[name], who, pairing)]:
        raise InputError(
            f"{cells.files_of(rows)}: no column was recognised as correct or error, but "
            f"{cells.quoted_list(unknown)} may be one. Give --column correct=NAME if 1 is a right answer, "
            f"--column error=NAME if it is a wrong one, or --column correct={NO_COLUMN} if accuracy was not "
            "recorded (iat.reading.columns in a config)."
        )
    return None, False


def _looks_like_outcomes(column: pd.Series, who: pd.Series, pairing: pd.Series) -> bool:
    """Tell whether a column mostly holds one value, and breaks off from it now and then."""
    codes, values = column.factorize()
    if not cells.could_be_outcomes(values):
        return False
    filled = ~cells.is_missing(column).to_numpy()
    if np.bincount(codes[filled]).max() < _LEAST_ACCURACY * filled.sum():
        return False
    blocks = pd.DataFrame({"who": who, "pairing": pairing})[filled].drop_duplicates()
    return bool(np.count_nonzero(np.diff(codes[filled])) > 2 * len(blocks))


def _phases(rows: pd.DataFrame) -> list[pd.Series]:
    """List the columns that may tell practice from test, by their names or else by their values."""
    phases = columns.present(rows, (*columns.NAMES["block"], *columns.PRACTICE_FLAGS, "keyboard"))
    for name in rows:
        if name not in (*columns.NAMES["block"], *columns.NAMES["stimulus"], *columns.NAMES["latency"]):
            values = rows[name].iloc[: 10 * _ROWS_OF_ONE_PERSON].unique()
            if len(values) <= columns.MOST_PHASES and any(map(columns.PRACTICE.search, values)):
                phases.append(cells.map_values(rows[name], _phase))
    return phases


def _phase(value: str) -> str:
    return value and ("practice" if columns.PRACTICE.search(value) else "test")


def _tests(rows: pd.DataFrame, named: Columns, who: pd.Series) -> list[pd.Series]:
    """List the columns that may tell one IAT or session from another."""
    taken = {who.name, *(name.strip().lower() for name in dict(named).values() if name)}
    usual = [rows[name] for name in rows if name not in taken and columns.TEST_NAME.fullmatch(squeezed(name))]
    return [columns.column(rows, named.test), *usual] if named.test else usual


def _with_one_keyboard(rows: pd.DataFrame, named: Columns) -> tuple[pd.DataFrame, Columns]:
    """Merge the columns of PsychoPy's keyboard components, where each block has a component of its own."""
    times = columns.candidates(rows, named, "latency")
    keyboards = [name.removesuffix(".rt") for name in times if name.endswith(".rt") and name in rows]
    # A keyboard that only dismisses the instructions records no accuracy.
    judged = [name for name in keyboards if f"{name}.corr" in rows]
    keyboards = judged or keyboards
    if len(keyboards) == 1:
        correct = named.correct or (f"{judged[0]}.corr" if judged and not named.error else None)
        return rows, named.model_copy(update={"latency": f"{keyboards[0]}.rt", "correct": correct})
    if not keyboards:
        return rows, named
    suffixes = (".rt", ".corr") if judged else (".rt",)
    is_used = np.any([[~cells.is_missing(rows[name + s]) for name in keyboards] for s in suffixes], axis=0)
    if (is_used.sum(axis=0) > 1).any():
        return rows, named  # two keyboards in one trial, so the user must choose

    def merged(suffix: str) -> pd.Series:
        stacked = pd.concat([rows[name + suffix] for name in keyboards], ignore_index=True)
        return stacked.take(is_used.argmax(axis=0) * len(rows) + np.arange(len(rows))).set_axis(rows.index)

    keyboard = pd.Index(["", *keyboards], dtype=str).take(is_used.any(axis=0) * (1 + is_used.argmax(axis=0)))
    rows = rows.assign(keyboard=keyboard, **{f"keyboard{suffix}": merged(suffix) for suffix in suffixes})
    correct = named.correct or ("keyboard.corr" if judged and not named.error else None)
    update = {"latency": "keyboard.rt", "correct": correct}
    if not columns.candidates(rows, named, "block"):
        rows["keyboard"], update["block"] = cells.map_values(rows["keyboard"], _block_of_keyboard), "keyboard"
    return rows, named.model_copy(update=update)


def _block_of_keyboard(name: str) -> str:
    """Shorten key_resp_congruent_test to congruent_test, but keep key_resp_3, which has no other name."""
    rest = _KEYBOARD.sub("", name).strip("_")
    return rest if re.search(r"[^\W\d_]", rest) else name


def _inquisit(table: Export, rows: pd.DataFrame) -> Export:
    is_trial = ~rows["trialcode"].str.match("(?i)reminder|instruction")
    pairing = table.pairing.where(is_trial, pairings.INSTRUCTIONS)
    table = replace(table, pairing=pairing, sittings=columns.present(rows, columns.SITTINGS), unit="ms")
    corrected = "response" in rows and _errors_end_on_the_right_key(table, rows)
    return replace(table, software="Inquisit", corrected=corrected)


def _errors_end_on_the_right_key(table: Export, rows: pd.DataFrame) -> bool:
    """Detect that Inquisit waited for corrections, as it then records the right key."""
    if table.outcome is None:
        return False
    keys = rows["response"]
    is_right = ~cells.says_wrong(table.outcome, true_is_error=table.true_is_error)
    if not keys[is_right].value_counts(normalize=True).max() < 0.9:
        return False  # nearly every cell is the same, so the column does not hold keys
    situation = keys.groupby([table.participant, table.pairing, rows["trialcode"], keys], sort=False).ngroup()
    return not situation[~is_right].isin(situation[is_right]).mean() < 0.5


def _project_implicit(table: Export, rows: pd.DataFrame) -> Export:
    """Read Project Implicit's export, which defines each block and may mark the congruent ones."""
    marked = table.pairing[cells.is_true(rows["congruent"])].unique() if "congruent" in rows else []
    return replace(
        table,
        software="Project Implicit",
        sittings=columns.present(rows, columns.SITTINGS),
        corrected=True,
        unit="ms",
        congruent=[name for name in marked if pairings.is_definition(name)],
    )


def _is_minno(rows: pd.DataFrame) -> bool:
    return {"block", "cond", "comp", "err", "rt"} <= set(rows)


def minno(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Read the table that minno.js's IAT writes, in which `err` is 1 for a wrong answer."""
    own = {"pairing": "comp", "latency": "rt", "error": None if named.correct else "err"}
    table = _table(rows, Columns(**own | named.model_dump(exclude_none=True)), who)
    # Where errors need no correction, minno.js logs this event in place of the key.
    is_uncorrected = "resp" in rows and "onerror" in map(str.lower, rows["resp"].unique())
    return replace(
        table, software="minno.js", definition=rows["cond"], corrected=not is_uncorrected, unit="ms"
    )


def _open_source_iat(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Read Hussey's PsychoPy IAT, whose compatible blocks give trial types 1 and 3 the same key."""
    kinds = columns.present(rows, ["trialtype", "trial_type"]) or [columns.column(rows, "trialtype")]
    kind = sum(kinds[1:], kinds[0]).str[:1]  # the column's name differs between versions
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
        columns.column(rows, named.correct or named.error or "feedbackresponse.corr"),
        true_is_error=not named.correct,
        stimulus=stimulus,
        tests=_tests(rows, named, who),
        sittings=columns.present(rows, columns.SITTINGS),
        corrected=True,
        unit="s",
    )
