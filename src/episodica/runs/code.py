"""Which modules and libraries a stage uses, found by reading its imports without running them."""

import ast
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from episodica.errors import ConfigError, InputError

NOT_INSTALLED = "not installed"

_SOURCE_ROOT = Path(__file__).parents[2]


@cache
def used_by(stage: str, *others: str, scripts: tuple[Path, ...] = ()) -> tuple[list[str], dict[str, str]]:
    """Find the code that a stage depends on, at any depth of imports.

    Parameters
    ----------
    stage : str
        The stage's module.
    *others : str
        Modules that it imports by name.
    scripts : tuple[Path, ...], optional
        A user's scripts that it runs. They may import the modules that lie beside them.

    Returns
    -------
    modules : list[str]
        Each module of ours or of the study's, under a name that `code_file` finds.
    libraries : dict[str, str]
        The version of Python and of each library.
    """
    folders = (*(script.parent for script in scripts), Path())
    packages = frozenset({"episodica", *(name.partition(".")[0] for name in (stage, *others))})
    if not _find(stage, folders, packages):
        raise ConfigError(f"The stage {stage} is no module. Put {stage}.py beside the study's Snakefile.")
    modules: dict[str, str] = {}
    libraries: set[str] = set()
    waiting = [stage, *others, *(name for script in scripts for name in _imports(script, "__main__"))]
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in modules or top in sys.stdlib_module_names:
            continue
        if found := _find(name, folders, packages):
            modules[name] = found
            waiting += [name.rpartition(".")[0] or top, *_imports(code_file(found), name)]
        elif top not in packages:
            libraries.update(_distributions(top))
    versions = {library: version(library) for library in sorted(libraries)}
    return sorted(modules.values()), {"python": "{}.{}".format(*sys.version_info), **versions}


@cache
def code_file(name: str) -> Path:
    """Return the source file of one of the study's modules, named by its path, or of an installed module."""
    if name.endswith(".py"):
        return Path(name)
    top = name.partition(".")[0]
    if top == "episodica" or not (spec := PathFinder.find_spec(top)) or not spec.origin:
        return _file_under(_SOURCE_ROOT, name)
    return _file_under(Path(spec.origin).parents[bool(spec.submodule_search_locations)], name)


def loaded_outside(names: Iterable[str], before: Collection[str], folders: Iterable[Path]) -> list[str]:
    """List the modules of ours or of the study's that this process has loaded, but that a key leaves out.

    Parameters
    ----------
    names : Iterable[str]
        The key's modules.
    before : Collection[str]
        The modules that were loaded before the stage began.
    folders : Iterable[Path]
        The study's folders from which modules can be imported.

    Returns
    -------
    list[str]
        Their names.
    """
    keyed, roots = {_resolved_file(name) for name in names}, [_SOURCE_ROOT, *folders]
    strays = []
    for name, module in list(sys.modules.items()):
        if name not in before and (file := getattr(module, "__dict__", {}).get("__file__")):
            # An installed package's root holds every library, of which only episodica is ours.
            ours = roots if name.partition(".")[0] == "episodica" else roots[1:]
            path = Path(file).resolve()
            if path not in keyed and any(_file_under(root, name).resolve() == path for root in ours):
                strays.append(name)
    return strays


@cache
def _resolved_file(name: str) -> Path:
    return code_file(name).resolve()


@cache
def version(distribution: str) -> str:
    """Return an installed distribution's version, or `NOT_INSTALLED`."""
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return NOT_INSTALLED


@cache
def _find(module: str, folders: tuple[Path, ...], packages: frozenset[str]) -> str | None:
    """Return the name under which a module of ours or of the study's enters a key, or None for any other."""
    top = module.partition(".")[0]
    for folder in folders if top != "episodica" else ():
        if (file := _file_under(folder, module)).is_file():
            return os.path.relpath(file)
    return module if top in packages and code_file(module).is_file() else None


def _file_under(root: Path, module: str) -> Path:
    base = root.joinpath(*module.split("."))
    return base / "__init__.py" if (base / "__init__.py").is_file() else base.with_suffix(".py")


@cache
def _imports(file: Path, module: str) -> tuple[str, ...]:
    names: list[str] = []
    for source, name in _imported_names(file, module):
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
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}, is not valid Python: {error.msg}.") from None
    for node in _statements(tree):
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
