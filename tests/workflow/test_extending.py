"""The two examples of docs/extending.md, run as they are printed."""

import re
import shutil

import pandas as pd
import pytest

from tests.workflow.driver import CHECKOUT, QUICK, copy_checkout

PAGE = (CHECKOUT / "docs/extending.md").read_text(encoding="utf-8")


def write_example(heading, folder):
    """Write each file that a section prints under its name, and list them."""
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    files = dict(re.findall(r"^`([^`\n]+)`[^\n]*:\n\n```\w*\n(.*?)^```", section, re.MULTILINE | re.DOTALL))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return list(files)


@pytest.mark.slow
def test_an_experiment_is_one_folder_and_one_rule_file(quick_study, tmp_path):
    study = copy_checkout(tmp_path / "checkout")
    study.cache = quick_study.cache
    shutil.copytree(quick_study.folder / "results", study.folder / "results", symlinks=True)
    files = write_example("An experiment in the report", study.folder)
    outside = [name for name in files if not name.startswith("src/episodica/experiments/orthogonality/")]
    assert outside == ["workflow/rules/orthogonality.smk"]

    study.snakemake(*QUICK, "--config", "orthogonality={pairs: 300}")
    run = study.folder / "results/quick"
    assert study.costly_stages_started("quick") == ["orthogonality"]
    assert set(pd.read_csv(run / "tables/cosines.csv").pairs) == {300}
    assert pd.read_csv(run / "claims.csv", index_col="id").verdict["near-orthogonal"] == "reproduced"
    assert 'id="file-figures/cosines.png"' in (run / "report.html").read_text(encoding="utf-8")


def test_a_study_adds_a_stage_beside_its_snakefile(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "study")
    assert write_example("A stage in your own study", study.folder) == ["questions.py", "Snakefile"]
    study.snakemake("questions", *QUICK)
    assert study.stages_started == ["questions"]
    assert len(pd.read_csv(study.folder / "results/quick/tables/questions.csv")) == 4

    stage = study.folder / "questions.py"
    stage.write_text(stage.read_text().replace('"questions"', '"asked"'))
    study.snakemake("questions", *QUICK)
    assert "asked" in pd.read_csv(study.folder / "results/quick/tables/questions.csv")


def test_snakemakes_linter_asks_only_for_an_environment_for_each_rule(quick_study):
    """Every rule runs in the environment that runs Snakemake, whose versions are in its key."""
    output = quick_study.call("snakemake", "--lint", succeeds=False)
    assert set(re.findall(r"^ +\* (.*):$", output, re.MULTILINE)) == {
        "Specify a conda environment or container for each rule."
    }
