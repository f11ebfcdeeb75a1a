"""No command loses a file: not the user's own, and not a finished result."""

import os
import shutil

from episodica.runs.digests import files_in
from tests.workflow.toy import make_toy, total

OPTIONAL = """
rule optional:
    output: plan.tables("optional")
    params: key=plan.key("optional")
    log: plan.log("optional")
    shell: STAGE
"""


def contents(folder):
    return {file: file.read_bytes() for file in files_in(folder)}


def test_a_users_files_stay_and_an_edited_result_goes_to_history(toy):
    toy.snakemake()
    run, own = (
        toy.folder / "results/default",
        ["figures/thesis.svg", "notes.html", "artifacts/audio/tape.wav"],
    )
    for name in own:
        (run / name).parent.mkdir(exist_ok=True)
        (run / name).write_text(name)
    (run / "tables/total.csv").write_text("total\n7\n")

    assert "kept there too: tables/total.csv" in toy.snakemake()
    assert (total(toy), total(toy, "default/history/1")) == (6, 7)
    toy.snakemake("--config", "seed=1")
    assert [(run / name).read_text() for name in own] == own


def test_a_users_file_in_the_place_of_a_first_result_is_kept(toy):
    (table := toy.folder / "results/default/tables/total.csv").parent.mkdir(parents=True)
    table.write_text("total\n7\n")
    toy.snakemake()
    assert (total(toy), total(toy, "default/history/1")) == (6, 7)


def test_looking_at_a_run_changes_nothing(toy):
    toy.snakemake()
    (toy.folder / "results/default/tables/total.csv").write_bytes(b"total\r\n6\r\n")
    before = contents(toy.folder / "results")
    for options in ("--summary", "--list-rules", "--report r.zip", "--dry-run --config seed=1", "mistyped"):
        toy.snakemake(*options.split(), succeeds=options != "mistyped")
        assert contents(toy.folder / "results") == before, options
    assert "--touch would do nothing" in toy.snakemake("--touch", succeeds=False)
    assert contents(toy.folder / "results") == before


def test_a_result_outlives_the_cache(toy):
    toy.snakemake()
    shutil.rmtree(toy.cache)
    assert "Nothing to be done" in toy.snakemake()
    (toy.folder / "results/default/tables/total.csv").unlink()
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["tables"])
    toy.snakemake("--config", "seed=1")
    assert (toy.folder / "results/default/history/1/artifacts/double.episodica").stat().st_size


def test_a_result_that_no_target_asks_for_stays_while_it_is_current(toy):
    with (toy.folder / "workflow/rules/report.smk").open("a") as rules:
        rules.write(OPTIONAL)
    stage = "from pathlib import Path\ndef run(output: Path): output.write_text('power')"
    (toy.folder / "optional.py").write_text(stage)
    toy.snakemake("optional", "all")
    toy.snakemake("count", "--config", "seed=1")
    toy.snakemake("--config", "seed=1")
    assert toy.tables("default")["optional.csv"] == b"power"
    toy.call("episodica", "verify", "default")


def test_prune_removes_only_what_no_run_uses(toy, tmp_path):
    stranger = "0" * 64 + ".txt"
    other = make_toy(tmp_path / "other")
    other.snakemake("--config", "seed=2")
    toy.snakemake()
    toy.snakemake("--config", "seed=1")
    (toy.cache / stranger).write_text("another workflow's")
    (unused := toy.cache / f"downloads-{os.getuid()}/archive/text.txt").parent.mkdir()
    unused.touch()
    assert "No run uses 3 files" in toy.call("episodica", "cache", "size")
    assert "Removed 3 files" in toy.call("episodica", "cache", "prune")
    assert (toy.cache / stranger).exists()
    other.snakemake("--config", "seed=2", "run=again")
    assert other.stages_started == ["tables"]
