"""The targets `study`, `power` and `validate`, and the command `associate`, on the quick run."""

import io
import shutil

import pandas as pd
import pytest

from episodica.runs.manifest import Manifest
from tests.encoder.tiny import save_tiny_encoder
from tests.workflow.driver import QUICK, new_study

PAPERS = [
    "--attribute",
    "pleasant=good,love,happy,pleasure,joy",
    "--attribute",
    "unpleasant=bad,agony,evil,hurt,nasty",
]


def test_the_study_target_trains_and_sweeps_nothing(quick_study):
    made = {
        name.split("/")[1].removesuffix(".episodica")
        for name in quick_study.keys("study", *QUICK)
        if name.startswith("artifacts/")
    }
    assert made == {
        "pages",
        "lines",
        "vocabulary",
        "sentences",
        "selves",
        "comparisons",
        "iat_times",
        "iat_fit",
        "relational",
        "relations",
        "declarative",
    }


def test_each_narrator_has_one_row(quick_study):
    narrators = pd.read_csv(quick_study.folder / "results/quick/tables/narrators.csv")
    assert (len(narrators), narrators.association.count()) == (4, 4)


def test_associate_gives_the_runs_own_answer_from_a_copy_of_its_folder(quick_study, tmp_path):
    working = shutil.ignore_patterns(
        "pages", "lines", "sentences", "encodings", "sweep_trials", "sources", "private"
    )
    copy = shutil.copytree(quick_study.folder / "results/quick", tmp_path / "copy", ignore=working)
    printed = pd.read_csv(io.StringIO(quick_study.call("episodica", "associate", copy, *PAPERS)))
    assert " ".join(printed) == "group other difference low high effect_size p_narrators p_words p"
    pd.testing.assert_frame_equal(printed, pd.read_csv(copy / "tables/comparisons.csv")[printed.columns])


def test_associate_scores_any_words_and_names_a_bad_option(quick_study, tmp_path):
    (tmp_path / "words.txt").write_text("a warm welcome\r\n\r\n=torture\r\n", encoding="utf-16")
    output = quick_study.call("episodica", "associate", "quick", "--words", tmp_path / "words.txt")
    printed = pd.read_csv(io.StringIO(output))
    assert printed.word.tolist() == ["a warm welcome", "'=torture"]
    assert printed.association[0] > 0 > printed.association[1]
    assert "not a name with" in quick_study.call(
        "episodica", "associate", "quick", *PAPERS[:3], "bad", succeeds=False
    )


@pytest.mark.slow
def test_power_shows_no_real_result_and_joins_the_report(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "study")
    assert "artifacts/comparisons.episodica" not in study.keys("power", *QUICK)
    study.snakemake("power", *QUICK)
    study.snakemake(*QUICK)
    for page in ("report", "study"):
        html = (study.folder / f"results/quick/{page}.html").read_text()
        assert ("power.csv" in html, f"snakemake --cores 2 {page} power --configfile" in html) == (True, True)


@pytest.mark.slow
@pytest.mark.realdata
def test_validate_adds_its_part_to_the_report(quick_study, shared_data, tmp_path):
    study = quick_study.copy_to(tmp_path / "study")
    run = study.folder / "results/quick"
    assert "part-validation" not in (run / "report.html").read_text()
    study.snakemake("validate", *QUICK, "--config", f"mirror={shared_data / 'fwp'}")
    assert "part-validation" in (run / "report.html").read_text()
    assert pd.read_csv(run / "tables/valence.csv").measure.tolist() == [
        "meanings",
        "raw encodings",
        "paper",
        "balanced",
    ]


@pytest.mark.slow
def test_meanings_may_come_from_an_encoder_that_needs_transformers(tmp_path):
    study = new_study(tmp_path)
    config = save_tiny_encoder(study.folder / "encoder") / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"relu"'))
    study.snakemake("vocabulary", "--config", "meanings={name: encoder}")
    assert "transformers" in Manifest.load(study.folder / "results/default").libraries
