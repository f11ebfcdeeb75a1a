"""Interprets the cells of an export: times in any notation and unit, and right or wrong answers."""

import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat.settings import Unit

_MISSING = {"", "na", "n/a", "nan", "none", "null", "-", ".", "#n/a", "[]"}
_TRUE = {"1", "1.0", "1,0", "true", "t", "yes", "y", "wahr", "vrai", "vero", "verdadero", "waar"}
_FALSE = {"0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar"}
_RIGHT = {"correct", "right", "c"}
_WRONG = {"incorrect", "error", "wrong", "x"}
# No sample has a median over 10 s or under 100 ms, so a median outside this range reveals its unit.
_UNCLEAR_MEDIANS = (10, 100)
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?"
_LISTED = 12
_LISTED_RANGES = 10
_MOST_OUTCOMES = 4  # right, wrong, too slow and too fast
_MOST_COUNTS = 30


def quoted_list(choices: Iterable[str]) -> str:
    """Join some names for a message, in quotation marks, and count the rest if there are many."""
    names = [repr(name) for name in choices]
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def bad_cell(cells: pd.Series, is_bad: np.ndarray, cause: str) -> InputError:
    """Make the error that names the file, row and value of a column's first bad cell."""
    at = int(np.argmax(is_bad))
    file, row = cells.index[at]
    return InputError(f"{file}, row {row}: {cells.iloc[at]!r} in the column {cells.name} {cause}.")


def files_of(cells: pd.Series | pd.DataFrame) -> str:
    """Name the files that some cells come from, for a message."""
    first, *others = cells.index.levels[0]
    return f"{first} and {len(others)} more {'file' if len(others) == 1 else 'files'}" if others else first


def rows_of(cells: pd.Series, is_meant: np.ndarray) -> str:
    """Name some cells' rows for a message, as in `rows 4-5, 9`, with their file if there are several."""
    files, file_of = cells.index.levels[0], cells.index.codes[0][is_meant]
    rows = np.unique(cells.index.levels[1][cells.index.codes[1][is_meant][file_of == file_of[0]]])
    is_last = np.r_[np.diff(rows) > 1, True]
    is_complete = is_last.sum() <= _LISTED_RANGES and (file_of == file_of[0]).all()
    ends = zip(rows[np.roll(is_last, 1)], rows[is_last][: None if is_complete else 2], strict=False)
    ranges = ", ".join(f"{first}-{last}" if last > first else str(first) for first, last in ends)
    of_file = f" of {Path(files[file_of[0]]).name}" if len(files) > 1 else ""
    more = "" if is_complete else f" and others, {len(file_of):,} in all"
    return f"{'rows' if len(rows) > 1 else 'row'} {ranges}{of_file}{more}"


def map_values(cells: pd.Series, function: Callable[[str], str]) -> pd.Series:
    """Apply a function to a column's cells, once for each distinct value."""
    codes, distinct = cells.factorize()
    return pd.Series(pd.Index(map(function, distinct), dtype=str).take(codes), cells.index, name=cells.name)


def combinations(**columns: pd.Series) -> tuple[np.ndarray, pd.DataFrame]:
    """Return each row's position in the table of some columns' distinct combinations, and that table."""
    combined: np.ndarray = np.zeros(1, int)
    for column in columns.values():
        codes, distinct = column.factorize()
        combined, kinds = pd.factorize(combined * len(distinct) + codes)
    example = np.empty(len(kinds), int)
    example[combined] = np.arange(len(combined))
    return combined, pd.DataFrame({name: column.array[example] for name, column in columns.items()})


def is_true(cells: pd.Series) -> pd.Series:
    """Return which cells say yes, true or 1, in any of several languages."""
    return cells.str.lower().isin(_TRUE)


def is_missing(cells: pd.Series) -> pd.Series:
    """Return which cells are empty or say NA."""
    return cells.str.lower().isin(_MISSING)


def is_missing_value(value: str) -> bool:
    """Return whether one cell is empty or says NA."""
    return value.lower() in _MISSING


def could_be_outcomes(values: Collection[str]) -> bool:
    """Return whether a column's distinct values are few enough to say right and wrong, or to count errors."""
    if len(values) > _MOST_COUNTS:
        return False
    filled = {value.lower() for value in values} - _MISSING
    return len(filled) > 1 and (len(filled) <= _MOST_OUTCOMES or all(map(str.isdigit, filled)))


def is_flag(values: Iterable[str]) -> bool:
    """Return whether all the values are true, false or missing."""
    return {value.lower() for value in values} <= _TRUE | _FALSE | _MISSING


def numbers(cells: pd.Series) -> np.ndarray:
    """Parse times in any locale's notation. A missing one becomes NaN."""
    codes, distinct = cells.factorize()
    text = distinct.str.replace("[ \xa0\u2009\u202f']", "", regex=True)
    text = text.str.replace(r"^\[([^,]+)\]$", r"\1", regex=True)  # PsychoPy may save a time as a list of one
    for mark in ",.":
        if _groups_thousands(text, mark):
            text = text.str.replace(mark, "", regex=False)
    text = text.str.replace(",", ".", regex=False)
    readable = text.where(text.str.fullmatch(_NUMBER))
    values = readable.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    if (unread := ~np.isfinite(values) & ~text.str.lower().isin(_MISSING)).any():
        raise bad_cell(cells, unread[codes], "is not a time")
    return values[codes]


def _groups_thousands(text: pd.Index, mark: str) -> bool:
    """Tell whether a mark groups thousands, as in 1,224 beside 824, and not decimals, as beside 0,824."""
    marked = text.str.contains(mark, regex=False)
    grouped = text[marked].str.fullmatch(rf"[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+([.,]\d+)?")
    return bool(grouped.all() and text[~marked].str.fullmatch(r"\d{3}([.,]\d+)?").any())


def milliseconds(cells: pd.Series, stated: Unit | None, usual: Unit | None) -> np.ndarray:
    """Parse times, and convert them to milliseconds.

    Parameters
    ----------
    cells : Series
        A column as text, indexed by file and row.
    stated : Unit or None
        The unit that the user gave. Without one, the size of the times decides.
    usual : Unit or None
        The format's usual unit, for when their size leaves it unclear.

    Returns
    -------
    ndarray, shape (trials,)
        The times, with NaN where one is missing.
    """
    times = numbers(cells)
    if np.isnan(times).all():
        raise InputError(f"{files_of(cells)} has no times in the column {cells.name}.")
    median = float(np.nanmedian(times))
    low, high = _UNCLEAR_MEDIANS
    unit = stated or ("s" if median <= low else "ms" if high <= median <= 1000 * low else usual)
    if unit is None:
        raise InputError(
            f"{files_of(cells)}: the unit of the column {cells.name} is unclear, since its median is "
            f"{median:g}. Say ms or s with --unit (iat.reading.unit in a config)."
        )
    return np.round(times * 1000, 9) if unit == "s" else times


def says_wrong(cells: pd.Series, *, true_is_error: bool) -> np.ndarray:
    """Return which cells of a column of outcomes mark a wrong answer."""
    codes, distinct = cells.factorize()
    is_wrong = distinct.str.lower().isin((_TRUE if true_is_error else _FALSE) | _WRONG)
    if true_is_error:
        is_wrong |= distinct.str.fullmatch(r"[1-9][0-9]?([.,]0+)?")
    return is_wrong[codes]


def errors(cells: pd.Series, *, true_is_error: bool, answered: np.ndarray) -> np.ndarray:
    """Parse which trials were answered wrongly.

    Parameters
    ----------
    cells : Series
        A column as text, indexed by file and row.
    true_is_error : bool
        Whether 1 or true means a wrong answer. Such a column may also count each trial's errors.
    answered : ndarray, shape (trials,)
        Which trials have a time, and so must say right or wrong.

    Returns
    -------
    ndarray, shape (trials,)
        True for a wrong answer.
    """
    is_wrong = says_wrong(cells, true_is_error=true_is_error)
    is_right = cells.str.lower().isin((_FALSE if true_is_error else _TRUE) | _RIGHT).to_numpy()
    if (unread := answered & ~is_wrong & ~is_right).any():
        raise bad_cell(cells, unread, "says neither right nor wrong. Code it as 1 and 0, or true and false")
    return is_wrong
