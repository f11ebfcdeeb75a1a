import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from episodica import artifacts
from episodica.errors import ArtifactError, InputError, UnavailableError
from episodica.paths import safe_id
from episodica.runs.cache import Cache
from episodica.runs.folders import create_study
from episodica.runs.manifest import Manifest, without_home

NOTES = artifacts.Format("notes", 2)


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "notes"
    table = pd.DataFrame({"word": ["Ah", "é"], "uses": [3, 1]})
    artifacts.write(path, NOTES, arrays={"x": np.eye(3)[:, ::2]}, tables={"words": table}, metadata={"n": 1})
    return path


def test_an_artifact_reads_back_whole(stored):
    artifact = artifacts.read(stored, NOTES)
    assert artifact.array("x").tolist() == [[1, 0], [0, 0], [0, 1]]
    assert artifact.table("words").to_dict("list") == {"word": ["Ah", "é"], "uses": [3, 1]}
    assert artifact.metadata == {"n": 1}


def test_any_changed_or_lost_byte_is_noticed(stored):
    whole = stored.read_bytes()
    for at in [*range(0, len(whole), 37), len(whole) - 1]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            stored.write_bytes(damaged)
            with pytest.raises(ArtifactError, match="damaged"):
                artifacts.read(stored, NOTES)


def test_a_newer_format_asks_for_an_upgrade(stored, tmp_path):
    with pytest.raises(ArtifactError, match=r"version 2 .* Upgrade"):
        artifacts.read(stored, artifacts.Format("notes", 1))
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ArtifactError, match=r"version 99 .* Upgrade"):
        Manifest.load(tmp_path)


@given(st.text(), st.text())
def test_ids_are_safe_and_distinct(one, other):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,47}", safe_id(one))
    assert safe_id(f"{one}/a") != safe_id(f"{other}/A")


@pytest.mark.parametrize(
    ("folder", "entry"), [(0o700, 0o400), (0o755, 0o400), (0o2770, 0o440), (0o1777, 0o400)]
)
def test_only_those_who_may_write_to_the_cache_can_read_it(tmp_path, monkeypatch, folder, entry):
    tmp_path.chmod(folder)
    monkeypatch.setenv("SNAKEMAKE_OUTPUT_CACHE", str(tmp_path))
    assert Cache().entry_mode == entry


def test_a_new_cache_is_its_owners_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("SNAKEMAKE_OUTPUT_CACHE", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Cache().open()
    assert (tmp_path / "episodica").stat().st_mode & 0o777 == 0o700


def test_paths_lose_the_home_folder():
    home = Path.home()
    assert without_home({"a": [f"{home}/x.pdf", f"{home}y/x.pdf", 1]}) == {
        "a": ["~/x.pdf", f"{home}y/x.pdf", 1]
    }


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "Snakefile").write_text("mine")
    with pytest.raises(InputError, match="already has Snakefile"):
        create_study(tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("Snakefile", "mine")]


def test_a_full_cache_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("SNAKEMAKE_OUTPUT_CACHE", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    with pytest.raises(UnavailableError, match=r"is full: 1 MB .* episodica cache prune"):
        Cache().open()
