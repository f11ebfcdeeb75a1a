"""The stage `relations`, which gives each word of one transcript its head and role."""

from functools import lru_cache
from pathlib import Path

from episodica import artifacts
from episodica.encoder.settings import EncoderSettings
from episodica.memory.clauses import find_clauses
from episodica.memory.sentences import split_sentences
from episodica.roleformer.relational import settings
from episodica.roleformer.relational.model import Relational, read_model


@lru_cache(1)  # one job serves many transcripts
def _model(relational: Path, encoder_folder: Path | None) -> Relational:
    stored = artifacts.read(relational, settings.FORMAT)
    return read_model(stored, EncoderSettings(**stored.metadata["encoder"]), encoder_folder)


def run(lines: Path, relational: Path, encoder_folder: Path | None, output: Path) -> None:
    """Store a transcript's words and clauses. Its sentences are those of the stage `sentences`.

    Parameters
    ----------
    lines, relational : Path
        The artifacts of those stages.
    encoder_folder : Path or None
        The encoder's folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    model = _model(relational, encoder_folder)
    words = model.read(split_sentences(artifacts.read(lines, None).table("lines")).text.tolist())
    artifacts.write(output, tables={"words": words, "clauses": find_clauses(words)})
