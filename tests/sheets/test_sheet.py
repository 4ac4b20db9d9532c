import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot import SurefootError
from surefoot.sheets import sheet

COLUMNS = ("full_name", "note")
ROWS = [{"full_name": "José", "note": "a, b; c"}, {"full_name": "00123", "note": "=1+1"}]


def read(folder, content, given=()):
    path = folder / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return sheet.read(path, COLUMNS, given)


@pytest.mark.parametrize(
    "content",
    [
        'full_name,note\nJosé,"a, b; c"\n00123,=1+1',
        '\ufefffull_name,note\r\nJosé,"a, b; c"\r\n00123,=1+1\r\n',
        'sep=;\nfull_name;note\nJosé;"a, b; c"\n00123;=1+1\n',
        "full_name\tnote\nJosé\ta, b; c\n00123\t=1+1\n",
        'Calls, March\n\nNOTE , City, Full Name\n"a, b; c",Rome, José \n,,\n\n=1+1,,00123,\n',
        "full_name\tnote\r\nJosé\ta, b; c\r\n00123\t=1+1\r\n".encode("utf-16"),
        "\ufefffull_name|note\rJosé|a, b; c\r00123|=1+1".encode("utf-16-be"),
        'full_name,note\nJosé,"a, b; c"\nFull name,Note\n00123,=1+1',
        'full_name,note,,\nJosé,"a, b; c"\n00123,=1+1',
        "\n" * 50 + 'full_name,note\nJosé,"a, b; c"\n00123,\'=1+1',
    ],
)
def test_a_sheet_as_people_save_it_gives_the_clean_rows(tmp_path, content):
    assert read(tmp_path, content) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("full_name;notes\nAnn;x\n", 'has no column "note". Its header is "full_name", "notes"'),
        ("full_name,note,Note\nAnn,x,y\n", 'two columns named "note"'),
        ("full_name,note,city\nAnn,x,Rome\n", 'a column as well as an --input named "city"'),
        ("full_name,note\nAnn,x\nLee, Ann,x\n", "line 3: more cells than columns"),
        ('full_name,note\nAnn,x\nBob,"open\nCy,y\n', "line 3: unexpected end of data"),
        ("full_name,note\n", "no rows under its header"),
        ("\n\n", "is empty"),
        ("full_name,note\nJosé,x\n".encode("cp1252"), "is not UTF-8 text"),
        ("full_name,note\nAnn,x\n".encode("utf-16-le"), "line 1: a NUL character"),
        ("full_name,note\nAnn,5\nTotal:,5\n", "line 3 looks like a total"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is damaged, or is not an xlsx, xls or ods workbook"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("<table><tr><td>full_name<td>note</table>", "is a web page or an XML file"),
        ("full_name,town,note\nAnn,Rome,x\nBob,y\n", "line 3: fewer cells than columns"),
        (
            "full_name,note\nAnn,x\nnote,full_name\ny,Bob\n",
            "line 3: a second header, which differs from that in line 1",
        ),
        ("full_name,note\n\nAnn,#N/A\n", 'line 3: the "note" cell shows the error #N/A'),
        ("full_name;note\n1,23457E+11;x\n", 'line 2: the "full_name" cell shows 1,23457E+11, a long number without'),
    ],
    ids=lambda text: text[:24],
)
def test_a_sheet_that_could_be_misread_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(SurefootError) as error:
        read(tmp_path, content, given=["city"])
    assert message in str(error.value)


def test_identical_rows_are_all_returned_and_a_line_break_is_the_same_on_every_system(tmp_path):
    rows = read(tmp_path, 'full_name,note\nAnn,"a\r\nb"\nAnn,"a\nb"\nAnn,"a\rb"')
    assert rows == [{"full_name": "Ann", "note": "a\nb"}] * 3


@pytest.mark.parametrize("value", ["'t Hart", "'-5", "1.5E+03", "#12", "N/A"])
def test_text_that_only_resembles_a_mishap_is_kept(tmp_path, value):
    assert read(tmp_path, f"full_name,note\n{value},x")[0]["full_name"] == value


@pytest.mark.parametrize(("limit", "most", "unit"), [("BYTES", 27, "MB"), ("ROWS", 3, "rows"), ("CELLS", 8, "cells")])
def test_a_sheet_is_read_up_to_each_limit_and_refused_past_it(tmp_path, monkeypatch, limit, most, unit):
    monkeypatch.setattr(sheet, f"MAX_{limit}", most)
    assert len(read(tmp_path, "full_name,note\n" + "a,b\n" * 3)) == 3
    with pytest.raises(SurefootError, match=f"{unit}. Split it"):
        read(tmp_path, "full_name,note\n" + "a,b\n" * 4)


def test_a_sheet_with_too_many_rows_is_not_read_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_ROWS", 3)
    with pytest.raises(SurefootError, match="more than 3 rows"):
        read(tmp_path, "full_name,note\n" + "a,b\n" * 30 + '"never closed')


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SurefootError, match=r"Cannot read .*gone.csv: No such file"):
        sheet.read(tmp_path / "gone.csv", COLUMNS)


CELLS = st.text("ab ,;\t|\"'\n$é", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_any_separator(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([COLUMNS, *cells])
    assert [tuple(row.values()) for row in sheet.read(path, COLUMNS)] == cells
