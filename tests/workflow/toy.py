"""A workflow of three small jobs on the real machinery, for the cases that need many runs."""

from tests.workflow.driver import copy_checkout

RULES = """
TEXT = Source(Path("text.txt"), "text")

rule count:
    output: plan.artifact("count")
    params: key=plan.key("count", text=TEXT, seed=settings.seed, intermediate=True)
    log: plan.log("count")
    cache: True
    shell: STAGE

rule double:
    input: counted=rules.count.output[0]
    output: plan.artifact("double")
    params: key=plan.key("double")
    log: plan.log("double")
    cache: True
    shell: STAGE

rule all:
    input: stored=[rules.double.output[0]]
    output: plan.tables("total")
    params: key=plan.key("episodica.report.tables")
    log: plan.log("total")
    shell: STAGE
"""

COUNT = """
import os
from pathlib import Path
from episodica import artifacts

def run(text: Path, seed: int, output: Path):
    exec(os.environ.get("BEFORE_READING", ""))
    length = len(text.read_text())
    exec(os.environ.get("AFTER_READING", ""))
    artifacts.write(output, arrays={}, metadata={"count": length + seed})
"""

DOUBLE = """
from pathlib import Path
import pandas as pd
from episodica import artifacts

def run(counted: Path, output: Path):
    total = 2 * artifacts.read(counted).metadata["count"]
    artifacts.write(output, tables={"total": pd.DataFrame({"total": [total]})})
"""


def make_toy(folder):
    """Its one table holds twice the sum of the seed and the length of text.txt."""
    study = copy_checkout(folder)
    for rules in (folder / "workflow/rules").iterdir():
        rules.write_text("")
    (folder / "workflow/rules/report.smk").write_text(RULES)
    (folder / "count.py").write_text(COUNT)
    (folder / "double.py").write_text(DOUBLE)
    (folder / "text.txt").write_text("abc")
    return study


def total(study, run="default"):
    return int(study.tables(run)["total.csv"].split()[1])
