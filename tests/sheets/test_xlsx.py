import datetime
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from surefoot import SurefootError
from surefoot.sheets import sheet
from surefoot.sheets.formats import files

COLUMNS = ("mrn", "note")
SHEET = "xl/worksheets/sheet1.xml"
NOTE = '<c r="B2" t="n"><v>77</v></c>'


def book(*rows, **formats):
    made = Workbook()
    for row in rows or [COLUMNS, ["a", 77]]:
        made.active.append(row)
    for cell, code in formats.items():
        made.active[cell].number_format = code
    return made


@pytest.fixture
def read(tmp_path):
    """Reads a workbook, after each `(old, new)` has been replaced in its XML and `parts` have been put in."""

    def run(made, *changes, parts=(), name="rows.xlsx"):
        made.save(tmp_path / "saved")
        with zipfile.ZipFile(tmp_path / "saved") as saved:
            texts = {part: saved.read(part).decode().replace(" />", "/>") for part in saved.namelist()}
        for old, new in changes:
            assert any(old in text for text in texts.values())
            texts = {part: text.replace(old, new) for part, text in texts.items()}
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as changed:
            for part, text in (texts | dict(parts)).items():
                if text:
                    changed.writestr(part, text)
        return [tuple(row.values()) for row in sheet.read(tmp_path / name, COLUMNS)]

    return run


def test_records_00123_and_123_stay_apart_and_decimals_stay_as_shown(read):
    made = book(COLUMNS, [123, 1234.5], [123, 1234.5], A2="00000", B2="0.000")
    assert read(made) == [("00123", "1234.500"), ("123", "1234.5")]


def test_a_title_gaps_other_columns_and_a_wrong_extension_change_nothing(read):
    made = book(["Calls"], [], [None, "NOTE", "Sum", "Mrn"], [None, " x ", "=1/0", "a", "aside"], [], [None, True])
    made.active.merge_cells("A1:D1")
    assert read(made, name="rows.csv") == [("a", "x"), ("", "TRUE")]


def test_a_wrong_dimension_loses_no_row(read):
    assert read(book(), ('ref="A1:B2"', 'ref="A1:A1"')) == [("a", "77")]


def test_a_row_that_is_only_formatted_is_empty(read):
    assert read(book(A3="0.00")) == [("a", "77")]


def test_a_workbook_needs_no_styles(read):
    assert read(book(), parts={"xl/styles.xml": None}) == [("a", "77")]


def test_cells_and_rows_need_no_names(read):
    assert read(book(), *((f' r="{name}"', "") for name in ("1", "2", "A2", "B2"))) == [("a", "77")]


@pytest.mark.parametrize("saved_as", ["serial", "1904", "iso"])
def test_the_short_date_which_differs_by_country_reads_as_iso(read, saved_as):
    moment = datetime.datetime(2024, 2, 1, 9, 5)
    made = book(COLUMNS, [moment, moment], A2="mm-dd-yy", B2="m/d/yy h:mm")
    made.iso_dates = saved_as == "iso"
    if saved_as == "1904":
        made.epoch = MAC_EPOCH
    assert read(made) == [("2024-02-01", "2024-02-01 09:05")]


def test_a_strict_workbook_reads_as_a_usual_one(read):
    made = book(COLUMNS, [123, datetime.datetime(2024, 2, 1, 9, 5)], A2="00000", B2="dd.mm.yyyy hh:mm:ss")
    made.iso_dates = True
    usual, strict = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
    rows = read(
        made,
        (f"{usual}/spreadsheetml/2006/main", f"{strict}/spreadsheetml/main"),
        (f"{usual}/officeDocument/2006/relationships", f"{strict}/officeDocument/relationships"),
        ("T09:05:00", "T09:04:59.99999999999840025"),
    )
    assert rows == [("00123", "01.02.2024 09:05:00")]


def test_text_is_shown_in_its_format(read):
    assert read(book(COLUMNS, ["7", "x"], A2='"P-"@', B2="@")) == [("P-7", "x")]


def test_shared_strings_are_joined_from_their_runs_without_the_phonetic_guide(read):
    listing = ('styles" Target="styles.xml"', 'sharedStrings" Target="../xl/Words.xml"')
    runs = "<r><t>a_x000D_\n</t></r><r><t>_x005F_x0041_ _xD83D__xDE00_</t></r><rPh><t>guide</t></rPh>"
    words = f'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si/><si>{runs}</si></sst>'
    rows = read(book(), listing, (NOTE, '<c r="B2" t="s"><v>1</v></c>'), parts={"xl/words.xml": words})
    assert rows == [("a", "a\n_x0041_ 😀")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c r="B2"><f>1+1</f><v>2</v></c>', "2"),
        ('<c r="B2"><f>1-1</f><v>0</v></c>', "0"),
        ('<c r="B2" t="str"><f>A2</f><v>a</v></c>', "a"),
        ('<c r="B2" t="str"><f>""</f><v/></c>', ""),
    ],
)
def test_a_formula_reads_as_its_saved_result(read, cell, text):
    assert read(book(), (NOTE, cell), (' fullCalcOnLoad="1"', "")) == [("a", text)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ((NOTE, '<c r="B2"><f>1+1</f><v/></c>'), 'worksheet "Sheet", row 2: the "note" cell is a formula without'),
        ((NOTE, '<c r="B2" t="str"><f>A2</f></c>'), "a formula without a saved result"),
        ((NOTE, '<c r="B2"><f>1+1</f><v>0</v></c>'), "a formula without a saved result"),
        ((NOTE, '<c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v></c>'), "shows the error #DIV/0!"),
        (('<xf numFmtId="0"', '<xf numFmtId="31"'), "a format that depends on the country"),
        (('<row r="2"', '<row hidden="1" r="2"'), "row 2 is hidden or filtered out"),
        (("</sheetData>", ""), "is damaged"),
        (('<row r="2"', '<row r="1"'), "is damaged"),
        (('r="B2"', 'r="A2"'), "is damaged"),
        (('Target="xl/workbook.xml"', 'Target="docProps/app.xml"'), "is not an xlsx, xls or ods workbook"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused_with_the_cause(read, change, message):
    with pytest.raises(SurefootError, match=message):
        read(book(), change)


@pytest.mark.parametrize("cells", ["A2:A3", "A2:B2"])
def test_a_merged_cell_that_covers_an_input_is_refused(read, cells):
    made = book(COLUMNS, ["a", "x"], ["b", "y"])
    made.active.merge_cells(cells)
    with pytest.raises(SurefootError, match=f"the cells {cells} are merged"):
        read(made)


def test_an_input_may_spread_over_cells_that_nothing_else_uses(read):
    made = book(COLUMNS, ["a", "x"], [], ["b", "y"])
    made.active.merge_cells("B2:C3")
    assert read(made) == [("a", "x"), ("b", "y")]


def test_a_title_that_is_the_only_inputs_name_is_not_taken_for_the_header(tmp_path):
    book(["Note"], ["mrn", "note"], ["a", "x"]).save(tmp_path / "rows.xlsx")
    with pytest.raises(SurefootError, match="row 2: a second header"):
        sheet.read(tmp_path / "rows.xlsx", ["note"])


def test_the_one_visible_worksheet_with_the_columns_is_read(read):
    made = book()
    made.create_sheet("About", 0).append(["mrn", "what it means"])
    made.copy_worksheet(made["Sheet"])["A2"] = "old"
    with pytest.raises(SurefootError, match='several worksheets: "Sheet", "Sheet Copy"'):
        read(made)
    made["Sheet Copy"].sheet_state = "hidden"
    assert read(made) == [("a", "77")]


def test_a_file_that_was_cut_short_is_refused(tmp_path):
    path = tmp_path / "rows.xlsx"
    book().save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(SurefootError, match="is damaged"):
        sheet.read(path, COLUMNS)


def test_a_small_file_that_unpacks_to_too_much_is_refused(read, monkeypatch):
    with pytest.raises(SurefootError, match="unpacks to over 500 times its size"):
        read(book(), parts={SHEET: " " * 10_000_000})
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(SurefootError, match="unpacks to more than 1 MB"):
        read(book(), parts={SHEET: " " * 1_000_000})
