"""Writes docs/api.md from the docstrings of the public names: python -m docs.make_api"""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from griffe import Docstring
from pydantic import BaseModel

PAGE = Path(__file__).with_name("api.md")
# A module's public names are its __all__, unless they are listed here.
MODULES = {
    "episodica.resonator": (),
    "episodica.vsa.bipolar": (),
    "episodica.vsa.fhrr": (),
    "episodica.vsa.hrr": (),
    "episodica.vsa.block": (),
    "episodica.experiments.sweeps": (),
    "episodica.experiments.roles.readers": ("read_mixtures", "read_terms"),
    "episodica.corpus": (),
    "episodica.encoder": (),
    "episodica.roleformer": (),
    "episodica.memory": (),
    "episodica.iat": (),
    "episodica.actr": (),
    "episodica.errors": ("EpisodicaError", "ConfigError", "InputError", "UnavailableError", "ArtifactError"),
    "episodica.artifacts": ("read", "write", "Artifact"),
    "episodica.runs.plan": ("Plan",),
}


def public_objects(module: str) -> Iterator[tuple[str, Any]]:
    """Yield each public function and class, and after a class its own methods and properties."""
    imported = importlib.import_module(module)
    for name in MODULES[module] or sorted(imported.__all__, key=str.lower):
        thing = getattr(imported, name)
        if inspect.ismodule(thing):
            continue
        yield name, thing
        if inspect.isclass(thing):
            overrides = {method for base in thing.__mro__[1:] for method in vars(base)}
            for method, member in vars(thing).items():
                is_code = isinstance(member, property | classmethod) or inspect.isfunction(member)
                if (
                    is_code
                    and not method.startswith("_")
                    and (method not in overrides or method == "forward")
                ):
                    yield f"{name}.{method}", getattr(thing, method)


def parameters(thing: Any) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]


def signature(name: str, thing: Any) -> str:
    if isinstance(thing, property) or (inspect.isclass(thing) and "Parameters\n" not in thing.__doc__):
        return name
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters(thing)])
    return name + re.sub(r"<class '(?:\w+\.)*(\w+)'>", r"\1", str(bare))


def describe(thing: Any) -> Iterator[str]:
    """Yield the Markdown paragraphs of a numpydoc docstring."""
    text = re.sub(
        r"(?m)^(\w+(?:, \w+)+)(?= :)", lambda names: names[0].replace(", ", "_AND_"), inspect.getdoc(thing)
    )
    for section in Docstring(text).parse("numpy", warnings=False):
        kind = section.kind.value
        if kind == "text":
            yield section.value
        elif kind == "examples":
            yield "```pycon\n" + "\n".join(example for _, example in section.value) + "\n```"
        else:
            yield f"*{kind.capitalize()}*"
            yield "\n".join(item(getattr(e, "name", ""), e.annotation, e.description) for e in section.value)
    if inspect.isclass(thing) and issubclass(thing, BaseModel):
        yield "*Settings*"
        yield "\n".join(item(name, "", field.description or "") for name, field in thing.model_fields.items())


def item(name: str, kind: Any, description: str) -> str:
    label = " ".join(
        filter(None, [name and f"**{name.replace('_AND_', ', ').replace('*', '')}**", kind and f"`{kind}`"])
    )
    return f"- {label}" + (f": {' '.join(description.split())}" if description else "")


def page() -> str:
    paragraphs = [
        "# API reference",
        "`python -m docs.make_api` writes this page from the docstrings. See the [glossary](glossary.md).",
        "\n".join(f"- [{module}](#{module.replace('.', '')})" for module in MODULES),
    ]
    for module in MODULES:
        paragraphs += [f"## {module}", inspect.getdoc(importlib.import_module(module))]
        for name, thing in public_objects(module):
            paragraphs += [f"{'####' if '.' in name else '###'} `{signature(name, thing)}`", *describe(thing)]
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
