"""The report: one HTML file that holds its own figures and tables, and the stage that writes it."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pygraphviz
import yaml
from markupsafe import Markup

from episodica.report.parts import load_parts
from episodica.report.tables import Tables, display_table, format_interval, format_number, read_tables
from episodica.report.verdicts import Verdict, judge_all
from episodica.tables import write_csv
from episodica.templates import page_templates

_PAPERS = {
    "resonator": "Self-Attention Based Semantic Decomposition in Vector Symbolic Architectures",
    "roleformer": "Learning a Vector-Symbolic Model for Socio-Cultural Tasks",
}
_MEDIA = {".png": "image/png", ".csv": "text/csv"}


def render_page(
    names: Sequence[str],
    claims: pd.DataFrame,
    tables: Tables,
    *,
    files: Sequence[Path],
    config: Mapping[str, Any],
    provenance: Mapping[str, Any],
    diagram: str,
) -> str:
    """Fill in the report's template.

    Parameters
    ----------
    names : Sequence[str]
        The parts to show.
    claims : DataFrame
        The rows of claims.csv.
    tables : Tables
        The run's tables, by name.
    files : Sequence[Path]
        The tables and figures to embed.
    config : Mapping[str, Any]
        The run's config, with no private path in it.
    provenance : Mapping[str, Any]
        The code, libraries and inputs that the results were made from.
    diagram : str
        The graph of the workflow's rules, as SVG.

    Returns
    -------
    str
        The HTML.
    """
    # A part that only an optional target makes has nothing to show until that has been run.
    parts = {name: load_parts()[name] for name in names}
    parts = {name: part for name, part in parts.items() if part.figures or part.tables.keys() & tables.keys()}
    by_name = {f"{file.parent.name}/{file.name}": file for file in files}
    cited = {name for evidence in claims.evidence for name in evidence.split()}
    for part in parts.values():
        cited |= {
            f"tables/{name}.csv"
            for name in (*part.tables, *(figure_text.table for figure_text in part.figures.values()))
        }

    templates = page_templates()
    templates.filters |= {"cell": format_number, "embedded": lambda name: _data_address(by_name[name])}
    templates.globals |= {"display_table": display_table, "span": format_interval}
    return templates.get_template("report.html.j2").render(
        papers={paper: title for paper, title in _PAPERS.items() if (claims.paper == paper).any()},
        verdicts=list(Verdict),
        claims=claims.to_dict("records"),
        parts=parts,
        tables=tables,
        cited_tables=[name for name in sorted(tables) if f"tables/{name}.csv" in cited],
        present=by_name,
        config=config,
        config_text=yaml.safe_dump(
            dict(config), sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
        provenance=provenance,
        diagram=Markup(diagram),
    )


def run(
    parts: list[str],
    tables: list[Path],
    figures: list[Path],
    config: dict[str, Any],
    provenance: dict[str, Any],
    rule_graph: str,
    outputs: list[Path],
) -> None:
    """Run the stage `report`, which judges every claim and writes the page.

    Parameters
    ----------
    parts : list[str]
        The parts to show.
    tables, figures : list[Path]
        Their files.
    config : dict[str, Any]
        The run's config, with no private path in it.
    provenance : dict[str, Any]
        The code, libraries and inputs that the results were made from.
    rule_graph : str
        Snakemake's rule graph, in Graphviz's language.
    outputs : list[Path]
        The HTML file and the CSV file of claims.
    """
    page, claims_file = outputs
    evidence = read_tables(tables)
    claims = judge_all(parts, evidence)
    write_csv(claims, claims_file)
    html = render_page(
        parts,
        claims,
        evidence,
        files=[*tables, *figures],
        config=config,
        provenance=provenance,
        diagram=_draw_rule_graph(rule_graph, page.stem),
    )
    page.write_text(html, encoding="utf-8")


def _draw_rule_graph(dot: str, last_rule: str) -> str:
    """Lay out, as SVG, the part of Snakemake's rule graph that leads to one rule."""
    whole = pygraphviz.AGraph(dot)
    waiting = [node for node in whole if node.attr["label"] == last_rule]
    edges = set()
    while waiting:
        node = waiting.pop()
        waiting += whole.predecessors(node)
        edges |= {(earlier.attr["label"], node.attr["label"]) for earlier in whole.predecessors(node)}
    graph = pygraphviz.AGraph(directed=True, nodesep=0.12, ranksep=0.3, bgcolor="transparent")
    graph.node_attr.update(shape="box", style="rounded", fontname="Helvetica", fontsize=10, height=0.3)
    graph.edge_attr.update(color="grey55", arrowsize=0.6)
    graph.add_edges_from(sorted(edges))  # sorted, so that the layout does not depend on the order of the jobs
    graph.tred()  # leaves out an arrow that a longer path implies
    svg = graph.draw(format="svg", prog="dot").decode()
    return svg[svg.index("<svg") :]


def _data_address(file: Path) -> str:
    return f"data:{_MEDIA[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"
