import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from episodica.encoder.meanings import Meanings, write_meanings
from tests.workflow.driver import QUICK, new_study

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_configure():
    """The workers take every core already, and BLAS threads that wait for each other would starve."""
    threadpool_limits(1)
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all the tests of the quick run, so that it is made once."""
    for item in items:
        if "quick_study" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("quick"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("realdata") and not SHARED_DATA.is_dir():
        pytest.skip("the public files in ../shared/data are not here")


@pytest.fixture(scope="session")
def shared_data():
    """The public files, for tests marked `realdata`."""
    return SHARED_DATA


@pytest.fixture(scope="session")
def meanings():
    return Meanings.load()


@pytest.fixture(scope="session")
def vocabulary(meanings, tmp_path_factory):
    """The artifact of the stage `vocabulary`."""
    path = tmp_path_factory.mktemp("run") / "vocabulary"
    write_meanings(path, meanings)
    return path


@pytest.fixture(scope="session")
def relational():
    from episodica.roleformer import Relational

    return Relational.load()


@pytest.fixture(scope="session")
def interviews(relational, meanings):
    from tests.memory.lives import remember

    return remember(relational, meanings)


@pytest.fixture(scope="session")
def quick_study(tmp_path_factory):
    """A new study, in an awkward path, whose quick run is finished. Tests that change it work on a copy."""
    study = new_study(tmp_path_factory.mktemp("quick"))
    study.output = study.snakemake(*QUICK)
    study.stages = set(study.stages_started)  # a later Snakemake in this folder clears that record
    return study
