"""The stage `iat_times`, which collects the human times to fit, from scored trials and published means."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from episodica import artifacts
from episodica.errors import InputError
from episodica.iat import groups
from episodica.iat.groups import with_group_sheet
from episodica.iat.reader import read_trials
from episodica.iat.scoring import SUMMARY_COLUMNS, Scores, describe_scoring, score, summarize_scores
from episodica.iat.settings import Reading, Scoring
from episodica.memory.design import Design

_COLUMNS = ["source", "participants", "algorithm", *SUMMARY_COLUMNS]


def _scores_table(scores: Scores | None, design: Design, stimulus_set: str | None) -> pd.DataFrame:
    """Tabulate everyone's score. `fitted` marks the people whose times enter the fit."""
    if scores is None:
        return pd.DataFrame(columns=["participant", "d", *groups.TIMES, "excluded", "group", "fitted"])
    members = groups.by_participants(groups.of_one_test(scores.table, stimulus_set), design)
    return scores.table.assign(fitted=scores.table.index.isin(pd.concat(members.values()).index))


def _times_table(
    members: Mapping[str, pd.DataFrame], source: str, algorithm: str, means: Sequence[Path], design: Design
) -> pd.DataFrame:
    """Tabulate each source's groups of participants. The first source is the run's own."""
    rows = [
        {"source": source, "participants": name, "algorithm": algorithm, **summarize_scores(people)}
        for name, people in members.items()
    ]
    for path in means:
        if any(row["source"] == path.stem for row in rows):
            raise InputError(f"Two sources of IAT times are called {path.stem}. Rename {path}.")
        rows += [
            {"source": path.stem, "participants": name, **dict(zip(groups.TIMES, times, strict=True))}
            for name, times in groups.read_means(path, design).items()
        ]
    return pd.DataFrame(rows, columns=_COLUMNS).assign(
        congruent=design.congruent, attribute=design.attributes[0].name
    )


def run(
    trials: Path | None,
    means: list[Path],
    group_sheet: Path | None,
    group_column: str | None,
    stimulus_set: str | None,
    source: str,
    reading: Reading,
    scoring: Scoring,
    design: Design,
    output: Path,
) -> None:
    """Store everyone's score, each group's times, the test of D, and notes on how the trials were read.

    Parameters
    ----------
    trials : Path or None
        An export, or a folder of them.
    means : list[Path]
        Tables of published means.
    group_sheet, group_column : Path or None
        Where the participants' groups are.
    stimulus_set : str or None
        The set to use, where people saw different stimuli.
    source : str
        What the tables call the trials.
    reading : Reading
        What the export leaves unclear.
    scoring : Scoring
        The variant of D and the exclusions.
    design : Design
        The study's targets, attributes and groups.
    output : Path
        Where to write the artifact.
    """
    scores, notes = None, []
    if trials:
        read = read_trials(trials, reading, group_column=None if group_sheet else group_column)
        if group_sheet and group_column:
            read = with_group_sheet(read, group_sheet, group_column, reading.columns)
        groups.require_same_pairing(read.congruent, design)
        scores = score(read, scoring)
        pairing = f"The fit takes [{read.congruent}] as {design.congruent} with {design.attributes[0].name}."
        notes = [*describe_scoring(read, scores), pairing]
    scored = _scores_table(scores, design, stimulus_set)
    if left := ((scored["excluded"] == "") & ~scored["fitted"].astype(bool)).sum():
        notes.append(f"People with a score who are outside the design's groups or the stimulus set: {left}.")
    members = groups.by_participants(scored[scored["fitted"]], design) if len(scored) else {}
    tables = {
        "iat_scores": scored,
        "iat_times": _times_table(members, source, scores.algorithm if scores else "", means, design),
        "iat_comparisons": groups.compare_scores(members),
        "iat_reading": pd.DataFrame({"note": notes}),
    }
    artifacts.write(output, tables=tables)
