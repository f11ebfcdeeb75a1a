"""A job's key: everything that can change its output, and nothing else.

The key is also the job's whole description. The stage is called with what the key holds, so it cannot use
a setting that the key leaves out.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from episodica.paths import bundled, replacing
from episodica.runs import code, digests

Names = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Key:
    """Everything that decides a job's output. File names are relative to the run's folder.

    Attributes
    ----------
    stage : str
        The module whose `run` is called.
    inputs, sources : Names
        The files that other jobs made, and the links to files from outside, by parameter.
    upstream : dict[str, str]
        The digest of the key behind each input, by its job's first output.
    source_digests, bundled, code : dict[str, str]
        The digests of the sources, of the shipped files that it reads, and of its modules.
    versions : dict[str, str]
        The versions of the libraries and programs that it uses.
    """

    stage: str
    wildcards: dict[str, str]
    arguments: dict[str, Any]
    inputs: Names
    outputs: list[str]
    sources: Names
    upstream: dict[str, str]
    source_digests: dict[str, str]
    bundled: dict[str, str]
    code: dict[str, str]
    versions: dict[str, str]

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the whole key, which names the job's cache entry."""
        return digests.of_json(self._fields())

    def watched(self, folder: Path) -> dict[Path, str]:
        """Return each file or folder that could be edited during a run, with the digest that it must have."""
        return {
            **{folder / name: digest for name, digest in self.source_digests.items()},
            **{bundled(name): digest for name, digest in self.bundled.items()},
            **{code.module_file(name): digest for name, digest in self.code.items()},
        }

    def save(self, folder: Path) -> None:
        """Write the key under keys/ in a run's folder."""
        file, text = _file(folder, self.outputs[0]), json.dumps(self._fields())
        if not file.exists() or file.read_text() != text:
            with replacing(file) as draft:
                draft.write_text(text)

    @classmethod
    def load(cls, folder: Path, first_output: str) -> Self:
        """Read the saved key of the job with this first output."""
        return cls(**json.loads(_file(folder, first_output).read_bytes()))

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def lineage(folder: Path, first_outputs: Iterable[str]) -> dict[str, Key]:
    """Read the saved keys of some jobs and of all the jobs upstream, by their first outputs."""
    keys: dict[str, Key] = {}
    waiting = list(first_outputs)
    while waiting:
        if (name := waiting.pop()) not in keys:
            keys[name] = Key.load(folder, name)
            waiting += keys[name].upstream
    return keys


def _file(folder: Path, first_output: str) -> Path:
    return folder / "keys" / f"{first_output}.json"


@dataclass(frozen=True)
class Source:
    """A file or folder from outside the run that a stage reads. Its path does not enter the key.

    Attributes
    ----------
    path : Path
        Where it is.
    id : str
        A name for it that is safe in a path and unique in the run.
    """

    path: Path
    id: str

    @property
    def name(self) -> str:
        """The name of its link in a run's folder."""
        return f"sources/{self.id}"

    def link_into(self, folder: Path) -> None:
        """Link to it from a run's folder."""
        link = folder / self.name
        target = Path(os.path.relpath(self.path.parent.resolve() / self.path.name, link.parent.resolve()))
        if not link.is_symlink() or link.readlink() != target:
            with replacing(link) as draft:
                draft.symlink_to(target)


def link_target(link: Path) -> Path:
    """Return the user's own path for a linked source, which has its suffix and is shown in messages."""
    return Path(os.path.normpath(link.parent.resolve() / link.readlink()))
