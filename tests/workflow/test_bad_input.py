"""Bad input stops a run as early as can be known, with one message that names the cause and the mend."""

import shutil

import pytest

from tests.workflow.driver import CHECKOUT, new_study


@pytest.fixture
def study(tmp_path):
    study = new_study(tmp_path)
    for name in ("coast/ivo-brannock.txt", "inland/odile-farrow.pdf"):
        (study.folder / "data" / name).parent.mkdir()
        shutil.copy(CHECKOUT / "data/sample" / name, study.folder / "data" / name)
    return study


def refusal(study, *settings):
    output = study.snakemake("--config", "transcripts=data", *settings, succeeds=False)
    assert study.stages_started == []
    assert output.count("episodica: ") == 1
    return output.partition("episodica: ")[2]


def test_a_misspelt_setting(study):
    assert "Did you mean epochs?" in refusal(study, "roleformer={epocs: 3}")


def test_a_missing_file(study):
    assert "trials.csv" in refusal(study, "iat={trials: data/trials.csv}")


def test_broken_pdfs_are_all_named(study):
    whole = (study.folder / "data/inland/odile-farrow.pdf").read_bytes()
    (study.folder / "data/inland/cut {1}.pdf").write_bytes(whole[:2000])
    (study.folder / "data/coast/empty.pdf").touch()
    message = refusal(study)
    assert ("cut {1}.pdf" in message, "empty.pdf" in message, "odile" in message) == (True, True, False)


def test_an_empty_group(study):
    (study.folder / "data/coast/ivo-brannock.txt").unlink()
    assert "coast" in refusal(study)


def test_an_encoder_that_cannot_be_had(study):
    study.variables = {"HF_HUB_OFFLINE": "1"}
    assert "set encoder.name to a folder" in refusal(study, "encoder={name: nobody/nothing}")


def test_transcripts_without_speech_are_named_together_before_training(study):
    for name, page in (("coast/blank.txt", 2), ("inland/void.txt", 3)):
        (study.folder / "data" / name).write_text(f"1\n\f{page}\n")
    output = study.snakemake("--config", "transcripts=data", succeeds=False)
    assert (output.count("blank.txt: "), output.count("void.txt: ")) == (1, 1)
    assert "roleformers" not in study.stages_started
    assert (study.folder / "results/default/corpus.html").exists()
