"""Times are on one thread, with an untrained `balanced` model of the paper's sizes, and random encodings of
170 lines a narrator whose words follow Zipf's law. False alarms are counted on simulated narrators who say
very different amounts. Power is read from the study that the `fwp` benchmark leaves.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import permutation_test
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, seconds, usage
from benchmarks.studies import STUDIES
from episodica.encoder.backend import torch_threads
from episodica.encoder.encodings import Encodings
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.episodes import associations, episodes
from episodica.experiments.episodes.probes import probe_lines
from episodica.experiments.episodes.settings import MemorySettings
from episodica.memory import Design, Narrator, association, build_memory
from episodica.memory.comparison import compare_groups
from episodica.report.published import papers_design
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.representation import represent
from episodica.roleformer.settings import RoleFormerSettings
from episodica.roleformer.trained import save_model
from episodica.stats import CONFIDENCE, proportion_interval, relabellings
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
    return RoleFormer(RoleFormerSettings().recipe("balanced"), WIDTH)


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


def testing() -> Row:
    rng = np.random.default_rng(0)
    selves, attributes, labels = rng.normal(1, 1, (32, 1024)), rng.normal(size=(2, 1024)), np.arange(32) < 16

    def ours() -> None:
        compare_groups(selves, attributes, relabellings(labels, np.arange(32) % 16, 10_000, rng))

    def statistic(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
        members = np.eye(32)[np.stack([first, second]).astype(int)].sum(axis=-2)
        return np.subtract(*association(members @ selves, attributes))

    def scipy() -> None:
        rows = np.arange(32).reshape(2, 16)
        permutation_test(rows, statistic, permutation_type="samples", n_resamples=10_000, batch=200, rng=0)

    mine, peer = seconds(ours), seconds(scipy)
    beside = f"scipy.stats.permutation_test, with no interval: {peer:.3f} s ({peer / mine:.0f} times)"
    return Row("16 pairs, 10,000 permutations and the interval", f"{mine:.3f} s", beside)


def false_alarms(each: int, paired: bool, trials: int = 2000) -> Row:
    rng, labels = np.random.default_rng(0), np.arange(2 * each) < each
    pairs = np.arange(2 * each) % each * paired
    selves = rng.integers(20, 200, (trials, 2 * each, 1)) * rng.normal(1, 0.3, (trials, 2 * each, 16))
    tests = (compare_groups(some, np.eye(2, 16), relabellings(labels, pairs, 1000, rng)) for some in selves)
    alarms = sum(test.p <= 1 - CONFIDENCE for test in tests)
    rate, low, high = proportion_interval(alarms, trials)
    what = f"False alarms in {trials:,} simulations of {each} {'pairs' if paired else 'narrators a group'}"
    return Row(what, f"{rate:.1%} ({low:.1%} to {high:.1%})", target="about 5%", met=low <= 0.05 <= high)


def power() -> Iterator[Row]:
    file = STUDIES / "fwp/results/fwp/tables/power.csv"
    if not file.exists():
        yield Row("Power on `fwp`", "not measured: run the `fwp` benchmark first")
        return
    table = pd.read_csv(file).set_index(["phase", "planted", "level"]).sort_index()
    level = SETTINGS.primary_level
    choosing, found, alarms = (
        table.loc[key] for key in [("choosing", True), ("scoring", True), ("scoring", False)]
    )
    yield Row(
        "Power on `fwp` in the trials that choose the level",
        ", ".join(f"level {row.Index}: {row.rate:.0%}" for row in choosing[1:].itertuples()),
        f"raw encodings: {choosing.rate[0]:.0%}",
        "the default level is the best",
        choosing.chosen[level],
    )
    share = "{0.rate:.0%} of {0.trials} ({0.low:.0%} to {0.high:.0%})".format
    yield Row(
        f"Power at level {level}, on fresh trials",
        f"{share(found.loc[level])}; effect size {found.effect_size[level]:.2f}",
        f"unadjusted selves: {found.unadjusted_rate[level]:.0%}; raw encodings: {found.rate[0]:.0%}",
        "at least 80%",
        found.rate[level] >= 0.8,
    )
    met = alarms.low[level] <= 0.05 <= alarms.high[level]
    yield Row(f"False alarms at level {level}", share(alarms.loc[level]), target="about 5%", met=met)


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
    associations.run([memory], SETTINGS.comparison, SETTINGS.primary_level, 0, folder / "tables")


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
    yield from power()
    with threadpool_limits(1), torch_threads(1):
        rows = [false_alarms(5, paired=False), false_alarms(16, paired=True), building(), testing()]
    yield from rows
    yield from scaling()


if __name__ == "__main__":
    with threadpool_limits(1), torch_threads(1):
        run_stages(int(sys.argv[2]), Path(sys.argv[1]))
