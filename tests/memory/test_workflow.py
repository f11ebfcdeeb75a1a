"""The manual's three steps: run `power`, set the level, run the rest."""

import pandas as pd
import pytest

from tests.workflow.driver import QUICK


@pytest.mark.slow
def test_power_shows_no_real_result_and_outlives_a_change_of_level(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "study")
    run = study.folder / "results/quick"
    study.snakemake("power", *QUICK)
    assert "associations" not in study.stages_started
    assert pd.read_csv(run / "tables/power.csv").query("chosen").level.nunique() == 1

    study.snakemake(*QUICK, "--config", "memory={primary_level: 2}")
    assert "planted_trials" not in study.stages_started
    assert pd.read_csv(run / "tables/comparisons.csv").query("primary").level.tolist() == [2]
    assert "power.csv" in (run / "report.html").read_text()

    study.snakemake(*QUICK, "--config", "memory={primary_level: 2, power: {share: 0.5}}")
    assert "power.csv" not in (run / "report.html").read_text()
