import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from episodica.errors import InputError
from episodica.tables import read_csv, read_text, read_user_table, write_csv

KNOWN = ["file", "group"]
ROWS = [["José Muñoz.txt", "côte"], ["007", "NA"]]


def read(tmp_path, text, encoding="utf-8", **options):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.encode(encoding))
    return read_user_table(path, KNOWN, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "naïve", "It cost £5…", "I didn’t — “never”.", "Ærø,Søren\n", ""])
def test_short_texts_keep_their_letters(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["Łódź,Żółć\n", "北京,上海", "one\f\ufefftwo", "½ ¼ °"])
def test_unicode_is_never_taken_for_a_code_page(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("first", [0xC0, 0x410, 0x4E00, 0x8C00, 0xAC00, 0x1F600])
def test_a_few_letters_of_any_script_survive_in_a_plain_table(tmp_path, first):
    for start in range(first, first + 60):
        text = "file,group\n" + "a.txt,White\n" * (start % 9) + "b," + chr(start) + chr(start + 7) + "\n"
        (tmp_path / "a.txt").write_bytes(text.encode())
        assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, newline):
    rows = [["My study, 2024"], [], ["File ", "GROUP"], ROWS[0], [], ["", ""], ["file", "group"], ROWS[1]]
    table = read(tmp_path, newline.join(map(separator.join, rows)), encoding)
    assert table.to_numpy().tolist() == ROWS
    assert list(table.columns) == KNOWN
    assert list(table.index) == [4, 8]


def test_short_rows_and_trailing_separators_are_harmless(tmp_path):
    assert read(tmp_path, "file,group\na,b,\nc\n").to_numpy().tolist() == [["a", "b"], ["c", ""]]


def test_a_header_alone_is_an_empty_table(tmp_path):
    assert read(tmp_path, "file,group").shape == (0, 2)


def test_other_columns_are_read_on_request(tmp_path):
    def holding_three(sample):
        return [name for name, values in sample.items() if values == {"3"}]

    table = read(tmp_path, "x,file,note,x,age\n1,a,b,2,3\n", select=holding_three)
    assert table.to_dict("records") == [{"file": "a", "age": "3"}]


def test_a_second_column_of_one_name_is_numbered(tmp_path):
    assert read(tmp_path, "x,file,X\n1,a,2\n").to_dict("records") == [{"x": "1", "file": "a", "x (2)": "2"}]


@pytest.mark.parametrize("written", ["Block Code", "block_code", "Block.Code", "block-code", "BlockCode"])
def test_a_known_column_is_found_however_its_words_are_spaced(tmp_path, written):
    (tmp_path / "a.csv").write_text(f"{written},RT (ms)\na,1\n" * 2)
    table = read_user_table(tmp_path / "a.csv", ["blockcode", "rt_ms"])
    assert table.to_dict("list") == {"blockcode": ["a", "a"], "rt_ms": ["1", "1"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("a,b\n1,2\n", "no header row"),
        ("file,group,Group\na,b,c\n", "more than one column named group"),
        ("file,group\na,b\nSmith, Ann.txt,b\n", "row 3, has more cells"),
        ('file,group\n"a,b\nc,d\n', "never closed"),
    ],
)
def test_a_broken_sheet_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"sheet.csv.*{cause}"):
        read(tmp_path, text)


def test_a_workbook_is_read_from_the_one_sheet_that_has_the_table(tmp_path):
    path = tmp_path / "sheet.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        pd.DataFrame(ROWS, columns=KNOWN).to_excel(book, sheet_name="One", startrow=2, index=False)
    table = read_user_table(path, KNOWN)
    assert (table.to_numpy().tolist(), list(table.index)) == (ROWS, [4, 5])

    with pd.ExcelWriter(path, mode="a") as book:
        pd.DataFrame(ROWS, columns=KNOWN).to_excel(book, sheet_name="Two")
    with pytest.raises(InputError, match="sheets One, Two"):
        read_user_table(path, KNOWN)


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "not an Excel workbook"), ("a.xls", "not text"), ("gone.csv", "No such")]
)
def test_a_file_that_is_no_table_is_refused(tmp_path, name, cause):
    for made in ("a.xlsx", "a.xls"):
        (tmp_path / made).write_bytes(bytes(range(256)) * 4)
    with pytest.raises(InputError, match=cause):
        read_user_table(tmp_path / name, KNOWN)


@pytest.mark.parametrize("dtype", [str, object, "category"])
def test_a_formula_is_written_as_text(dtype):
    written = io.StringIO()
    write_csv(pd.DataFrame({"who": pd.Series(["=1+1", "@a"], dtype=dtype), "d": [-0.5, 1]}), written)
    assert written.getvalue() == "who,d\n'=1+1,-0.5\n'@a,1\n"


@given(st.lists(st.text("=+-@'\",a1 é", min_size=1), min_size=1))
def test_text_survives_a_round_trip(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    write_csv(pd.DataFrame({"word": words, "n": 1}), path)
    assert read_csv(path, text=["word"])["word"].tolist() == words
