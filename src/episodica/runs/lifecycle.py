"""Keeps a run's folder true to its manifest: before the DAG is built, when jobs start, and when they end.

Snakemake's own records decide what is out of date only while the folder is as we left it. Otherwise the
folder is emptied and filled again from the cache. Results go to history/ before they are removed.
"""

import fcntl
import os
import shutil
import socket
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from episodica.errors import UnavailableError
from episodica.runs import digests
from episodica.runs.cache import evict_damaged
from episodica.runs.folders import DRAFTS, MANIFEST, STATE, is_result, keep_in_history
from episodica.runs.keys import Key, lineage
from episodica.runs.manifest import DamagedManifestError, Manifest, State, check, collect_provenance, commit
from episodica.runs.terminal import say

_MADE = ("artifacts/**/*", "tables/*.csv", "figures/*", "*claims.csv", "*.html")

_SNAKEMAKE_LOCKS = Path(".snakemake/locks")


class Lifecycle:
    """The steps that keep one run's folder true to its manifest.

    Parameters
    ----------
    folder : Path
        The run's folder.
    config : dict[str, Any]
        The config to record.
    of_file : digests.FileMemo
        Gives a file's digest.
    """

    def __init__(self, folder: Path, config: dict[str, Any], of_file: digests.FileMemo) -> None:
        self._folder = folder
        self._config = config
        self._of_file = of_file
        self._receipt = STATE / f"{folder.name}.manifest"
        self._earlier: Manifest | None = None
        self._keys: dict[str, Key] = {}

    def prepare(self, cache: Path) -> None:
        """Lock the run, remove damaged cache entries, and empty the folder if it is not as it was left."""
        _lock_run(self._folder)
        if evicted := evict_damaged(cache):
            say(f"Removed {len(evicted)} damaged entries from the cache. They are computed again.")
        try:
            self._earlier = Manifest.load(self._folder)
        except (FileNotFoundError, DamagedManifestError):
            self._earlier = None
        if not self._is_as_left():
            self._empty()
        self._of_file.save()

    def start(self, needed: Iterable[Key], to_run: Iterable[Key]) -> None:
        """Remove what is about to be made again, and what other targets made from other settings."""
        self._keys = {key.outputs[0]: key for key in needed}
        if earlier := self._earlier:
            others = self._still_current(earlier)
            self._keys |= others
            wanted = {name for key in self._keys.values() for name in key.outputs}
            outdated = {name for key in to_run for name in key.outputs} | (earlier.outputs.keys() - wanted)
            self._remove(outdated & earlier.outputs.keys(), earlier.outputs)
        self.record("running")

    def record(self, state: State) -> None:
        """Write the manifest."""
        shutil.rmtree(self._folder / DRAFTS, ignore_errors=True)
        made = [key for key in self._keys.values() if (self._folder / key.outputs[0]).exists()]
        files = sorted(name for key in made for name in key.outputs if (self._folder / name).exists())
        Manifest(
            **dict(collect_provenance(made)),
            state=state,
            commit=commit(),
            seed=self._config["seed"],
            config=self._config,
            outputs={name: self._of_file(self._folder / name) for name in files},
            keys=dict(sorted((key.outputs[0], key.digest) for key in made)),
        ).save(self._folder)
        self._receipt.write_text(digests.of_file(self._folder / MANIFEST))
        self._of_file.save()

    def _is_as_left(self) -> bool:
        if not self._earlier or self._earlier.state == "running" or not self._receipt.exists():
            return False
        found = check(self._folder, self._earlier.outputs, self._of_file)
        same_manifest = self._receipt.read_text() == digests.of_file(self._folder / MANIFEST)
        return same_manifest and not found.changed and not found.absent

    def _empty(self) -> None:
        files = (file for pattern in _MADE for file in self._folder.glob(pattern) if not file.is_dir())
        names = {file.relative_to(self._folder).as_posix() for file in files}
        self._remove(names, names)
        (self._folder / MANIFEST).unlink(missing_ok=True)
        self._earlier = None

    def _still_current(self, earlier: Manifest) -> dict[str, Key]:
        """Return the earlier jobs that these targets do not need, if nothing has changed since."""
        changed = any(earlier.keys.get(name, key.digest) != key.digest for name, key in self._keys.items())
        if changed or earlier.config != self._config:
            return {}
        try:
            others = lineage(self._folder, earlier.keys.keys() - self._keys.keys())
        except (FileNotFoundError, ValueError):
            return {}
        return others if all(earlier.keys.get(name) == key.digest for name, key in others.items()) else {}

    def _remove(self, names: Collection[str], everything: Iterable[str]) -> None:
        if any(name.endswith(".csv") for name in names):
            kept = keep_in_history(self._folder, filter(is_result, everything))
            say(f"The earlier results are kept as {kept}.")
        for name in names:
            (self._folder / name).unlink(missing_ok=True)


def _lock_run(folder: Path) -> None:
    """Lock a run until this process ends, and clear any lock that a dead Snakemake left on this host."""
    STATE.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(STATE / f"{folder.name}.owner", os.O_RDWR | os.O_CREAT, 0o644)
    last_host = os.read(descriptor, 256).decode()
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise UnavailableError(
            f"Another Snakemake is working on {folder}. Wait for it, or name another run: --config run=NAME"
        ) from None
    left_behind = [lock for lock in _SNAKEMAKE_LOCKS.glob("*.lock") if f"{folder}/" in lock.read_text()]
    # Locks need not reach across a network file system, so only a holder on this host is known to be dead.
    if left_behind and last_host != socket.gethostname():
        raise UnavailableError(
            f"{folder} is locked by a Snakemake on {last_host or 'another host'}. "
            "If that one has ended, run: snakemake --unlock"
        )
    for lock in left_behind:
        lock.unlink()
    os.ftruncate(descriptor, 0)
    os.pwrite(descriptor, socket.gethostname().encode(), 0)
