"""The whole workflow at toy size, in a study outside the checkout."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from episodica.corpus.clean.lines import read_lines
from episodica.memory import Memory
from episodica.report.parts import load_parts
from episodica.report.verdicts import Verdict
from episodica.runs.digests import files_in
from tests.workflow.driver import QUICK, Study

COLUMNS = {
    "claims.csv": "id paper claim published measured low high verdict evidence",
    "tables/resonator_success.csv": "rule algebra factors terms trials success complexity",
    "tables/roleformer.csv": "variant seed split mse r2 roles_used_1 roles_used_2 roles_used_3",
    "tables/associations.csv": "variant readout group level association low high",
}


@pytest.fixture
def run(quick_study):
    return quick_study.folder / "results/quick"


@pytest.mark.parametrize("name", COLUMNS)
def test_public_tables_have_their_columns(run, name):
    table = pd.read_csv(run / name)
    assert len(table)
    assert set(COLUMNS[name].split()) <= set(table)


def test_every_claim_has_a_verdict_and_its_evidence(run, quick_study):
    claims = pd.read_csv(run / "claims.csv")
    assert claims.id.is_unique
    assert set(claims.verdict) <= set(Verdict)
    assert set(claims.paper) == {"resonator", "roleformer"}
    assert [name for names in claims.evidence for name in names.split() if not (run / name).is_file()] == []


def test_the_terminal_ends_with_the_findings_the_studys_result_and_the_pages(run, quick_study):
    evidence = pd.read_csv(run / "findings.csv").query("kind == 'empirical'")
    ending = " ".join(quick_study.output.rpartition("episodica: ")[2].split())
    assert ending.startswith(f"Verdicts on {len(evidence)} published findings: ")
    assert [line for line in (run / "study.txt").read_text().splitlines() if line not in ending] == []
    assert ending.endswith("Open results/quick/study.html Open results/quick/report.html")


def test_every_figure_has_both_forms_and_a_table(run):
    for part in load_parts().values():
        for name, figure_text in part.figures.items():
            assert len(Image.open(run / f"figures/{name}.png").getcolors(2**24)) > 50, name
            assert (run / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
            assert all((run / f"tables/{table}.csv").is_file() for table in figure_text.table)


def test_the_same_command_again_does_nothing_and_loads_no_model(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "moved")
    study.variables = {"PYTHONPROFILEIMPORTTIME": "1", "HF_HUB_OFFLINE": "1"}
    output = study.call("snakemake", "--cores", "2", *QUICK)  # only a new Python profiles its imports
    assert "Nothing to be done" in output
    imported = {line.rpartition("|")[2].strip() for line in output.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"torch", "transformers", "numba", "matplotlib"}


def test_the_manifest_says_how_the_run_was_made(run):
    manifest = json.loads((run / "manifest.json").read_text())
    assert (manifest["state"], manifest["seed"], manifest["config"]["run"]) == ("finished", 0, "quick")
    assert len(manifest["encoder"]["revision"]) == 40
    assert {"torch", "transformers", "tesseract", "numpy"} <= manifest["libraries"].keys()
    assert {"report.html", "claims.csv"} <= manifest["outputs"].keys()
    assert len(manifest["inputs"]) >= 4


def test_a_copy_without_its_links_verifies_until_it_is_edited(run, quick_study, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy", ignore=shutil.ignore_patterns("artifacts", "sources"))
    assert "match the manifest" in quick_study.call("episodica", "verify", copy)
    assert "are the same" in quick_study.call("episodica", "compare", "quick", copy)
    table = copy / "tables/roleformer.csv"
    table.write_text(table.read_text().replace("test", "tset", 1))
    assert "roleformer.csv has changed" in quick_study.call("episodica", "verify", copy, succeeds=False)
    assert "rows differ, in split" in quick_study.call("episodica", "compare", "quick", copy)


def test_a_copy_serves_the_commands_and_loaders_without_the_cache(run, tmp_path):
    elsewhere = Study(tmp_path, tmp_path / "empty")
    linked = [file.name for file in run.rglob("*") if file.is_symlink()]
    copy = shutil.copytree(run, tmp_path / "copy", ignore=shutil.ignore_patterns(*linked))
    assert "boat" in elsewhere.call("episodica", "explain", copy, "my boat")
    assert "(add-dm" in elsewhere.call("episodica", "lisp", copy, "coast")
    assert Memory.load(copy / "artifacts/episodes/balanced.episodica").episode("coast")


def test_no_table_or_report_holds_a_name_from_inside_a_transcript(run):
    lines = read_lines(*run.glob("artifacts/lines/each/*")).text
    written = set(re.findall(r"\w+", " ".join(lines)))
    names = {word.lower() for word in written if word.lower() not in written} - {"i"}
    listed = set(" ".join(pd.read_csv(run / "tables/role_words.csv").typical_words.dropna()).split())
    assert (len(listed) > 20, listed & names) == (True, set())


def test_no_file_names_a_private_folder(run, quick_study):
    private = [f"{folder}/".encode() for folder in (Path.home(), quick_study.folder.parent)]
    assert [file for file in files_in(run) if any(folder in file.read_bytes() for folder in private)] == []


def test_the_report_and_tables_quote_no_passage(run):
    lines = read_lines(*run.glob("artifacts/lines/each/*")).text
    passages = {" ".join(words[:5]) for words in lines.str.split() if len(words) >= 8}
    public = [*(run / name for name in ("report.html", "study.html", "study.txt")), *run.glob("tables/*.csv")]
    shown = "".join(file.read_text() for file in public)
    assert len(passages) > 20
    assert [passage for passage in passages if passage in shown] == []


@pytest.mark.slow
def test_snakemakes_own_report_can_be_made(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "copy")
    study.call("snakemake", "--report", "report.zip", *QUICK)
    assert (study.folder / "report.zip").stat().st_size > 100_000
    assert study.tables("quick") == quick_study.tables("quick")


@pytest.mark.slow
def test_an_iat_setting_starts_only_its_stages_and_going_back_starts_none(quick_study, tmp_path):
    study = quick_study.copy_to(tmp_path / "copy")
    study.snakemake("iat_tables", *QUICK, "--config", "iat={bootstrap: 150}")
    assert study.stages_started == ["iat_fit", "tables"]
    study.snakemake("iat_tables", *QUICK)
    assert study.stages_started == ["tables"]
    assert study.tables("quick")["iat_fit.csv"] == quick_study.tables("quick")["iat_fit.csv"]
    assert study.tables("quick/history/1") == quick_study.tables("quick")
