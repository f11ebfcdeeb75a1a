"""Which modules and libraries a stage uses, found by reading its imports without running them."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from episodica.errors import ConfigError

NOT_INSTALLED = "not installed"

_SOURCE_ROOT = Path(__file__).parents[2]


@cache
def used_by(stage: str, *others: str) -> tuple[dict[str, Path], dict[str, str]]:
    """Find the code that a stage depends on, at any depth of imports.

    Parameters
    ----------
    stage : str
        The stage's module.
    *others : str
        Modules that it imports by name.

    Returns
    -------
    modules : dict[str, Path]
        The file of each module of ours or of the study's.
    libraries : dict[str, str]
        The version of Python and of each library.
    """
    if not module_file(stage).is_file():
        raise ConfigError(f"The stage {stage} is no module. Put {stage}.py beside the study's Snakefile.")
    own = {"episodica", *(name.partition(".")[0] for name in (stage, *others))}
    modules: set[str] = set()
    libraries: set[str] = set()
    waiting = [stage, *others]
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if top in own or _file_under(Path(), name).is_file():
            if name not in modules and module_file(name).is_file():
                modules.add(name)
                waiting += [name.rpartition(".")[0] or top, *_imports(name)]
        elif top not in sys.stdlib_module_names:
            libraries.update(_distributions(top))
    versions = {library: version(library) for library in sorted(libraries)}
    files = {module: module_file(module) for module in sorted(modules)}
    return files, {"python": "{}.{}".format(*sys.version_info), **versions}


@cache
def module_file(module: str) -> Path:
    """Return a module's source file: in this package, in the study's folder, or else on Python's path."""
    top = module.partition(".")[0]
    if top == "episodica":
        return _file_under(_SOURCE_ROOT, module)
    in_study, spec = _file_under(Path(), module), PathFinder.find_spec(top)
    if in_study.is_file() or not (spec and spec.origin):
        return in_study
    return _file_under(Path(spec.origin).parents[bool(spec.submodule_search_locations)], module)


@cache
def version(distribution: str) -> str:
    """Return an installed distribution's version, or `NOT_INSTALLED`."""
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return NOT_INSTALLED


def _file_under(root: Path, module: str) -> Path:
    base = root.joinpath(*module.split("."))
    return base / "__init__.py" if (base / "__init__.py").is_file() else base.with_suffix(".py")


@cache
def _imports(module: str) -> tuple[str, ...]:
    names: list[str] = []
    for source, name in _imported_names(module_file(module), module):
        lazy = _lazy_names(source)
        if name in lazy:
            names.append(lazy[name])
        else:  # a module, or a package of which any lazy name may be used
            whole = f"{source}.{name}" if name not in ("", "*") else source
            names += [source, whole, *_lazy_names(whole).values()]
    return tuple(names)


@cache
def _lazy_names(package: str) -> dict[str, str]:
    """Return the module behind each name that one of our packages loads on first use."""
    stub = _SOURCE_ROOT.joinpath(*package.split("."), "__init__.pyi")
    if not package.startswith("episodica") or not stub.is_file():
        return {}
    return {name: source for source, name in _imported_names(stub, package)}


def _imported_names(file: Path, module: str) -> Iterator[tuple[str, str]]:
    """Yield (A, B) for each `from A import B` in a file, and (A, "") for each `import A`."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in _statements(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((source, alias.name) for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree's statements, which is faster than ast.walk. No expression can hold an import."""
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, block, ()):
            yield child
            yield from _statements(child)


@cache
def _distributions(top: str) -> list[str]:
    """Return the distributions that provide an import, and those whose versions they hold within bounds.

    A library sets such a bound on one that does its work, as numba does on llvmlite.
    """
    names: list[str] = [top]
    if version(top) == NOT_INSTALLED:  # as PIL is pillow. packages_distributions would take most of a second.
        names = [
            d.name for d in metadata.distributions() if f"\n{top}/" in "\n" + (d.read_text("RECORD") or "")
        ]
    required = (
        Requirement(text) for name in names for text in metadata.requires(name) or () if ";" not in text
    )
    bounded = [
        r.name for r in required if any(bound.operator in ("<", "<=", "==", "~=") for bound in r.specifier)
    ]
    return [canonicalize_name(name) for name in (*names, *bounded)] or [top]
