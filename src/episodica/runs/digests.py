"""SHA-256 digests of files, folders and JSON, and a memo that avoids reading unchanged files again."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from episodica.paths import replacing

_SETTLED_NS = 2 * 10**9  # longer than a tick of any file system's clock


def of_json(value: Any) -> str:
    """Return the digest of a value's JSON, with its keys sorted."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def of_file(path: Path) -> str:
    """Return the digest of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_path(path: Path, of_file: Callable[[Path], str] = of_file) -> str:
    """Return the digest of a file, or of the names and digests of a folder's files."""
    if path.is_dir():
        return of_json({file.relative_to(path).as_posix(): of_file(file) for file in files_in(path)})
    return of_file(path)


def files_in(path: Path) -> list[Path]:
    """List a folder's files at any depth, without the hidden ones. A file gives only itself."""
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file())
    return sorted(f for f in files if not any(part.startswith(".") for part in f.relative_to(path).parts))


def file_stamp(path: Path) -> list[int]:
    """Return what changes with every write to a file, even one that is undone or back-dated."""
    status = path.stat()
    return [status.st_ino, status.st_size, status.st_ctime_ns]


class FileMemo:
    """A function of a file's content, remembered on disk for as long as the file is not written to.

    Parameters
    ----------
    function : Callable[[Path], Any]
        Computes a value that JSON can hold.
    store : Path
        The file in which values are remembered.
    """

    def __init__(self, function: Callable[[Path], Any], store: Path) -> None:
        self._function = function
        self._store = store
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(store.read_bytes())

    def __call__(self, path: Path) -> Any:
        """Return the function's value for a file, and compute it only if the file has been written to."""
        current = file_stamp(path)
        recorded, value = self._known.get(str(path), (None, None))
        if recorded != current:
            settled = time.time_ns() - current[-1] > _SETTLED_NS
            value = self._function(path)
            self._known[str(path)] = (current if settled else None, value)
        return value

    def save(self) -> None:
        """Write the remembered values, if the disk allows it."""
        with suppress(OSError), replacing(self._store) as draft:
            draft.touch(0o600)  # it names the transcripts
            draft.write_text(json.dumps(self._known))
