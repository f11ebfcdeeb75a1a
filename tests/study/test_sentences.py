import pandas as pd
import pytest

from episodica.corpus.sheet import list_transcripts
from episodica.errors import InputError
from episodica.experiments.study.settings import narrator_rows
from episodica.memory import Design
from episodica.memory.sentences import count_uses, dialect_share, split_sentences


def test_sentences_run_across_lines_and_pages_and_past_abbreviations():
    text = ["I saw Mr. J. Lee of the W.P.A. and he", 'said "Go." So did I. Why?']
    sentences = split_sentences(pd.DataFrame({"page": [1, 2], "text": text}))
    assert sentences.text.tolist() == [
        'I saw Mr. J. Lee of the W.P.A. and he said "Go."',
        "So did I.",
        "Why?",
    ]
    assert sentences.page.tolist() == [1, 2, 2]


def test_speech_with_no_full_stop_is_cut_evenly_and_loses_nothing():
    assert split_sentences(pd.DataFrame({"page": [1], "text": ["so " * 130]})).words.tolist() == [43, 43, 44]


def test_phrases_are_found_however_they_are_joined():
    texts = ["an AFRICAN american vice-president", "I’m Imogen", "vice presidents"]
    assert count_uses(["African-American", "vice president", "I"], texts).tolist() == [2, 1, 0]


def test_dialect_counts_spellings_and_not_names_or_contractions():
    assert dialect_share(["Then Zebulon didn't mend the mule's harness."]) == 0
    assert dialect_share(["Well dat wuz de house"]) == 0.75


@pytest.fixture
def covariates(tmp_path):
    def read(*cells, names=("Age",), narrators="abc"):
        rows = [
            f"{n}.txt;coast;{who};{cell}" for n, (who, cell) in enumerate(zip(narrators, cells, strict=True))
        ]
        (tmp_path / "sheet.csv").write_text("\n".join(["file;group;narrator;AGE", *rows]))
        found = narrator_rows(list_transcripts(tmp_path / "sheet.csv"), Design(covariates=list(names)))
        return [row["age"] for row in found]

    return read


def test_covariates_are_numbers_or_categories_as_people_type_them(covariates):
    assert covariates("31", "40,5", "52.0") == [31, 40.5, 52]
    assert covariates("Old", "young", "old ") == ["old", "young", "old"]
    assert covariates("31", "", "52", narrators="aab") == [31, 52]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["31", "NA", ""], {}, "gives no age for b, c"),
        (["31", "about 40", "52"], {}, "that of b is 'about 40'"),
        (["31", "1,200", "52"], {}, "that of b is '1,200'"),
        (["31", "32", "52"], {"narrators": "aab"}, "more than one age"),
        (["31", "32", "52"], {"names": ["site"]}, "at hand are age, dialect"),
    ],
)
def test_a_covariate_that_could_be_misread_is_refused(covariates, cells, options, message):
    with pytest.raises(InputError, match=message):
        covariates(*cells, **options)
