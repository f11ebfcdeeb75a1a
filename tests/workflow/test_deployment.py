"""The real quick run gives the same tables however it is run, and whatever befalls it on the way."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.workflow.driver import CHECKOUT, QUICK, new_study

pytestmark = pytest.mark.slow


@pytest.fixture
def study(tmp_path):
    return new_study(tmp_path)


def test_one_core_gives_the_tables_of_two(study, quick_study):
    study.call("snakemake", "--cores", "1", *QUICK)
    assert study.tables("quick") == quick_study.tables("quick")


@pytest.mark.parametrize("fault", ["kill stage", "kill snakemake", "full disk"])
def test_every_stage_meets_a_fault_in_mid_write(study, quick_study, fault):
    stages = quick_study.stages
    study.variables = {"FAULT": fault}
    for _ in range(len(stages) + 1):
        if " published findings: " in study.snakemake(*QUICK, succeeds=None):
            break
    assert {marker.name.removeprefix("fault-met-") for marker in study.folder.glob("fault-met-*")} == stages
    assert study.tables("quick") == quick_study.tables("quick")
    study.call("episodica", "verify", "quick")


@pytest.mark.skipif(not shutil.which("sbatch"), reason="sbatch is not installed")
def test_slurm_gives_the_same_tables_and_uses_the_cache(study, quick_study):
    if subprocess.run(["scontrol", "ping"], capture_output=True).returncode:
        pytest.skip("no Slurm controller answers")
    on_slurm = ("snakemake", "--profile", "profiles/slurm", *QUICK)
    assert "SLURM jobid" in study.call(*on_slurm)
    assert study.tables("quick") == quick_study.tables("quick")
    entries = [{entry.name for entry in one.cache.glob("*.episodica")} for one in (study, quick_study)]
    assert entries[0] <= entries[1]

    (study.folder / "stages-started").unlink()
    study.call(*on_slurm, "--config", "run=again")
    assert study.costly_stages_started("again") == []
    assert study.tables("again") == study.tables("quick")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_a_study(source, quick_study, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT], check=True)
    package = next(tmp_path.glob("*.whl"), f"git+{CHECKOUT.as_uri()}")
    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--target", site, package], check=True)

    study = new_study(tmp_path, [site])
    where = "from episodica.paths import bundled; print(bundled())"
    assert study.call("python", "-c", where).startswith(os.fspath(site))
    study.call("snakemake", "--cores", "2", *QUICK)
    assert study.tables("quick") == quick_study.tables("quick")
    assert list(study.folder.rglob("*.smk")) == []


def test_the_lowest_declared_versions_run_a_study(tmp_path):
    """torch stays as it is installed, since PyPI's older builds bring gigabytes of CUDA."""
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [line.partition(",")[0].replace(">=", "==") for line in declared if not line.startswith("torch")]
    subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "lowest"], check=True)
    python = tmp_path / "lowest/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", *lowest], check=True)

    study = new_study(tmp_path)
    assert " published findings: " in study.call(python, "-m", "snakemake", "--cores", "2", *QUICK)
    manifest = json.loads((study.folder / "results/quick/manifest.json").read_text())
    assert f"numpy=={manifest['libraries']['numpy'].removesuffix('.0')}" in lowest
    assert "Usage" in study.call(python, "-c", "from episodica.cli import main; main()", "--help")
