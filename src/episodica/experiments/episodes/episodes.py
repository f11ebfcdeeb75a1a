"""The stage `episodes`, which builds each narrator's episode and measures what needs the model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from episodica.encoder.encodings import Encodings
from episodica.errors import InputError
from episodica.experiments.episodes.conjunction import conjunction_table
from episodica.memory.building import build_memory, excerpts, folded_words, sum_words
from episodica.memory.design import ATTRIBUTE_NAMES, Design, Narrator, fold_case
from episodica.memory.episode import Episode
from episodica.memory.episodic import Memory
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.trained import load_model
from episodica.stats import prediction_interval
from episodica.vsa import hrr

_FIDELITY_COLUMNS = [
    "variant",
    "episode",
    "group",
    "words",
    "level",
    "target",
    "uses",
    "fidelity",
    "low",
    "high",
]


def _episode_table(memory: Memory, fictional: Sequence[str]) -> pd.DataFrame:
    """Describe each narrator's episode, or raise an InputError if a group uses no self word."""
    design = memory.design
    table = memory.narrators.assign(
        target=memory.narrators.group.map(design.own_target),
        congruent_target=design.congruent,
        incongruent_target=design.targets[1 - design.place(design.congruent)].name,
        words=[episode.words for episode in memory.episodes],
        self_uses=[episode.self_uses for episode in memory.episodes],
        fictional=memory.narrators.narrator.isin(fictional),
    )
    for group, uses in table.groupby("group").self_uses.sum().items():
        if not uses:
            raise InputError(
                f"No narrator of the group {group} says any of {', '.join(design.self_words)}, so it has no "
                "self. Put the words by which they speak of themselves in design.self_words."
            )
    return table


def _word_count_table(design: Design, counts: Mapping[str, Mapping[str, int]]) -> pd.DataFrame:
    """Count each group's uses of each word of the design. `counts` is by group, and then by word."""
    lists = [
        ("pleasant", design.pleasant),
        ("unpleasant", design.unpleasant),
        ("attribute name", ATTRIBUTE_NAMES),
        *((f"target {target.name}", target.words) for target in design.targets),
        ("self", design.self_words),
    ]
    rows = [
        (kind, word, group.name, counts[group.name].get(fold_case(word), 0))
        for kind, words in lists
        for word in words
        for group in design.groups
    ]
    return pd.DataFrame(rows, columns=["list", "word", "group", "uses"])


def _fidelity_table(memory: Memory, short: Mapping[str, Sequence[Episode]]) -> pd.DataFrame:
    """Measure fidelity, the cosine of a holographic read-out to the exact one, over draws of symbols."""
    episodes = [
        *(("opening", group, episode) for group in short for episode in short[group]),
        *(("narrator", *each) for each in zip(memory.narrators.group, memory.episodes, strict=True)),
        *(("group", group.name, memory.episode(group.name)) for group in memory.design.groups),
    ]
    rows = [
        (memory.variant, kind, group, episode.words, level, *row)
        for kind, group, episode in episodes
        for level in memory.levels[1:]
        for row in _fidelities(episode, level)
    ]
    return pd.DataFrame(rows, columns=_FIDELITY_COLUMNS)


def _fidelities(episode: Episode, level: int) -> Iterator[tuple]:
    cosines = hrr.similarity(episode.holographic(level), episode.exact(level))
    for place, uses in enumerate(episode.target_uses()):
        if uses:
            spread = np.clip(prediction_interval(cosines[:, place]), -1, 1)
            yield "own" if place == episode.own else "other", uses, *spread


def _opening_episodes(model: RoleFormer, text: Encodings, memory: Memory, group: str) -> list[Episode]:
    """Make episodes of a text's first 1, 2, 4 and so on lines, up to half of it."""
    lines, symbols = np.arange(len(text.lines)), memory.episodes[0].symbols
    return [
        Episode.of(sum_words(model, [text.only(lines < 2**doublings)]), memory.design, group, symbols)
        for doublings in range((len(lines) // 2).bit_length())
    ]


def run(
    model: Path,
    probes: Path,
    encodings: list[Path],
    pages: list[str],
    narrators: list[Narrator],
    fictional: list[str],
    design: Design,
    draws: int,
    seed: int,
    output: Path,
) -> None:
    """Store one variant's memory, its untrained control, and the tables of fidelity and the conjunction test.

    Parameters
    ----------
    model, probes : Path
        The artifacts of the role-former and of the probe texts.
    encodings : list[Path]
        The transcripts' artifacts of encodings.
    pages : list[str]
        The sheet's `pages` for each.
    narrators : list[Narrator]
        The narrator of each transcript.
    fictional : list[str]
        The narrators who are invented.
    design : Design
        The study's targets, attributes and groups.
    draws : int
        The number of independent draws of the symbols.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    trained, probed = load_model(model), Encodings.load(probes)
    alone = probed.only(probed.lines.kind.isin(["word", "random"]))
    memory = build_memory(trained, excerpts(narrators, encodings, pages), alone, design, draws, seed)
    untrained = build_memory(
        trained.untrained(), excerpts(narrators, encodings, pages), alone, design, 1, seed
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    short = {}
    for narrator, texts in excerpts(narrators, encodings, pages):
        if narrator.group not in short:
            short[narrator.group] = _opening_episodes(trained, texts[0], memory, narrator.group)
        counts[narrator.group].update(word for text in texts for word in folded_words(text))
    tables = {
        "speakers": _episode_table(memory, fictional),
        "uses": _word_count_table(design, counts),
        "random_words": probed.lines[probed.lines.kind == "random"],
        "fidelity": _fidelity_table(memory, short),
        "conjunction": conjunction_table(trained, probed, memory.lexicon, seed),
    }
    memory.save(output, untrained, tables)
