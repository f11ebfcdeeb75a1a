"""The stage that writes corpus.html, on which a researcher checks how each transcript was read."""

from collections.abc import Sequence
from pathlib import Path

from episodica.corpus.corpus_table import TranscriptOverview, load_overviews
from episodica.templates import page_templates

_SAMPLE_LINES = 4


def run(lines: list[Path], sheet: list[dict[str, str]], self_words: list[str], output: Path) -> None:
    """Write the page, with unusable and doubtful transcripts first.

    Parameters
    ----------
    lines : list[Path]
        Each transcript's artifact of lines.
    sheet : list[dict[str, str]]
        What the sheet says of each transcript, in the same order.
    self_words : list[str]
        The words by which narrators speak of themselves.
    output : Path
        The HTML file.
    """
    entries = load_overviews(lines, sheet, self_words)
    output.write_text(_render(entries), encoding="utf-8")


def _render(entries: Sequence[TranscriptOverview]) -> str:
    doubtful_first = sorted(entries, key=lambda e: (not e.summary.problem, -len(e.summary.doubts)))
    return page_templates().get_template("corpus.html.j2").render(entries=doubtful_first, samples=_samples)


def _samples(entry: TranscriptOverview) -> list[tuple[int, list[str]]]:
    """Return the start, middle and end of the speech, split so that every second piece is a self word."""
    last = max(len(entry.lines) - _SAMPLE_LINES, 0)
    starts = (
        sorted({0, last // 2, last})
        if last >= 2 * _SAMPLE_LINES
        else range(0, len(entry.lines), _SAMPLE_LINES)
    )
    parts = (entry.lines[start : start + _SAMPLE_LINES] for start in starts)
    return [(part.page.iloc[0], entry.self_word.split(" ".join(part.text))) for part in parts]
