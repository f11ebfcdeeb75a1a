"""Decides which rows of an export are scored and in which block, and accounts for all the others."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from episodica.errors import InputError
from episodica.iat import cells, pairings
from episodica.iat.export import Export
from episodica.iat.settings import Reading

SHORTEST_BLOCK = 8
"""Fewer successive trials than this are not taken for a block."""

_SHORTEST_SINGLE_BLOCK = 16
_OUTSIDE_COMBINED_BLOCKS = re.compile(
    r"(?i)instruct|remind|feedback|fixation|break|pause|target|attrib|single"
)
_MISSPELLING_SIMILARITY = 0.85
_NAMES_IN_A_NOTE = 8


def classify(export: Export, reading: Reading) -> tuple[np.ndarray, pd.DataFrame]:
    """Find an export's distinct blocks, and decide which are congruent.

    Parameters
    ----------
    export : Export
        The export.
    reading : Reading
        The pairings that the user named, if any.

    Returns
    -------
    kind : ndarray, shape (rows,)
        Each row's position in `kinds`.
    kinds : DataFrame
        Each distinct `pairing`, `block` and `definition`, with its `side`: 0 for congruent, 1 for incongruent
        and -1 if it is not scored.
    """
    kind, kinds = cells.combinations(
        pairing=export.pairing, block=export.block, definition=export.definitions
    )
    for name in ("pairing", "definition"):
        kinds[name] = kinds[name].map(pairings.with_keys_in_order)
    is_open = kinds["pairing"].map(pairings.could_be_combined).to_numpy(bool)
    is_open = is_open & ~is_left_out(kinds, reading.leave_out)
    source = cells.files_of(export.pairing)
    if not is_open.any():
        raise InputError(f"{source} has no trials in combined blocks.")

    def locate(positions: pd.Index) -> str:
        return cells.rows_of(export.pairing, np.isin(kind, positions))

    kinds["side"] = -1
    kinds.loc[is_open, "side"] = pairings.sides(kinds[is_open], reading, export.congruent, source, locate)
    return kind, kinds


def is_left_out(kinds: pd.DataFrame, leave_out: Sequence[str]) -> np.ndarray:
    """Return which kinds of block have a pairing that the user asked to leave out."""
    names = [pairings.with_keys_in_order(name).lower() for name in leave_out]
    return kinds["pairing"].str.lower().isin(names).to_numpy()


def account_for_unscored(
    export: Export, person: np.ndarray, kind: np.ndarray, kinds: pd.DataFrame, leave_out: Sequence[str]
) -> list[str]:
    """Name the trials that lie outside the combined blocks, and refuse any that seem to belong inside.

    Parameters
    ----------
    export : Export
        The export.
    person : ndarray, shape (rows,)
        Each row's participant, as a number.
    kind, kinds : ndarray and DataFrame
        The result of `classify`.
    leave_out : Sequence[str]
        What the user asked to leave out.

    Returns
    -------
    list[str]
        A note, if any trial is not scored.
    """
    is_scored = kinds["side"].to_numpy()[kind] >= 0
    if is_scored.all():
        return []
    is_unscored = ~is_scored & (person >= 0) & ~cells.is_missing(export.latency).to_numpy()
    codes, names = kinds["pairing"].factorize()
    name_of = np.where(is_unscored, codes[kind], -1)
    rarest_first = pd.Series(name_of[is_unscored]).value_counts(ascending=True)
    if rarest_first.empty:
        return []

    may_be_stray = is_unscored & ~is_left_out(kinds, leave_out)[kind]
    if export.outcome is not None:
        may_be_stray &= ~cells.is_missing(export.outcome).to_numpy()
    is_inside = _shares_a_block(person, kind, kinds) | _adjoins_a_block(person, kind, kinds)
    scored_names = kinds["pairing"][kinds["side"] >= 0].unique()
    scored_trials = np.bincount(kinds["side"].to_numpy()[kind[is_scored]]).min()
    for code, trials in rarest_first.items():
        name = names[code]
        # A value nearly as common as a scored pairing is the name of another task's block, not a slip.
        is_rare = 2 * trials < scored_trials and not _OUTSIDE_COMBINED_BLOCKS.search(name)
        if is_rare or cells.is_missing_value(name):
            is_stray = (name_of == code) & may_be_stray & (is_inside | _is_misspelt(name, scored_names))
            if is_stray.any():
                raise _stray_error(export.pairing, name, is_stray)

    listed = [
        f"{names[code] or 'no pairing'} in {cells.rows_of(export.pairing, name_of == code)}"
        for code in rarest_first.index[:_NAMES_IN_A_NOTE]
    ]
    more = f"; and {len(rarest_first) - len(listed)} more" if len(rarest_first) > len(listed) else ""
    note = f"Trials outside the combined blocks, which are not scored: {is_unscored.sum():,}."
    return [f"{note} They have {'; '.join(listed)}{more}."]


def _shares_a_block(person: np.ndarray, kind: np.ndarray, kinds: pd.DataFrame) -> np.ndarray:
    """Find the rows of each person's blocks that have one scored pairing, and so should have no other."""
    block, names = kinds["block"].factorize()
    own_block, distinct = pd.factorize(person * len(names) + block[kind])
    side = kinds["side"].to_numpy()[kind]
    congruent, incongruent = (np.bincount(own_block, side == each, len(distinct)) > 0 for each in (0, 1))
    return (congruent != incongruent)[own_block]


def _adjoins_a_block(person: np.ndarray, kind: np.ndarray, kinds: pd.DataFrame) -> np.ndarray:
    """Find the short stretches of rows that interrupt a scored block, or touch one and have its name."""
    row = np.arange(len(kind))
    is_scored = kinds["side"].to_numpy()[kind] >= 0
    # The nearest scored trials. Where there is none, the position falls on the padding, which is nobody's.
    before = np.maximum.accumulate(np.where(is_scored, row, -1))
    after = np.minimum.accumulate(np.where(is_scored, row, len(row))[::-1])[::-1]
    person, kind = np.append(person, -2), np.append(kind, 0)
    block = kinds["block"].factorize()[0][kind]
    is_own = [person[near] == person[row] for near in (before, after)]
    interrupts = is_own[0] & is_own[1] & (kind[before] == kind[after])
    touches = (is_own[0] & (block[before] == block[row])) | (is_own[1] & (block[after] == block[row]))
    length = after - before - 1
    return (interrupts & (length < _SHORTEST_SINGLE_BLOCK)) | (touches & (length < SHORTEST_BLOCK))


def _is_misspelt(name: str, scored_names: Sequence[str]) -> bool:
    """Tell whether a name differs from a scored one by a letter or two, and not just by a number."""
    own, *others = (re.sub(r"\d", "", pairings.pairing_of(n).lower()) for n in (name, *scored_names))
    similarity = max(SequenceMatcher(None, own, other).ratio() for other in others)
    return _MISSPELLING_SIMILARITY <= similarity < 1 and not pairings.is_definition(name)


def _stray_error(pairing: pd.Series, name: str, is_stray: np.ndarray) -> InputError:
    where = cells.rows_of(pairing, is_stray)
    fault = f"has the unknown pairing {name!r}" if name else "is blank"
    return InputError(
        f"{cells.files_of(pairing)}: the column {pairing.name} {fault} in {where}, "
        "which seem to be trials of a combined block. Correct those cells, or drop their trials with "
        f"--leave-out {name!r} (iat.reading.leave_out in a config)."
    )


def ranks(
    export: Export, scored: np.ndarray, trials: pd.DataFrame, kind: np.ndarray, kinds: pd.DataFrame
) -> np.ndarray:
    """Number the blocks so that, within one person's pairing, practice comes before test.

    Parameters
    ----------
    export : Export
        The export.
    scored : ndarray, shape (rows,)
        Which rows lie in the combined blocks.
    trials : DataFrame
        The `person` of each of those rows, whether it is `incongruent`, and its time in `ms`.
    kind, kinds : ndarray and DataFrame
        The result of `classify`.

    Returns
    -------
    ndarray, shape (trials,)
        A number for each trial's block. If the column of blocks does not tell practice from test, it comes
        from another column that does, or from where the count of trials starts again.
    """
    _refuse_blanks(export.block, scored, trials)
    rank = pairings.phase_order(kinds["pairing"] + " " + kinds["block"])[kind[scored]]
    if _splits_pairings(trials, rank):
        return rank
    for phase in export.phases:
        codes, names = phase.factorize()
        if _splits_pairings(trials, by_phase := pairings.phase_order(pd.Series(names))[codes[scored]]):
            _refuse_blanks(phase, scored, trials)
            return by_phase
    if export.trial_number is not None:
        by_count = _restarts(export.trial_number[scored], trials)
        if _splits_pairings(trials, by_count):
            return by_count
    return rank


def in_stray_block(trials: pd.DataFrame) -> np.ndarray:
    """Find the few trials that a slip in the column of blocks has made an extra block of."""
    pairing = 2 * trials["person"].to_numpy() + trials["incongruent"].to_numpy()
    most = trials["pair"].max() + 1
    block = pairing * most + trials["pair"].to_numpy()
    sizes = np.bincount(block, minlength=(pairing.max() // 2 + 1) * 2 * most).reshape(-1, 2, most)
    blocks = np.count_nonzero(sizes, axis=2)
    has_extra = blocks > blocks[:, ::-1].clip(1, 2)
    return (has_extra[..., None] & (sizes < SHORTEST_BLOCK)).ravel()[block]


def _refuse_blanks(block: pd.Series, scored: np.ndarray, trials: pd.DataFrame) -> None:
    """Refuse trials without a block, unless a column marks only the practice blocks or only the test ones."""
    is_blank = cells.is_missing(block).to_numpy() & scored
    if is_blank.any() and block[scored & ~is_blank].nunique() > 1:
        is_blank[scored] &= trials["ms"].notna().to_numpy()
        if is_blank.any():
            raise InputError(
                f"{cells.files_of(block)}: the column {block.name} is blank in "
                f"{cells.rows_of(block, is_blank)}, so those trials have no block. Fill in the cells, or "
                "delete the rows."
            )


def _splits_pairings(trials: pd.DataFrame, block: np.ndarray) -> bool:
    """Tell whether at least half of the people's pairings have more than one block."""
    pairing = 2 * trials["person"].to_numpy() + trials["incongruent"].to_numpy()
    size = block.max() + 1
    blocks = np.bincount(pd.unique(pairing * size + block) // size)
    return bool(np.mean(blocks[blocks > 0] > 1) >= 0.5)


def _restarts(trial_number: pd.Series, trials: pd.DataFrame) -> np.ndarray:
    """Count how often the trials' numbers have started again in each person's pairing."""
    codes, values = trial_number.factorize()
    number = pd.Series(pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)[codes])
    pairing = 2 * trials["person"].to_numpy() + trials["incongruent"].to_numpy()
    step = number.groupby(pairing).diff()
    if (
        step == 1
    ).mean() < 1 - 1 / SHORTEST_BLOCK:  # the rows were sorted, or the column counts something else
        return np.zeros(len(trials), int)
    return (step < 0).groupby(pairing).cumsum().to_numpy(int)
