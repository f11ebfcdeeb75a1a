"""Figures of each narrator's association, and of the comparisons between groups."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from episodica.report.figures import (
    PALETTE,
    interval_of,
    legend_above,
    literal_label,
    message_figure,
    name_places,
    panels,
    points_beside_mean,
    points_with_intervals,
)
from episodica.report.tables import Tables
from episodica.tables import rows_where


def selves(tables: Tables) -> Figure:
    """Draw each narrator's association, by group and against her share of non-standard spellings."""
    groups, narrators = tables["groups"], tables["narrators"].dropna(subset="association")
    figure, (left, right) = panels(1, 2, height=3, sharey=True)
    for place, (_, group) in enumerate(groups.iterrows()):
        members, colour = rows_where(narrators, group=group.group), PALETTE[place % len(PALETTE)]
        points_beside_mean(left, place, members.association, interval_of(group, "association"), colour)
        size, label = min(20, 50 / len(narrators) ** 0.35), literal_label(group.group, 30)
        right.scatter(members.dialect, members.association, size, color=colour, linewidths=0, label=label)
    name_places(left, groups.group.tolist())
    leaning = literal_label(f"{group.attribute} − {group.other_attribute}", 36)
    left.set(xlabel="Group", ylabel=f"Association\n({leaning})")
    right.set(
        xlabel="Words in non-standard spelling", xlim=(-0.001, max(0.01, 1.05 * narrators.dialect.max()))
    )
    right.xaxis.set_major_formatter(PercentFormatter(1))
    for ax in (left, right):
        ax.axhline(0, color="0.8", linewidth=0.8, zorder=0)
    return legend_above(figure, right)


def comparisons(tables: Tables) -> Figure:
    """Draw each effect size with its interval, over those that random lists of words give."""
    table = tables["comparisons"].dropna(subset="effect_size")
    if table.empty:
        return message_figure("There are too few groups or narrators to compare.")
    places = table.groupby(["group", "other"], sort=False).ngroup()
    pairs = table.drop_duplicates(["group", "other"])
    figure, ax = panels(height=1.5 + 0.55 * len(pairs))
    for place, pair in enumerate(pairs.itertuples()):
        chance = rows_where(tables["random_lists"], group=pair.group, other=pair.other)
        heights, widths = 0.5 * chance.lists / chance.lists.max(), chance.to - chance["from"]
        style = {"align": "edge", "color": "0.8", "linewidth": 0, "label": None if place else "random lists"}
        ax.bar(chance["from"], -heights, widths, place + 0.45, **style)
    for is_primary, rows in table.groupby("primary", sort=False):
        style = {"color": PALETTE[not is_primary], "label": "primary" if is_primary else "unadjusted"}
        y = places[rows.index] - (0.3 if is_primary else 0.15)
        points_with_intervals(ax, y, interval_of(rows, "effect_size"), horizontal=True, **style)
    ax.axvline(0, color="0.5", linewidth=0.8)
    ax.set_yticks(range(len(pairs)), [literal_label(name, 30) for name in pairs.group + " − " + pairs.other])
    ax.set_ylim(len(pairs) - 0.5, -0.5)
    ax.set_xlabel(literal_label(f"Effect size ({pair.attribute} − {pair.other_attribute})", 80))
    return legend_above(figure, ax)
