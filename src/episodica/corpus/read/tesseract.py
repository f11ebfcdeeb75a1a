"""Finds out which Tesseract, and which of its language data, this machine has."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from episodica.errors import UnavailableError

_THREAD_LIMIT = "OMP_THREAD_LIMIT"
_INSTALL = "`apt install tesseract-ocr`, `brew install tesseract` or `conda install -c conda-forge tesseract`"


def versions(language: str) -> dict[str, str]:
    """Return Tesseract's version and the digests of a language's data, for a cache key."""
    if not shutil.which("tesseract"):
        return {"tesseract": "not installed"}
    files = {f"tesseract {name}": _data_file(name) for name in language.split("+")}
    return {
        "tesseract": _ask("--version").split()[1],
        **{name: _digest(file) for name, file in files.items()},
    }


def require(language: str) -> None:
    """Raise an UnavailableError, which says what to install, unless OCR in this language is possible."""
    if not shutil.which("tesseract"):
        raise UnavailableError(f"OCR needs Tesseract, which is not installed. Install it with {_INSTALL}.")
    for name in language.split("+"):
        if not _data_file(name).is_file():
            raise UnavailableError(
                f"Tesseract has no data for the language {name!r}. Choose one of `tesseract --list-langs`, "
                f"or install it, as with `apt install tesseract-ocr-{name.replace('_', '-')}`."
            )


@contextmanager
def single_threaded() -> Iterator[None]:
    """Limit Tesseract to one thread, since pages run in parallel. torch reads the same variable."""
    before = os.environ.get(_THREAD_LIMIT)
    os.environ[_THREAD_LIMIT] = "1"
    try:
        yield
    finally:
        os.environ.pop(_THREAD_LIMIT, None)
        if before:
            os.environ[_THREAD_LIMIT] = before


@cache
def _ask(*arguments: str) -> str:
    answer = subprocess.run(["tesseract", *arguments], input="", capture_output=True, text=True, check=False)
    return answer.stdout + answer.stderr


def _data_file(name: str) -> Path:
    """Find a language's data. Only when a language is missing does every version name the data's folder."""
    folder = re.search(r"data file (.*)absent\.traineddata", _ask("-", "-", "-l", "absent"))
    return Path(folder[1] if folder else "", f"{name}.traineddata")


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else "not installed"
