"""Reads stored sentences and their meanings, from the pages that the sheet picks."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.corpus.page_ranges import PageRanges

FORMAT = artifacts.Format("sentences", 1)


def narrators_sentences(
    files: Sequence[Path], sheet: Sequence[Mapping[str, str]]
) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    """Load one narrator's sentences at a time, from the pages that the sheet picks.

    Parameters
    ----------
    files : Sequence[Path]
        Artifacts of this stage.
    sheet : Sequence[Mapping[str, str]]
        Each one's `Transcript.description`.

    Yields
    ------
    narrator : str
        The narrator.
    sentences : DataFrame
        Each sentence's `file`, `page`, `text` and `words`. Her files come in the order of their text.
    vectors : ndarray, shape (sentences, width)
        Their meanings.
    """
    owned: dict[str, list[tuple[Path, Mapping[str, str]]]] = {}
    for file, row in zip(files, sheet, strict=True):
        owned.setdefault(row["narrator"], []).append((file, row))
    for narrator, own in owned.items():
        excerpts = sorted((_read_excerpt(*each) for each in own), key=lambda each: each[0].text.tolist())
        tables, vectors = zip(*excerpts, strict=True)
        yield narrator, pd.concat(tables, ignore_index=True), np.concatenate(vectors)


def _read_excerpt(file: Path, row: Mapping[str, str]) -> tuple[pd.DataFrame, np.ndarray]:
    """Read the sentences that a row of the sheet picks, and their meanings."""
    table, vectors, chosen = read_sentences(file, row)
    return table.assign(file=row["file"])[chosen], vectors[chosen]


def read_sentences(file: Path, row: Mapping[str, str]) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Read all of a transcript's sentences, their meanings, and whether its row of the sheet picks each."""
    stored = artifacts.read(file, FORMAT)
    table = stored.table("sentences")
    return table, stored.array("vectors"), np.array(PageRanges(row["excerpt"]).holds(table.page), bool)
