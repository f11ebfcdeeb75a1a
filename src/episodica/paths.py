"""Where the files that ship with episodica are, and safe ways to name and write files."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

BUNDLED_PREFIX = "episodica:"


def bundled(name: str = "") -> Path:
    """Locate a file that ships with episodica, in the installed package or else in the checkout.

    Parameters
    ----------
    name : str, optional
        A path that starts with workflow/, profiles/, config/, data/ or experiments/.

    Returns
    -------
    Path
        The file's path, whether or not it exists.
    """
    package = Path(__file__).parent
    if name.startswith("experiments/"):
        return package / name
    root = package / "bundled"
    return (root if root.is_dir() else package.parents[1]) / name


def locate(setting: str) -> Path:
    """Return the path that a setting names. `episodica:NAME` names a file that ships with the package."""
    if setting.startswith(BUNDLED_PREFIX):
        return bundled(setting.removeprefix(BUNDLED_PREFIX))
    return Path(setting).expanduser()


def safe_id(name: str) -> str:
    """Turn a file's name into an id that is safe in a path, a Snakemake wildcard and a shell.

    Parameters
    ----------
    name : str
        A relative file name, in any script.

    Returns
    -------
    str
        The ASCII words of its stem, followed by eight digits of a hash that keeps different names apart.
    """
    name = unicodedata.normalize("NFC", name)
    stem = unicodedata.normalize("NFKD", PurePosixPath(name).stem).lower()
    words = re.findall(r"[a-z0-9]+", stem)
    return "-".join([*words, ""])[:40] + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file atomically, so that nobody sees half of it.

    Parameters
    ----------
    path : Path
        The file to create or replace. Its folder is made if need be.

    Yields
    ------
    Path
        A temporary path to write to. It is renamed to `path` if the block raises nothing.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
