"""The work of `episodica associate`, which tries new attributes on a finished run."""

import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from episodica import artifacts
from episodica.encoder.meanings import Meanings
from episodica.errors import InputError
from episodica.memory.comparison import attribute_axis
from episodica.memory.design import Category, fold_case
from episodica.memory.groups import COLUMNS, Contrast, compare_groups
from episodica.memory.selves import Selves
from episodica.tables import read_text, write_csv


def print_associations(run: Path, options: Sequence[str], words: Path | None) -> None:
    """Print, as CSV, the comparison between a run's groups or the association of each of some words.

    Parameters
    ----------
    run : Path
        The run's folder.
    options : Sequence[str]
        The two attributes, each as NAME=WORD,WORD. Without any, they are the run's own.
    words : Path or None
        A file with a word or phrase on each line.
    """
    attributes = _attributes(options)
    stored = run / "artifacts" / f"comparisons{artifacts.SUFFIX}"
    if not stored.is_file():
        raise InputError(f"{run} holds no comparison between groups. Make it with: snakemake --cores 2 study")
    selves, meanings = Selves.load(run), Meanings.of_run(run)
    attributes = attributes or selves.design.attributes
    if words:
        lines = [line.strip() for line in read_text(words).splitlines() if line.strip()]
        if not lines:
            raise InputError(f"{words} is empty. Write a word or phrase on each line.")
        axis = attribute_axis(meanings.of_lists([attribute.words for attribute in attributes]))
        table = pd.DataFrame({"word": lines, "association": meanings.of(lines) @ axis})
    elif len(selves.design.groups) < 2:
        raise InputError(f"{run} has one group, so there is nothing to compare. --words FILE scores words.")
    else:
        permutations = artifacts.read(stored).metadata["permutations"]
        table = compare_groups(selves, Contrast.of(attributes, meanings), permutations)
        table = table[COLUMNS[: COLUMNS.index("p") + 1]]
    write_csv(table, sys.stdout)


def _attributes(options: Sequence[str]) -> list[Category]:
    if len(options) not in (0, 2):
        raise InputError(
            "Give --attribute twice, as in: --attribute leader=boss,chief --attribute follower=helper"
        )
    attributes = []
    for option in options:
        name, _, words = option.partition("=")
        try:
            attributes.append(Category(name=name, words=[word for word in words.split(",") if word.strip()]))
        except ValidationError:
            raise InputError(
                f"--attribute {option} is not a name with its words, as in leader=boss,chief."
            ) from None
    folded = [set(map(fold_case, attribute.words)) for attribute in attributes]
    if folded and (shared := folded[0] & folded[1]):
        raise InputError(f"{min(shared)!r} is in both attributes. Keep it in one.")
    return attributes
