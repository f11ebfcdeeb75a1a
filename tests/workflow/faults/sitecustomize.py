"""Loaded by every Python that the workflow's tests start. It acts in stage processes only.

Each notes its start. If FAULT is set, the first process of each stage meets that fault as it is about to
publish, with its draft cut in half.
"""

import errno
import json
import os
import signal
import sys
from pathlib import Path


def meet_fault(fault, marker):
    def hook(event, arguments):
        if event != "os.rename" or ".drafts" not in Path(arguments[0]).parts or marker.exists():
            return
        marker.touch()
        os.truncate(arguments[0], Path(arguments[0]).stat().st_size // 2)
        if fault == "full disk":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if fault == "kill snakemake":
            os.killpg(0, signal.SIGKILL)  # the tests give each Snakemake a process group of its own
        os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


if sys.orig_argv[1:3] == ["-m", "episodica.runs.job"]:
    _, run, *name = Path(sys.orig_argv[6]).parts
    order = Path(".snakemake/episodica/runs", run, "orders", "/".join(name) + ".json")
    stage = json.loads(order.read_text())["key"]["stage"].rpartition(".")[2]
    with Path("stages-started").open("a") as record:
        print(stage, file=record)
    if "FAULT" in os.environ:
        meet_fault(os.environ["FAULT"], Path(f"fault-met-{stage}"))
