"""Figures of `factorize` beside the resonator paper's rules."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from episodica.report.figures import (
    PALETTE,
    curves_with_bands,
    interval_of,
    legend_above,
    panels,
    points_with_intervals,
)
from episodica.report.tables import Tables
from episodica.tables import rows_where

_ALGEBRAS = {"bipolar": "Bipolar", "fhrr": "FHRR"}
_LOOKS: dict[str, dict[str, Any]] = {
    "original": {"color": PALETTE[0], "marker": "o"},
    "attention": {"color": PALETTE[1], "marker": "s"},
    "factorize, same budget": {"color": PALETTE[4], "marker": "^"},
    "deflating": {"color": PALETTE[4], "marker": "^"},
    "factorize": {"color": PALETTE[2], "marker": "D"},
    "factorize, every term": {"color": PALETTE[2], "marker": "D"},
}


def decoder_capacity(tables: Tables) -> Figure:
    """Draw success and iterations against the search space."""
    table = tables["decoder_capacity"]
    colours, markers = ({name: look[part] for name, look in _LOOKS.items()} for part in ("color", "marker"))
    figure, axes = panels(2, 2, height=2.2, sharex=True, sharey="row")
    for column, (algebra, title) in zip(axes.T, _ALGEBRAS.items(), strict=True):
        rows = rows_where(table, algebra=algebra)
        for ax, measure in zip(column, ("success", "iterations"), strict=True):
            curves_with_bands(
                ax,
                rows,
                "search_space",
                measure,
                "decoder",
                colours,
                style="decoder",
                markers=markers,
                dashes=False,
            )
        column[0].set(title=title)
        column[1].set(xscale="log", yscale="log", xlabel="Search space, M")
    axes[0, 0].set(ylabel="Success", ylim=(-0.04, 1.04))
    axes[1, 0].set(ylabel="Mean iterations")
    return legend_above(figure, axes[0, 0])


def decoder_bundles(tables: Tables) -> Figure:
    """Draw success and complexity in each cell of the paper's Tables 1 and 2."""
    table = tables["decoder_bundles"]
    figure, axes = panels(2, 2, height=2.2, sharex=True, sharey="row")
    for column, (algebra, title) in zip(axes.T, _ALGEBRAS.items(), strict=True):
        decoders = table[table.algebra == algebra].groupby("decoder", sort=False)
        for shift, (decoder, rows) in zip(np.linspace(-0.24, 0.24, len(decoders)), decoders, strict=True):
            places = np.arange(len(rows))
            measures = ["success", "complexity"] if rows.budget.notna().all() else ["success"]
            for ax, measure in zip(column, measures, strict=False):
                look = _LOOKS[str(decoder)]
                points_with_intervals(ax, places + shift, interval_of(rows, measure), label=decoder, **look)
        column[0].set(title=title)
        column[1].set_xticks(places, [f"{f}, {k}" for f, k in zip(rows.factors, rows.terms, strict=True)])
        column[1].set(yscale="log", xlabel="Factors, terms")
    axes[0, 0].set(ylabel="Success", ylim=(-0.04, 1.04))
    axes[1, 0].set(ylabel="Complexity (Eq. 12)")
    axes[1, 0].yaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    return legend_above(figure, axes[0, 0])
