"""What differs between two runs, and why."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from episodica.runs import digests
from episodica.runs.manifest import Manifest
from episodica.tables import read_csv

_ABSENT = "(none)"


def compare(first: Path, second: Path) -> str:
    """Describe what differs between two runs, as `episodica compare` prints it.

    Parameters
    ----------
    first, second : Path
        The runs' folders.

    Returns
    -------
    str
        The settings, inputs, libraries and code that differ, and then the verdicts and tables.
    """
    one, other = Manifest.load(first), Manifest.load(second)
    causes = {
        "Settings": _values(*(_flat(manifest.config | {"run": ""}) for manifest in (one, other))),
        "Inputs": _names(one.inputs, other.inputs),
        "Encoder": _values(_flat(one.encoder or {}), _flat(other.encoder or {})),
        "Libraries": _values(one.libraries, other.libraries),
        "Code": _names(one.code, other.code),
    }
    effects = {
        "Verdicts": _values(_verdicts(first), _verdicts(second)),
        "Tables": list(_tables(first, second)),
    }
    lines = [f"{first} -> {second}"]
    for heading, differences in (causes | effects).items():
        lines += [f"\n{heading}", *(f"  {line}" for line in differences)] if differences else []
    if not any(effects.values()):
        lines.append("\nThe tables and the verdicts are the same.")
    elif not any(causes.values()):
        lines.append("\nBoth were made the same way, so the machines differ or a file was edited.")
    return "\n".join(lines)


def _flat(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat |= _flat(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def _pairs(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[tuple[str, Any, Any]]:
    pairs = ((name, one.get(name, _ABSENT), other.get(name, _ABSENT)) for name in sorted({*one, *other}))
    return [(name, before, after) for name, before, after in pairs if before != after]


def _values(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    return [f"{name}: {before} -> {after}" for name, before, after in _pairs(one, other)]


def _names(one: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
    return [f"{name}: {_change(before, after)}" for name, before, after in _pairs(one, other)]


def _change(before: str, after: str) -> str:
    return "added" if before == _ABSENT else "removed" if after == _ABSENT else "changed"


def _verdicts(folder: Path) -> dict[str, str]:
    tables = [read_csv(file) for file in sorted(folder.glob("*claims.csv"))]
    return {lock_run.id: lock_run.verdict for table in tables for lock_run in table.itertuples()}


def _tables(first: Path, second: Path) -> Iterator[str]:
    def listed(folder: Path) -> dict[str, str]:
        files = (*folder.glob("*claims.csv"), *folder.glob("tables/*.csv"))
        return {file.relative_to(folder).as_posix(): digests.of_file(file) for file in files}

    for name, *states in _pairs(listed(first), listed(second)):
        change = _change(*states)
        if change == "changed":
            change = _how(read_csv(first / name), read_csv(second / name))
        yield f"{name}: {change}"


def _how(one: pd.DataFrame, other: pd.DataFrame) -> str:
    if list(one) != list(other):
        return "other columns"
    if len(one) != len(other):
        return f"{len(one)} rows -> {len(other)}"
    differs = (one != other) & ~(one.isna() & other.isna())
    return (
        f"{differs.any(axis=1).sum()} of {len(one)} rows differ, in {', '.join(one.columns[differs.any()])}"
    )
