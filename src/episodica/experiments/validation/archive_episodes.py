"""The stage `archive_episodes`, which sums some narrators' self words in the encoder and the role-formers."""

from pathlib import Path

import numpy as np
import pandas as pd

from episodica import artifacts
from episodica.encoder.encodings import Encoder
from episodica.encoder.settings import EncoderSettings
from episodica.experiments.validation.archive import SELF_WORDS, shard_of
from episodica.memory.building import folded_words, sum_into
from episodica.memory.design import fold_case
from episodica.memory.sentences import count_uses
from episodica.roleformer.model import RoleFormer
from episodica.roleformer.trained import load_model

KNOWN_GROUPS = "for_reporting and race == 'White'"
RAW = "raw encodings"


def by_measure(levels: dict[RoleFormer, list[np.ndarray]], level: int) -> dict[str, np.ndarray]:
    """Pick each variant's vectors at a level, and the raw encodings, which `balanced` has at unit length."""
    variants: dict[str, list[np.ndarray]] = {model.recipe.variant: each for model, each in levels.items()}
    return {RAW: variants["balanced"][0]} | {name: each[level] for name, each in variants.items()}


def run(
    archive: Path,
    models: list[Path],
    share: int,
    level: int,
    encoder: EncoderSettings,
    encoder_folder: Path | None,
    output: Path,
) -> None:
    """Store the sum over each self word's uses, for one job's share of the narrators of the known groups.

    Parameters
    ----------
    archive : Path
        The artifact of that stage.
    models : list[Path]
        Each variant's artifact of the role-former.
    share : int
        Which share.
    level : int
        The level at which the role-formers are read.
    encoder : EncoderSettings
        The encoder's settings, as `resolve_encoder` gives them.
    encoder_folder : Path or None
        The encoder's folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    loaded, trained = Encoder(encoder, encoder_folder), list(map(load_model, models))
    forms, said = pd.Index(map(fold_case, SELF_WORDS)), {}
    for name, lines in shard_of(archive, share, KNOWN_GROUPS):
        if about_self := lines.text[count_uses(SELF_WORDS, lines.text) > 0].tolist():
            text = loaded.encode(about_self)
            slots = forms.get_indexer(folded_words(text))
            sums = by_measure({model: sum_into(slots, len(forms), model, [text]) for model in trained}, level)
            said[name] = sums | {"uses": np.bincount(slots[slots >= 0], minlength=len(forms))}
    arrays = {name: np.stack(column.tolist()) for name, column in pd.DataFrame(said.values()).items()}
    artifacts.write(output, arrays=arrays, tables={"narrators": pd.DataFrame({"id": list(said)})})
