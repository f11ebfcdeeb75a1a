"""Figures of the role-formers: reconstruction, the use of roles, and training."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from episodica.report.figures import PALETTE, interval_of, legend_above, panels, points_with_intervals
from episodica.report.tables import Tables
from episodica.tables import rows_where

_COLOURS = {"paper": PALETTE[0], "balanced": PALETTE[1]}
_LEAST_SHARE = 1e-4


def reconstruction(tables: Tables) -> Figure:
    """Draw each variant's R² on each split, beside PCA and the mean."""
    table = tables["roleformer"]
    figure, ax = panels(height=2.6)
    paper, balanced = (table[table.variant == variant] for variant in _COLOURS)
    _by_split(ax, paper, "r2_mean", -0.21, color="0.6", marker="_", label="the mean")
    _by_split(ax, paper, "r2", -0.07, color=_COLOURS["paper"], label="paper")
    _by_split(ax, balanced, "r2", 0.07, color=_COLOURS["balanced"], label="balanced")
    _by_split(ax, paper, "r2_pca", 0.21, color="0.4", marker="s", label="PCA")
    ax.set(ylabel="R² per word", ylim=(None, 1))
    return legend_above(figure, ax)


def role_use(tables: Tables) -> Figure:
    """Draw each role's share of its level's weight."""
    shares = tables["roleformer_roles"].query("seed == seed.min()")
    scores = tables["roleformer"].query("seed == seed.min() and split == 'test'").set_index("variant")
    figure, axes = panels(1, shares.level.nunique(), sharey=True)
    for ax, (level, pool) in zip(axes, shares.groupby("level"), strict=True):
        for variant, colour in _COLOURS.items():
            ranked = np.sort(pool.share[pool.variant == variant].clip(_LEAST_SHARE))[::-1]
            used, entropy = scores.loc[variant, [f"roles_used_{level}", f"entropy_{level}"]]
            label = f"{variant}: {used:.1f} used, H = {entropy:.2f}"
            ax.plot(np.arange(len(ranked)) + 1, ranked, ".-", color=colour, markersize=3, label=label)
        ax.set(title=f"Level {level}: {len(ranked)} roles", xlabel="Role, by rank", yscale="log")
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), handlelength=1)
    axes[0].set_ylabel("Share of the weight")
    return figure


def role_shuffles(tables: Tables) -> Figure:
    """Draw the fall in R² when words swap their choices of roles."""
    table, blocks = tables["roleformer"], tables["roleformer_roles"].query("level > 1").level.unique()
    figure, axes = panels(1, len(blocks), height=2.4, sharey=True, squeeze=False)
    for ax, level in zip(axes[0], blocks, strict=True):
        ax.axhline(0, color="0.8", linewidth=0.8)
        for shift, (variant, colour) in zip((-0.08, 0.08), _COLOURS.items(), strict=True):
            rows = table[table.variant == variant]
            _by_split(ax, rows, f"shuffle_drop_{level}", shift, color=colour, label=variant)
        ax.set_title(f"Level {level} shuffled")
    axes[0, 0].set_ylabel("Fall in R²")
    return legend_above(figure, axes[0, 0])


def training(tables: Tables) -> Figure:
    """Draw each variant's loss at each epoch."""
    table = tables["roleformer_training"]
    figure, axes = panels(1, 2, height=2.2)
    for ax, (variant, colour) in zip(axes, _COLOURS.items(), strict=True):
        losses = rows_where(table, variant=variant).melt(["seed", "epoch"], ["train", "validation"], "split")
        dashes = {"train": (4, 2), "validation": ""}
        sns.lineplot(
            losses,
            x="epoch",
            y="value",
            style="split",
            dashes=dashes,
            units="seed",
            estimator=None,
            color=colour,
            ax=ax,
        )
        ax.get_legend().set_title(None)
        ax.set(title=variant, xlabel="Epoch", ylabel="Loss")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _by_split(ax: Axes, rows: pd.DataFrame, column: str, shift: float, **style: Any) -> None:
    places, splits = pd.factorize(rows.split)
    points_with_intervals(ax, places + shift, interval_of(rows, column), **style)
    ax.set(xlabel="Split", xlim=(-0.5, len(splits) - 0.5))
    ax.set_xticks(range(len(splits)), list(splits))
