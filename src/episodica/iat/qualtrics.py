"""Unpacks the trials that iatgen and minno.js store in the cells of a Qualtrics survey, a row to a person."""

import io
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, columns, formats
from episodica.iat.export import DamagedRecord, Export
from episodica.iat.settings import Columns

_IATGEN_TRIALS = r"(\d+[CX]\d+(\.\d+)?,)+END"
_MINNO_COLUMNS = [
    "block",
    "trial",
    "cond",
    "comp",
    "type",
    "cat",
    "stim",
    "resp",
    "err",
    "rt",
    "d",
    "fb",
    "bord",
]
_MINNO_HEADER = ",".join(_MINNO_COLUMNS)
_MINNO_READ = ["block", "cond", "comp", "stim", "resp", "err", "rt"]
_MINNO_SUMMARY = "9,999,end,"
"""How the last row starts, which holds the feedback that the participant saw."""


def holds_trials(rows: pd.DataFrame) -> bool:
    """Return whether a table is a survey with the trials of a task in its cells."""
    if any(map(columns.IATGEN_BLOCK.search, rows)):
        return True
    has_times = any(name in rows for name in columns.NAMES["latency"])
    return not has_times and any(_is_record(rows[name]).any() for name in rows)


def respondents(rows: pd.DataFrame, named: Columns) -> pd.Series:
    """Return each row's participant, which is empty in Qualtrics' further rows of headers."""
    is_legacy = "v1" in rows and not named.participant
    who = rows["v1"] if is_legacy else columns.require(rows, named, "participant")
    is_header = np.zeros(len(rows), bool)
    for ids in [who, *columns.present(rows, ["responseid", "v1"])]:
        is_header |= ids.str.match(r'(?i)response ?id$|\{"importid').to_numpy()
    return who.mask(is_header, "")


def unpack(rows: pd.DataFrame, who: pd.Series, named: Columns) -> Export:
    """Give each trial in a survey's cells a row of its own.

    Parameters
    ----------
    rows : DataFrame
        The survey's cells as text, indexed by file and row.
    who : Series
        Each row's participant.
    named : Columns
        The columns that the user named.

    Returns
    -------
    Export
        The trials' columns by role.
    """
    is_unnamed = (who == "").to_numpy()
    blocks = [name for name in rows if columns.IATGEN_BLOCK.search(name)]
    questions = blocks or _minno_questions(rows)
    if not questions:
        raise InputError(
            f"{cells.files_of(rows)} has trials in its cells, but not under iatgen's names for the blocks, "
            "such as 'Q3 RP3', nor from minno.js's standard IAT. Keep Qualtrics' first row of column names."
        )
    for name in questions:
        if (is_lost := is_unnamed & _is_record(rows[name])).any():
            raise cells.bad_cell(who, is_lost, "is no participant. Every record of a test needs one")
    rows, who = rows[~is_unnamed], who[~is_unnamed]
    export = _iatgen(rows[questions], who) if blocks else _minno(rows[questions], who)
    others = [name for name in rows if name not in questions and not re.search("[rl][pn][125]", name)]
    unread = [name for name in others if _is_record(rows[name]).any()]
    notes = [f"The columns {cells.quoted_list(unread)} hold other trials, which are not scored."] * bool(
        unread
    )
    row = pd.Series(export.participant.index.codes[1], export.participant.index)
    tests = [columns.column(rows, named.test).reindex(row.index)] if named.test else []
    return replace(export, tests=tests, sittings=[row], notes=notes)


def _is_record(answers: pd.Series) -> np.ndarray:
    """Return which answers hold trials, of any task."""
    return answers.str.match(r"(?i)\d+[CX]\d+,|block,trial,").to_numpy()


def _iatgen(rows: pd.DataFrame, who: pd.Series) -> Export:
    """Read iatgen, whose cells each hold a block. In the P orders, blocks 3 and 4 are compatible."""
    parts, damaged = [], []
    columns_seen: Counter[tuple[str, ...]] = Counter()
    for name in rows:
        side, order, block = columns.IATGEN_BLOCK.findall(name)[0]
        written = rows[name].str.replace(" ", "", regex=False).str.upper()
        is_whole, is_filled = written.str.fullmatch(_IATGEN_TRIALS), ~cells.is_missing(written)
        if is_filled.any() and not written.str.contains(r"\d[CX]\d").any() and not name.endswith(block):
            continue  # another answer that is named after the block, such as its timing
        # Each IAT in a survey has its own set of columns, so a second column for a block starts a second IAT.
        columns_seen[side, order, block] += 1
        test = str(columns_seen[side, order, block])
        cause = f"the record of {name.upper()} is damaged or cut short"
        damaged += [DamagedRecord(person, test, cause) for person in who[is_filled & ~is_whole]]
        trials = written[is_whole].str.removesuffix(",END").str.split(",").explode().astype(str)
        pairing = "compatible" if (order == "p") == (block in "34") else "incompatible"
        parts.append(pd.DataFrame({"trial": trials, "block": block, "pairing": pairing, "test": test}))
    if not sum(map(len, parts)):
        raise InputError(
            f"{cells.files_of(rows)} has iatgen's columns, but no whole block of trials in them."
        )
    table = pd.concat(parts)
    answer = table["trial"].str.lstrip("0123456789")
    return Export(
        "iatgen",
        who.reindex(table.index),
        table["block"],
        table["pairing"],
        answer.str[1:].rename("latency"),
        answer.str[:1].rename("C or X"),
        own_test=table["test"],
        corrected=True,
        unit="ms",
        damaged=damaged,
    )


def _minno_questions(rows: pd.DataFrame) -> list[str]:
    """List the columns in which some answer is the table that minno.js's IAT writes."""
    return [name for name in rows if rows[name].str.match(_MINNO_HEADER, case=False).any()]


def _minno(rows: pd.DataFrame, who: pd.Series) -> Export:
    """Read minno.js, which stores a whole test in one cell, as comma-separated text."""
    parts, damaged = [], []
    for name in rows:
        filled = rows[name][~cells.is_missing(rows[name])]
        records = [_minno_lines(cell) for cell in filled]
        lengths = np.array([record.count("\n") for record in records], int)
        cause = f"the record of {name.upper()} is damaged or cut short"
        damaged += [DamagedRecord(person, name, cause) for person in who[filled.index[lengths == 0]]]
        if lengths.any():
            trials = _minno_table("".join(records), lengths.sum(), filled)
            parts.append(trials.set_axis(filled.index.repeat(lengths)).assign(question=name))
    if not parts:
        raise InputError(f"{cells.files_of(rows)} has records of minno.js, but all are damaged or cut short.")
    table = pd.concat(parts)
    export = formats.minno(table, who.reindex(table.index), Columns())
    return replace(export, own_test=table["question"], damaged=damaged)


def _minno_lines(cell: str) -> str:
    """Return a record's trials, each on a line of its own, or nothing if the record is damaged."""
    trials, is_finished, _ = cell[len(_MINNO_HEADER) :].rpartition(_MINNO_SUMMARY)
    if not is_finished or cell[: len(_MINNO_HEADER)].lower() != _MINNO_HEADER:
        return ""
    if re.match(r'\s*\d+,\d+,""', trials):  # some exports double the quotation marks once too often
        trials = trials.replace('""', '"')
    # Qualtrics may remove the line breaks, but every trial ends in three empty cells.
    if "\n" not in trials:
        trials = re.sub(r",,,\s*(?=\d+,\d+,)", ",,,\n", trials)
    lines = [line for line in trials.strip().splitlines() if line]
    return "" if trials.count('"') % 2 or not lines else "\n".join(lines) + "\n"


def _minno_table(text: str, trials: int, source: pd.Series) -> pd.DataFrame:
    """Parse the trials of all records at once."""
    stream = io.StringIO(f"{_MINNO_HEADER}\n{text}")
    table = pd.read_csv(stream, usecols=_MINNO_READ, index_col=False, dtype="category", na_filter=False)
    if len(table) != trials:
        raise InputError(
            f"{cells.files_of(source)}: a stimulus or category in the column {source.name} has a line break "
            "in its name. Remove it."
        )
    return pd.DataFrame({name: c.cat.categories.astype(str).take(c.cat.codes) for name, c in table.items()})
