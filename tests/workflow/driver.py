"""Runs Snakemake and the command line in a folder, as a user would."""

import json
import multiprocessing
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
QUICK = ("--configfile", "config/quick.yaml")

# Importing Snakemake is half of a small run, so most runs are forked from a process that has done it.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["snakemake.cli", "snakemake.api", "snakemake.report.html_reporter", "smart_open", "yte"]
)


def _be_snakemake(arguments, folder, environment, pipe):
    """Give a forked process what `Study.start` gives a new one."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(pipe.fileno(), stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
    sys.argv = ["snakemake", *map(str, arguments)]
    runpy.run_module("snakemake", run_name="__main__")


def _checked(output, status, succeeds):
    assert succeeds in (None, status == 0), output[-4000:]
    assert "Traceback" not in output, output[-4000:]
    assert "leaked semaphore" not in output, output[-4000:]
    return output


@dataclass
class Study:
    folder: Path
    cache: Path
    python_path: list[Path] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def environment(self):
        # Importing this folder's sitecustomize makes each stage note its start, and fail where it is told to.
        path = [*self.python_path, Path(__file__).parent / "faults", CHECKOUT / "src"]
        return {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, path)),
            "SNAKEMAKE_OUTPUT_CACHE": str(self.cache),
            **self.variables,
        }

    def start(self, program, *arguments):
        return subprocess.Popen(
            [Path(sys.executable).parent / program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # Tests that run in the background would pass on their deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def call(self, program, *arguments, succeeds=True):
        """The program's output. It never holds a traceback. `succeeds=None` takes any exit status."""
        with self.start(program, *arguments) as process:
            output = process.communicate()[0]
        return _checked(output, process.returncode, succeeds)

    def snakemake(self, *arguments, succeeds=True):
        """The same for Snakemake on two cores, which is forked. `call` would start it afresh."""
        (self.folder / "stages-started").unlink(missing_ok=True)
        reader, writer = _FORKS.Pipe(duplex=False)
        command = ("--cores", "2", "--nocolor", *arguments)
        process = _FORKS.Process(target=_be_snakemake, args=(command, self.folder, self.environment, writer))
        with writer:
            process.start()
        with reader, open(reader.fileno(), closefd=False) as stream:
            output = stream.read()
        process.join()
        return _checked(output, process.exitcode, succeeds)

    @property
    def stages_started(self):
        """The stage of each process that the last Snakemake started. A cache hit starts none."""
        record = self.folder / "stages-started"
        return sorted(record.read_text().split()) if record.exists() else []

    def costly_stages_started(self, run):
        """Those of them whose results are cached."""
        keys = (self.folder / "results" / run).glob("keys/artifacts/**/*.json")
        costly = {json.loads(key.read_bytes())["stage"].rpartition(".")[2] for key in keys}
        return [stage for stage in self.stages_started if stage in costly]

    def keys(self, *arguments):
        """Each job's key by its first output, from a dry run."""
        output = self.snakemake("--dry-run", "--forceall", "--printshellcmds", *arguments)
        commands = re.findall(r"episodica\.runs\.job (\w{64}) \d+ \S+ '?results/[^/]+/([^\s']+)", output)
        return {name: key for key, name in commands}

    def tables(self, run):
        folder = self.folder / "results" / run
        return {
            file.name: file.read_bytes() for file in (*folder.glob("*.csv"), *folder.glob("tables/*.csv"))
        }

    def copy_to(self, folder):
        """The same study, with its results, in another place."""
        shutil.copytree(self.folder, folder, symlinks=True)
        return Study(folder, self.cache)


def new_study(root, python_path=()):
    """A study made by `episodica init`, in an awkward path, with an empty cache."""
    study = Study(root / "mon étude", root / "cache", [*python_path])
    Study(root, study.cache, study.python_path).call("episodica", "init", study.folder)
    return study


def copy_checkout(folder):
    """A copy of the project whose code can be edited, as a study of its own."""
    for name in ("src", "workflow", "config", "data", "profiles"):
        shutil.copytree(CHECKOUT / name, folder / name)
    shutil.copy(CHECKOUT / "Snakefile", folder)
    return Study(folder, folder.parent / "cache", [folder / "src"])
