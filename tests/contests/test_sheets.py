import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venus.errors import Refused
from venus.sheets import FileIndex, FolderIndex, read_sheet, write_sheet

CLEAN = 'file,title,score\nété.jpg,"Dawn, again",7.5\nb.jpg,Fog,3\n'
SEMICOLONS = "file;title;score\r\nété.jpg;Dawn, again;7,5\r\nb.jpg;Fog;3\r\n"


def read(data):
    rows = read_sheet(data, required=["file"], optional=["title", "score"])
    return [(row["file"], row["title"], row.number("score")) for row in rows]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f"sep=;\r\n{SEMICOLONS}".encode(),
        f"Salon 2026;;\r\nFile\r\n;;\r\n{SEMICOLONS};;\r\n\r\n".encode(),
        CLEAN.replace("file,title,score", " File Name , TITLE,Score (0-10)").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace("\nb.jpg", "\nfile,title,score\nb.jpg").encode(),
        CLEAN.replace("Dawn, again", "Dawn,\xa0again").encode(),
        CLEAN.replace("7.5", "７．５").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(data):
    assert read(data) == [("été.jpg", "Dawn, again", 7.5), ("b.jpg", "Fog", 3)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"file,title\na.jpg,Dawn, again\n", "Line 2 has more cells"),
        (b'file,title\na.jpg,"Dawn\nb.jpg,Fog\n', "Line 2 has a quotation mark"),
        (b"file,File\na.jpg,b.jpg\n", "more than one column"),
        (b"a.jpg,Dawn\n", "header row"),
        (b"PK\x03\x04\x14\0\0\0\x08\0file", "Save a workbook as CSV"),
        (b"Salon\n\nfile,score\na.jpg,n/a\n", "Line 4: “n/a”"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        read(data)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('=+-@",;ab é李', min_size=1).map(str.strip).filter(bool), min_size=1))
def test_what_is_written_is_no_formula_and_reads_back(titles):
    data = write_sheet(["file", "title"], [["x", title] for title in titles])

    assert not any(f"x,{sign}".encode() in data for sign in "=+-@")
    assert [row["title"] for row in read_sheet(data, required=["file", "title"])] == titles


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("ANNA\\Été.JPG", ["anna/été.jpg"]),
        (unicodedata.normalize("NFD", "été.jpg"), ["anna/été.jpg"]),
        ("./anna/été", ["anna/été.jpg"]),
        ("C:\\Users\\me\\salon\\ben\\1.jpg", ["ben/1.jpg"]),
        ("1.jpg", ["anna/1.jpg", "ben/1.jpg"]),
        ("carl/1.jpg", []),
        ("A.jpg", ["A.jpg"]),
        ("", []),
    ],
)
def test_a_cell_finds_its_file_as_people_type_it(cell, found):
    index = FileIndex(["anna/été.jpg", "anna/1.jpg", "ben/1.jpg", "a.jpg", "A.jpg"])

    assert index.find(cell) == found


@pytest.mark.parametrize("cell", ["sub/a.jpg", "SUB\\A.JPG", "sub/a", "D:\\old\\sub\\a.jpg"])
def test_a_cell_finds_its_file_on_disk(tmp_path, cell):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "a.jpg").touch()

    assert FolderIndex(tmp_path).find(cell) == [tmp_path / "sub" / "a.jpg"]
    assert FolderIndex(tmp_path).find("other/a.jpg") == []


def test_a_sheet_from_chinese_windows_keeps_its_words():
    data = "file,title\r\na.jpg,黄山日出\r\nb.jpg,老街的早晨\r\n".encode("gbk")

    assert [row["title"] for row in read_sheet(data, required=["title"])] == [
        "黄山日出",
        "老街的早晨",
    ]
