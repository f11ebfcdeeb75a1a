"""Matches IAT participants with the design's groups, by a column or a sheet that the user names."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, columns
from episodica.iat.settings import Columns
from episodica.iat.trials import Trials
from episodica.linear_model import GroupModel, holm
from episodica.memory.design import Design
from episodica.memory.sentences import count_uses
from episodica.tables import read_user_table

EVERYONE = "all"
TIMES = ["congruent_ms", "incongruent_ms"]

_COMPARISON_COLUMNS = [
    *("group", "other", "people", "difference", "difference_low", "difference_high"),
    *("effect_size", "effect_size_low", "effect_size_high", "p"),
]


def group_of(everyone: pd.Index, who: pd.Series, group: pd.Series) -> np.ndarray:
    """Find each participant's group, from rows that may repeat it or leave it out.

    Parameters
    ----------
    everyone : Index
        The participants.
    who, group : Series
        Each row's participant and group.

    Returns
    -------
    ndarray, shape (participants,)
        The groups, with "" for anyone who has none.
    """
    given = pd.DataFrame({"who": who, "group": group})[(who != "") & (group != "")].drop_duplicates()
    given = given[~given.assign(group=given["group"].str.lower()).duplicated()]
    if (twice := given["who"].duplicated().to_numpy()).any():
        cause = f"is a second group for participant {given['who'][twice].iloc[0]}"
        raise cells.bad_cell(given["group"].rename(group.name), twice, cause)
    return given.set_index("who")["group"].reindex(everyone, fill_value="").to_numpy()


def with_group_sheet(trials: Trials, sheet: Path, group_column: str, named: Columns) -> Trials:
    """Give the participants their groups from a separate sheet.

    Parameters
    ----------
    trials : Trials
        The trials.
    sheet : Path
        A table that names people in the same column as the trials, or in one such as `participant`.
    group_column : str
        Its column of groups.
    named : Columns
        The columns that the user named.

    Returns
    -------
    Trials
        The trials, with `people.group` filled in.
    """
    own = [named.participant.lower()] if named.participant else []
    table = read_user_table(sheet, [group_column, *own, *columns.NAMES["participant"]])
    rows = pd.concat({str(sheet): table})
    who = columns.require(rows, named if set(own) & set(rows) else Columns(), "participant")
    everyone = trials.people["participant"]
    if everyone.map(_as_retyped).is_unique:
        everyone, who = everyone.map(_as_retyped), who.map(_as_retyped)
    groups = group_of(pd.Index(everyone), who, columns.column(rows, group_column))
    return replace(trials, people=trials.people.assign(group=groups))


def _as_retyped(participant: str) -> str:
    """Return an id in a form that survives a spreadsheet, which turns 007 into 7 or 7.0."""
    plain = unicodedata.normalize("NFKC", participant).casefold()
    is_number = re.fullmatch(r"[0-9]{1,20}(\.[0-9]+)?(e\+[0-9]{1,2})?", plain)
    return f"{Decimal(plain).normalize():f}" if is_number else plain


def of_one_test(scores: pd.DataFrame, chosen: str | None) -> pd.DataFrame:
    """Keep the scored people who can be pooled: those of the only stimulus set, or of the chosen one."""
    scored = scores[scores["excluded"] == ""]
    sets = sorted(set(scored["stimulus_set"]))
    if chosen == EVERYONE or (chosen is None and len(sets) <= 1):
        return scored
    if chosen not in sets:
        several = (
            f"saw different stimuli, in the sets {cells.quoted_list(sets)}" if any(sets) else "saw one set"
        )
        remedy = (
            f"Set iat.stimulus_set to one of those, or to {EVERYONE}"
            if any(sets)
            else "Unset iat.stimulus_set"
        )
        raise InputError(f"The participants in iat.trials {several}. {remedy}.")
    return scored[scored["stimulus_set"] == chosen]


def by_participants(scores: pd.DataFrame, design: Design) -> dict[str, pd.DataFrame]:
    """Split a table of scores into the groups of participants that the design names."""
    if scores.empty:
        raise InputError("Nobody in iat.trials has a score. `episodica iat score` gives each one's reason.")
    lower = scores["group"].str.lower()
    names = dict.fromkeys(_participants(design))
    members = {name: scores if name == EVERYONE else scores[lower == name.lower()] for name in names}
    for name, people in members.items():
        if people.empty:
            found = sorted(set(scores["group"]) - {""})
            cause = f"Their groups are {cells.quoted_list(found)}." if found else "None of them has a group."
            raise InputError(
                f"Nobody with a score in iat.trials is in the group {name!r} of design.groups. {cause} "
                f"Name the groups' column as iat.group_column, or write `participants: {EVERYONE}` there."
            )
    return members


def _participants(design: Design) -> list[str]:
    if not design.participants:
        raise InputError(
            "The config has IAT data, but none of design.groups names its `participants`. "
            f"Give each a value of the data's group column, or {EVERYONE}."
        )
    return list(design.participants.values())


def shows_effect(times: pd.Series) -> bool:
    """Tell whether a row of the table `iat_times` has an effect. It has none if its interval holds zero."""
    return not (times["effect_ms_low"] <= 0 <= times["effect_ms_high"] or times[TIMES].nunique() == 1)


def compare_scores(members: Mapping[str, pd.DataFrame], permutations: int = 10_000) -> pd.DataFrame:
    """Test whether every two groups of participants differ in D.

    Parameters
    ----------
    members : Mapping[str, DataFrame]
        Each group's rows of `Scores.table`. The group `all` overlaps the others, and is left out.
    permutations : int, default 10000
        The number of permutations of the participants.

    Returns
    -------
    DataFrame
        The difference in mean D with its interval, its effect size, and `p` after Holm's correction.
    """
    rows = []
    for group, other in combinations([name for name in members if name != EVERYONE], 2):
        first, second = (np.sort(members[name]["d"].to_numpy(float)) for name in (group, other))
        d = np.concatenate([first, second])
        row = [group, other, len(d), first.mean() - second.mean()]
        if (model := GroupModel(np.arange(len(d)) < len(first))).is_estimable:
            difference, effect = model.intervals(d)
            row += [difference.low, difference.high, *effect, model.p_value(d, permutations)]
        rows.append(dict(zip(_COMPARISON_COLUMNS, row, strict=False)))
    table = pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)
    return table.assign(p=holm(table["p"]))


def congruent_first(design: Design) -> list[str]:
    """Return the design's targets with the congruent one first."""
    return sorted((target.name for target in design.targets), key=lambda name: name != design.congruent)


def require_same_pairing(congruent: str, design: Design) -> None:
    """Refuse an export's congruent pairing, such as `Female/Career`, if its words contradict the design's."""
    for key in re.split(",| or ", congruent):
        words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key)))
        targets, attributes = (
            [each.name for each in categories if count_uses([each.name, *each.words], [words])[0]]
            for categories in (design.targets, design.attributes)
        )
        first = design.attributes[0].name
        if len(targets) == len(attributes) == 1 and (targets == [design.congruent]) != (
            attributes == [first]
        ):
            raise InputError(
                f"The congruent pairing of iat.trials is {congruent!r}, which puts {targets[0]} with "
                f"{attributes[0]}. But design.congruent puts {design.congruent} with {first}, so every "
                "prediction would have the wrong sign. Change design.congruent or iat.reading.congruent."
            )


def read_means(path: Path, design: Design) -> dict[str, np.ndarray]:
    """Read a table of published mean times.

    Parameters
    ----------
    path : Path
        A table of `group`, `ms` and `pairing`, which is the target that went with the first attribute.
    design : Design
        The study's targets, attributes and groups.

    Returns
    -------
    dict[str, ndarray]
        The congruent and incongruent time of each of the design's groups of participants.
    """
    rows = pd.concat({str(path): read_user_table(path, ["group", "pairing", "ms"])})
    group, pairing, ms = (columns.column(rows, name) for name in ("group", "pairing", "ms"))
    targets = congruent_first(design)

    def mean(name: str, target: str) -> float:
        cell = ms[(group.str.lower() == name.lower()) & (pairing.str.lower() == target.lower())]
        if len(cell) != 1:
            raise InputError(
                f"{path} needs one row with the group {name} and the pairing {target}, and has {len(cell)}. "
                f"Its groups are {cells.quoted_list(group.unique())}, "
                f"and its pairings {cells.quoted_list(pairing.unique())}."
            )
        if not (time := times[cell.index[0]]) >= 100:
            raise cells.bad_cell(cell, np.array([True]), "is not a mean time in milliseconds")
        return time

    times = pd.Series(cells.numbers(ms), ms.index)
    return {name: np.array([mean(name, target) for target in targets]) for name in _participants(design)}
