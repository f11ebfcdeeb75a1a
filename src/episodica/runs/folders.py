"""A study's folders: creating a study, finding a run in it, and keeping a run's earlier results."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from episodica.errors import InputError
from episodica.paths import bundled

RESULTS = Path("results")
STATE = Path(".snakemake/episodica")
DRAFTS = "drafts"
MANIFEST = "manifest.json"
RULE_GRAPH = "keys/rules.dot"


def create_study(folder: Path) -> list[str]:
    """Write the files of a new study, and list them. If any exists already, write none."""
    templates = {file.name: file for file in bundled("workflow/study").iterdir() if file.is_file()}
    templates[".gitignore"] = templates.pop("gitignore")  # with its dot it would act on the checkout
    for name in ("config/config.yaml", "config/quick.yaml", "config/fwp.yaml"):
        templates[name] = bundled(name)
    for profile in bundled("profiles").glob("*/config.yaml"):
        templates[profile.relative_to(bundled()).as_posix()] = profile

    if taken := [name for name in templates if os.path.lexists(folder / name)]:
        raise InputError(
            f"{folder} already has {', '.join(sorted(taken))}. Nothing was written: choose a new folder."
        )
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, template in templates.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(template, folder / name)
    return sorted(templates)


def find_run(name_or_path: str | Path) -> Path:
    """Find a run's folder.

    Parameters
    ----------
    name_or_path : str or Path
        Its path, its name under results/, or NAME@N for its Nth earlier result.

    Returns
    -------
    Path
        The folder.

    Raises
    ------
    InputError
        If there is no such run. The message lists those that there are.
    """
    name, at, number = str(name_or_path).rpartition("@")
    candidates = [Path(name_or_path), RESULTS / name_or_path]
    if at:
        candidates += [Path(name, "history", number), RESULTS / name / "history" / number]
    for folder in candidates:
        if (folder / MANIFEST).is_file():
            return folder
    runs = sorted(manifest.parent for manifest in RESULTS.glob(f"*/{MANIFEST}"))
    names = [name for run in runs for name in (run.name, *(f"{run.name}@{n}" for n in _kept(run)))]
    choices = f"The runs in results/ are {', '.join(names)}." if names else "There is none in results/ yet."
    raise InputError(f"{name_or_path} is not a run: no {MANIFEST} was found there. {choices}")


def is_result(name: str) -> bool:
    """Return whether a run's history keeps a file. It keeps no figures, since the report holds them."""
    return name.endswith((".csv", ".html"))


def keep_in_history(folder: Path, files: Iterable[str]) -> str:
    """Copy the manifest and some files to the run's history, and return the NAME@N that finds them."""
    number = max(_kept(folder), default=0) + 1
    draft = folder / "history" / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    for name in (MANIFEST, *files):
        if (folder / name).is_file():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, draft / name)
    draft.rename(draft.with_name(str(number)))
    return f"{folder.name}@{number}"


def _kept(folder: Path) -> list[int]:
    return sorted(int(kept.name) for kept in folder.glob("history/*") if kept.name.isdigit())
