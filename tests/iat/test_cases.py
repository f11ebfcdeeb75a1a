"""Fictional exports of the same three people's trials, in shapes that are easy to misread."""

import io
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from episodica.cli import app
from episodica.errors import InputError
from episodica.iat import read_trials

CASES = Path(__file__).parent / "cases"
D1, D4 = [1.0856, 0.9239, 1.1062], [0.9869, 0.8434, 0.9232]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("plain.csv", D4),
        ("iatgen-two-renamed.csv --test 1", D1),
        ("iatgen-two-renamed.csv --test 2", [-0.7779, -1.0402, -0.9183]),
        ("iatscores.csv --congruent pair1 --algorithm D1", D1),
        ("minno", D1),
        ("minno/p1.csv", D1[:1]),
        ("psychopy-routines", D4),
    ],
)
def test_the_command_gives_the_right_scores(arguments, expected):
    name, *options = arguments.split()
    result = CliRunner().invoke(app, ["iat", "score", str(CASES / name), *options], catch_exceptions=False)
    scores = pd.read_csv(io.StringIO(result.stdout))
    assert list(scores["participant"]) == ["p1", "p2", "p3"][: len(expected)]
    assert list(scores["d"]) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("iatgen-two-renamed.csv", "more than one test .* Choose among '1', '2' with --test"),
        ("misspelt-pairing.csv", "'congurent' in rows 16-17, 21-22, 26-27, 31-32"),
    ],
)
def test_what_cannot_be_scored_as_it_is_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        read_trials(CASES / name)
