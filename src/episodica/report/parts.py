"""The parts of the report. Each is a folder under episodica/experiments/ with a file part.yaml."""

from functools import cache
from pathlib import Path

import yaml

from episodica.settings import Settings

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


class FigureText(Settings):
    """What the report says of one figure."""

    title: str
    caption: str
    table: str
    """The table that holds the figure's data."""


class Part(Settings):
    """The content of a part.yaml: what the report says and shows of one part."""

    order: int
    """Its place in the report. Rule files are read in this order, so a part can use earlier rules."""
    title: str
    summary: str
    figures: dict[str, FigureText] = {}
    """Each is drawn by the function of its name in the part's figures.py."""
    tables: dict[str, str] = {}
    """Short tables that the page shows whole, with their captions."""
    also_reads: list[str] = []
    """Tables of other parts that its claims or figures read."""
    departures: list[str] = []
    """Where we depart from the paper, or fill a gap in it."""


@cache
def load_parts() -> dict[str, Part]:
    """Find every part, and return them by their folders' names in the report's order."""
    files = sorted(EXPERIMENTS.glob("*/part.yaml"))
    parts = {file.parent.name: Part(**yaml.load(file.read_bytes(), yaml.CSafeLoader)) for file in files}
    return dict(sorted(parts.items(), key=lambda item: item[1].order))


def part_modules(module: str) -> dict[str, str]:
    """Return the importable name of a module, such as "claims", for each part that has one."""
    having = (part for part in load_parts() if (EXPERIMENTS / part / f"{module}.py").exists())
    return {part: f"episodica.experiments.{part}.{module}" for part in having}
