"""The IAT and ACT-R in a finished quick run."""

import sys

import numpy as np
import pytest
import yaml

from episodica import artifacts
from episodica.actr.settings import BUNDLED_MODEL, ActrSettings, Task
from episodica.experiments.iat import actr_baseline, declarative
from episodica.experiments.iat import actr_comparison as simulation
from episodica.experiments.iat.claims import plain_actr
from episodica.experiments.iat.figures import actr_comparison
from episodica.iat import Scoring
from episodica.memory import DeclarativeMemory
from episodica.memory.design import Design
from episodica.paths import locate
from episodica.tables import read_csv
from tests.workflow.driver import QUICK


def configured(tmp_path, **config):
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(config))
    return (*QUICK, tmp_path / "mine.yaml")


@pytest.mark.slow
def test_other_iat_data_change_only_the_fit_the_task_and_the_report(quick_study, tmp_path, table, saved):
    iat = {"trials": str(saved(table)), "scoring": {"algorithm": "D2"}}
    before, after = quick_study.keys(*QUICK), quick_study.keys(*configured(tmp_path, iat=iat))
    changed = {name for name in before if name.startswith("artifacts/") and before[name] != after[name]}
    assert changed == {
        f"artifacts/{name}.episodica" for name in ("iat_times", "iat_fit", "declarative", "actr_comparison")
    }


def test_the_stored_memory_has_the_runs_similarities_and_fit(quick_study):
    run = quick_study.folder / "results/quick"
    fit = read_csv(run / "tables/actr_fit.csv").set_index("group").loc["inland"]
    memory = DeclarativeMemory.load(run, "inland", formula="signed", episodic_weight=0)
    assert memory.parameters.latency_factor == pytest.approx(fit["factor_s"])

    fits = read_csv(run / "tables/iat_fit.csv").query("group == 'inland'")
    cosine = fits.groupby("memory")["congruent_c"].first()
    pairs = ("coast", "pleasant"), ("inland", "unpleasant")
    assert memory.activation(*pairs) == pytest.approx(2 * np.arctanh(cosine["single words"]))
    memory.configure(episodic_weight=ActrSettings().episodic_weight)
    assert memory.activation(*pairs) == pytest.approx(2 * np.arctanh(cosine["episodes"]))
    assert memory.activation(("fishing boat", "coast")) > memory.activation(("fishing boat", "inland"))


@pytest.mark.slow
def test_the_studys_script_and_the_lisp_export_run(quick_study):
    pytest.importorskip("pyactr")
    assert "incongruent_ms" in quick_study.call("python", "actr_model.py", "results/quick", "coast")
    assert "coast, inland" in quick_study.call(
        "python", "actr_model.py", "results/quick", "sea", succeeds=False
    )
    assert "(WORD-COAST WORD-HARBOUR -" in quick_study.call("episodica", "lisp", "quick", "coast")


def test_without_pyactr_the_memory_is_fitted_and_nobody_is_simulated(quick_study, tmp_path, monkeypatch):
    for name in ("episodica.actr.task", "episodica.actr.adapter"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "pyactr", None)
    stored, script = quick_study.folder / "results/quick/artifacts", locate(BUNDLED_MODEL)
    inputs = [stored / f"{name}.episodica" for name in ("selves", "vocabulary", "iat_times")]
    declarative.run(*inputs, None, script, Design(), "signed", 1, Task(), tmp_path / "memory")
    simulation.run(tmp_path / "memory", inputs[2], script, Design(), Task(), Scoring(), 0, tmp_path / "task")
    actr_baseline.run(script, 1, seed=0, output=tmp_path / "baseline")
    made = [artifacts.read(tmp_path / name, None) for name in ("memory", "task", "baseline")]
    tables = {name: artifact.table(name) for artifact in made for name in artifact.table_names}
    assert set(tables["actr_comparison"]["agent"]) == {"people"}
    assert list(tables["actr_fit"]["outside_s"]) == [0.385] * 2
    assert plain_actr(None, tables).verdict == "not tested"
    assert len(actr_comparison(tables).axes) == 8


@pytest.mark.slow
@pytest.mark.realdata
def test_the_gawronski_trials_reach_act_r_by_config_alone(quick_study, shared_data, tmp_path):
    folder, study = shared_data / "iat/gawronski2017", quick_study.copy_to(tmp_path / "study")
    iat = {
        "trials": str(folder / "iat1.csv"),
        "group_sheet": str(folder / "start1.csv"),
        "group_column": "ethn1",
        "reading": {"columns": {"participant": "Subj1"}, "congruent": [6, 7], "incongruent": [11, 12]},
    }
    # The fictional narrators stand in, which tests the path and no hypothesis.
    whose = {"coast": "White", "inland": "Black"}
    groups = [{"name": name, "target": name, "participants": people} for name, people in whose.items()]
    study.snakemake(*configured(tmp_path, iat=iat, design={"groups": groups}), "--", "actr_tables")
    comparison = read_csv(study.folder / "results/quick/tables/actr_comparison.csv")
    people = comparison.query("agent == 'people'")[["people", "congruent_ms", "incongruent_ms"]]
    assert people.round().to_numpy().tolist() == [[58, 699, 920], [8, 917, 984]]
    assert set(comparison["agent"]) == {"people", "episodica", "plain ACT-R"}
