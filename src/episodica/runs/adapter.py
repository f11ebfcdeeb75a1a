"""The adapter to Snakemake: everything that relies on parts of it that it does not document.

Snakemake ignores changes to a param that is computed from `input` or `output`, and takes a file fetched from
the cache to be as old as the cache entry. So a job's key is computed from its wildcards alone, and holds the
keys of the jobs upstream.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from snakemake.iocontainers import Wildcards

from episodica.errors import InputError
from episodica.paths import bundled
from episodica.runs import code, digests
from episodica.runs.cache import entry_mode
from episodica.runs.keys import Key, Source
from episodica.runs.terminal import FAILED, say

_CHATTER = ("Moving output file", "Symlinking output file", "Select jobs", "Execute ", "Conda environments")


@dataclass(frozen=True, eq=False)
class KeySpec:
    """What a rule says about its jobs' keys: the arguments of `Plan.key`."""

    stage: str
    modules: Sequence[str]
    reads: Sequence[str]
    versions: Callable[[], Mapping[str, str]]
    arguments: Mapping[str, Any]


class KeyBuilder:
    """Builds each job's key from its rule and from the keys of the jobs upstream.

    Parameters
    ----------
    workflow : Any
        Snakemake's workflow.
    folder : Path
        The run's folder.
    of_file : Callable[[Path], str]
        Gives a file's digest.
    saves : bool
        Whether to write the keys, and the links to sources, into the run's folder.
    """

    def __init__(self, workflow: Any, folder: Path, of_file: Callable[[Path], str], *, saves: bool) -> None:
        self._workflow = workflow
        self._folder = folder
        self._digest = cache(partial(digests.of_path, of_file=of_file))
        self._saves = saves
        self._specs: dict[Callable[..., str], KeySpec] = {}
        self._keys: dict[str, Key] = {}

    def register(self, param: Callable[..., str], spec: KeySpec) -> None:
        """Record what a rule's `key` param stands for."""
        self._specs[param] = spec

    def for_param(self, param: Callable[..., str], wildcards: Mapping[str, str]) -> Key:
        """Return the key of the job that has this `key` param and these wildcards."""
        return self._for_job(self._rules[param], dict(wildcards.items()))

    def for_file(self, file: str) -> Key:
        """Return the key of the job that makes a file."""
        rule = next(rule for rule in self._rules.values() if rule.is_producer(file))
        return self._for_job(rule, rule.get_wildcards(file))

    @cached_property
    def _rules(self) -> dict[Callable[..., str], Any]:
        return {rule.params.key: rule for rule in self._workflow.rules if rule.params.get("key")}

    def _for_job(self, rule: Any, wildcards: dict[str, str]) -> Key:
        outputs = self._within(rule.expand_output(wildcards)[0])
        if outputs[0] not in self._keys:
            if self._workflow.is_main_process:
                key = self._build(rule, wildcards, outputs)
            else:  # a compute node, where the device, the code or the network may differ from the submitter's
                key = Key.load(self._folder, outputs[0])
            if self._saves:
                key.save(self._folder)
            self._keys[outputs[0]] = key
        return self._keys[outputs[0]]

    def _build(self, rule: Any, wildcards: dict[str, str], outputs: list[str]) -> Key:
        spec = self._specs[rule.params.key]
        inputs = rule.expand_input(wildcards)[0]
        upstream = {key.outputs[0]: key.digest for key in map(self.for_file, inputs)}
        named = Wildcards(fromdict=wildcards)
        values = {name: value(named) if callable(value) else value for name, value in spec.arguments.items()}
        source_digests: dict[str, str] = {}
        sources = {name: self._link(v, source_digests) for name, v in values.items() if _is_source(v)}
        modules, libraries = code.used_by(spec.stage, *spec.modules)
        return Key(
            stage=spec.stage,
            wildcards=wildcards,
            arguments={name: to_jsonable_python(v) for name, v in values.items() if name not in sources},
            inputs={name: self._within(files) for name, files in inputs.items()},
            outputs=outputs,
            sources=sources,
            upstream=upstream,
            source_digests=source_digests,
            bundled={name: self._digest(bundled(name)) for name in spec.reads},
            code={name: self._digest(file) for name, file in modules.items()},
            versions={**libraries, **spec.versions()},
        )

    def _link(self, source: Source | list[Source], source_digests: dict[str, str]) -> Any:
        if isinstance(source, list):
            return [self._link(one, source_digests) for one in source]
        try:
            source_digests[source.name] = self._digest(source.path)
        except OSError as error:
            raise InputError(f"{source.path} cannot be read: {error.strerror}. Check its name.") from error
        if self._saves:
            source.link_into(self._folder)
        return source.name

    def _within(self, files: str | Sequence[str]) -> Any:
        if isinstance(files, str):
            return str(files).removeprefix(f"{self._folder}/")
        return list(map(self._within, files))


def _is_source(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, Source)


def configure_cache(store: Any) -> None:
    """Have Snakemake's cache keep its entries private, and name each by its job's key.

    Snakemake's own hash differs on a compute node, where it cannot see the jobs upstream.
    """
    store.file_permissions = entry_mode(store.path)
    store.provenance_hash_map = _KeyAsHash()


class _KeyAsHash:
    async def get_provenance_hash(self, job: Any) -> str:
        return job.params.key


def will_run_jobs(workflow: Any) -> bool:
    """Return whether this Snakemake runs jobs, unlike a dry run, a query or a cluster's job."""
    resources = workflow.resource_settings
    return (
        workflow.is_main_process
        and not workflow.output_settings.dryrun
        and bool(resources.cores or resources.nodes)
    )


class ConciseLog(logging.Filter):
    """Shortens Snakemake's log of each job, and shows a failed job's cause in place of its command."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        """Edit a log record, and return whether to show it."""
        event = getattr(record, "event", None)
        if event == "job_info":
            vars(record).update(input=[], output=[], reason=None, resources={})
        if event in ("job_error", "group_error"):
            jobs = getattr(record, "job_error_info", None) or [vars(record)]
            causes = {cause for job in jobs for log in job["log"] if (cause := _cause(Path(log)))}
            for cause in sorted(causes - self._said):
                say(cause)
            self._said |= causes
            return not causes  # a job that was killed left none
        message = str(record.msg)
        failed_command = "CalledProcessError" in message and "EPISODICA" in message
        return not (failed_command or message.startswith(_CHATTER))


def _cause(log: Path) -> str:
    return log.read_text(encoding="utf-8").partition(FAILED)[2].strip() if log.exists() else ""


def rule_graph(workflow: Any) -> str:
    """Return the graph of rules that `snakemake --rulegraph` prints, in Graphviz's language."""
    settings = workflow.dag_settings
    asked, settings.print_dag_as = settings.print_dag_as, "dot"
    try:
        return workflow.dag.rule_dot()
    finally:
        settings.print_dag_as = asked
