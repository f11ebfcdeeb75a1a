"""The target `study` on `config/archive.yaml`, in a new study with an empty cache, and with the texts read
from a local mirror. The memory of all processes is their proportional set size, read every two seconds. The
5,000 fictional transcripts have one sentence each, so nearly all of their time is overhead.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, Row, with_total_memory
from benchmarks.studies import new_study, snakemake
from benchmarks.workflow import timed
from episodica.paths import bundled

MANY = 5000


def gigabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e9


def whole_archive() -> Iterator[Row]:
    study = new_study("archive")
    sheet = pd.read_csv(bundled("config/archive.csv")).drop(columns=["url", "sha256"])
    (study / "data/text").symlink_to(SHARED_DATA / "fwp/text")
    sheet.to_csv(study / "data/sheet.csv", index=False)
    command = ("study", "--configfile", "config/archive.yaml", "--config", "transcripts=data/sheet.csv")
    used, total = with_total_memory(lambda: snakemake(study, *command))
    size = gigabytes(study / "cache")
    yield Row(
        f"`study` on {(sheet.use != 'none').sum()} texts",
        f"{used}; {total:,.0f} MB in all processes; {size:.2f} GB of cache",
        target="under 1,500 s, 4 GB and 2 GB",
        met=used.seconds < 1500 and total < 4000 and size < 2,
    )
    text = (study / "data" / sheet.file[0]).read_text(encoding="utf-8")
    (study / "data/edited.txt").write_text(text + '\n\n"And that is all that I know."\n', encoding="utf-8")
    sheet.loc[0, "file"] = "edited.txt"
    sheet.to_csv(study / "data/sheet.csv", index=False)
    yield timed("The same after one transcript is edited", snakemake(study, *command), 60)


def write_many(study: Path, count: int) -> None:
    rng, speech = np.random.default_rng(0), bundled("data/everyday/sentences.txt").read_text().splitlines()
    for number in range(count):
        folder = study / "data/many" / ("coast", "inland")[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(
            f"Q: And then?\nA: I said {number} times: {rng.choice(speech)}\n"
        )


def many_transcripts() -> Iterator[Row]:
    write_many(study := new_study("many"), MANY)
    command = ("study", "--config", "transcripts=data/many")
    used = snakemake(study, *command)
    each = used.seconds / MANY
    yield Row(f"`study` on {MANY:,} transcripts", f"{used}: {each:.3f} s each", "", "under 0.1 s", each < 0.1)
    yield timed("A run of them with nothing to do", min(snakemake(study, *command) for _ in range(2)), 8)
    dry = min(snakemake(study, "--dry-run", *command, "run=other") for _ in range(2))
    yield timed("A dry run of them with everything to do", dry, 8)


def measure() -> Iterator[Row]:
    if (SHARED_DATA / "fwp").is_dir():
        yield from whole_archive()
    yield from many_transcripts()
