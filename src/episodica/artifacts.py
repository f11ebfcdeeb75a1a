"""Artifacts, the stored results of stages: one safetensors file of arrays, Parquet tables and JSON metadata.

The header names the kind of result and its format version. It also holds a checksum: the SHA-256 of the whole
file, taken with the checksum itself set to zeros. NumPy and pandas are imported on first use, since the
Snakefile checks artifacts too.
"""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow.parquet
lazy from safetensors import SafetensorError, safe_open
lazy from safetensors.numpy import save_file

from episodica.errors import ArtifactError, InputError
from episodica.paths import replacing

SUFFIX = ".episodica"  # tells our entries from those of other workflows that share the cache
_TABLE = "table:"
_BLANK = b"0" * 64
_OPENING = b'{"__metadata__":{"episodica":"'
_CHECKSUM_AT = 8 + len(_OPENING)  # after safetensors' eight bytes of header length


@dataclass(frozen=True)
class Format:
    """A kind of artifact, and the version of its layout.

    Raise the version when older code could not read what newer code writes.
    """

    kind: str
    version: int


TABLES = Format("tables", 1)

MAKER: ContextVar[Mapping[str, Any]] = ContextVar("maker")
"""The `key` and `origins` of the job that is running, which every artifact that it writes records."""


@dataclass(frozen=True)
class Artifact:
    """An artifact whose checksum has been verified. Its arrays and tables are read on request.

    Attributes
    ----------
    path : Path
        The file.
    metadata : dict[str, Any]
        What `write` was given as metadata.
    table_names : tuple[str, ...]
        The tables that it holds.
    """

    path: Path
    metadata: dict[str, Any]
    table_names: tuple[str, ...]

    def array(self, name: str) -> np.ndarray:
        """Read one array.

        Parameters
        ----------
        name : str
            Its name in the `arrays` given to `write`.

        Returns
        -------
        ndarray
            The array, with the shape and dtype that it was written with.
        """
        with safe_open(self.path, "numpy") as file:
            return file.get_tensor(name)

    def table(self, name: str) -> pd.DataFrame:
        """Read one table.

        Parameters
        ----------
        name : str
            One of `table_names`.

        Returns
        -------
        DataFrame
            The table.
        """
        file = pyarrow.parquet.ParquetFile(pyarrow.py_buffer(self.array(_TABLE + name)))
        return file.read(use_threads=False).to_pandas(use_threads=False)


def write(
    path: Path,
    form: Format = TABLES,
    *,
    arrays: Mapping[str, np.ndarray] | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> None:
    """Write an artifact. The file appears only once it is complete.

    Parameters
    ----------
    path : Path
        Where to write it.
    form : Format, default TABLES
        The kind of artifact. The default is one of plain tables.
    arrays : Mapping[str, ndarray], optional
        Arrays, by name.
    tables : Mapping[str, DataFrame], optional
        Tables, by name. Their indexes are not stored.
    metadata : Mapping[str, Any], optional
        Anything else that JSON can hold.
    """
    tensors = {name: np.ascontiguousarray(array) for name, array in (arrays or {}).items()}
    for name, table in (tables or {}).items():
        tensors[_TABLE + name] = np.frombuffer(table.to_parquet(index=False), np.uint8)
    header = {
        "kind": form.kind,
        "version": form.version,
        "facts": metadata or {},
        **MAKER.get({}),
        "tables": list(tables or ()),
    }
    with replacing(path) as draft:
        _save(tensors, {"episodica": _BLANK.decode() + json.dumps(header)}, draft)
        with draft.open("r+b") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(_CHECKSUM_AT)
            file.write(checksum.encode())


def _save(tensors: dict[str, np.ndarray], metadata: dict[str, str], path: Path) -> None:
    """Write arrays without copying them in memory, with the permissions and errors of any other file."""
    path.touch()
    mode = path.stat().st_mode
    try:
        save_file(tensors, path, metadata)
    except SafetensorError as error:
        if not (number := re.search(r"os error (\d+)", str(error))):
            raise
        raise OSError(int(number[1]), os.strerror(int(number[1])), str(path)) from None
    path.chmod(mode)


def is_intact(path: Path) -> bool:
    """Return whether an artifact's content still matches its checksum."""
    with path.open("rb") as file:
        opening, recorded = file.read(_CHECKSUM_AT), file.read(len(_BLANK))
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(opening + _BLANK))
    return digest.hexdigest().encode() == recorded


def read(path: Path, form: Format | None = TABLES) -> Artifact:
    """Open an artifact, after checking its checksum, kind and version.

    Parameters
    ----------
    path : Path
        The file.
    form : Format or None, default TABLES
        The kind that is expected. None accepts any.

    Returns
    -------
    Artifact
        The open artifact.

    Raises
    ------
    InputError
        If the file does not exist.
    ArtifactError
        If it is damaged, of another kind, or from a newer episodica.
    """
    if not path.is_file():
        raise InputError(f"{path} does not exist. Run the workflow to make it.")
    if not is_intact(path):
        raise ArtifactError(
            f"{path} is damaged, or is not from episodica. Run the workflow to make it again."
        )
    header = read_header(path)
    if form is not None:
        if header["kind"] != form.kind:
            raise ArtifactError(f"{path} holds {header['kind']}, not {form.kind}.")
        require_version(path, header["version"], form)
    return Artifact(path, header["facts"], tuple(header["tables"]))


def read_header(path: Path) -> dict[str, Any]:
    """Return an artifact's header without checking the rest of it, or an empty one if there is none."""
    with path.open("rb") as file:
        opening = file.read(_CHECKSUM_AT)
        size = int.from_bytes(opening[:8], "little")
        if not opening.endswith(_OPENING) or size > path.stat().st_size:
            return {}
        try:
            entries = json.loads(_OPENING + file.read(size - len(_OPENING)))
            return json.loads(entries["__metadata__"]["episodica"][len(_BLANK) :])
        except ValueError, LookupError:
            return {}


def require_version(path: Path, found: int, form: Format) -> None:
    """Raise an ArtifactError if a file's format version is newer than this episodica can read."""
    if found > form.version:
        raise ArtifactError(
            f"{path} is in version {found} of the {form.kind} format, and this episodica reads up to "
            f"version {form.version}. Upgrade episodica."
        )
