"""Times are on one thread, with an untrained `paper` model of the paper's sizes, and random encodings of
170 lines a narrator whose words follow Zipf's law.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, seconds, usage
from episodica.encoder.backend import reproducibly
from episodica.encoder.encodings import Encodings
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.episodes import associations, episodes
from episodica.experiments.episodes.probes import probe_lines
from episodica.experiments.episodes.settings import MemorySettings
from episodica.memory import Design, Narrator, build_memory
from episodica.report.published import papers_design
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.representation import represent
from episodica.roleformer.settings import RoleFormerSettings
from episodica.roleformer.trained import save_model
from episodica.vsa import hrr

WIDTH, WORDS_A_LINE, LINES_A_NARRATOR = 768, 18, 170
DESIGN, SETTINGS = Design(), MemorySettings()


def encodings(lines: pd.DataFrame) -> Encodings:
    split = lines.text.str.split()
    words, lengths = split.explode().to_numpy(object), split.map(len).to_numpy()
    vectors = np.random.default_rng(0).standard_normal((len(words), WIDTH), np.float32).astype(np.float16)
    return Encodings(words, vectors, np.r_[0, lengths.cumsum()], np.arange(len(lines)).repeat(lengths), lines)


def speech() -> Encodings:
    ranks = np.random.default_rng(0).zipf(1.3, (LINES_A_NARRATOR, WORDS_A_LINE))
    lines = [" ".join(line) for line in np.where(ranks == 3, "I", ranks.astype(str))]
    return encodings(pd.DataFrame({"text": lines, "page": 1}))


def probes() -> Encodings:
    vocabulary = [a + b + c for a in "bdgkpt" for b in "aeiou" for c in "bdfgklmnpsvz"]
    words = [*DESIGN.words, *papers_design().words]
    return encodings(probe_lines(words, ["Linda is 31"] * 6, vocabulary, SETTINGS.random_words, 0))


def untrained() -> RoleFormer:
    return RoleFormer(RoleFormerSettings().recipe("paper"), WIDTH)


def literal_multi(model: RoleFormer, text: Encodings) -> None:
    """Eq. 1 as printed: each use of each word is bound at each level."""
    levels, (slots, words) = represent(model, text).levels, pd.factorize(text.words)
    for draw in range(SETTINGS.symbol_draws):
        symbols = hrr.random(len(words) + 1, levels.shape[-1], rng=draw, dtype=np.float32)
        for level, roles in enumerate(levels, 1):
            hrr.bundle(hrr.bind(hrr.bind(roles, symbols[slots]), hrr.power(symbols[-1], level)))


def building() -> Row:
    model, text, alone = untrained(), speech(), encodings(pd.DataFrame({"text": DESIGN.words}))
    spoken, draws = [(Narrator("Ann", "coast"), [text])], SETTINGS.symbol_draws
    ours = seconds(lambda: build_memory(model, spoken, alone, DESIGN, draws))
    literal = seconds(lambda: literal_multi(model, text), 1)
    beside = f"Eq. 1 word by word: {literal:.2f} s ({literal / ours:.0f} times)"
    return Row(
        f"A narrator's episode from Python, under {draws} draws of the symbols", f"{ours:.2f} s", beside
    )


def run_stages(count: int, folder: Path) -> None:
    narrators = [Narrator(str(n), DESIGN.groups[n % 2].name, str(n // 2)) for n in range(count)]
    inputs, memory = [folder / "model", folder / "probes"], folder / "memory"
    episodes.run(
        *inputs,
        [folder / "speech"] * count,
        [""] * count,
        narrators,
        [],
        DESIGN,
        SETTINGS.symbol_draws,
        0,
        memory,
    )
    associations.run([memory], [], SETTINGS.comparison.random_draws, 0, folder / "tables")


def scaling() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        save_model(Path(folder, "model"), untrained(), EncoderSettings())
        probes().save(Path(folder, "probes"))
        speech().save(Path(folder, "speech"))
        command = [sys.executable, "-m", "benchmarks.episodes", folder]
        small, large = (usage([*command, str(n)], cwd=Path(__file__).parents[1]) for n in (32, 320))
    yield Row(
        "The workflow's stages for one variant, with every control: 32 narrators, 5,440 lines", str(small)
    )
    ratio = large.seconds / small.seconds
    met = ratio <= 12 and large.megabytes < 4000
    yield Row(
        "Ten times the narrators and lines", f"{large}: {ratio:.1f} times", target="12 times, 4 GB", met=met
    )


def measure() -> Iterator[Row]:
    with threadpool_limits(1), reproducibly(1):
        row = building()
    yield row
    yield from scaling()


if __name__ == "__main__":
    with threadpool_limits(1), reproducibly(1):
        run_stages(int(sys.argv[2]), Path(sys.argv[1]))
