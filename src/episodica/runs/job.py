"""Runs one job from its key, and publishes its outputs only if the key still describes them.

Every rule's shell command is `python -m episodica.runs.job KEY THREADS LOG OUTPUT...`.

A stage is a module with a function `run`, whose parameters have type annotations. It is given the key's
inputs, sources and arguments by name. It may also ask for any wildcard, `threads`, `output` (the first
output), `outputs` (all of them), `provenance` and `rule_graph`.
"""

import importlib
import inspect
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import TypeAdapter

from episodica.errors import ArtifactError, EpisodicaError
from episodica.runs import code, digests
from episodica.runs.folders import DRAFTS, RULE_GRAPH
from episodica.runs.keys import Key, Names, lineage, link_target
from episodica.runs.manifest import collect_provenance, without_home
from episodica.runs.terminal import FAILED, say
from episodica.runs.tuning import tune_process


def _run_job(folder: Path, first_output: str, digest: str, threads: int) -> None:
    key = Key.load(folder, first_output)
    stamps = _stamps(key, folder)
    _require_unchanged(key, folder)
    (folder / DRAFTS).mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder / DRAFTS, ignore_cleanup_errors=True) as scratch:
        drafts = Path(scratch)
        outputs = [drafts / name for name in key.outputs]
        for output in outputs:
            output.parent.mkdir(parents=True, exist_ok=True)
        _call_stage(key, folder, outputs, threads)
        if {key.digest, Key.load(folder, first_output).digest} != {digest}:
            raise _changed("The config")
        for path, file_stamp in _stamps(key, folder).items():
            if file_stamp != stamps[path]:
                raise _changed(path.resolve())
        for name in key.outputs:
            (drafts / name).replace(folder / name)


def _call_stage(key: Key, folder: Path, outputs: list[Path], threads: int) -> None:
    run = importlib.import_module(key.stage).run
    parameters = inspect.signature(run, eval_str=True).parameters
    offered = {**key.wildcards, "threads": threads, "output": outputs[0], "outputs": outputs}
    if "provenance" in parameters:
        offered["provenance"] = dict(collect_provenance(lineage(folder, key.outputs[:1]).values()))
    if "rule_graph" in parameters:
        offered["rule_graph"] = (folder / RULE_GRAPH).read_text()
    given: dict[str, Any] = {
        **{name: value for name, value in offered.items() if name in parameters},
        **key.arguments,
        **_paths(key.inputs, folder.joinpath),
        **_paths(key.sources, lambda link: link_target(folder / link)),
    }
    run(**{name: TypeAdapter(parameters[name].annotation).validate_python(v) for name, v in given.items()})


def _paths(names: Names, find: Callable[[str], Path]) -> dict[str, Path | list[Path]]:
    return {
        name: find(some) if isinstance(some, str) else list(map(find, some)) for name, some in names.items()
    }


def _stamps(key: Key, folder: Path) -> dict[Path, list[list[int]]]:
    """Stamp the files that a job reads. An edit that is undone leaves a digest as it was, but not a stamp."""
    return {path: list(map(digests.file_stamp, digests.files_in(path))) for path in key.watched(folder)}


def _require_unchanged(key: Key, folder: Path) -> None:
    for path, digest in key.watched(folder).items():
        if digests.of_path(path) != digest:
            raise _changed(path.resolve())
    for library in key.versions:
        if code.version(library) not in (key.versions[library], code.NOT_INSTALLED):
            raise _changed(f"The version of {library}")


def _changed(what: object) -> ArtifactError:
    return ArtifactError(
        f"{what} changed during the run, so nothing made from it was kept. Run the same command again."
    )


class _PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_home(super().format(record))


def _main(digest: str, threads: str, log: str, first_output: str, *_: str) -> int:
    tune_process(int(threads))
    handler = logging.FileHandler(log, "w", encoding="utf-8")
    handler.setFormatter(_PrivateFormatter())
    logging.basicConfig(handlers=[handler])
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    logger = logging.getLogger("episodica")
    logger.setLevel(logging.INFO)

    folder = Path(log).parents[1]
    name = Path(first_output).relative_to(folder).as_posix()
    logger.info("Making %s under the key %s", name, digest)
    try:
        _run_job(folder, name, digest, int(threads))
    except EpisodicaError as error:
        logger.error("%s%s", FAILED, error)
        return error.exit_code
    except OSError as error:
        say(f"{name} could not be made: {error}")  # the log may be on the disk that is full
        logger.exception("")
        return 1
    except Exception as error:
        logger.exception("")
        logger.error("%sMaking %s raised %r. The traceback is in %s.", FAILED, name, error, log)
        return 1
    return 0


if __name__ == "__main__":
    status = _main(*sys.argv[1:])
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)  # the outputs are in place, and unloading torch would take another second
