"""Each run is `snakemake --cores 2` in a new study, from an empty cache and with no kernel compiled.
The encoder is already downloaded. Short commands give the best of three tries.
"""

from collections.abc import Iterator

from benchmarks.harness import Row, Usage, usage
from benchmarks.studies import new_study, snakemake


def timed(what: str, used: Usage, limit: float | None = None) -> Row:
    if limit is None:
        return Row(what, str(used))
    return Row(what, str(used), target=f"under {limit:g} s", met=used.seconds < limit)


def measure() -> Iterator[Row]:
    yield timed("`episodica --help`", min(usage(["episodica", "--help"]) for _ in range(3)), 0.3)
    yield timed("The quick run", snakemake(new_study("quick"), "--configfile", "config/quick.yaml"), 60)

    study = new_study("default")
    resonator = snakemake(new_study("resonator"), "resonator")
    yield timed("The `resonator` target", resonator, 300)
    yield timed("The default run", snakemake(study), 300)
    yield timed("The same command again", min(snakemake(study) for _ in range(3)), 3)
    yield timed("The same under a new name, from the cache", snakemake(study, "--config", "run=again"))
    for command in (["verify", "default"], ["compare", "default", "again"]):
        used = min(usage(["episodica", *command], cwd=study) for _ in range(3))
        yield timed(f"`episodica {command[0]}`", used)
