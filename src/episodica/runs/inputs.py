"""A run's transcripts and IAT data, fetched and checked before any job starts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from episodica import downloads
from episodica.corpus.copies import near_copies, sketch
from episodica.corpus.page import PageSettings
from episodica.corpus.read import tesseract
from episodica.corpus.read.pages import check_file
from episodica.corpus.sheet import Transcript, list_transcripts
from episodica.errors import ConfigError, InputError, UnavailableError
from episodica.experiments.validation.settings import ADDRESS, CHECKSUMS, archive_checksums
from episodica.memory.design import Design, Narrator
from episodica.paths import BUNDLED_PREFIX, bundled, locate, safe_id
from episodica.runs import digests
from episodica.runs.cache import Cache
from episodica.runs.config import Config
from episodica.runs.folders import STATE
from episodica.runs.keys import Source
from episodica.runs.terminal import say
from episodica.runs.withdrawal import Speaker, require_consent
from episodica.runtime import progress

_MIRROR = "If you have the files, name their folder with --config mirror=FOLDER."

_SAMPLE = f"{BUNDLED_PREFIX}data/sample/"


class Corpus(NamedTuple):
    """A run's transcripts.

    Attributes
    ----------
    transcripts : dict[str, Transcript]
        Each transcript that is used, by its id.
    speakers : list[Speaker]
        Whose speech each file holds, for a later withdrawal.
    left_out : list[Transcript]
        The rows whose `use` is none. Their files are never opened.
    """

    transcripts: dict[str, Transcript]
    speakers: list[Speaker]
    left_out: list[Transcript]


def load_transcripts(config: Config, cache: Cache) -> Corpus:
    """List a run's transcripts, download any that are missing, and check every file.

    Parameters
    ----------
    config : Config
        The run's config.
    cache : Cache
        The cache, where downloads are kept.

    Returns
    -------
    Corpus
        The transcripts.

    Raises
    ------
    InputError
        With every file that cannot be used, is a copy of another, or is a withdrawn narrator's.
    """
    groups = {group.name.casefold(): group.name for group in config.design.groups}
    transcripts = [
        replace(t, path=_place(t, config, cache), group=groups.get(t.group.casefold(), t.group))
        for t in list_transcripts(locate(config.transcripts))
    ]
    # Consent is checked twice: here before any download, and below once each file's content is known.
    require_consent(Speaker(t.narrator, t.file, t.speaker, t.sha256) for t in transcripts)
    left_out = [t for t in transcripts if t.use == "none"]
    if not (transcripts := [t for t in transcripts if t.use != "none"]):
        raise InputError(f"{config.transcripts} leaves every transcript out. Change `use` in some rows.")
    limits = config.corpus.pages
    if limits.language != PageSettings().language:  # whoever names a language has scans
        tesseract.require(limits.language)
    memo = STATE / f"checked-{limits.max_pages}-{limits.max_megapixels:g}.json"
    checked = digests.FileMemo(partial(_checked_file, limits=limits), memo)
    if not config.mirror:
        _download([t for t in transcripts if t.url], checked)
    present = [t for t in transcripts if not downloads.promised(t.path)]
    problems = dict.fromkeys(filter(None, (_problem(transcript, checked) for transcript in present)))
    checked.save()
    if problems:
        raise InputError("\n  ".join(["These transcripts cannot be read:", *problems]))
    files: dict[str, tuple[str, list[int]]] = {t.file: (t.sha256, []) for t in transcripts}
    files |= {t.file: checked(t.path) for t in present}
    speakers = [Speaker(t.narrator, t.file, t.speaker, files[t.file][0]) for t in transcripts]
    require_consent(speakers)
    transcripts = list(_copies_merged(transcripts, {file: digest for file, (digest, _) in files.items()}))
    _require_distinct(transcripts, files)
    speakers += [Speaker(t.narrator, t.file, t.speaker, files[t.file][0]) for t in transcripts]
    return Corpus({transcript.id: transcript for transcript in transcripts}, speakers, left_out)


def _copies_merged(transcripts: list[Transcript], digest: Mapping[str, str]) -> Iterator[Transcript]:
    """Keep an exact copy of a file in the same group from counting as another narrator."""
    firsts: dict[tuple[str, ...], Transcript] = {}
    for t in sorted(transcripts, key=lambda t: (len(t.file), t.file)):  # "name.txt" before "name (1).txt"
        firsts.setdefault((digest[t.file], t.group, t.speaker, t.pages, t.pair, t.use), t)
    for t in transcripts:
        first = firsts[digest[t.file], t.group, t.speaker, t.pages, t.pair, t.use]
        if first is t or t.person or t.use != "both":
            yield t
        else:
            say(f"{t.file} is the same as {first.file}, so it makes no episode of its own.")
            yield replace(t, narrator=first.narrator, use="train")


def _require_distinct(transcripts: list[Transcript], files: Mapping[str, Any]) -> None:
    """Refuse the other copies, where only the user can say which one to keep or which group is right."""
    unnamed = {t.file: t for t in transcripts if t.makes_episode and not (t.person or t.speaker or t.pages)}
    same: dict[str, list[str]] = {}
    for file in unnamed:
        same.setdefault(files[file][0], []).append(file)
    pairs = {(first, other): "the same as" for first, *others in same.values() for other in others}
    near = near_copies({file: files[file][1] for file in unnamed})
    if pairs := dict.fromkeys(near, "nearly the same as") | pairs:
        problems = [f"{other} is {relation} {first}." for (first, other), relation in pairs.items()]
        raise InputError(
            "\n  ".join(["These transcripts would count one narrator twice:", *problems])
            + "\nKeep one of each. If they are different people, name each `narrator` in a sheet."
        )


def ocr_threads(path: Path) -> int:
    """Choose the threads for reading a file. Small files run side by side, and a long scan gets several."""
    return min(1 + path.stat().st_size // 500_000, 8) if path.exists() else 1


def encoding_megabytes(transcripts: Iterable[Transcript]) -> int:
    """Choose the memory for encoding some files, which holds 2 kB for each word of the longest.

    Words are not yet counted, and even a Word file takes two bytes for each. A scan has far fewer.
    """
    largest = max((text.path.stat().st_size for text in transcripts if text.path.exists()), default=0)
    return 2000 + min(largest // 1000, 4000)


def check_against_design(transcripts: dict[str, Transcript], design: Design) -> dict[str, Transcript]:
    """Return the transcripts, if they give each group an episode."""
    found = sorted({transcript.group for transcript in transcripts.values() if transcript.makes_episode})
    named = [group.name for group in design.groups]
    problems = [
        f"The group {name!r} has no transcript for an episode." for name in named if name not in found
    ]
    problems += [
        f"The transcripts' group {name!r} is not in design.groups." for name in found if name not in named
    ]
    if problems:
        raise ConfigError("\n".join([*problems, _mend(found, design)]))
    return transcripts


def _mend(found: list[str], design: Design) -> str:
    if not found:
        return "Set `use` to episode or both in the sheet."
    kept = [group.model_dump(exclude_none=True) for group in design.groups if group.name in found]
    free = [target.name for target in design.targets if target.name not in {g.get("target") for g in kept}]
    new = [name for name in found if name not in {group["name"] for group in kept}]
    added = [{"name": n, "target": target, "participants": n} for n, target in zip(new, free, strict=False)]
    added += [{"name": name} for name in new[len(free) :]]
    section = yaml.safe_dump(
        {"design": {"groups": kept + added}}, default_flow_style=None, sort_keys=False, allow_unicode=True
    )
    return (
        "Correct the transcripts, or put their groups in the config, with any own target from "
        "design.targets and any IAT participants. If the config has a `design:` section, replace `groups` "
        f"there, and do not add a second section:\n\n{section}"
    )


def _place(transcript: Transcript, config: Config, cache: Cache) -> Path:
    if not transcript.url:
        return transcript.path
    if config.mirror:
        return locate(config.mirror) / transcript.file
    return cache.downloads / (transcript.sha256 + transcript.path.suffix)


def _checked_file(path: Path, limits: PageSettings) -> tuple[str, list[int]]:
    """Check a file, and return its digest and the sketch of its text."""
    check_file(path, limits)
    return digests.of_file(path), sketch(path)


def _problem(transcript: Transcript, checked: digests.FileMemo) -> str:
    try:
        digest, _ = checked(transcript.path)
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"{transcript.path}: it cannot be read: {error.strerror}."
    if transcript.sha256 not in {"", digest}:
        return f"{transcript.path}: its SHA-256 is {digest}, not the sheet's. Get a new copy."
    return ""


def _download(transcripts: Iterable[Transcript], checked: digests.FileMemo) -> None:
    """Download the missing files. This happens while jobs are planned, so on the host that submits them."""
    wanted: dict[str, dict[Path, str]] = {}
    for transcript in transcripts:
        if _problem(transcript, checked):
            wanted.setdefault(transcript.url, {})[transcript.path] = transcript.sha256
    failures = []
    for url in progress(wanted, "Downloading transcripts", unit="file") if wanted else ():
        try:
            downloads.download(url, wanted[url])
        except UnavailableError as error:
            failures.append(str(error))
            if isinstance(error, downloads.HostError):
                failures.append("No further file was tried.")
                break
    if failures:
        raise UnavailableError(
            "\n  ".join(["These transcripts cannot be downloaded:", *failures]) + f"\n{_MIRROR}"
        )


def training_transcripts(transcripts: Mapping[str, Transcript]) -> list[Transcript]:
    """Return the transcripts that the role-formers are trained on, if there are any."""
    if found := [transcript for _, transcript in sorted(transcripts.items()) if transcript.trains]:
        return found
    raise InputError("No transcript is left to train on. Set `use` to train or both in the sheet.")


def episode_narrators(transcripts: Iterable[Transcript]) -> dict[str, Narrator]:
    """Return the narrator of each transcript that makes an episode, by the transcript's id."""
    return {t.id: Narrator(t.narrator, t.group, t.pair) for t in transcripts if t.makes_episode}


def user_file(role: str, setting: str) -> Source:
    """Return the source for a file that a setting names, with an id that starts with its `role`."""
    path = locate(setting)
    return Source(path, f"{role}-{safe_id(path.name)}")


def iat_data(config: Config) -> dict[str, Any]:
    """Return the arguments of the stage `iat_times`. Only a fictional study gets the simulated trials."""
    iat = config.iat
    is_simulated = (
        not (iat.trials or iat.means)
        and config.design == Design()
        and not locate(config.transcripts).is_dir()  # only a sheet can mark a transcript as fictional
        and all(transcript.fictional for transcript in list_transcripts(locate(config.transcripts)))
    )
    if is_simulated:
        given = {"trials": f"{_SAMPLE}simulated_iat.csv", "group_column": iat.group_column or "home"}
        iat = iat.model_copy(update=given)
    return {
        "trials": iat.trials and user_file("iat-trials", iat.trials),
        "means": [user_file(f"iat-means-{number}", file) for number, file in enumerate(iat.means)],
        "group_sheet": iat.group_sheet and user_file("iat-groups", iat.group_sheet),
        "source": "simulated trials" if is_simulated else "trials",
        **{name: getattr(iat, name) for name in ("group_column", "stimulus_set", "reading", "scoring")},
    }


def archive_folder(config: Config) -> Source:
    """Return the Federal Writers' Project archive: the `mirror`, or a download of what `validate` reads."""
    if config.mirror:
        return Source(locate(config.mirror), "archive")
    folder = Cache().downloads / "fwp"
    files = {folder / name: checksum for name, checksum in archive_checksums().items()}
    if not (missing := {file: checksum for file, checksum in files.items() if not file.is_file()}):
        return Source(folder, "archive")
    if not downloads.ALLOWED.get():
        return Source(bundled(CHECKSUMS), "archive")  # stands in for it, since a dry run only lists the jobs
    try:
        downloads.download(ADDRESS, missing)
    except UnavailableError as error:
        raise UnavailableError(f"The archive cannot be downloaded: {error}\n{_MIRROR}") from None
    return Source(folder, "archive")
