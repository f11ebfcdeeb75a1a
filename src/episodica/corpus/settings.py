"""The `corpus` section of the config."""

import re
from typing import Literal

from pydantic import Field, field_validator

from episodica.corpus.page import PageSettings
from episodica.settings import Settings


class CleaningSettings(Settings):
    """How pages are turned into the narrator's lines."""

    mode: Literal["narrator", "paper"] = "narrator"
    """`narrator` keeps the narrator's speech alone; `paper` removes empty lines only, as the paper did."""
    line_width: int = Field(default=72, ge=20)
    """Speech is wrapped to lines of this many characters, like the paper's typed lines."""
    interviewer_type: Literal["auto", "bold", "italic", "none"] = "auto"
    """The type that marks the interviewer. `auto` takes bold or italic if the questions are set in it."""
    drop: list[str] = []
    """Regular expressions for text to drop, such as an archive's own marks."""
    self_words: list[str] = []
    """Spellings of I, my, we and so on in the narrators' dialect, which help to tell speech from prose."""

    @field_validator("drop")
    @classmethod
    def _are_patterns(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error.msg}") from error
        return patterns


class CorpusSettings(Settings):
    """How transcripts are read and cleaned."""

    pages: PageSettings = PageSettings()
    cleaning: CleaningSettings = CleaningSettings()
