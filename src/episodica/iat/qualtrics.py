"""Unpacks the trials that iatgen and minno.js store in the cells of a Qualtrics survey, a row to a person."""

import io
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from pyarrow import csv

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
_MINNO_TRIAL_END = re.compile(rb",,, *(?=\d+,\d+,)")
_MINNO_CLOSED_QUOTES = re.compile(rb'(?:[^"]*+"[^"\n]*+")*+[^"]*+')
_MINNO_SUMMARY = "9,999,end,"
"""How the last row starts, which holds the feedback that the participant saw."""


def holds_trials(rows: pd.DataFrame) -> bool:
    """Return whether a table is a survey with the trials of a task in its cells."""
    if any(map(columns.IATGEN_BLOCK.search, rows)):
        return True
    has_times = bool(columns.candidates(rows, Columns(), "latency"))
    return not has_times and any(_is_record(rows[name]).any() for name in rows)


def respondents(rows: pd.DataFrame, named: Columns) -> pd.Series:
    """Return each row's participant, which is empty in Qualtrics' further rows of headers."""
    is_legacy = "v1" in rows and not named.participant
    who = rows["v1"] if is_legacy else columns.require(rows, named, "participant")
    is_header = np.zeros(len(rows), bool)
    for ids in [who, *columns.present(rows, ["responseid", "v1"])]:
        is_header |= ids.str.match(r'(?i)response ?id$|\{"importid').to_numpy()
        # The row above the import ids holds the questions, in the survey's language.
        is_header |= ids.str.contains("ImportId").groupby(level=0).shift(-1, fill_value=False).to_numpy(bool)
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
    first_columns: dict[str, str] = {}
    for name in sorted(rows, key=_question_number):
        side, order, block = columns.IATGEN_BLOCK.findall(name)[0]
        written = rows[name].str.replace(" ", "", regex=False).str.upper()
        is_whole, is_filled = written.str.fullmatch(_IATGEN_TRIALS), ~cells.is_missing(written)
        if is_filled.any() and not written.str.contains(r"\d[CX]\d").any() and not name.endswith(block):
            continue  # another answer that is named after the block, such as its timing
        # Each IAT in a survey has its own set of columns, so a second column for a block starts a second IAT.
        columns_seen[side, order, block] += 1
        test = str(columns_seen[side, order, block])
        first_columns.setdefault(test, f"test {test} has {name.upper()}")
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
        own_test=table["test"].rename(f"iatgen's columns ({', '.join(first_columns.values())})"),
        corrected=True,
        unit="ms",
        damaged=damaged,
    )


def _question_number(name: str) -> int:
    match = re.search(r"q(\d+)", name)
    return int(match[1]) if match else 0


def _minno_questions(rows: pd.DataFrame) -> list[str]:
    """List the columns in which some answer is the table that minno.js's IAT writes."""
    return [name for name in rows if rows[name].str.match(_MINNO_HEADER, case=False).any()]


def _minno(rows: pd.DataFrame, who: pd.Series) -> Export:
    """Read minno.js, which stores a whole test in one cell, as comma-separated text."""
    parts, damaged = [], []
    for name in rows:
        records = rows[name][~cells.is_missing(rows[name])]
        trials = _minno_trials(records)
        cause = f"the record of {name.upper()} is damaged or cut short"
        damaged += [
            DamagedRecord(person, name, cause)
            for person in who[records.index.difference(trials.index.unique())]
        ]
        parts.append(trials.assign(question=name))
    table = pd.concat(parts)
    if table.empty:
        raise InputError(f"{cells.files_of(rows)} has records of minno.js, but all are damaged or cut short.")
    export = formats.minno(table, who.reindex(table.index), Columns())
    return replace(export, own_test=table["question"].rename("the survey's questions"), damaged=damaged)


def _minno_trials(records: pd.Series) -> pd.DataFrame:
    """Parse all records at once, and index each trial as its record is. A damaged record gives no trials."""
    texts = [_minno_lines(record) for record in records]
    record_of = np.repeat(np.arange(len(texts)), [text.count(b"\n") for text in texts])
    malformed = []

    def skip(row: csv.InvalidRow) -> str:
        malformed.append(row.number - 2)  # rows count from 1, and the header is the first
        return "skip"

    table = csv.read_csv(
        io.BytesIO(b"".join([f"{_MINNO_HEADER}\n".encode(), *texts])),
        csv.ReadOptions(use_threads=False),  # with threads, a malformed row has no number
        csv.ParseOptions(invalid_row_handler=skip),
        csv.ConvertOptions(include_columns=_MINNO_READ, column_types=dict.fromkeys(_MINNO_READ, "string")),
    )
    parsed_record_of = np.delete(record_of, malformed)
    trials = table.to_pandas().set_axis(records.index[parsed_record_of])
    return trials[~np.isin(parsed_record_of, record_of[malformed])]


def _minno_lines(record: str) -> bytes:
    """Return a record's trials, each on one line of its own, or nothing if the record is cut short."""
    trials, is_finished, _ = record[len(_MINNO_HEADER) :].rpartition(_MINNO_SUMMARY)
    if not is_finished or record[: len(_MINNO_HEADER)].lower() != _MINNO_HEADER:
        return b""
    if re.match(r'\s*\d+,\d+,""', trials):  # some exports double the quotation marks once too often
        trials = trials.replace('""', '"')
    # Qualtrics may remove the line breaks, and a stimulus may hold one, but a trial always ends in ",,,".
    unbroken = trials.encode().replace(b"\r", b" ").replace(b"\n", b" ")
    lines = _MINNO_TRIAL_END.sub(b",,,\n", unbroken.strip())
    # An unclosed quotation mark would run on into the next line, or the next person's record.
    return lines + b"\n" if lines and _MINNO_CLOSED_QUOTES.fullmatch(lines) else b""
