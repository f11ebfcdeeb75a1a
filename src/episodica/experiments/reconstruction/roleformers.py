"""The stage `roleformers`, which trains one role-former."""

from pathlib import Path

from episodica.corpus.clean.lines import read_lines
from episodica.encoder.encodings import Encodings
from episodica.encoder.settings import EncoderSettings
from episodica.roleformer.settings import Recipe
from episodica.roleformer.splits import split_lines
from episodica.roleformer.trained import save_model
from episodica.roleformer.training import train


def run(
    lines: list[Path],
    sheet: list[dict[str, str]],
    encodings: list[Path],
    narrators: list[str],
    held_out: int,
    recipe: Recipe,
    encoder: EncoderSettings,
    seed: int,
    output: Path,
) -> None:
    """Train a role-former, and store it with its training history.

    Parameters
    ----------
    lines : list[Path]
        The training transcripts' artifacts of lines.
    sheet : list[dict[str, str]]
        What the sheet says of each, by which an error names it.
    encodings : list[Path]
        The training transcripts' artifacts of encodings.
    narrators : list[str]
        The narrator of each transcript.
    held_out : int
        How many narrators are kept out of training.
    recipe : Recipe
        The variant, its sizes and its training settings.
    encoder : EncoderSettings
        The encoder's settings, as `resolve_encoder` gives them.
    seed : int
        The run's seed.
    output : Path
        Where to write the artifact.
    """
    read_lines(*lines, sheet=sheet)  # names any transcript that gave no speech
    splits = split_lines(list(map(Encodings.load, encodings)), narrators, held_out=held_out, seed=seed)
    model, history = train(recipe, splits, seed)
    save_model(output, model, encoder, {"history": history})
