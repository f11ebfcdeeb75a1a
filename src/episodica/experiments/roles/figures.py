"""The figure of the roles that are recovered from words' vectors."""

import numpy as np
from matplotlib.figure import Figure

from episodica.report.figures import PALETTE, dodge, legend_above, panels
from episodica.report.tables import Tables

_READERS = {
    "resonator": ("resonator over mixtures", PALETTE[0]),
    "factorize": ("factorize's heaviest terms", PALETTE[2]),
    "commonest": ("always the commonest", PALETTE[1]),
    "chance": ("chance", PALETTE[7]),
}
_BAR = 0.2


def role_readout(tables: Tables) -> Figure:
    """Draw each reader's agreement with the model at each level."""
    variants = tables["role_readout"].groupby("variant", sort=False)
    figure, axes = panels(1, len(variants), sharey=True)
    for ax, (variant, table) in zip(axes, variants, strict=True):
        for index, (reader, (label, colour)) in enumerate(_READERS.items()):
            rows = table[table.reader == reader]
            errors = np.abs([rows.score - rows.low, rows.high - rows.score])
            places = rows.level + dodge(index, len(_READERS), _BAR)
            bars = ax.bar(places, rows.score, _BAR, yerr=errors, color=colour, label=label)
            ax.bar_label(bars, fmt="%.2f", fontsize=6.5, padding=1)
        names = [f"Level {level}\n{name}" for level, name in zip(rows.level, rows.measure, strict=True)]
        ax.set_xticks(rows.level, names)
        ax.set(title=variant)
    axes[0].set(ylabel="Agreement with the model")
    return legend_above(figure, axes[0])
