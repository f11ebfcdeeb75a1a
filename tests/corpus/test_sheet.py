import unicodedata

import pandas as pd
import pytest

from episodica.corpus import list_transcripts
from episodica.corpus.page_ranges import PageRanges
from episodica.corpus.sheet import sheet_schema
from episodica.errors import InputError
from episodica.paths import bundled

ODD_NAME = 'Zoé {1} "the" o\'clock.txt'
TABLE = pd.DataFrame(
    {
        "File ": [f"texts/{ODD_NAME}", "texts\\B.TXT"],
        "GROUP": ["coast", " Coast"],
        "Narrator": ["Zoé B", "zoé\xa0 b"],
        "pages": ["3-12, 15", ""],
        "use": ["", "Train"],
        "remarks": ["x", ""],
    }
)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("s.csv", lambda path: TABLE.to_csv(path, index=False)),
        ("s.csv", lambda path: TABLE.to_csv(path, index=False, sep=";", encoding="cp1252")),
        ("s.tsv", lambda path: TABLE.to_csv(path, index=False, sep="\t", encoding="utf-16")),
        ("s.xlsx", lambda path: TABLE.to_excel(path, index=False, startrow=2)),
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, name, save):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / unicodedata.normalize("NFD", ODD_NAME)).write_text("first")
    (tmp_path / "texts/b.txt").write_text("second")
    save(tmp_path / name)
    assert [
        (t.path.read_text(), t.group, t.person, t.pages, t.use) for t in list_transcripts(tmp_path / name)
    ] == [
        ("first", "coast", "Zoé B", "3-12, 15", "both"),
        ("second", "coast", "Zoé B", "", "train"),
    ]


def test_every_bad_row_is_named_in_one_error(tmp_path):
    (sheet := tmp_path / "s.csv").write_text(
        "file,group,narrator,pages,use,url\n"
        "a.txt,,,,,\nb.txt,x,,03-Dec,,\nc.txt,x,,,test,\nd.txt,x,,,,https://archive.example/d\n"
        "e.txt,x,Ann,,,\nf.txt,y,Ann,,,\ng.txt,x,,,,\ng.txt,x,,,,\n"
    )
    with pytest.raises(InputError) as raised:
        list_transcripts(sheet)
    causes = [
        "2: group is empty",
        "made a date",
        "4: use is",
        "checksum",
        "listed 2 times",
        "more than one group",
    ]
    assert [cause for cause in causes if cause not in str(raised.value)] == []


def test_two_speakers_of_one_file_share_its_pages(tmp_path):
    (sheet := tmp_path / "s.csv").write_text("file,group,narrator,speaker\na.pdf,x,Ann,AL\na.pdf,x,Beth,BL\n")
    first, second = list_transcripts(sheet)
    assert first.id != second.id
    assert first.file_id == second.file_id


def test_a_folder_has_a_subfolder_for_each_group(tmp_path):
    for name in ("coast/a.pdf", "coast/.DS_Store", "inland/old/a.pdf", "inland/~$a.docx"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [(t.file, t.group, t.person) for t in list_transcripts(tmp_path)] == [
        ("coast/a.pdf", "coast", ""),
        ("inland/old/a.pdf", "inland", ""),
    ]
    (tmp_path / "hills").mkdir()
    (tmp_path / "stray.pdf").touch()
    with pytest.raises(InputError, match=r"hills is empty.\n  stray.pdf is in no group"):
        list_transcripts(tmp_path)


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("", range(1, 9)),
        ("2-3, 7-", [2, 3, 7, 8]),
        ("pp. 2 – 4", [2, 3, 4]),
        ("2 to 3;5", [2, 3, 5]),
        ("4.0", [4]),
    ],
)
def test_excerpts(text, pages):
    assert [page for page in range(1, 9) if page in PageRanges(text)] == list(pages)


@pytest.mark.parametrize("text", ["0", "5-2", "iv", "2025-03-12 00:00:00"])
def test_what_is_no_excerpt(text):
    with pytest.raises(InputError, match="pages is"):
        PageRanges(text)


def test_the_schema_is_current():
    assert bundled("workflow/schemas/transcripts.schema.json").read_text() == sheet_schema()


@pytest.mark.parametrize(
    ("cell", "expected"), [("yes", True), ("TRUE", True), ("1.0", True), ("No", False), ("", False)]
)
def test_one_column_marks_a_fictional_transcript(tmp_path, cell, expected):
    (tmp_path / "sheet.csv").write_text(f"file,group,fictional\na.txt,coast,{cell}\n")
    assert [transcript.fictional for transcript in list_transcripts(tmp_path / "sheet.csv")] == [expected]


@pytest.mark.parametrize(
    ("header", "meant"),
    [("Speakers", "speaker"), ("page", "pages"), ("pairs", "pair"), ("usage", "use"), ("Pair ID", "pair")],
)
def test_a_misspelt_header_is_refused_with_the_right_name(tmp_path, header, meant):
    (sheet := tmp_path / "s.csv").write_text(f"file,group,{header}\na.txt,coast,1\n")
    with pytest.raises(InputError, match=f"Did you mean {meant}[?]"):
        list_transcripts(sheet)


def test_a_users_own_columns_are_passed_over(tmp_path):
    own = "age,sex,place,date,notes,interviewer,source,state,participant,title"
    (sheet := tmp_path / "s.csv").write_text(f"file,group,pages,page,{own}\na.txt,coast,2\n")
    assert list_transcripts(sheet)[0].pages == "2"


def test_absolute_paths_with_one_ending_are_two_files(tmp_path):
    paths = [tmp_path / name for name in ("2019/txt/01.txt", "2020/txt/01.txt", "2020/txt/02.txt")]
    (sheet := tmp_path / "s.csv").write_text("file,group\n" + "".join(f"{path},coast\n" for path in paths))
    transcripts = list_transcripts(sheet)
    assert [transcript.path for transcript in transcripts] == paths
    assert [transcript.file for transcript in transcripts] == [
        "2019/txt/01.txt",
        "2020/txt/01.txt",
        "txt/02.txt",
    ]
