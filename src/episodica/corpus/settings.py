"""The `corpus` section of the config."""

from typing import Literal

from pydantic import Field

from episodica.corpus.page import PageSettings
from episodica.settings import Settings


class CleaningSettings(Settings):
    """How pages are turned into the narrator's lines."""

    mode: Literal["narrator", "paper"] = "narrator"
    """`narrator` keeps the narrator's speech alone; `paper` removes empty lines only, as the paper did."""
    line_width: int = Field(default=72, ge=20)
    """Speech is wrapped to lines of this many characters, like the paper's typed lines."""


class CorpusSettings(Settings):
    """How transcripts are read and cleaned."""

    pages: PageSettings = PageSettings()
    cleaning: CleaningSettings = CleaningSettings()
