"""The stage `vocabulary`, which encodes the fixed words and speech that all meanings are measured from."""

from pathlib import Path

from episodica.encoder.meanings import Meanings, write_meanings
from episodica.encoder.settings import EncoderSettings


def run(meanings: EncoderSettings, meanings_folder: Path | None, output: Path) -> None:
    """Store what `Meanings.of_run` reads.

    Parameters
    ----------
    meanings : EncoderSettings
        The encoder of meanings, as `resolve_encoder` gives it.
    meanings_folder : Path or None
        Its folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    write_meanings(output, Meanings.build(meanings, meanings_folder))
