"""What the workflow's rules are written with: a run's config, the names of its files, and its jobs' keys."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.io import IOFile
from snakemake.logging import logger

from episodica import artifacts
from episodica.report.parts import load_parts
from episodica.runs import digests
from episodica.runs.adapter import ConciseLog, KeyBuilder, KeySpec, configure_cache, rule_graph, will_run_jobs
from episodica.runs.cache import open_cache
from episodica.runs.config import parse_config
from episodica.runs.folders import RESULTS, RULE_GRAPH, STATE
from episodica.runs.keys import Key
from episodica.runs.lifecycle import Lifecycle
from episodica.runs.manifest import without_home
from episodica.runs.terminal import closing_message, say, stopping_plainly

# Snakemake reruns a rule whose text changes, so the interpreter's path comes from the environment.
STAGE = '"$EPISODICA_PYTHON" -m episodica.runs.job {params.key} {threads} {log:q} {output:q}'


class Export(NamedTuple):
    """Some tables of a part, and the artifacts that they are exported from.

    Attributes
    ----------
    target : str or None
        The optional target that alone makes these tables, if there is one.
    """

    part: str
    artifacts: list[str]
    tables: list[str]
    target: str | None


class Plan:
    """One run of the workflow. The Snakefile makes one, as `plan`.

    Parameters
    ----------
    config : Mapping[str, Any]
        Snakemake's config.
    workflow : Any
        Snakemake's workflow.

    Attributes
    ----------
    config
        The validated settings.
    folder
        The run's folder.
    """

    @stopping_plainly()
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self.config = parse_config(config)
        self.public_config = without_home(self.config.model_dump(mode="json"))
        self.cache = open_cache()
        self.folder = RESULTS / self.config.run
        self.exports: list[Export] = []
        self._workflow = workflow
        os.environ["EPISODICA_PYTHON"] = sys.executable

        executes = will_run_jobs(workflow)
        of_file = digests.FileMemo(digests.of_file, STATE / "digests.json")
        self._key_builder = KeyBuilder(workflow, self.folder, of_file, saves=executes)
        self._lifecycle = Lifecycle(self.folder, self.public_config, of_file)
        if executes:
            self._lifecycle.prepare(self.cache)
            if not workflow.output_settings.verbose:
                logger.addFilter(ConciseLog())

    def file(self, name: str) -> str:
        """Name a file in the run's folder.

        Parameters
        ----------
        name : str
            Its path within the folder.

        Returns
        -------
        str
            Its path for a rule.
        """
        return f"{self.folder}/{name}"

    def artifact(self, name: str) -> str:
        """Name an artifact.

        Parameters
        ----------
        name : str
            The rule's name, followed by a slash and wildcards if the rule has several jobs.

        Returns
        -------
        str
            Its path for a rule.
        """
        return self.file(f"artifacts/{name}{artifacts.SUFFIX}")

    def tables(self, *names: str) -> list[str]:
        """Name some tables' CSV files.

        Parameters
        ----------
        *names : str
            The tables.

        Returns
        -------
        list[str]
            Their paths for a rule.
        """
        return [self.file(f"tables/{name}.csv") for name in names]

    def figures(self, *parts: str) -> list[str]:
        """Name the files of some parts' figures.

        Parameters
        ----------
        *parts : str
            The parts.

        Returns
        -------
        list[str]
            Their paths for a rule, as PNG and PDF.
        """
        names = (figure for part in parts for figure in load_parts()[part].figures)
        return [self.file(f"figures/{name}.{suffix}") for name in names for suffix in ("png", "pdf")]

    def export(
        self, part: str, artifacts: Iterable[str], tables: Iterable[str], target: str | None = None
    ) -> None:
        """Have tables in artifacts exported to tables/NAME.csv, and given to a part's figures and claims.

        Parameters
        ----------
        part : str
            The part that they belong to.
        artifacts : Iterable[str]
            The artifacts that hold them.
        tables : Iterable[str]
            Their names.
        target : str, optional
            For costly tables, the target that must be asked for to make them.
        """
        self.exports.append(Export(part, list(artifacts), list(tables), target))

    def tables_read_by(self, *parts: str) -> list[str]:
        """List the tables that some parts' figures and claims read.

        Parameters
        ----------
        *parts : str
            The parts.

        Returns
        -------
        list[str]
            Their paths. An optional target's are included if it was asked for or they are already up to date.
        """
        files = [file for part in parts for file in self.tables(*load_parts()[part].also_reads)]
        for export in self.exports:
            if export.part in parts:
                tables = self.tables(*export.tables)
                files += self._if_wanted_or_current(tables, export.target) if export.target else tables
        return list(dict.fromkeys(files))

    def log(self, name: str) -> str:
        """Name a job's log.

        Parameters
        ----------
        name : str
            The rule's name, and any wildcards.

        Returns
        -------
        str
            Its path for a rule.
        """
        return self.file(f"logs/{name}.log")

    def later(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Wrap an input function, so that bad input met in it ends the run with a plain message.

        Parameters
        ----------
        function : Callable[[Any], Any]
            A function of the wildcards.

        Returns
        -------
        Callable[[Any], Any]
            The wrapped function.
        """
        return lambda wildcards: stopping_plainly()(function)(wildcards)

    def key(
        self,
        stage: str,
        /,
        *,
        modules: Sequence[str] = (),
        reads: Sequence[str] = (),
        versions: Callable[[], Mapping[str, str]] = dict,
        **arguments: Any,
    ) -> Callable[..., str]:
        """Make the `key` param of a rule whose shell command is `STAGE`.

        Parameters
        ----------
        stage : str
            The module whose `run` the job calls. A study's own may lie beside its Snakefile.
        modules : Sequence[str], optional
            Other modules that the stage imports by name.
        reads : Sequence[str], optional
            The files that ship with episodica which the stage opens.
        versions : Callable[[], Mapping[str, str]], optional
            Gives the versions of programs and data that no import reveals.
        **arguments
            The arguments of `run`. Each is plain data, settings, a `Source`, a list of those, or a function
            of the wildcards that gives one.

        Returns
        -------
        Callable[..., str]
            A function from the wildcards to the key's digest.
        """

        def digest(wildcards: Any) -> str:
            # Snakemake opens its cache after the Snakefile is read. Only this is sure to run before its use.
            if store := self._workflow.output_file_cache:
                configure_cache(store)
            with stopping_plainly():
                return self._key_builder.for_param(digest, wildcards).digest

        self._key_builder.register(digest, KeySpec(stage, modules, reads, versions, arguments))
        return digest

    @stopping_plainly()
    def _if_wanted_or_current(self, files: Iterable[str], target: str) -> list[str]:
        """Return an optional target's outputs, if it was asked for or they are up to date."""
        if target in self._workflow.dag_settings.targets:
            return list(files)
        made_with = self._workflow.persistence.params
        return [
            f
            for f in files
            if Path(f).exists() and made_with(IOFile(f)) == [repr(self._key_builder.for_file(f).digest)]
        ]

    @stopping_plainly()
    def start(self) -> None:
        """Bring the run's folder up to date with the DAG, before the first job."""
        dag = self._workflow.dag
        self._lifecycle.start(self._keys(dag.jobs), self._keys(dag.needrun_jobs()))
        (self.folder / RULE_GRAPH).write_text(rule_graph(self._workflow))

    @stopping_plainly()
    def succeed(self) -> None:
        """Record that the run finished, and say where its results are."""
        self._lifecycle.record("finished")
        say(closing_message([Path(file) for job in self._workflow.dag.jobs for file in job.output]))

    @stopping_plainly()
    def fail(self) -> None:
        """Record that the run failed, and say how to go on."""
        self._lifecycle.record("failed")
        say("The run stopped. Finished work is kept, and the same command goes on from there.")

    def _keys(self, jobs: Iterable[Any]) -> list[Key]:
        return [self._key_builder.for_file(job.output[0]) for job in jobs if job.output]
