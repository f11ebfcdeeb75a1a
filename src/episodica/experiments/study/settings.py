"""The `meanings` section of the config, and the check of the covariates that the design names."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from episodica.corpus.sheet import Transcript
from episodica.encoder.settings import MeaningSettings
from episodica.errors import InputError
from episodica.memory.design import DIALECT, Design

SECTIONS = {"meanings": MeaningSettings}

_MISSING = {"", "na", "n/a", "nan", "#n/a", "?", "-", "."}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_NAMED = 5


def narrator_rows(transcripts: Iterable[Transcript], design: Design) -> list[dict[str, Any]]:
    """Collect what the sheet says of each narrator who makes an episode.

    Parameters
    ----------
    transcripts : Iterable[Transcript]
        The study's transcripts.
    design : Design
        The study's design.

    Returns
    -------
    list[dict[str, Any]]
        Each one's `narrator`, `group` and `pair`, and the covariates that come from the sheet.

    Raises
    ------
    InputError
        If a covariate is missing for somebody, has two values for one narrator, or mixes numbers and text.
    """
    files: dict[str, list[Transcript]] = {}
    for transcript in transcripts:
        if transcript.makes_episode:
            files.setdefault(transcript.narrator, []).append(transcript)
    rows: dict[str, dict[str, Any]] = {
        name: {"narrator": name, "group": own[0].group, "pair": own[0].pair} for name, own in files.items()
    }
    columns = sorted({name for own in files.values() for t in own for name, _ in t.other_cells})
    for covariate in map(str.lower, design.covariates):
        if covariate == DIALECT:
            if DIALECT in columns:
                raise InputError(
                    f"The covariate {DIALECT} is measured from the text. Rename the sheet's column."
                )
            continue
        if covariate not in columns:
            raise InputError(
                f"design.covariates names {covariate}, but the sheet of transcripts has no such column of "
                f"its own. The covariates at hand are {', '.join([*columns, DIALECT])}."
            )
        cells = {name: _cell(covariate, name, own) for name, own in files.items()}
        for name, value in _typed(covariate, cells).items():
            rows[name][covariate] = value
    return [rows[name] for name in sorted(rows)]


def _cell(covariate: str, narrator: str, own: list[Transcript]) -> str:
    """Return a narrator's value, which any one of her rows may give."""
    given = {" ".join(dict(t.other_cells).get(covariate, "").casefold().split()) for t in own} - _MISSING
    if len(given) > 1:
        raise InputError(f"The sheet gives {narrator} more than one {covariate}: {', '.join(sorted(given))}.")
    return given.pop() if given else ""


def _typed(covariate: str, cells: Mapping[str, str]) -> Mapping[str, float | str]:
    if missing := [name for name, cell in cells.items() if not cell]:
        more = f" and {len(missing) - _NAMED} more" * (len(missing) > _NAMED)
        raise InputError(
            f"The sheet gives no {covariate} for {', '.join(missing[:_NAMED])}{more}. Fill it in, give those "
            f"rows the `use` train, or take {covariate} out of design.covariates."
        )
    numbers = {name: float(cell.replace(",", ".")) for name, cell in cells.items() if _NUMBER.fullmatch(cell)}
    if not numbers:
        return cells
    for name, cell in cells.items():
        if not math.isfinite(numbers.get(name, math.nan)) or _THOUSANDS.fullmatch(cell):
            raise InputError(
                f"The sheet's {covariate} holds numbers, but that of {name} is {cell!r}. Write it as a plain "
                "number, such as 1200 or 1.2, or write every value as a word."
            )
    return numbers
