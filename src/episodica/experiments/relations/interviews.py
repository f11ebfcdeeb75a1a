"""The stage `interviews`, which gathers the transcripts' passages and relations for the memory."""

from collections.abc import Mapping
from pathlib import Path

from episodica import artifacts
from episodica.experiments.study.excerpts import read_sentences
from episodica.experiments.study.sentences import meanings_for_many
from episodica.memory.gathering import Reading, gather_interviews
from episodica.memory.interviews import FORMAT, stored_form
from episodica.roleformer.relational.settings import Language


def _reading(sentences: Path, relations: Path, row: Mapping[str, str]) -> Reading:
    """Read the pages of one transcript that the sheet picks."""
    said, vectors, chosen = read_sentences(sentences, row)
    source, stored = {name: row[name] for name in ("narrator", "group", "file")}, artifacts.read(relations)
    return Reading(source, said, vectors, stored.table("words"), stored.table("clauses")).only(chosen)


def run(
    sentences: list[Path],
    relations: list[Path],
    vocabulary: Path,
    sheet: list[dict[str, str]],
    self_words: list[str],
    language: Language,
    meanings_folder: Path | None,
    output: Path,
) -> None:
    """Store the interviews, in an order that owes nothing to the sheet's.

    Parameters
    ----------
    sentences, relations : list[Path]
        Each transcript's artifacts of those stages.
    vocabulary : Path
        The artifact of that stage.
    sheet : list[dict[str, str]]
        What the sheet says of each transcript.
    self_words : list[str]
        The words that stand for the narrator.
    language : Language
        How words are spelt.
    meanings_folder : Path or None
        The encoder's folder, if it is not from the hub.
    output : Path
        Where to write the artifact.
    """
    files = sorted(
        zip(sentences, relations, sheet, strict=True), key=lambda f: (f[2]["narrator"], f[2]["file"])
    )
    readings = (reading for each in files if len((reading := _reading(*each)).sentences))
    interviews = gather_interviews(
        readings, self_words, language, meanings_for_many(vocabulary, meanings_folder)
    )
    artifacts.write(output, FORMAT, **stored_form(interviews))
