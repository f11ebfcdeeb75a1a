"""A run's transcripts and IAT data, fetched and checked before any job starts."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from episodica.corpus.page import PageSettings
from episodica.corpus.read import tesseract
from episodica.corpus.read.pages import check_file
from episodica.corpus.sheet import Transcript, list_transcripts
from episodica.errors import ConfigError, InputError, UnavailableError
from episodica.memory.design import Design, Narrator
from episodica.paths import BUNDLED_PREFIX, locate, safe_id
from episodica.runs import digests
from episodica.runs.config import Config
from episodica.runs.folders import STATE
from episodica.runs.keys import Source
from episodica.runs.terminal import say

_MIRROR = "If you have the files, name their folder with --config mirror=FOLDER."

_SAMPLE = f"{BUNDLED_PREFIX}data/sample/"


def load_transcripts(config: Config, cache: Path) -> dict[str, Transcript]:
    """List a run's transcripts, download any that are missing, and check every file.

    Parameters
    ----------
    config : Config
        The run's config.
    cache : Path
        The cache, where downloads are kept.

    Returns
    -------
    dict[str, Transcript]
        Each transcript by its id.

    Raises
    ------
    InputError
        With every file that cannot be used.
    """
    groups = {group.name.casefold(): group.name for group in config.design.groups}
    transcripts = [
        replace(t, path=_place(t, config, cache), group=groups.get(t.group.casefold(), t.group))
        for t in list_transcripts(locate(config.transcripts))
    ]
    limits = config.corpus.pages
    if limits.language != PageSettings().language:  # whoever names a language has scans
        tesseract.require(limits.language)
    memo = STATE / f"transcripts-{limits.max_pages}-{limits.max_megapixels:g}.json"
    checked = digests.FileMemo(partial(_checked_digest, limits=limits), memo)
    if not config.mirror:
        _download([t for t in transcripts if t.url], cache)
    problems = dict.fromkeys(filter(None, (_problem(transcript, checked) for transcript in transcripts)))
    checked.save()
    if problems:
        raise InputError("\n  ".join(["These transcripts cannot be read:", *problems]))
    return {transcript.id: transcript for transcript in _copies_merged(transcripts, checked)}


def _copies_merged(transcripts: list[Transcript], digest: Callable[[Path], str]) -> Iterator[Transcript]:
    """Keep an exact copy of a file from counting as another narrator."""
    firsts: dict[tuple[str, ...], Transcript] = {}
    for t in transcripts:
        first = firsts.setdefault((digest(t.path), t.group, t.speaker, t.pages, t.pair, t.use), t)
        if first is t or t.person or t.use != "both":
            yield t
        else:
            say(f"{t.file} is the same as {first.file}, so it makes no episode of its own.")
            yield replace(t, narrator=first.narrator, use="train")


def ocr_threads(path: Path) -> int:
    """Choose the threads for reading a file. Small files run side by side, and a long scan gets several."""
    return min(1 + path.stat().st_size // 500_000, 8)


def check_against_design(transcripts: dict[str, Transcript], design: Design) -> dict[str, Transcript]:
    """Return the transcripts, if they give each group an episode and leave some to train on."""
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
    if not any(transcript.trains for transcript in transcripts.values()):
        raise InputError("No transcript is left to train on. Set `use` to train or both in the sheet.")
    return transcripts


def _mend(found: list[str], design: Design) -> str:
    if not 1 <= len(found) <= len(design.targets):
        return "A study has one or two groups. In a sheet, give any others the `use` train."
    kept = [group.model_dump() for group in design.groups if group.name in found]
    free = [target.name for target in design.targets if target.name not in {g["target"] for g in kept}]
    new = [name for name in found if name not in {group["name"] for group in kept}]
    added = [{"name": n, "target": target, "participants": n} for n, target in zip(new, free, strict=False)]
    section = yaml.safe_dump(
        {"design": {"groups": kept + added}}, default_flow_style=None, sort_keys=False, allow_unicode=True
    )
    return (
        "Correct the transcripts, or put their groups in the config, each with its own target from "
        f"design.targets and its IAT participants:\n\n{section}"
    )


def _place(transcript: Transcript, config: Config, cache: Path) -> Path:
    if not transcript.url:
        return transcript.path
    if config.mirror:
        return locate(config.mirror) / transcript.file
    return _downloads(cache) / (transcript.sha256 + transcript.path.suffix)


def _downloads(cache: Path) -> Path:
    """Each user's own, even in a shared cache."""
    return cache / f"downloads-{os.getuid()}"


def _checked_digest(path: Path, limits: PageSettings) -> str:
    check_file(path, limits)
    return digests.of_file(path)


def _problem(transcript: Transcript, checked: Callable[[Path], str]) -> str:
    try:
        digest = checked(transcript.path)
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"{transcript.path}: it cannot be read: {error.strerror}."
    if transcript.sha256 not in {"", digest}:
        return f"{transcript.path}: its SHA-256 is {digest}, not the sheet's. Get a new copy."
    return ""


def _download(transcripts: Iterable[Transcript], cache: Path) -> None:
    """Download the missing files. This happens while jobs are planned, so on the host that submits them."""
    wanted = [t for t in transcripts if not t.path.is_file() or digests.of_file(t.path) != t.sha256]
    if not wanted:
        return
    import pooch
    import requests

    from episodica.runtime import progress

    pooch.get_logger().setLevel(logging.WARNING)
    _downloads(cache).mkdir(mode=0o700, exist_ok=True)
    _downloads(cache).chmod(0o700)
    failures = []
    for transcript in progress(wanted, "Downloading transcripts", unit="file"):
        try:  # pooch keeps a download only once its checksum is right
            pooch.retrieve(transcript.url, transcript.sha256, transcript.path.name, transcript.path.parent)
        except (requests.ConnectionError, requests.Timeout):
            failures.append(f"{transcript.url}: the server cannot be reached, so no further file was tried.")
            break
        except requests.exceptions.ChunkedEncodingError:
            failures.append(f"{transcript.url}: the download was cut short.")
        except OSError as error:
            failures.append(f"{transcript.url}: {error}.")
        except ValueError:
            failures.append(f"{transcript.url}: what came does not have the sheet's SHA-256.")
    if failures:
        raise UnavailableError(
            "\n  ".join(["These transcripts cannot be downloaded:", *failures]) + f"\n{_MIRROR}"
        )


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
