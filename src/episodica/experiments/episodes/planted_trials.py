"""The stage `planted_trials`, which measures the power of the comparison between groups.

A trial plants pleasant phrases before some of one group's self words, and sees whether the comparison finds
them. Every trial draws its own groups, so no result here depends on the real comparison.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.encodings import Encoder, Encodings
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.episodes.settings import PowerSettings
from episodica.memory.building import build_lexicon, excerpts, folded_words, sum_into
from episodica.memory.comparison import adjusted_selves, association, compare_groups, labels_and_pairs
from episodica.memory.design import Design, Narrator
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.trained import load_model
from episodica.runtime import progress
from episodica.stats import CONFIDENCE, proportion_interval, relabellings, shuffled

_PHASES = ("choosing", "scoring")
_COLUMNS = [
    "phase",
    "level",
    "planted",
    "trials",
    "rate",
    "low",
    "high",
    "unadjusted_rate",
    "shift",
    "effect_size",
]


class SelfWordSums(NamedTuple):
    """One narrator's self words, with a row for each self word in each line.

    Attributes
    ----------
    line : ndarray, shape (rows,)
        The row's line.
    word : ndarray, shape (self words, rows)
        1 for the row's word, and otherwise 0.
    uses : ndarray, shape (rows,)
        How often the line has that word.
    plain, planted : Sequence[ndarray]
        For each level, the (rows, width) sum over those uses, without and with a planted phrase.
    """

    line: np.ndarray
    word: np.ndarray
    uses: np.ndarray
    plain: Sequence[np.ndarray]
    planted: Sequence[np.ndarray]

    def sums(self, level: int, lines: Sequence[int] | np.ndarray = ()) -> np.ndarray:
        """Sum each self word's vectors, (self words, width), with phrases planted in the given lines."""
        rows = np.isin(self.line, lines)
        return (self.word * ~rows) @ self.plain[level] + self.word[:, rows] @ self.planted[level][rows]


def plant(lines: Sequence[str], design: Design, plants: Sequence[str], rng: np.random.Generator) -> list[str]:
    """Return the lines with one of the phrases put before each self word."""
    self_word = re.compile(rf"\b(?:{'|'.join(design.self_words)})\b", re.IGNORECASE)
    return [self_word.sub(lambda found: f"{rng.choice(plants)} {found[0]}", line) for line in lines]


def sum_self_words(
    model: RoleFormer,
    encoder: Encoder,
    texts: Sequence[Encodings],
    design: Design,
    plants: Sequence[str],
    rng: np.random.Generator,
) -> SelfWordSums:
    """Sum a narrator's self words, both as spoken and with a phrase planted before each.

    Parameters
    ----------
    model : RoleFormer
        The role-former.
    encoder : Encoder
        Encodes the planted lines. Only lines that hold a self word are encoded again.
    texts : Sequence[Encodings]
        The encodings of the narrator's transcripts.
    design : Design
        The study's targets, attributes and groups.
    plants : Sequence[str]
        The phrases to plant.
    rng : Generator
        Chooses among the phrases.

    Returns
    -------
    SelfWordSums
        The sums.
    """
    forms = pd.Index(design.self_forms)
    plain = [
        text.only(np.isin(text.lines.index, text.line[np.isin(folded_words(text), forms)])) for text in texts
    ]
    planted = [encoder.encode(plant(text.lines.text.tolist(), design, plants, rng)) for text in plain]
    spoken = _places(plain, forms)
    places, uses = np.unique(spoken[spoken >= 0], return_counts=True)
    before, after = (
        sum_into(pd.Index(places).get_indexer(_places(version, forms)), len(places), model, version)
        for version in (plain, planted)
    )
    line, word = np.divmod(places, len(forms))
    return SelfWordSums(line, np.eye(len(forms), dtype=np.float32)[:, word], uses, before, after)


def _places(texts: Sequence[Encodings], forms: pd.Index) -> np.ndarray:
    """Number each self word by its word and line, with -1 for any other word: (words,)."""
    firsts = np.cumsum([0, *(len(text.lines) for text in texts)])
    line = np.concatenate([text.line + first for text, first in zip(texts, firsts, strict=False)])
    word = forms.get_indexer(np.concatenate([folded_words(text) for text in texts]))
    return np.where(word < 0, -1, line * len(forms) + word)


def power_table(
    narrators: Sequence[SelfWordSums],
    labels: np.ndarray,
    pairs: np.ndarray,
    attributes: Sequence[np.ndarray],
    settings: PowerSettings,
    seed: int,
) -> pd.DataFrame:
    """Measure how often each level finds the planted phrases, and how often a difference without them.

    Parameters
    ----------
    narrators : Sequence[SelfWordSums]
        Each narrator's self words.
    labels, pairs : ndarray, shape (narrators,)
        The real groups and pairs. Only the number of each group in each pair is used.
    attributes : Sequence[ndarray]
        The (2, width) attributes at each level.
    settings : PowerSettings
        The phrases, their share, and the number of trials.
    seed : int
        The run's seed.

    Returns
    -------
    DataFrame
        A row for each phase, level and kind of trial. `shift` is what planting adds to the difference, and
        `effect_size` is that over the SD of the narrators' associations. `chosen` marks the level that found
        it most often in the first phase, or of those the one with the largest effect.
    """
    trials = _Trials(narrators, pairs, attributes, settings, np.random.default_rng([seed, *b"power"]))
    rows = []
    for phase, planted in product(_PHASES, (True, False)):
        groupings = shuffled(_blinded(labels, pairs), pairs, settings.trials, trials.rng)
        outcomes = np.array([list(trials.run(first, planted)) for first in groupings])
        for level, (found, unadjusted, shifts) in enumerate(outcomes.transpose(1, 2, 0)):
            rate, shift = proportion_interval(int(found.sum()), len(found)), shifts.mean()
            size = shift / trials.spread(level)
            rows.append((phase, level, planted, len(found), *rate, unadjusted.mean(), shift, size))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    ranked = table.query("phase == 'choosing' and planted and level > 0").sort_values(["rate", "effect_size"])
    return table.assign(chosen=table.level == ranked.level.iloc[-1])


def _blinded(labels: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Sort the labels within each pair, so that they no longer say who is in which group."""
    blind = np.empty_like(labels)
    blind[np.argsort(pairs, kind="stable")] = labels[np.lexsort((labels, pairs))]
    return blind


class _Trials:
    def __init__(
        self,
        narrators: Sequence[SelfWordSums],
        pairs: np.ndarray,
        attributes: Sequence[np.ndarray],
        settings: PowerSettings,
        rng: np.random.Generator,
    ) -> None:
        self.narrators, self.pairs, self.attributes = narrators, pairs, attributes
        self.settings, self.rng = settings, rng
        self.uses = np.stack([narrator.word @ narrator.uses for narrator in narrators])
        self.plain = [np.stack([n.sums(level) for n in narrators]) for level in range(len(attributes))]
        self.selves = [adjusted_selves(sums, self.uses) for sums in self.plain]

    def spread(self, level: int) -> float:
        return association(self.selves[level][self.uses.any(axis=1)], self.attributes[level]).std(ddof=1)

    def run(self, first: np.ndarray, planted: bool) -> Iterator[tuple[bool, bool, float]]:
        """Yield for each level whether a difference is found, the same without adjustment, and the shift."""
        lines = {row: self._share_of(self.narrators[row]) for row in np.flatnonzero(first & planted).tolist()}
        labellings = relabellings(first, self.pairs, self.settings.permutations, self.rng)
        for level, attributes in enumerate(self.attributes):
            sums = self.plain[level].copy()
            for row, chosen in lines.items():
                sums[row] = self.narrators[row].sums(level, chosen)
            adjusted, unadjusted, before = (
                compare_groups(selves, attributes, labellings)
                for selves in (adjusted_selves(sums, self.uses), sums.sum(axis=1), self.selves[level])
            )
            found = [
                test.p <= 1 - CONFIDENCE and (not planted or test.difference.low > 0)
                for test in (adjusted, unadjusted)
            ]
            yield found[0], found[1], adjusted.difference.estimate - before.difference.estimate

    def _share_of(self, narrator: SelfWordSums) -> np.ndarray:
        """Choose random lines that hold, as nearly as they can, the planted share of the self words."""
        uses = np.bincount(narrator.line, narrator.uses)
        order = self.rng.permutation(len(uses))
        return order[uses[order].cumsum() - uses[order] / 2 < self.settings.share * uses.sum()]


def run(
    model: Path,
    encodings: list[Path],
    pages: list[str],
    narrators: list[Narrator],
    design: Design,
    settings: PowerSettings,
    seed: int,
    encoder: EncoderSettings,
    encoder_folder: Path | None,
    output: Path,
) -> None:
    """Store the table `power`.

    Parameters
    ----------
    model : Path
        The artifact of the `balanced` role-former.
    encodings : list[Path]
        The transcripts' artifacts of encodings.
    pages : list[str]
        The sheet's `pages` for each.
    narrators : list[Narrator]
        The narrator of each transcript.
    design : Design
        The study's targets, attributes and groups.
    settings : PowerSettings
        The phrases, their share, and the number of trials.
    seed : int
        The run's seed.
    encoder : EncoderSettings
        The encoder's settings, as `resolve_encoder` gives them.
    encoder_folder : Path or None
        The encoder's folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    trained, loaded = load_model(model), Encoder(encoder, encoder_folder)
    rng = np.random.default_rng([seed, *b"plants"])
    speech = progress(
        excerpts(narrators, encodings, pages), "Planting", total=len(set(narrators)), unit="narrator"
    )
    lines = {
        narrator: sum_self_words(trained, loaded, texts, design, settings.plants, rng)
        for narrator, texts in speech
    }
    lexicon = build_lexicon(trained, loaded.encode(design.words))
    attributes = [lexicon.attributes(design, level) for level in range(len(lexicon.levels))]
    labels, pairs = labels_and_pairs(pd.DataFrame(list(lines)), design.groups[0].name)
    table = power_table(list(lines.values()), labels, pairs, attributes, settings, seed)
    artifacts.write(output, tables={"power": table})
