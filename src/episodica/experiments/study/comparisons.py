"""The stage `comparisons`: each narrator's and group's association, and whether the groups differ."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.meanings import read_meanings
from episodica.memory.design import Category
from episodica.memory.groups import Contrast, compare_groups, model_of, pairs_of_groups, random_effects
from episodica.memory.selves import SELF, Selves
from episodica.stats import mean_interval

_BINS = 40


def comparison_table(
    selves: Selves, contrast: Contrast, attributes: Sequence[Category], permutations: int
) -> pd.DataFrame:
    """Tabulate the primary comparisons and, if there are covariates, the unadjusted ones after them."""
    tables = [compare_groups(selves, contrast, permutations).assign(primary=True)]
    if selves.design.covariates:
        tables.append(compare_groups(selves, contrast, permutations, adjusted=False).assign(primary=False))
    return pd.concat(tables, ignore_index=True).assign(**_names(attributes))


def _names(attributes: Sequence[Category]) -> dict[str, str]:
    return {"attribute": attributes[0].name, "other_attribute": attributes[1].name}


def _narrator_table(selves: Selves, contrast: Contrast) -> pd.DataFrame:
    table = selves.narrators.assign(
        association=np.where(selves.has_self, contrast.associations(selves.vectors), np.nan),
        self_uses=selves.uses[:, SELF],
        words=selves.words[:, SELF],
    )
    from_sheet = selves.covariates.drop(columns="dialect", errors="ignore")
    return table.merge(from_sheet, left_index=True, right_index=True, suffixes=("", "_covariate"))


def _group_table(narrators: pd.DataFrame, groups: Sequence[str]) -> pd.DataFrame:
    rows = []
    for group in groups:
        members = narrators[narrators.group == group]
        counted = members.dropna(subset="association")
        dialect = np.clip(mean_interval(counted.dialect), 0, 1)
        rows.append(
            (group, len(counted), len(members) - len(counted), *mean_interval(counted.association), *dialect)
        )
    ends = [name + end for name in ("association", "dialect") for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=["group", "narrators", "without_self", *ends])


def _random_list_table(selves: Selves, contrast: Contrast) -> pd.DataFrame:
    """Bin the central 99% of the effect sizes that random pairs of lists give in each primary comparison."""
    rows = []
    for pair in pairs_of_groups(selves):
        members, model = model_of(selves, *pair)
        if model.is_estimable:
            effects = random_effects(model, selves.vectors[members], contrast)
            counts, edges = np.histogram(effects, _BINS, tuple(np.quantile(effects, [0.005, 0.995])))
            rows += [(*pair, *each) for each in zip(edges, edges[1:], counts, strict=False)]
    return pd.DataFrame(rows, columns=["group", "other", "from", "to", "lists"])


def run(
    selves: Path, vocabulary: Path, meanings_folder: Path | None, permutations: int, output: Path
) -> None:
    """Store the tables `comparisons`, `groups`, `narrators` and `random_lists`.

    Parameters
    ----------
    selves, vocabulary : Path
        The artifacts of those stages.
    meanings_folder : Path or None
        The encoder's folder, if it is not from the hub.
    permutations : int
        The number of permutations of the narrators.
    output : Path
        Where to write the artifact.
    """
    stored = Selves.read(selves)
    attributes = stored.design.attributes
    contrast = Contrast.of(attributes, read_meanings(vocabulary, meanings_folder))
    narrators = _narrator_table(stored, contrast)
    groups = _group_table(narrators, [group.name for group in stored.design.groups])
    tables = {
        "comparisons": comparison_table(stored, contrast, attributes, permutations),
        "groups": groups.assign(**_names(attributes)),
        "narrators": narrators.sort_values(["group", "narrator"]),
        "random_lists": _random_list_table(stored, contrast),
    }
    artifacts.write(output, tables=tables, metadata={"permutations": permutations})
