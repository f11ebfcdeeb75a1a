"""No change and no fault may give a stale or wrong result. The toy's total is 2 * (len(text) + seed)."""

import os
import re
import shutil
import stat

import pytest

from tests.workflow.driver import CHECKOUT, Study
from tests.workflow.toy import make_toy, total

COSTLY = {"count", "double"}


def test_only_content_and_settings_rerun_a_stage(toy):
    text = toy.folder / "text.txt"
    toy.snakemake()
    assert total(toy) == 6

    text.touch()
    (toy.folder / "count.py").touch()
    assert "Nothing to be done" in toy.snakemake()

    text.write_text("abcd")
    os.utime(text, (1e9, 1e9))
    toy.snakemake()
    assert total(toy) == 8

    text.write_text("abc")
    toy.snakemake("count")  # a hit is as old as its entry, so dates would leave the table as it is
    assert toy.tables("default") == {}
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["tables"])


def test_reusing_a_name_keeps_the_earlier_result(toy):
    toy.snakemake()
    shutil.rmtree(toy.folder / ".snakemake")  # without its records, Snakemake would see no change
    assert "kept as default@1" in toy.snakemake("--config", "seed=1")
    assert (total(toy), total(toy, "default/history/1")) == (8, 6)
    assert "seed: 0 -> 1" in toy.call("episodica", "compare", "default@1", "default")
    toy.call("episodica", "verify", "default@1")


def damage(file):
    """Change the last byte, and neither the size nor the date."""
    file.chmod(0o600)
    before = file.stat()
    file.write_bytes(file.read_bytes()[:-1] + b"x")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_damage_is_noticed_and_mended(toy):
    toy.snakemake()
    result = toy.folder / "results/default/artifacts/double.episodica"

    damage(result)
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["tables"])

    for file in (result, *toy.cache.glob("*.episodica")):
        damage(file)
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["count", "double", "tables"])


@pytest.mark.parametrize("file", ["text.txt", "count.py"])
def test_nothing_made_from_an_undone_edit_is_kept(toy, file):
    toy.variables = {
        "BEFORE_READING": f"p = Path('{file}'); Path('kept').write_text(p.read_text()); p.write_text('#')",
        "AFTER_READING": f"Path('{file}').write_text(Path('kept').read_text())",
    }
    assert "changed during the run" in toy.snakemake(succeeds=False)
    toy.variables = {}
    toy.snakemake()
    assert total(toy) == 6


def test_code_edited_before_its_stage_starts_is_refused(toy):
    stage = toy.folder / "double.py"
    original = stage.read_text()
    toy.variables = {"AFTER_READING": f"Path('{stage}').write_text({original.replace('2 *', '3 *')!r})"}
    assert "double.py changed during the run" in toy.snakemake(succeeds=False)
    stage.write_text(original)
    toy.variables = {}
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["double", "tables"])


@pytest.mark.parametrize("fault", ["kill stage", "kill snakemake", "full disk"])
def test_the_next_run_finishes_after_a_fault(toy, fault):
    for spared in ("count", "tables"):
        (toy.folder / f"fault-met-{spared}").touch()
    toy.variables = {"FAULT": fault}
    output = toy.snakemake(succeeds=False)
    assert ("No space left" in output) == (fault == "full disk")
    toy.snakemake()
    assert (total(toy), toy.stages_started) == (6, ["double", "tables"])
    toy.call("episodica", "verify", "default")


def test_a_lock_from_another_host_is_left_alone(toy):
    toy.variables = {"FAULT": "kill snakemake"}
    toy.snakemake(succeeds=False)
    toy.variables = {}
    (toy.folder / ".snakemake/episodica/default.owner").write_text("elsewhere")
    assert "snakemake --unlock" in toy.snakemake(succeeds=False)
    toy.call("snakemake", "--unlock")
    toy.snakemake()
    assert total(toy) == 6


def test_a_second_snakemake_on_the_same_run_is_refused(toy):
    again = "import subprocess; subprocess.run('snakemake -c1 --config seed=5 2> second', shell=True)"
    toy.variables = {"BEFORE_READING": again}
    toy.snakemake()
    assert total(toy) == 6
    assert "Another Snakemake is working" in (toy.folder / "second").read_text()


def test_two_studies_share_a_cache_at_once(toy, tmp_path):
    other = make_toy(tmp_path / "other")
    for process in [study.start("snakemake", "--cores", "1") for study in (toy, other)]:
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert total(toy) == total(other) == 6
    assert len(list(toy.cache.glob("*.episodica"))) == len(COSTLY)


def test_a_moved_study_and_a_new_name_hit_the_cache(toy, tmp_path):
    toy.snakemake()
    folder = toy.folder.rename(tmp_path / "moved")
    moved = Study(folder, toy.cache, [folder / "src"])
    assert "Nothing to be done" in moved.snakemake()
    moved.snakemake("--config", "run=2024")
    assert (total(moved, "2024"), moved.stages_started) == (6, ["tables"])


def test_entries_are_private_even_in_a_folder_that_all_can_list(toy):
    toy.cache.mkdir(mode=0o755)
    toy.snakemake("count")
    assert [stat.S_IMODE(entry.stat().st_mode) for entry in toy.cache.glob("*.episodica")] == [0o400]


@pytest.mark.parametrize(
    "options",
    ["--rerun-triggers mtime", "--no-hooks", "--workflow-profile none"],
)
def test_no_option_puts_old_text_under_a_new_key(toy, options):
    toy.snakemake("count", *options.split())
    (text := toy.folder / "text.txt").write_text("abcd")
    os.utime(text, (1e9, 1e9))
    shutil.rmtree(toy.folder / ".snakemake/metadata")
    toy.snakemake(*options.split())
    assert (total(toy), len(list(toy.cache.glob("*.episodica")))) == (8, 3)
    toy.call("episodica", "verify", "default")


def test_a_job_refuses_an_input_that_another_key_made(toy):
    toy.snakemake("count", "--config", "seed=1", "run=other")
    toy.snakemake()
    run, key = "results/default", toy.keys()["artifacts/double.episodica"]
    (toy.folder / "results/other/artifacts/count.episodica").replace(
        toy.folder / run / "artifacts/count.episodica"
    )
    job = ("-m", "episodica.runs.job", key, 1, f"{run}/logs/double.log", f"{run}/artifacts/double.episodica")
    toy.call("python", *job, succeeds=False)
    assert "count.episodica is out of date" in (toy.folder / run / "logs/double.log").read_text()


def test_a_module_that_no_statement_imports_is_refused(toy):
    (toy.folder / "hidden.py").touch()
    toy.variables = {"BEFORE_READING": "import hidden"}
    assert "loaded hidden, which no import statement names" in toy.snakemake(succeeds=False)
    assert not list(toy.cache.glob("*.episodica"))


def test_a_study_runs_from_elsewhere(toy, tmp_path):
    elsewhere = Study(tmp_path, toy.cache, toy.python_path)
    elsewhere.snakemake("--snakefile", toy.folder / "Snakefile", "--directory", toy.folder)
    assert (total(toy), len(list(toy.cache.glob("*.episodica")))) == (6, 2)
    toy.call("episodica", "verify", "default")


def test_use_as_a_module_is_refused(toy):
    snakefile = 'module ours:\n    snakefile: "workflow/Snakefile"\n\nuse rule * from ours\n'
    (toy.folder / "Snakefile").write_text(snakefile)
    assert "cannot be used as a Snakemake `module`" in toy.snakemake(succeeds=False)


def test_ctrl_c_gets_one_message(toy):
    toy.variables = {"BEFORE_READING": "import time; os.killpg(0, 2); time.sleep(9)"}
    output = toy.snakemake(succeeds=False)
    assert (output.count("episodica: "), "was interrupted" in output, "Error" in output) == (1, True, False)
    toy.variables = {}
    toy.snakemake()
    assert total(toy) == 6


def test_a_cache_that_cannot_be_written_stops_the_run_at_once(toy):
    toy.cache = toy.folder / "text.txt/cache"  # permissions would not hold root back
    assert "cannot be written to" in toy.snakemake(succeeds=False)
    assert not (toy.folder / "results").exists()


def test_a_home_that_cannot_be_written_gets_one_message(toy):
    toy.variables = {"HOME": str(toy.folder / "text.txt"), "XDG_CACHE_HOME": ""}
    message = toy.call(CHECKOUT / "run", "snakemake", succeeds=False)
    assert re.fullmatch(r"run: Snakemake needs to write to .* XDG_CACHE_HOME\.\n", message)
