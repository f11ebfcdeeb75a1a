"""One job serves many transcripts, and still computes only those that a change touches."""

import re
import shutil

import pandas as pd
import pytest

from tests.workflow.driver import new_study

COMMAND = ("corpus", "--config", "transcripts=data/sheet.csv")
ONE_JOB_EACH = """
rule copied:
    input: plan.later(lambda _: expand(rules.lines.output, transcript=transcripts()))
    output: "copied"
    shell: "ls {input:q} > {output}"
"""


def talk(number, turns=400):
    return "".join(f"Q: And then?\nA: I sold {number} nets for {turn} pence.\n" for turn in range(turns))


def write_sheet(study, *rows):
    (study.folder / "data/sheet.csv").write_text("\n".join(["file,group,narrator,use", *rows]))


ROWS = [f"t{number}.txt,coast,P{number}," for number in range(8)]


@pytest.fixture
def study(tmp_path):
    study = new_study(tmp_path)
    for number in range(8):
        (study.folder / f"data/t{number}.txt").write_text(talk(number))
    write_sheet(study, *ROWS)
    return study


def computed(study, *arguments, succeeds=True):
    """The stage and the file of all that a run computed."""
    shutil.rmtree(study.folder / "results/default/logs", ignore_errors=True)
    study.output = study.snakemake(*(arguments or COMMAND), succeeds=succeeds)
    logs = "".join(log.read_text() for log in study.folder.glob("results/default/logs/*"))
    return sorted(re.findall(r"Making artifacts/(\w+)/each/(\w+)", logs))


def test_a_change_computes_only_its_own_transcript(study):
    assert len(computed(study)) == 16
    assert study.costly_stages_started("default") == ["lines", "lines", "pages", "pages"]

    (study.folder / "data/t3.txt").write_text(talk(3, 401))
    assert computed(study) == [("lines", "t3"), ("pages", "t3")]
    assert study.costly_stages_started("default") == ["lines", "pages"]

    # One file is renamed, one entry is lost, and a long new file doubles the number of batches.
    (study.folder / "data/t0.txt").rename(study.folder / "data/renamed.txt")
    next(study.folder.glob("results/default/artifacts/lines/each/t5*")).resolve().unlink()
    (study.folder / "data/new.txt").write_text(talk(9, 7000))
    write_sheet(study, "renamed.txt,coast,P0,", *ROWS[1:], "new.txt,coast,P9,")
    assert computed(study) == [("lines", "new"), ("lines", "t5"), ("pages", "new")]
    left = {file.name for file in study.folder.glob("results/default/artifacts/lines/**/*.episodica")}
    assert [name for name in left if name.startswith("t0") or name.endswith("_of_2.episodica")] == []
    table = pd.read_csv(study.folder / "results/default/tables/corpus.csv")
    assert table.lines.tolist() == [400, 400, 400, 401, 400, 400, 400, 400, 7000]
    study.call("episodica", "verify", "default")


def test_a_file_without_speech_can_be_left_out_and_is_listed(study):
    (study.folder / "data/t3.txt").write_text("Q: Is anybody there?\n")
    computed(study, succeeds=False)
    assert "set its `use` to none" in study.output
    write_sheet(study, *ROWS[:3], f"{ROWS[3]}None", *ROWS[4:])
    assert computed(study) == []
    assert study.tables("default")["left_out.csv"].split()[1:] == [b"t3.txt,coast"]


def test_a_long_transcript_asks_for_more_memory_to_encode(study):
    def asked():
        planned = study.snakemake("--dry-run", "encode", *COMMAND[1:])
        return max(map(int, re.findall(r"rule encodings:.*?mem_mb=(\d+)", planned, re.DOTALL)))

    assert asked() < 2100
    (study.folder / "data/t3.txt").write_text(talk(3, 401) + "A: And so it went on and on.\n" * 80_000)
    assert asked() > 2000 + 560_000 * 2 / 1000  # 2 kB a word


def test_a_rule_of_the_studys_own_may_name_single_transcripts(study):
    write_sheet(study, *ROWS[:2])
    with (study.folder / "Snakefile").open("a") as snakefile:
        snakefile.write(ONE_JOB_EACH)
    computed(study, "copied", *COMMAND)
    assert len((study.folder / "copied").read_text().split()) == 2
