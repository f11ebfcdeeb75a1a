"""Withdraws a narrator: finds and removes all that holds her words or name, and keeps her out of later runs.

Every key and every artifact lists its origins, the digests of the sources behind it. A run also notes which
files, in every version that it has read, were each narrator's. Together they tell what was made from her.
"""

import csv
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from episodica import artifacts
from episodica.errors import InputError
from episodica.paths import replacing, safe_id
from episodica.runs import digests
from episodica.runs.cache import Cache, is_link_to_cache
from episodica.runs.folders import DRAFTS, MANIFEST, RESULTS, STATE, history_numbers
from episodica.runs.keys import Receipt, load_receipts, origins_of, receipt_file
from episodica.runs.manifest import DamagedManifestError, Manifest
from episodica.runs.run_folder import lock_run

_SPEAKERS = "private/speakers.json"
_WITHDRAWN = "withdrawn.txt"
_WITHDRAWN_OPENING = (
    "# A digest of each withdrawn narrator's name, and of her files. Later runs refuse them.\n"
)


class Speaker(NamedTuple):
    """One narrator in one version of one file.

    Attributes
    ----------
    file, label : str
        The sheet's `file` and `speaker`.
    digest : str
        The SHA-256 of the file's content.
    """

    narrator: str
    file: str
    label: str
    digest: str

    @property
    def marks(self) -> set[str]:
        """Digests that recognise her name, or her speech under any name, and that give neither away."""
        return {digests.of_json(_folded(self.narrator)), digests.of_json([self.digest, _folded(self.label)])}


def note_speakers(folder: Path, speakers: Iterable[Speaker], mode: int) -> None:
    """Add to a run's note of whose files it has ever read, which gets the permissions `mode`."""
    noted = _noted(folder)
    if not noted.issuperset(speakers):
        _write_speakers(folder, noted.union(speakers), mode)


def require_consent(speakers: Iterable[Speaker]) -> None:
    """Raise an InputError if any of a study's transcripts is a withdrawn narrator's."""
    record = RESULTS / _WITHDRAWN
    withdrawn = set(record.read_text().split()) if record.exists() else set()
    if withdrawn and (listed := [f"{s.narrator}, in {s.file}" for s in speakers if s.marks & withdrawn]):
        raise InputError(
            "\n  ".join(["These narrators have withdrawn, but are still among the transcripts:", *listed])
            + f"\nTake them out of the sheet or the folder. To undo every withdrawal, delete {record}."
        )


def forget(run: Path, narrator: str, *, confirmed: bool) -> str:
    """List, and if `confirmed` remove, all that holds a narrator's words or name.

    That covers the cache, and every run of the study that has read one of her files.

    Parameters
    ----------
    run : Path
        The folder of a run that she is in.
    narrator : str
        Her name in the sheet.
    confirmed : bool
        Whether to remove the files, or only to list them.

    Returns
    -------
    str
        What was or would be removed, and what is left to the user.
    """
    run = run.parents[1] if run.parent.name == "history" else run
    everyone = _all_speakers(run)
    hers = {speaker for speaker in everyone if _folded(speaker.narrator) == _folded(narrator)}
    if not hers:
        names = ", ".join(sorted({speaker.narrator for speaker in everyone})) or "none"
        raise InputError(f"{run} has no narrator {narrator!r}. Its narrators are: {names}.")
    results = Path(os.path.normpath(run / ".."))
    is_in_study = results.resolve().name == RESULTS.name
    runs = sorted(
        {run, *(file.parent for file in results.glob(f"*/{MANIFEST}") if is_in_study)}, key=Path.resolve
    )
    runs = list({folder.resolve(): folder for folder in runs}.values())
    state = Path(os.path.normpath(results / ".." / STATE)) if is_in_study else None
    speech = {(speaker.digest, _folded(speaker.label)) for speaker in hers}
    for other in map(_all_speakers, runs):  # another run may know her by another name, or other files of hers
        aliases = {s.narrator for s in other if (s.digest, _folded(s.label)) in speech}
        hers |= {s for s in other if s.narrator in aliases}

    traces = _Traces(hers)
    runs = [folder for folder in runs if traces.ids_in(folder)]
    if confirmed and state:
        for folder in runs:
            lock_run(folder, state)
    files = sorted({*traces.in_cache(Cache(), runs), *(f for folder in runs for f in traces.in_run(folder))})
    files += traces.in_snakemakes_records(state.parent) if state else []
    sources = sorted({str(link.resolve()) for link in files if link.parent.name == "sources"})
    sources = [path for path in sources if not Path(path).parent.name.startswith("downloads-")]
    if confirmed:
        _record_withdrawal(results if is_in_study else run, hers)
        traces.remove(files, runs)
    return _describe(narrator, files, sources, runs, confirmed=confirmed)


class _Traces:
    """Finds what was made from some speakers' files."""

    def __init__(self, speakers: set[Speaker]) -> None:
        self._speakers = speakers
        self._digests = {speaker.digest for speaker in speakers}
        self._origins = origins_of(self._digests)
        self._ids = {safe_id(speaker.file) for speaker in speakers}

    def ids_in(self, folder: Path) -> set[str]:
        """Return the ids under which a run has read any of the files."""
        return {safe_id(speaker.file) for speaker in _all_speakers(folder) if speaker.digest in self._digests}

    def in_cache(self, cache: Cache, runs: list[Path]) -> Iterator[Path]:
        # The entries of episodica 0.1.0 list no origins, so they are found through the runs that made them.
        for folder in runs:
            is_clean = self._clean_files(folder).__contains__
            for snapshot, manifest in self._manifests(folder):
                links = (snapshot / name for name in manifest.outputs if not is_clean(name))
                entries = [link.resolve() for link in links if is_link_to_cache(link)]
                entries += [
                    cache.folder / f"{key}{artifacts.SUFFIX}"
                    for n, key in manifest.keys.items()
                    if not is_clean(n)
                ]
                yield from (e for e in entries if e.is_file() and "origins" not in artifacts.read_header(e))
        cut_short = cache.folder.glob(f".*{artifacts.SUFFIX}")  # the drafts that a crash left behind
        for entry in (*cache.entries(), *cut_short):
            with suppress(PermissionError):
                if self._origins.intersection(artifacts.read_header(entry).get("origins", ())):
                    yield entry
        yield from (file for file in cache.downloads.glob("*") if file.stem in self._digests)

    def in_run(self, folder: Path) -> Iterator[Path]:
        clean = self._clean_files(folder)
        receipts = [receipt for name, receipt in load_receipts(folder).items() if name not in clean]
        files = [receipt_file(folder, receipt.key.name) for receipt in receipts]
        files += [folder / name for receipt in receipts for name in receipt.key.outputs]
        for snapshot, manifest in self._manifests(folder):
            files += [snapshot / name for name in manifest.outputs if name not in clean]
        files += [folder / "sources" / name for name in self.ids_in(folder)]
        files += [
            *folder.glob("logs/*.log"),
            *folder.glob(f"{DRAFTS}/**/*"),
            *folder.glob("drafts/tmp*/**/*"),
        ]
        return (file for file in files if file.is_symlink() or file.is_file())

    def in_snakemakes_records(self, records: Path) -> list[Path]:
        """List the logs and records under .snakemake/ that name her or one of her files."""
        names = {*self._ids, *self._digests, *(name for s in self._speakers for name in (s.narrator, s.file))}
        spellings = {spelling for name in names for spelling in (name, json.dumps(name)[1:-1])}
        pattern = re.compile(rf"(?<![^\W_])({'|'.join(map(re.escape, spellings))})(?![^\W_])")
        kinds = ("log", "slurm_logs", "metadata", "incomplete", "iocache", STATE.name)
        files = (file for kind in kinds for file in (records / kind).rglob("*") if file.is_file())
        return sorted(file for file in files if pattern.search(file.read_text("utf-8", "replace")))

    def remove(self, files: list[Path], runs: list[Path]) -> None:
        """Remove the files, and then every mention of them. A removal that is cut short can be repeated."""
        manifests = {folder: (self._clean_files(folder), list(self._manifests(folder))) for folder in runs}
        ids = {folder: self.ids_in(folder) for folder in runs}
        for file in sorted(files, key=lambda file: ("keys" in file.parts, file.name == "corpus.csv")):
            file.unlink(missing_ok=True)
        for folder, (clean, snapshots) in manifests.items():
            shutil.rmtree(folder / DRAFTS, ignore_errors=True)
            for snapshot, manifest in snapshots:
                kept = {
                    "outputs": {name: digest for name, digest in manifest.outputs.items() if name in clean},
                    "keys": {name: digest for name, digest in manifest.keys.items() if name in clean},
                    "inputs": {n: d for n, d in manifest.inputs.items() if Path(n).name not in ids[folder]},
                }
                manifest.model_copy(update=kept | {"state": "failed"}).save(snapshot)
            if (folder / _SPEAKERS).exists():
                _write_speakers(folder, _noted(folder) - self._speakers, (folder / _SPEAKERS).stat().st_mode)

    def _manifests(self, folder: Path) -> Iterator[tuple[Path, Manifest]]:
        """Yield the run and its earlier results that read any of the files, each with its manifest."""
        for snapshot, manifest in _snapshots(folder):
            if self._digests.intersection(manifest.inputs.values()):
                yield snapshot, manifest

    def _clean_files(self, folder: Path) -> set[str]:
        """Name the outputs that no transcript of hers is behind, or could have been behind earlier."""
        receipts, sources = load_receipts(folder), {f"sources/{name}" for name in self.ids_in(folder)}
        transcripts = {f"sources/{safe_id(speaker.file)}" for speaker in _all_speakers(folder)}
        behind: dict[str, set[str]] = {}

        def sources_behind(receipt: Receipt) -> set[str]:
            if receipt.key.name not in behind:
                upstream = (
                    sources_behind(receipts[n]) if n in receipts else sources for n in receipt.key.upstream
                )
                behind[receipt.key.name] = set(receipt.key.source_digests).union(*upstream)
            return behind[receipt.key.name]

        def is_clean(receipt: Receipt) -> bool:
            # A result of the whole corpus may be free of her now, and yet have held her in an earlier result.
            others = sources_behind(receipt) & (transcripts - sources)
            return not sources_behind(receipt) & sources and (
                not others or "transcript" in receipt.key.wildcards
            )

        return {name for receipt in receipts.values() if is_clean(receipt) for name in receipt.key.outputs}


def _snapshots(folder: Path) -> Iterator[tuple[Path, Manifest]]:
    for snapshot in (folder, *(folder / "history" / str(number) for number in history_numbers(folder))):
        with suppress(FileNotFoundError, DamagedManifestError):
            yield snapshot, Manifest.load(snapshot)


def _all_speakers(folder: Path) -> set[Speaker]:
    """Return whom a run has ever read. A run of episodica 0.1.0 has no note of it but its corpus tables."""
    speakers = _noted(folder)
    noted = {(speaker.file, speaker.digest) for speaker in speakers}
    for snapshot, manifest in _snapshots(folder):
        with suppress(FileNotFoundError), (snapshot / "tables/corpus.csv").open(encoding="utf-8") as table:
            for row in csv.DictReader(table):
                narrator, file = (row.get(column, "").removeprefix("'") for column in ("narrator", "file"))
                digest = manifest.inputs.get(f"sources/{safe_id(file)}")
                if digest and (file, digest) not in noted:
                    speakers.add(Speaker(narrator, file, "", digest))
    return speakers


def _noted(folder: Path) -> set[Speaker]:
    file = folder / _SPEAKERS
    return {Speaker(*row) for row in json.loads(file.read_bytes())} if file.exists() else set()


def _write_speakers(folder: Path, speakers: set[Speaker], mode: int) -> None:
    with replacing(folder / _SPEAKERS) as draft:
        draft.touch(mode)
        draft.write_text(json.dumps(sorted(speakers)))


def _record_withdrawal(results: Path, speakers: set[Speaker]) -> None:
    record = results / _WITHDRAWN
    earlier = record.read_text() if record.exists() else _WITHDRAWN_OPENING
    marks = sorted({mark for speaker in speakers for mark in speaker.marks if mark not in earlier})
    with replacing(record) as draft:
        draft.write_text(earlier + "".join(f"{mark}\n" for mark in marks))


def _describe(
    narrator: str, files: list[Path], sources: list[str], runs: list[Path], *, confirmed: bool
) -> str:
    what = f"{len(files):,} files, which hold the words or the name of {narrator} or were made from them"
    closing = (
        f"Removed these {what}. Take {narrator} out of the sheet or the folder, and run the workflow again."
        if confirmed
        else f"Nothing was removed. Add --yes to remove these {what}."
    )
    left = ["Your own source files are left, and so are any copies that you made of the results:", *sources]
    records = [file for file in files if STATE.parent.name in file.parts]  # their names are unreadable
    listed = [str(file) for file in files if file not in records]
    listed += [f"and {len(records):,} of Snakemake's own logs and records"] if records else []
    return "\n".join([*listed, "", f"Runs: {', '.join(map(str, runs))}", "\n  ".join(left), closing])


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
