"""A run's tables: the stage that exports them as CSV, reading them back, and shortening them for a page."""

import math
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from episodica import artifacts
from episodica.tables import read_csv, write_csv

Tables = dict[str, pd.DataFrame]

_NAMES = ["group", "other", "narrator", "participant", "word", "attribute", "other_attribute"]


def read_tables(files: Iterable[Path]) -> Tables:
    """Read some of a run's CSV files, and return them by their names without the suffix."""
    return {file.stem: read_csv(file, text=_NAMES) for file in files}


def run(stored: list[Path], outputs: list[Path]) -> None:
    """Run the stage `tables`, which exports the tables in artifacts as CSV.

    Parameters
    ----------
    stored : list[Path]
        The artifacts.
    outputs : list[Path]
        The CSV files. Each joins all the artifacts' tables that have its name.
    """
    opened = [artifacts.read(path, None) for path in stored]
    for output in outputs:
        parts = [artifact.table(output.stem) for artifact in opened if output.stem in artifact.table_names]
        write_csv(pd.concat(parts), output)


class Cell(NamedTuple):
    """One cell of a displayed table: a value, and its interval or ""."""

    text: str
    interval: str


class DisplayTable(NamedTuple):
    """A table in the form in which a page shows it.

    Attributes
    ----------
    shared : dict[str, str]
        The labels that are the same in every row, which are shown once.
    is_number : dict[str, bool]
        Whether each displayed column holds numbers.
    """

    shared: dict[str, str]
    is_number: dict[str, bool]
    rows: list[list[Cell]]


def format_number(value: object) -> str:
    """Write a value with three significant digits, or with as many as tell a cosine near 1 from 1."""
    if isinstance(value, bool) or not isinstance(value, Integral | float):
        return "" if value is None else str(value)
    number = float(value)
    if math.isnan(number):
        return ""
    digits = 6 if 0.99 < abs(number) < 1 else 3
    text = f"{number:,.0f}" if 100 <= abs(number) < 1e10 else f"{number:.{digits}g}"
    return text.replace("inf", "∞").replace("-", "−")


def format_interval(low: float, high: float) -> str:
    """Write an interval as "LOW to HIGH", or as "" if there is none."""
    return f"{format_number(low)} to {format_number(high)}" if low < high else ""


def display_table(table: pd.DataFrame) -> DisplayTable:
    """Shorten a table: drop its empty columns, and fold NAME_low and NAME_high into the column NAME."""
    table = table.dropna(axis="columns", how="all")
    numbers = table.select_dtypes("number").columns
    labels = table.columns.difference(numbers, sort=False)
    shared = [name for name in labels if len(table) > 2 and table[name].nunique(dropna=False) == 1]
    ends = {name: [f"{name}_low", f"{name}_high"] for name in numbers}
    ends = {name: pair for name, pair in ends.items() if set(pair) <= set(numbers)}
    columns = table.columns.difference(
        [*shared, *(end for pair in ends.values() for end in pair)], sort=False
    )
    rows = [
        [
            Cell(format_number(row[name]), format_interval(*map(row.get, ends[name])) if name in ends else "")
            for name in columns
        ]
        for row in table.to_dict("records")
    ]
    return DisplayTable(
        {name: str(table[name].iloc[0]) for name in shared}, {name: name in numbers for name in columns}, rows
    )
