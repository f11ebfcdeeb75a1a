"""Reads the files that IAT software saves into trials."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, columns, formats, pairings
from episodica.iat.formats import Export
from episodica.iat.groups import group_of
from episodica.iat.settings import Reading
from episodica.iat.trials import Trials
from episodica.tables import NoHeaderError

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".iqdat", ".xlsx", ".xlsm"}

# Two IATs that share their attribute words share half their trials.
_SHARED_TRIALS = 0.7
# More sets than this are draws from one large pool of stimuli.
_MOST_SETS = 12


def read_trials(
    source: str | Path | Iterable[str | Path],
    reading: Reading | None = None,
    *,
    group_column: str | None = None,
) -> Trials:
    """Read the trials of an IAT's combined blocks, from any recognised export.

    Parameters
    ----------
    source : str | Path | Iterable[str | Path]
        An export, a folder of them, or several of either.
    reading : Reading, optional
        What the files leave unclear, such as the congruent pairing.
    group_column : str, optional
        The column that holds each participant's group.

    Returns
    -------
    Trials
        The trials, ready for `score`.

    Raises
    ------
    InputError
        If anything is unclear. The message gives the choices.
    """
    reading = reading or Reading()
    paths = [Path(source)] if isinstance(source, str | Path) else list(map(Path, source))
    rows, notes = _read_files(paths, reading, group_column)
    who = formats.participants(rows, reading.columns)
    export = formats.recognise(rows, who, reading.columns)

    block, blocks = _blocks(export)
    side = np.full(len(blocks), -1)
    is_trial = (blocks["pairing"] != "").to_numpy()
    if not is_trial.any():
        raise InputError(f"{cells.files_of(rows)} has no trials in combined blocks.")
    side[is_trial] = pairings.sides(blocks[is_trial], reading, export.congruent, cells.files_of(rows))
    scored = side[block] >= 0
    everyone = _everyone(who, export.participant[scored])
    table = _measurements(export, scored, everyone, reading)
    table["incongruent"] = side[block[scored]] == 1
    table["rank"] = pairings.phase_order(blocks)[block[scored]]

    people = pd.DataFrame(
        {"participant": everyone, "fault": [export.faults.get(who, "") for who in everyone]}
    )
    people.loc[_repeaters(export, scored, table), "fault"] = "took the test more than once under one id"
    # Without stimuli, only the names of the pairings can tell two tests apart.
    shown = pd.Categorical((export.pairing if export.stimulus is None else export.stimulus)[scored])
    is_telling = export.stimulus is not None or export.software == "Project Implicit"
    sets = _stimulus_sets(table["person"].to_numpy(), shown, len(everyone)) if is_telling else ""
    people["stimulus_set"] = sets
    people["group"] = group_of(everyone, who, columns.column(rows, group_column)) if group_column else ""

    table["pair"] = table.groupby(["person", "incongruent"])["rank"].rank("dense").astype(int) - 1
    is_missing = table["ms"].isna().to_numpy()
    if is_missing.any():
        notes.append(f"Trials without a time, which are left out: {is_missing.sum()}.")
    if pairings.are_numbered(blocks[side >= 0]):
        notes.append("The blocks were named by number, which is right only if everyone had the same order.")
    is_kept = ~is_missing & ~_left_out(export, scored, reading.leave_out)
    congruent, incongruent = (pairings.describe(blocks[side == number]) for number in (0, 1))
    table = table[is_kept].drop(columns="rank")
    return Trials(table, people, export.corrected, export.software, congruent, incongruent, tuple(notes))


def _read_files(
    paths: list[Path], reading: Reading, group_column: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """Read all rows, indexed by file and row, and note any other tables that a folder holds."""
    named = [name.strip().lower() for name in (*dict(reading.columns).values(), group_column) if name]
    tables, others = {}, []
    for path in paths:
        for file in _tables_in(path) if path.is_dir() else [path]:
            try:
                rows = columns.read_rows(file, named)
            except NoHeaderError:
                rows = pd.DataFrame()
            if len(rows) and (file == path or formats.has_trials(rows, reading.columns)):
                tables[str(file)] = rows
            else:
                others.append(file)
    if not tables:
        raise InputError(
            f"{', '.join(map(str, paths))} holds no trials under a header that was recognised. If it has "
            "trials, name its participant, block, latency and correct columns, as in --column latency=NAME "
            "(iat.reading.columns in a config)."
        )
    notes = [f"No trials were found in {cells.quoted_list(file.name for file in others)}."] if others else []
    return pd.concat(tables).fillna(""), notes


def _tables_in(folder: Path) -> list[Path]:
    files = (file for file in sorted(folder.rglob("*")) if file.suffix.lower() in _TABLE_SUFFIXES)
    hidden = (".", "~$", "__MACOSX")
    return [file for file in files if not any(p.startswith(hidden) for p in file.relative_to(folder).parts)]


def _blocks(export: Export) -> tuple[np.ndarray, pd.DataFrame]:
    """Return each row's index into the table of distinct pairings and blocks, and that table."""
    (pairing, pairing_names), (block, block_names) = export.pairing.factorize(), export.block.factorize()
    codes, distinct = pd.factorize(pairing * len(block_names) + block)
    pairing, block = np.divmod(distinct, len(block_names))
    return codes, pd.DataFrame({"pairing": pairing_names[pairing], "block": block_names[block]})


def _everyone(who: pd.Series, with_trials: pd.Series) -> pd.Index:
    """List the participants, leaving out rows of totals or of units."""
    names = pd.Index(who.unique()).drop("", errors="ignore")
    is_summary_row = names.str.fullmatch(r"(?i)[-`*=_]+|totals?|sum|mean|average")
    return names[~is_summary_row | names.isin(with_trials.unique())]


def _measurements(export: Export, scored: np.ndarray, everyone: pd.Index, reading: Reading) -> pd.DataFrame:
    who = export.participant[scored]
    codes, names = who.factorize()
    person = everyone.get_indexer(names)[codes]
    if (person < 0).any():
        raise cells.bad_cell(who, person < 0, "is no participant. Every trial needs one")
    latency = export.latency[scored]
    ms = cells.milliseconds(latency, reading.unit, export.unit)
    if (ms < 0).any():
        raise cells.bad_cell(latency, ms < 0, "is below zero. Leave the cell empty if there was no answer")
    error = cells.errors(export.outcome[scored], true_is_error=export.true_is_error, answered=~np.isnan(ms))
    formats.check_error_coding(export, error, reading.columns)
    return pd.DataFrame({"person": person, "ms": ms, "error": error})


def _repeaters(export: Export, scored: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """Find the people who have trials of one block in two files or sittings."""
    seen = table[["person", "rank"]].assign(file=export.block.index.codes[0][scored])
    for number, sitting in enumerate(export.sitting):
        seen[number] = sitting.factorize()[0][scored]
    seen = seen.drop_duplicates()
    return seen["person"][seen.duplicated(["person", "rank"])].unique()


def _left_out(export: Export, scored: np.ndarray, stimuli: Sequence[str]) -> np.ndarray:
    if not stimuli:
        return np.zeros(scored.sum(), bool)
    source = cells.files_of(export.latency)
    if export.stimulus is None:
        raise InputError(
            f"{source} has no column of stimuli to leave any out by. {columns.how_to_name('stimulus')}"
        )
    codes, shown = export.stimulus[scored].factorize()
    names = shown.str.strip("\"'").str.lower()
    for stimulus in stimuli:
        if stimulus.lower() not in names:
            raise InputError(
                f"{source} has no stimulus {stimulus!r}. It has {cells.quoted_list(sorted(shown))}."
            )
    return names.isin([stimulus.lower() for stimulus in stimuli])[codes]


def _stimulus_sets(person: np.ndarray, stimulus: pd.Categorical, people: int) -> np.ndarray:
    """Name each person's set of stimuli by one that only it has. With one set, all names are empty."""
    codes = stimulus.codes
    trials = np.bincount(person, minlength=people)
    waiting = trials > 0
    found: list[tuple[np.ndarray, np.ndarray]] = []
    while waiting.any() and len(found) <= _MOST_SETS:
        members, size = np.arange(people) == np.argmax(trials * waiting), 0
        while members.sum() > size:
            size = members.sum()
            seen = np.bincount(codes[members[person]], minlength=len(stimulus.categories)) > 0
            members = waiting & (np.bincount(person, seen[codes], people) >= _SHARED_TRIALS * trials)
        found.append((members, seen))
        waiting &= ~members
    names = np.full(people, "", object)
    if 1 < len(found) <= _MOST_SETS:
        sets_with = np.sum([seen for _, seen in found], axis=0)
        for members, seen in found:
            names[members] = (
                min(stimulus.categories[seen & (sets_with == sets_with[seen].min())]) or "unnamed"
            )
    return names
