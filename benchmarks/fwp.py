"""`snakemake --cores 2 --configfile config/fwp.yaml` in a new study, from an empty cache, with the texts read
from a local mirror. Training the ten role-formers takes most of the time.
"""

from collections.abc import Iterator

from benchmarks.harness import SHARED_DATA, Row
from benchmarks.studies import FWP, new_study, snakemake
from benchmarks.workflow import timed


def measure() -> Iterator[Row]:
    if not (SHARED_DATA / "fwp").is_dir():
        yield Row("The `fwp` run", "not run: the texts are not here")
        return
    study = new_study("fwp")
    yield timed("The `fwp` run", snakemake(study, *FWP), 22 * 60)
    yield timed("The same command again", min(snakemake(study, *FWP) for _ in range(3)), 3)
