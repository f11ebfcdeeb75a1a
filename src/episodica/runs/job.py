"""Runs one job from its key, and publishes its outputs only if the key describes them.

Every rule's shell command is `python -m episodica.runs.job KEY THREADS LOG OUTPUT...`.

A stage is a module with a function `run`, whose parameters have type annotations. It is given the key's
inputs, sources and arguments by name. It may also ask for `threads`, `output` (the first output), `outputs`
(all of them), `provenance`, `rule_graph` and, unless it is intermediate, any wildcard.
"""

import errno
import importlib
import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any

from pydantic import TypeAdapter
from tqdm import tqdm

from episodica import artifacts
from episodica.errors import ArtifactError, ConfigError, EpisodicaError
from episodica.paths import bundled
from episodica.runs import code, digests
from episodica.runs.cache import Cache
from episodica.runs.folders import DRAFTS, MEMBERS, is_private, state_of
from episodica.runs.keys import Key, Names, Order, Receipt, lineage, listed
from episodica.runs.manifest import collect_provenance, without_home
from episodica.runs.terminal import FAILED, say
from episodica.runs.tuning import keep_few_kernels, tune_process

RULE_GRAPH = "rules.dot"  # in a run's working state

Stamps = tuple[tuple[int, ...], ...]


def _run_job(folder: Path, order: Order, threads: int) -> None:
    key, entries = order.key, Cache()
    if key.members is None:
        with _drafts(folder, order, threads) as drafts:
            _publish(folder, key, drafts)
        return
    keep_few_kernels()
    # Each transcript goes to the cache as soon as it is done, so that a job that is cut short loses only one.
    for member in key.member_keys:
        if not entries.has(member):
            logging.getLogger("episodica").info("Making %s", member.name)
            with _drafts(folder, Order(member, order.paths), threads) as drafts:
                entries.store(member, drafts)
        entries.link(member, folder)
    with _scratch(folder, [key.name]) as drafts:
        artifacts.MAKER.set({"key": key.digest, "origins": key.origins})
        artifacts.write(drafts / key.name)
        _publish(folder, key, drafts)


@contextmanager
def _scratch(folder: Path, outputs: list[str]) -> Iterator[Path]:
    (folder / DRAFTS).mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder / DRAFTS, ignore_cleanup_errors=True) as scratch:
        for name in outputs:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
        yield Path(scratch)


@contextmanager
def _drafts(folder: Path, order: Order, threads: int) -> Iterator[Path]:
    """Call the stage, and yield a folder with its outputs if all that it read was as the key says."""
    key, watched = order.key, _watched(order) | _verified_inputs(order.key, folder)
    stamps = {path: _stamps(path) for path in watched}
    _require_unchanged(watched, stamps, key)
    with _scratch(folder, key.outputs) as drafts:
        _call_stage(order, folder, [drafts / name for name in key.outputs], threads)
        for path in watched:
            if _stamps(path) != stamps[path]:
                raise _changed(path)
        _verified_inputs(key, folder)
        yield drafts


def _publish(folder: Path, key: Key, drafts: Path) -> None:
    new = key.outputs if key.members is None else [key.name]  # a batch's members are in place already
    # The receipt comes first, so that a crash leaves no output that looks like a user's own file.
    made = {name: digests.of_file(folder / name) for name in key.outputs if name not in new}
    Receipt(key, {name: digests.of_file(drafts / name) for name in new} | made).save(folder)
    for name in new:
        if key.intermediate or is_private(name):
            (drafts / name).chmod(Cache().private_mode)
        (drafts / name).replace(folder / name)


def _call_stage(order: Order, folder: Path, outputs: list[Path], threads: int) -> None:
    key, loaded_before = order.key, set(sys.modules)
    beside_scripts = [Path(path).parent for path in order.paths.values() if path.endswith(".py")]
    places = [str(place.absolute()) for place in (*beside_scripts, Path())]
    sys.path[:] = dict.fromkeys([*places, *sys.path])
    run = importlib.import_module(key.stage).run
    parameters = inspect.signature(run, eval_str=True).parameters
    offered: dict[str, Any] = {"threads": threads, "output": outputs[0], "outputs": outputs}
    offered |= {} if key.intermediate else key.wildcards
    if "provenance" in parameters:
        offered["provenance"] = dict(collect_provenance(lineage(folder, key)))
    if "rule_graph" in parameters:
        offered["rule_graph"] = (state_of(folder) / RULE_GRAPH).read_text()
    given = {
        **{name: value for name, value in offered.items() if name in parameters},
        **key.arguments,
        **key.limits,
        **_paths(key.inputs, folder.joinpath),
        **_paths(key.sources, lambda name: Path(order.paths[name])),
    }
    artifacts.MAKER.set({"key": key.digest, "origins": key.origins})
    run(**{name: _validator(parameters[name].annotation)(v) for name, v in given.items()})
    if strays := code.loaded_outside(key.code, loaded_before, [*beside_scripts, Path()]):
        raise ConfigError(
            f"The stage {key.stage} loaded {', '.join(strays)}, which no import statement names, so an "
            "edit to it would go unnoticed. Import it with a statement, or add it to `modules` in plan.key."
        )


@cache
def _validator(annotation: Any) -> Callable[[Any], Any]:
    return TypeAdapter(annotation).validate_python


def _paths(names: Names, find: Callable[[str], Path]) -> dict[str, Path | list[Path]]:
    return {
        name: find(some) if isinstance(some, str) else list(map(find, some)) for name, some in names.items()
    }


def _watched(order: Order) -> dict[Path, str]:
    """Return each source and each file of code, with the digest that it has in the key."""
    return {
        **{Path(order.paths[name]): digest for name, digest in order.key.source_digests.items()},
        **{bundled(name): digest for name, digest in order.key.bundled.items()},
        **{code.code_file(name): digest for name, digest in order.key.code.items()},
    }


def _verified_inputs(key: Key, folder: Path) -> dict[Path, str]:
    """Require that each input was made under the key that this one holds for it.

    An artifact records its key and has a checksum. Each other input is returned, with its due digest.
    """
    inputs, others = {name for names in key.inputs.values() for name in listed(names)}, {}
    for job, digest in key.upstream.items():
        if job in inputs and f"/{MEMBERS}" in job:  # it has no receipt of its own
            made = {job: ""}
        elif (receipt := Receipt.load(folder, job)) and receipt.vouches_for(digest):
            made = receipt.made
        else:
            raise _stale(folder / job)
        for name in inputs.intersection(made):
            if not name.endswith(artifacts.SUFFIX):
                others[folder / name] = made[name]
            elif not (folder / name).exists() or artifacts.read_header(folder / name).get("key") != digest:
                raise _stale(folder / name)
    return others


def _stamps(path: Path) -> Stamps:
    """Stamp a file or a folder's files. An edit that is undone leaves a digest as it was, but not a stamp."""
    return tuple(tuple(digests.file_stamp(file)) for file in digests.files_in(path))


@cache
def _digest(path: Path, _: Stamps) -> str:
    """Hash a file or folder once for all the members of a batch, unless it is written to."""
    return digests.of_path(path)


def _require_unchanged(watched: dict[Path, str], stamps: dict[Path, Stamps], key: Key) -> None:
    for path, digest in watched.items():
        if _digest(path, stamps[path]) != digest:
            raise _changed(path)
    for library in key.versions:
        if code.version(library) not in (key.versions[library], code.NOT_INSTALLED):
            raise _changed(f"The version of {library}")


def _changed(what: object) -> ArtifactError:
    return ArtifactError(
        f"{what} changed during the run, so nothing made from it was kept. Run the same command again."
    )


def _stale(file: Path) -> ArtifactError:
    return ArtifactError(
        f"{file} is out of date, so nothing was made from it. Run again with no option that holds jobs back."
    )


class _PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_home(super().format(record))


def _start_log(log: Path) -> logging.Logger:
    handler = logging.FileHandler(log, "w", encoding="utf-8")
    log.chmod(Cache().private_mode)  # an error can name a transcript's speakers
    handler.setFormatter(_PrivateFormatter())
    logging.basicConfig(handlers=[handler])
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    logger = logging.getLogger("episodica")
    logger.setLevel(logging.INFO)
    return logger


def _main(digest: str, threads: str, log: str, first_output: str, *_: str) -> int:
    tune_process(int(threads))
    tqdm.set_lock(RLock())  # its own is a semaphore, which the abrupt exit below would leak with a warning
    logger, folder = _start_log(Path(log)), Path(log).parents[1]
    name = Path(first_output).relative_to(folder).as_posix()
    logger.info("Making %s under the key %s", name, digest)
    try:
        order = Order.load(state_of(folder), name)
        if order.key.digest != digest:
            raise _changed("The config")
        _run_job(folder, order, int(threads))
    except EpisodicaError as error:
        logger.error("%s%s", FAILED, error)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        logger.exception("")
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            say(f"{name} could not be made: {error.strerror}.")  # the log may be on the disk that is full
        else:
            logger.error("%sMaking %s raised %r. The traceback is in %s.", FAILED, name, error, log)
        return 1
    return 0


if __name__ == "__main__":
    status = _main(*sys.argv[1:])
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)  # the outputs are in place, and unloading torch would take another second
