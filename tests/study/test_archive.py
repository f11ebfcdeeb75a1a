"""How `validate` gets its texts."""

import pytest

from episodica import downloads
from episodica.errors import InputError, UnavailableError
from episodica.experiments.validation import archive
from episodica.experiments.validation.settings import ADDRESS, archive_checksums
from episodica.runs.config import parse_config
from episodica.runs.inputs import archive_folder


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The checksum of each address that was asked for. Nothing reaches the network, and the tenth fails."""
    asked = {}

    def download(url, sha256, path):
        if url not in asked and len(asked) == 9:
            asked[url] = sha256
            raise UnavailableError(f"{url}: the server cannot be reached.")
        asked[url] = sha256
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)

    monkeypatch.setenv("SNAKEMAKE_OUTPUT_CACHE", str(tmp_path))
    monkeypatch.setattr(downloads, "download", download)
    return asked


def test_a_failed_download_names_the_mirror_and_goes_on_from_there(fetched):
    with pytest.raises(UnavailableError, match="mirror=FOLDER"):
        archive_folder(parse_config({}))
    assert (archive_folder(parse_config({})).path / "csv/interview.csv").is_file()
    assert fetched == {ADDRESS + name: checksum for name, checksum in archive_checksums().items()}


def test_a_dry_run_plans_without_the_archive(fetched):
    token = downloads.ALLOWED.set(False)
    try:
        assert archive_folder(parse_config({})).path.exists()
    finally:
        downloads.ALLOWED.reset(token)
    assert not fetched


def test_a_mirror_without_the_archive_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"interview\.csv is missing or has changed"):
        archive.run(tmp_path, None, tmp_path / "output")
