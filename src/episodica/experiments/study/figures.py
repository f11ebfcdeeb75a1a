"""Figures of each narrator's association, and of the comparisons between groups."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from episodica.report.figures import (
    PALETTE,
    interval_of,
    legend_above,
    literal_label,
    message_figure,
    panels,
    points_with_intervals,
)
from episodica.report.tables import Tables
from episodica.tables import rows_where


def selves(tables: Tables) -> Figure:
    """Draw each narrator's association, by group and against her share of non-standard spellings."""
    groups, narrators = tables["groups"], tables["narrators"].dropna(subset="association")
    figure, (left, right) = panels(1, 2, sharey=True)
    for place, (_, group) in enumerate(groups.iterrows()):
        members, colour = rows_where(narrators, group=group.group), PALETTE[place % len(PALETTE)]
        spread = np.linspace(-0.3, -0.1, len(members))
        left.scatter(place + spread, members.association, 9, color=colour, alpha=0.6, linewidths=0)
        points_with_intervals(left, [place + 0.05], interval_of(group, "association")[:, None], color=colour)
        right.scatter(
            members.dialect, members.association, 12, color=colour, label=literal_label(group.group)
        )
    left.set_xticks(np.arange(len(groups)) - 0.1, map(literal_label, groups.group))
    leaning = literal_label(f"Association\n({group.attribute} − {group.other_attribute})")
    left.set(xlabel="Group", ylabel=leaning, xlim=(-0.7, len(groups) - 0.5))
    right.set(xlabel="Words in non-standard spelling")
    right.xaxis.set_major_formatter(PercentFormatter(1))
    for ax in (left, right):
        ax.axhline(0, color="0.8", linewidth=0.8, zorder=0)
    return legend_above(figure, right)


def comparisons(tables: Tables) -> Figure:
    """Draw each effect size with its interval, over those that random lists of words give."""
    table = tables["comparisons"].dropna(subset="effect_size")
    if table.empty:
        return message_figure("There are too few groups or narrators to compare.")
    pairs = table.groupby(["group", "other"], sort=False)
    figure, axes = panels(len(pairs), 1, height=1.9 + 0.5 / len(pairs), sharex=True, squeeze=False)
    for ax, ((group, other), rows) in zip(axes[:, 0], pairs, strict=True):
        chance = rows_where(tables["random_lists"], group=group, other=other)
        if len(chance):
            heights, widths = chance.lists / chance.lists.max(), chance.to - chance["from"]
            ax.bar(chance["from"], heights, widths, align="edge", color="0.8", label="random lists")
        for _, row in rows.iterrows():
            style = {"color": PALETTE[not row.primary], "label": "primary" if row.primary else "unadjusted"}
            effect = interval_of(row, "effect_size")[:, None]
            points_with_intervals(ax, [1.3 if row.primary else 1.12], effect, horizontal=True, **style)
        ax.axvline(0, color="0.5", linewidth=0.8)
        ax.set(title=literal_label(f"{group} − {other}"), yticks=[], ylim=(0, 1.45))
        ax.spines["left"].set_visible(False)
    ax.set_xlabel(literal_label(f"Effect size ({row.attribute} − {row.other_attribute})"))
    return legend_above(figure, axes[0, 0])
