import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot import SurefootError
from surefoot.batch import sheet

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
        ("full_name,note\n" + "a,b\n" * 200_001, "more than 200,000 rows"),
    ],
    ids=lambda text: text[:24],
)
def test_a_sheet_that_could_be_misread_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(SurefootError) as error:
        read(tmp_path, content, given=["city"])
    assert message in str(error.value)


CELLS = st.text("ab ,;\t|\"'\n$é", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_any_separator(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([COLUMNS, *cells])
    assert [tuple(row.values()) for row in sheet.read(path, COLUMNS)] == cells
