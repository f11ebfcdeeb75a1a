"""The files that ship are those that their scripts and rules give."""

import pandas as pd
import pypdfium2
import pytest

from config import fwp_pairs
from data.sample import make
from episodica.paths import bundled


def text_layer(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


@pytest.mark.parametrize("interview", make.INTERVIEWS, ids=lambda interview: interview.stem)
def test_each_file_is_current_and_scans_have_no_text(interview):
    shipped = make.HERE / interview.file
    if interview.form == "text":
        assert shipped.read_bytes() == make.render(interview)
    else:
        pages = text_layer(make.typeset(interview))
        assert "Fictional" in pages[0]
        assert text_layer(shipped) == (pages if interview.form == "typeset" else [""] * len(pages))


def test_the_sheet_lists_every_interview():
    rows = pd.read_csv(make.HERE / "transcripts.csv").to_numpy().tolist()
    assert rows == [
        [interview.file, interview.group, interview.narrator, "yes"] for interview in make.INTERVIEWS
    ]


@pytest.mark.realdata
def test_the_fwp_sheet_is_what_its_rule_gives(shared_data):
    folder = shared_data / "fwp"
    chosen = fwp_pairs.sheet(folder, fwp_pairs.choose(fwp_pairs.candidates(folder)))
    pd.testing.assert_frame_equal(chosen.reset_index(drop=True), pd.read_csv(bundled("config/fwp.csv")))


@pytest.mark.realdata
def test_each_fwp_pair_is_a_black_and_a_white_woman_with_one_writer(shared_data):
    sheet = pd.read_csv(bundled("config/fwp.csv"))
    known = fwp_pairs.women(shared_data / "fwp").set_index("file").loc[sheet.file]
    assert known.race.tolist() == sheet.group.tolist()
    assert known.interviewee.nunique() == 32
    pairs = known.groupby(sheet.pair.to_numpy())
    assert (pairs.writer.nunique().tolist(), pairs.race.nunique().tolist()) == ([1] * 16, [2] * 16)
