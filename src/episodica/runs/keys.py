"""A job's key, which is everything that can change its output, and the receipt that a finished job leaves.

The key is also the job's whole description. The stage is called with what the key holds, so it cannot use
a setting that the key leaves out.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from episodica.paths import replacing
from episodica.runs import digests

Names = Mapping[str, str | list[str]]

_SCHEME = 2  # enters every digest, so that no entry that was made under laxer checks is used again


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
        """Link to it from a run's folder, unless somebody has put a real file there."""
        link = folder / self.name
        target = _route(link.parent.absolute(), self.path.parent.absolute()) / self.path.name
        if link.readlink() != target if link.is_symlink() else not link.exists():
            with replacing(link) as draft:
                draft.symlink_to(target)


@cache  # thousands of sources lie in a few folders
def _route(start: Path, end: Path) -> Path:
    return Path(os.path.relpath(end.resolve(), start.resolve()))


@dataclass(frozen=True)
class Key:
    """Everything that decides a job's output. File names are relative to the run's folder.

    Attributes
    ----------
    stage : str
        The module whose `run` is called.
    inputs, sources : Names
        The files that other jobs made, and the files from outside, by parameter.
    upstream : dict[str, str]
        The digest of the key behind each input, by its job's first output.
    source_digests, bundled, code : dict[str, str]
        The digests of the sources, of the shipped files that it reads, and of its modules.
    versions : dict[str, str]
        The versions of the libraries and programs that it uses.
    intermediate : bool
        Whether its output stays in the cache, and depends on the content of its files but not their names.
    limits : dict[str, Any]
        Arguments that can only turn a result into an error, and so do not enter the digest.
    origins : list[str]
        The start of the digest of every source behind it, at any depth. `forget` goes by these.
    members : list[dict[str, Any]] or None
        For a batch, the fields in which each transcript's key differs from it. Their outputs follow its own.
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
    intermediate: bool = False
    limits: dict[str, Any] = field(default_factory=dict)
    origins: list[str] = field(default_factory=list)
    members: list[dict[str, Any]] | None = None

    @property
    def name(self) -> str:
        """The job's first output, by which the job is known."""
        return self.outputs[0]

    @cached_property
    def digest(self) -> str:
        """The key's SHA-256, which names the job's cache entry."""
        decisive = self.as_json() | {"limits": None, "origins": None, "scheme": _SCHEME}
        if self.members is None:
            del decisive["members"]
        if self.intermediate and self.members is None:
            by_name = self.upstream | self.source_digests
            files = {**self.inputs, **self.sources}
            contents = {p: [by_name[name] for name in listed(names)] for p, names in files.items()}
            decisive |= dict.fromkeys(["wildcards", "outputs", "sources", "upstream", "source_digests"])
            decisive["inputs"] = contents
        return digests.of_json(decisive)

    @cached_property
    def member_keys(self) -> list[Key]:
        """For a batch, the whole key of each transcript."""
        shared: dict[str, Any] = self.as_json() | {"members": None}
        return [
            Key(**shared | member | {"arguments": self.arguments | member["arguments"]})
            for member in self.members or ()
        ]

    def as_json(self) -> dict[str, Any]:
        """Return the fields, which JSON can hold."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


class Receipt(NamedTuple):
    """The record, under keys/ in a run's folder, that a job's outputs were made under its key.

    Attributes
    ----------
    made : dict[str, str]
        The digest of each output. Receipts from episodica 0.1.0 have none, and vouch for nothing.
    """

    key: Key
    made: dict[str, str]

    def save(self, folder: Path) -> None:
        """Write the receipt into a run's folder."""
        with replacing(receipt_file(folder, self.key.name)) as draft:
            draft.write_text(json.dumps(self.key.as_json() | {"made": self.made}))

    @classmethod
    def load(cls, folder: Path, name: str) -> Self | None:
        """Read the receipt of the job with this first output, if there is a readable one."""
        try:
            content = json.loads(receipt_file(folder, name).read_bytes())
            made = content.pop("made", {})
            return cls(Key(**content), made)
        except OSError, ValueError, TypeError, AttributeError:
            return None

    def vouches_for(self, digest: str) -> bool:
        """Return whether the job was run under the key with this digest."""
        return bool(self.made) and self.key.digest == digest


def receipt_file(folder: Path, name: str) -> Path:
    """Return where the receipt of the job with this first output is."""
    return folder / "keys" / f"{name}.json"


def load_receipts(folder: Path) -> dict[str, Receipt]:
    """Read all the receipts in a run's folder, by their jobs' first outputs."""
    names = (file.relative_to(folder / "keys").as_posix() for file in (folder / "keys").rglob("*.json"))
    receipts = (Receipt.load(folder, name.removesuffix(".json")) for name in sorted(names))
    return {receipt.key.name: receipt for receipt in receipts if receipt}


def lineage(folder: Path, key: Key) -> list[Key]:
    """List a job's key and the keys of all the jobs upstream, from their receipts."""
    makers = {name: each.key for each in load_receipts(folder).values() for name in each.key.outputs}
    keys, waiting = {key.name: key}, list(key.upstream)
    while waiting:
        if (maker := makers.get(waiting.pop())) and maker.name not in keys:
            keys[maker.name] = maker
            waiting += maker.upstream
    return list(keys.values())


def origins_of(source_digests: Iterable[str]) -> set[str]:
    """Shorten the digests of sources to the form that `Key.origins` has."""
    return {digest[:16] for digest in source_digests}


def listed(names: str | list[str]) -> list[str]:
    """Return one of the values of `Names` as a list."""
    return [names] if isinstance(names, str) else names


class Order(NamedTuple):
    """What a job's process is told. It holds paths, so it is kept under .snakemake/ and not with the results.

    Attributes
    ----------
    paths : dict[str, str]
        Where each source is, by its name in the key.
    """

    key: Key
    paths: dict[str, str]

    def save(self, state: Path) -> None:
        """Write the order into the folder of a run's working state."""
        with replacing(state / "orders" / f"{self.key.name}.json") as draft:
            draft.write_text(json.dumps({"key": self.key.as_json(), "paths": self.paths}))

    @classmethod
    def load(cls, state: Path, name: str) -> Self:
        """Read the order of the job with this first output."""
        content = json.loads((state / "orders" / f"{name}.json").read_bytes())
        return cls(Key(**content["key"]), content["paths"])
