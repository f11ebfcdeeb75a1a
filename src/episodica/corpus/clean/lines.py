"""The narrator's lines: from a file in one call, as the stage `lines`, and in their stored form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from heapq import nlargest
from itertools import starmap, zip_longest
from pathlib import Path

import pandas as pd

from episodica import artifacts
from episodica.corpus.clean.speech import Line, Speech, find_speech
from episodica.corpus.page import Page, PageSettings, load_pages
from episodica.corpus.page_ranges import PageRanges
from episodica.corpus.read.pages import read_pages
from episodica.corpus.settings import CleaningSettings
from episodica.errors import InputError

_SAMPLES = 4
_SAMPLE_WORDS = 30

LINES = artifacts.Format("lines", 2)
_COLUMNS = {"page": "int64", "text": "str"}


@dataclass(frozen=True)
class TranscriptSummary:
    """How one transcript was read and cleaned, and what a person should check.

    Attributes
    ----------
    methods, confidences : list[str]
        How each page was read, and its OCR confidence.
    speakers : dict[str, int]
        How many words each speaker says.
    dropped : list[tuple[int, str, str]]
        The longest passages that were left out, as (page, speaker, text). Lost speech would show there.
    problem : str
        Why the transcript cannot be used, or "".
    """

    file: str
    methods: list[str]
    confidences: list[float | None]
    layout: str
    narrator: str
    speakers: dict[str, int]
    labels: dict[str, str]
    words_read: int
    dropped: list[tuple[int, str, str]]
    problem: str
    doubts: list[str]


def narrator_lines(path: Path | str, speaker: str = "", settings: PageSettings | None = None) -> list[Line]:
    """Read a transcript, and return one speaker's cleaned speech.

    Parameters
    ----------
    path : Path or str
        A file of any kind that `read_pages` takes.
    speaker : str, optional
        The label to keep, or "all" for everybody. By default the narrator is found.
    settings : PageSettings, optional
        The OCR language and the limits.

    Returns
    -------
    list[Line]
        The lines, each with its page.

    Raises
    ------
    InputError
        If the file cannot be read, or the speaker cannot be found.
    """
    speech = find_speech(read_pages(path, settings), speaker)
    if speech.problem:
        raise InputError(f"{path}: {speech.problem}")
    return speech.lines()


def load_lines(path: Path, row: Mapping[str, str] | None = None) -> tuple[pd.DataFrame, TranscriptSummary]:
    """Load one transcript's stored lines, and the summary of how they were found.

    Parameters
    ----------
    path : Path
        An artifact of the stage `lines`. It holds no file's name and no choice of pages, so that a change to
        those encodes nothing again.
    row : Mapping[str, str], optional
        The transcript's `description`, which adds them.

    Returns
    -------
    lines : DataFrame
        `transcript`, `file`, `page`, `text`, and `excerpt`, which marks the pages of the episode. Without a
        row, the file is named by the transcript's id, and every page is in the excerpt.
    summary : TranscriptSummary
        How they were found.
    """
    stored = artifacts.read(path, LINES)
    table, summary = stored.table("lines"), TranscriptSummary(**stored.metadata)
    if row is None and "file" in table:  # version 1 holds the names and the excerpt
        return table, summary
    row = row or {"transcript": path.stem, "file": path.stem, "excerpt": ""}
    excerpt = PageRanges(row["excerpt"])
    problem = summary.problem or _excerpt_problem(excerpt, len(summary.methods), table.page.unique())
    table = table.assign(transcript=row["transcript"], file=row["file"], excerpt=excerpt.holds(table.page))
    return table, replace(
        summary, file=row["file"], problem=problem, doubts=[] if problem else summary.doubts
    )


def read_lines(*paths: Path, sheet: Sequence[Mapping[str, str]] = ()) -> pd.DataFrame:
    """Load the stored lines of some transcripts as one table.

    Parameters
    ----------
    *paths : Path
        Artifacts of the stage `lines`.
    sheet : Sequence[Mapping[str, str]], optional
        Each one's `Transcript.description`.

    Returns
    -------
    DataFrame
        A row for each line, with the columns that `load_lines` gives.

    Raises
    ------
    InputError
        If any transcript gave no speech.
    """
    tables, summaries = zip(*starmap(load_lines, zip_longest(paths, sheet)), strict=True)
    require_speech(summaries)
    return pd.concat(tables, ignore_index=True)


def require_speech(summaries: Iterable[TranscriptSummary]) -> None:
    """Raise one InputError that names every transcript that gave no speech."""
    if problems := [f"{summary.file}: {summary.problem}" for summary in summaries if summary.problem]:
        raise InputError(
            "\n  ".join(["These transcripts cannot be used. corpus.html shows each:", *problems])
        )


def run(
    pages: Path,
    speaker: str,
    person: str,
    settings: CleaningSettings,
    output: Path,
) -> None:
    """Run the stage `lines`, which stores one speaker's lines and a summary of the cleaning.

    Parameters
    ----------
    pages : Path
        The file's artifact of pages.
    speaker, person : str
        The sheet's `speaker` and `narrator`, as `find_speech` takes them.
    settings : CleaningSettings
        The cleaning mode and the line width.
    output : Path
        Where to write the artifact.
    """
    read, unreadable = load_pages(pages)
    speech = find_speech(read, speaker, settings, person=person)
    table = pd.DataFrame(speech.lines(), columns=list(_COLUMNS)).astype(_COLUMNS)
    artifacts.write(
        output, LINES, tables={"lines": table}, metadata=asdict(_summarize(read, speech, unreadable))
    )


def _summarize(pages: Sequence[Page], speech: Speech, unreadable: str) -> TranscriptSummary:
    words_read = sum(len(page.text.split()) for page in pages)
    problem = unreadable or speech.problem
    dropped = [passage for passage in speech.passages if not speech.is_kept(passage)]
    longest = nlargest(_SAMPLES, dropped, key=lambda passage: len(passage.text))
    return TranscriptSummary(
        file="",
        methods=[page.method for page in pages],
        confidences=[page.confidence for page in pages],
        layout=speech.layout,
        narrator=speech.narrator,
        speakers=dict(speech.speakers.most_common()),
        labels=speech.labels,
        words_read=words_read,
        dropped=[(p.page, p.speaker, _opening(p.text)) for p in longest],
        problem=problem,
        doubts=[] if problem else list(speech.doubts),
    )


def _excerpt_problem(excerpt: PageRanges, count: int, spoken_pages: Iterable[int]) -> str:
    if excerpt.last_named > count:
        return f"the sheet asks for pages {excerpt.text}, but it ends at page {count}."
    if not any(page in excerpt for page in spoken_pages):
        return f"the narrator says nothing on pages {excerpt.text}. Choose other pages in the sheet."
    return ""


def _opening(text: str) -> str:
    words = text.split()
    return " ".join(words[:_SAMPLE_WORDS]) + " …" * (len(words) > _SAMPLE_WORDS)
