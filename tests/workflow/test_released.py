"""A study that episodica 0.1.0 stored still opens. It has two fictional interviews and a tiny encoder."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest

from episodica import roleformer
from episodica.corpus.clean.lines import read_lines
from episodica.encoder import Encodings
from episodica.memory import DeclarativeMemory, Memory
from tests.workflow.driver import Study
from tests.workflow.test_withdrawal import holding

OLD = ("--configfile", "config/old.yaml")


@pytest.fixture
def study(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("released_study.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    monkeypatch.chdir(tmp_path / "study")
    return Study(tmp_path / "study", tmp_path / "cache")


def test_the_commands_open_it(study):
    assert "Removed 0 files" in study.call("episodica", "cache", "prune")
    assert "files match the manifest" in study.call("episodica", "verify", "old")
    assert "are the same" in study.call("episodica", "compare", "old", shutil.copytree("results/old", "copy"))
    assert "boat" in study.call("episodica", "explain", "old", "my boat")
    assert "(add-dm" in study.call("episodica", "lisp", "old", "coast")


def test_the_loaders_open_it(study):
    stored = Path("results/old/artifacts")
    assert set(read_lines(*stored.glob("lines/*")).file) == {
        "coast/ivo-brannock.txt",
        "inland/caleb-thorne.txt",
    }
    assert len(Encodings.load(next(stored.glob("encodings/ivo*"))).lines) == 23
    assert roleformer.load("results/old", "paper").read("my boat")[1].levels.shape[-1] == 64
    assert Memory.load(stored / "episodes/balanced.episodica").episode("coast")
    memory = DeclarativeMemory.load("results/old", "inland")
    assert memory.attributes == ("pleasant", "unpleasant")
    assert memory.activation(("boat", "coast")) != memory.activation(("boat", "inland"))


def test_a_new_run_reuses_no_old_entry_and_keeps_the_old_results(study):
    tables = study.tables("old")
    block = study.snakemake("corpus", *OLD, succeeds=False).split("\n\n")[1]
    config = Path("config/config.yaml")
    config.write_text(
        re.sub(r"  (un)?pleasant: .*\n", "", config.read_text()).replace("\ndesign:", f"\n{block}")
    )
    study.snakemake("corpus", *OLD)
    assert {"pages", "lines"} <= set(study.stages_started)
    shutil.rmtree(study.cache)
    assert study.tables("old/history/1") == tables
    assert "(add-dm" in study.call("episodica", "lisp", "old@1", "coast")


def test_a_narrator_can_be_forgotten(study):
    study.call("episodica", "forget", "old", "Ivo Brannock", "--yes")
    assert holding(study, "brannock") == ["data/coast/ivo-brannock.txt", "data/sheet.csv"]
