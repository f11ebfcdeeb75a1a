"""The manual's examples run, and its links lead somewhere."""

import doctest
import importlib
import inspect
import re
import sys
import types

import pytest

from docs import make_api
from tests.workflow.driver import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md"), *CHECKOUT.glob("config/*.md")])


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(CHECKOUT))


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=name)
def test_examples_run(page, quick_study, tmp_path, monkeypatch):
    monkeypatch.chdir(quick_study.copy_to(tmp_path / "study").folder)
    script = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", script)
    for example in examples(page):
        exec(compile(example, name(page), "exec"), vars(script))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_reference_is_current():
    assert make_api.PAGE.read_text(encoding="utf-8") == make_api.page(), "run: python -m docs.make_api"


@pytest.mark.parametrize("module", make_api.MODULES)
def test_public_functions_document_their_parameters_and_results(module):
    missing = []
    for function, thing in make_api.public_objects(module):
        if inspect.isroutine(thing):
            text = inspect.getdoc(thing)
            documented = set(
                re.findall(r"\w+", " ".join(re.findall(r"^\S[\w*, ]*(?= :|$)", text, re.MULTILINE)))
            )
            missing += [
                f"{function}: {p.name}" for p in make_api.parameters(thing) if p.name not in documented
            ]
            gives_something = inspect.signature(thing).return_annotation not in (None, "None")
            missing += [f"{function}: its result"] * (
                gives_something and not {"Returns", "Yields"} & documented
            )
    assert missing == []


@pytest.mark.parametrize(
    "module",
    [
        "vsa.bipolar",
        "vsa.fhrr",
        "vsa.hrr",
        "vsa.block",
        "resonator.decoder.api",
        "resonator.decoder.continuous",
    ],
)
def test_the_docstrings_examples_hold(module):
    failed, tried = doctest.testmod(importlib.import_module(f"episodica.{module}"))
    assert (failed, tried > 0) == (0, True)
