import pandas as pd
import pytest
import yaml

from episodica.experiments.sweeps import Point, sweep
from episodica.experiments.sweeps.plan import SweepPlan
from episodica.experiments.sweeps.settings import ResonatorSettings
from episodica.resonator.rules import Attention, Original
from tests.workflow.driver import QUICK

DEFAULT = SweepPlan(ResonatorSettings())


def test_each_case_has_one_job():
    held = [case for cases in DEFAULT.jobs().values() for case in cases]
    assert len(held) == len(set(held))
    assert {case for rows in DEFAULT.tables().values() for case, _ in rows} <= set(held)


def test_only_a_point_with_a_long_cap_has_fewer_trials():
    points = {case.point for cases in DEFAULT.jobs().values() for case in cases}
    found = {((point.max_iterations > 100) + (point.max_iterations > 500), point.trials) for point in points}
    assert found == {(0, 1000), (1, 200), (2, 100)}


@pytest.mark.parametrize(
    ("section", "name", "value"),
    [
        *(("capacity", "search_spaces", space) for space in (5000, 70_000)),
        ("capacity", "dimensions", 750),
        ("capacity", "factors", 5),
        ("capacity", "fhrr_factors", 4),
        ("capacity", "betas", 60),
        ("scene", "positions", 2),
        (None, "noises", 2.5),
        (None, "terms", 4),
        (None, "caps", 50),
        (None, "cap_noises", 3),
        (None, "table_factors", 3),
    ],
)
def test_a_new_point_changes_no_other_job(section, name, value):
    settings = ResonatorSettings().model_dump()
    (settings[section] if section else settings)[name].append(value)
    before, after = DEFAULT.jobs(), SweepPlan(ResonatorSettings(**settings)).jobs()
    assert len(after) > len(before)
    assert {job: after[job] for job in before} == before


def test_the_workflow_gives_what_one_call_does(quick_study):
    table = pd.read_csv(quick_study.folder / "results/quick/tables/resonator_success.csv")
    cell = table.query("algebra == 'fhrr' and factors == 4 and terms == 3").set_index("rule")
    point = Point("fhrr", (8,) * 4, terms=3, trials=int(cell.trials.iloc[0]))
    direct = sweep([point], {"attention": Attention(), "original": Original()}).set_index("rule")
    columns = ["accuracy", "success", "success_low", "iterations", "complexity"]
    pd.testing.assert_frame_equal(cell.loc[direct.index, columns], direct[columns], rtol=1e-4)


def changed(study, folder, **settings):
    copy = study.copy_to(folder)
    config = yaml.safe_load((copy.folder / QUICK[1]).read_text(encoding="utf-8"))
    config["resonator"] |= settings
    (copy.folder / QUICK[1]).write_text(yaml.safe_dump(config), encoding="utf-8")
    return copy


@pytest.mark.slow
def test_a_new_point_runs_one_sweep(quick_study, tmp_path):
    study = changed(quick_study, tmp_path / "study", noises=[0, 1.5, 3])
    study.snakemake(*QUICK, "--", "sweeps_tables")
    assert study.stages_started == ["sweep_results", "sweep_trials", "tables"]
    old, new = (
        set(each.tables("quick")["resonator_noise.csv"].splitlines()) for each in (quick_study, study)
    )
    assert old < new


def test_a_sweep_too_large_for_memory_starts_no_job(quick_study, tmp_path):
    study = changed(quick_study, tmp_path / "study", search_space=10**13)
    assert "GB, and the limit is" in study.snakemake(*QUICK, "--", "resonator", succeeds=False)
    assert study.stages_started == []
