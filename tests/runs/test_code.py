from pathlib import Path
from types import SimpleNamespace

import pytest

from episodica.errors import UnavailableError
from episodica.runs import code
from episodica.runs.adapter import Adapter


@pytest.mark.parametrize(
    ("number", "statement", "package"),
    [
        (1, "from episodica.resonator import factorize", "episodica.resonator.decoder."),
        (2, "from episodica import roleformer", "episodica.roleformer.model"),
        (3, "import episodica.memory", "episodica.memory.declarative"),
    ],
)
def test_a_lazy_name_brings_its_code_into_the_key(tmp_path, monkeypatch, number, statement, package):
    monkeypatch.chdir(tmp_path)
    Path(f"stage{number}.py").write_text(statement)
    assert any(module.startswith(package) for module in code.used_by(f"stage{number}")[0])


def test_a_scripts_own_imports_enter_the_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    Path("models/actr_model.py").write_text("def add_productions(model):\n    import my_rules")
    Path("models/my_rules.py").touch()
    assert (
        "models/my_rules.py" in code.used_by("episodica.errors", scripts=(Path("models/actr_model.py"),))[0]
    )


def test_a_snakemake_that_has_changed_is_refused_plainly():
    with pytest.raises(UnavailableError, match=r"does not work with Snakemake .* no `_prepare_dag`"):
        Adapter(SimpleNamespace(execute=None))
