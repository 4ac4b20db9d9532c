"""`saved` holds one workbook, as LibreOffice 7.4 saved it in each of the two formats."""

import zipfile
from pathlib import Path

import pytest

from surefoot import SurefootError
from surefoot.sheets import results, sheet

SAVED = Path(__file__).with_name("saved")
COLUMNS = ("mrn", "note")
both = pytest.mark.parametrize("path", [SAVED / "calls.xls", SAVED / "calls.ods"], ids=["xls", "ods"])


@both
def test_cells_read_as_they_are_shown_and_the_results_sheet_reads_the_same(path, tmp_path):
    rows = sheet.read(path, COLUMNS)
    assert [tuple(row.values()) for row in rows] == [
        ("00123", "1234.500"),
        ("123", "1234.5"),
        ("01.02.2024", "7%"),
        ("a  b\nJosé 😀", "6"),
        ("same", "same"),
        ("same", "same"),
        ("P-7", "TRUE"),
    ]
    assert sheet.read(results.write(path, COLUMNS, rows, {}, tmp_path), COLUMNS) == rows


@both
@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("error", 'worksheet "Unclear", row 2: the "error" cell shows the error #DIV/0!'),
        ("zero", "a number that its format hides"),
        ("long", "more than 15 digits"),
        ("merged", "the cells D2:D3 are merged"),
        ("filtered", "row 2 is hidden or filtered out"),
    ],
)
def test_a_cell_that_could_be_misread_is_refused_with_the_cause(path, column, message):
    with pytest.raises(SurefootError, match=message):
        sheet.read(path, [column])


def test_an_empty_result_is_trusted_only_in_ods_since_xls_saves_an_uncalculated_formula_alike():
    assert sheet.read(SAVED / "calls.ods", ["blank"]) == [{"blank": ""}]
    with pytest.raises(SurefootError, match="a formula without a saved result"):
        sheet.read(SAVED / "calls.xls", ["blank"])


@both
def test_a_file_that_was_cut_short_is_refused_and_nothing_is_printed(path, tmp_path, capsys):
    (tmp_path / "cut").write_bytes(path.read_bytes()[:2500])
    with pytest.raises(SurefootError, match="is damaged"):
        sheet.read(tmp_path / "cut", COLUMNS)
    assert capsys.readouterr().out == ""


@pytest.fixture
def by_script(tmp_path):
    """Reads an ods file with one cell under its header, as a script would write it."""

    def read(cell, text=None, row="", manifest="<manifest/>"):
        kinds = "office", "table", "text"
        names = " ".join(f'xmlns:{kind}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"' for kind in kinds)
        header = "<table:table-row><table:table-cell><text:p>v</text:p></table:table-cell></table:table-row>"
        shown = "" if text is None else f"<text:p>{text}</text:p>"
        line = f"<table:table-row {row}><table:table-cell {cell}>{shown}</table:table-cell></table:table-row>"
        with zipfile.ZipFile(tmp_path / "rows.ods", "w") as file:
            file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            file.writestr("META-INF/manifest.xml", manifest)
            file.writestr("content.xml", f'<table:table {names} table:name="S">{header}{line}</table:table>')
        return [row["v"] for row in sheet.read(tmp_path / "rows.ods", ["v"])]

    return read


@pytest.mark.parametrize(
    ("cell", "text", "value"),
    [
        ('office:value-type="float" office:value="1001.0"', "1001.0", "1001"),
        ('office:value-type="float" office:value="2.5"', None, "2.5"),
        ('office:value-type="float" office:value="2.5"', "2,5", "2,5"),
        ('office:value-type="date" office:date-value="2024-02-01T00:00:00"', "Thu Feb  1 00:00:00 2024", "2024-02-01"),
        ('office:value-type="boolean" office:boolean-value="true"', "WAHR", "TRUE"),
        ('office:value-type="string" office:string-value="a"', None, "a"),
        ("", "a<text:tab/><text:span>b<text:line-break/></text:span>c", "a\tb\nc"),
    ],
)
def test_a_cell_that_another_program_saved(by_script, cell, text, value):
    assert by_script(cell, text) == [value]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cell": 'table:formula="of:=1+1" office:value-type="float" office:value="0"'}, "without a saved result"),
        ({"cell": 'office:value-type="percentage" office:value="0.5"'}, "without the text that it shows"),
        ({"cell": 'office:value-type="error"', "text": "#WERT!"}, "shows the error #WERT!"),
        ({"cell": "", "text": "a", "manifest": "<encryption-data/>"}, "has a password"),
        ({"cell": "", "text": "a", "row": 'table:number-rows-repeated="999999999"'}, "more than 5,000,000 cells"),
        ({"cell": 'table:number-columns-repeated="999999999"', "text": "a"}, "is damaged"),
        ({"cell": "", "text": 'a<text:s text:c="99999999"/>b'}, "is damaged"),
    ],
)
def test_an_ods_file_that_is_unclear_or_would_not_fit_in_memory_is_refused(by_script, options, message):
    with pytest.raises(SurefootError, match=message):
        by_script(**options)
