"""The folder in which Snakemake keeps costly results between runs."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from episodica import artifacts
from episodica.errors import ConfigError
from episodica.runs.digests import FileMemo

VARIABLE = "SNAKEMAKE_OUTPUT_CACHE"


def open_cache() -> Path:
    """Make the cache's folder if need be, point Snakemake at it, and return it."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "episodica")
    cache = Path(os.environ.get(VARIABLE) or default).expanduser().absolute()
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"The cache {cache} cannot be made: {error.strerror}. Set {VARIABLE}.") from error
    os.environ[VARIABLE] = str(cache)
    return cache


def entry_mode(cache: Path) -> int:
    """Return the permissions of a cache's entries: read-only, for those who may write to its folder.

    A sticky folder, like /tmp, is open to all without being shared with them.
    """
    mode = cache.stat().st_mode
    others_may_write = 0 if mode & stat.S_ISVTX else mode & 0o022
    return 0o400 | others_may_write << 1


def evict_damaged(cache: Path) -> list[Path]:
    """Remove the entries that were cut or edited, and list them."""
    is_intact = FileMemo(artifacts.is_intact, cache / f".checked-by-{os.getuid()}.json")
    evicted = []
    for entry in cache.glob(f"*{artifacts.SUFFIX}"):
        with suppress(FileNotFoundError, PermissionError):  # another run's to evict, or another user's
            if not is_intact(entry):
                entry.unlink()
                evicted.append(entry)
    is_intact.save()
    return evicted
