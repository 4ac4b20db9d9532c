import csv
import datetime
import errno
import stat
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.utils.datetime import MAC_EPOCH

from surefoot.replay.result import Result
from surefoot.sheets import private_file, results, sheet

COLUMNS = ("name", "note")
RISKY = ["-5", "+44 20 7946", "=1+1", "@x", "-1+1", "''=1", "'a", "a\x07_x0041_"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions or limits")


def ended(*endings):
    return {row: Result(row, {}, *ending, (), 0.1) for row, ending in enumerate(endings, 1) if ending}


def saved(path, *table):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in table:
            book.active.append([text.replace("_x", "_x005F_x").replace("\x07", "_x0007_") for text in row])
        for row in book.active:
            for cell in row:
                cell.data_type = "s"
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(table)
    return path


def cells_of(path):
    if path.suffix == ".xlsx":
        return [[value or "" for value in row] for row in load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def run(path, *endings, columns=COLUMNS, **given):
    rows = [row | given for row in sheet.read(path, columns)]
    return results.write(path, columns, rows, ended(*endings), path.parent)


@pytest.fixture(params=["csv", "tsv", "xlsx"])
def path(request, tmp_path):
    return tmp_path / f"rows.{request.param}"


@posix_only
def test_the_sheet_comes_back_in_its_kind_with_each_outcome_beside_its_row(path):
    header = ["Note", "City", "Name"]
    saved(path, ["Calls", "", ""], header, ["x", "Rome", "Ann"], [], ["y", "", "Bob"], header, ["z", "", "Zoë"])
    written = run(path, ("verified", ""), None, ("halted", "Step 2.\nNo such row."))
    assert (written.name, stat.S_IMODE(written.stat().st_mode)) == (f"results{path.suffix}", 0o600)
    title, *table = cells_of(written)
    assert title[0] == "Calls"
    assert table == [
        [*header, "outcome", "reason"],
        ["x", "Rome", "Ann", "verified", ""],
        ["y", "", "Bob", "not run", ""],
        [*header, "outcome", "reason"],
        ["z", "", "Zoë", "halted", "Step 2.\nNo such row."],
    ]
    assert sheet.read(written, COLUMNS) == sheet.read(path, COLUMNS)


def test_semicolons_stay_and_excel_is_told_the_encoding(tmp_path):
    path = tmp_path / "rows.txt"
    path.write_text("name;note\nZoë;1,5\n", "utf-16")
    assert run(path).read_bytes().decode() == "\ufeffname;note;outcome;reason\r\nZoë;1,5;not run;\r\n"


def test_no_text_becomes_a_formula_and_the_results_feed_back_the_same_values(path):
    saved(path, [*COLUMNS, "=other"], *([text, "x", text] for text in RISKY))
    written = run(path, *[("halted", '=HYPERLINK("x")')] * len(RISKY))
    if path.suffix == ".xlsx":
        assert "f" not in {cell.data_type for row in load_workbook(written).active for cell in row}
    else:
        assert {text for row in cells_of(written) for text in row if text.startswith(tuple("=+-@"))} == {"-5"}
    assert sheet.read(written, COLUMNS) == sheet.read(path, COLUMNS)
    assert sheet.read(run(written), COLUMNS) == sheet.read(path, COLUMNS)


TEXTS = st.text("'=+-@5a ,;\t\"\r\n", max_size=5).filter(str.strip)


@settings(max_examples=40)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6), st.sampled_from(["csv", "tsv", "xlsx"]))
def test_any_values_feed_back_the_same(tmp_path_factory, table, kind):
    path = saved(tmp_path_factory.getbasetemp() / f"any.{kind}", COLUMNS, *table)
    assert sheet.read(run(path), COLUMNS) == sheet.read(path, COLUMNS)


def test_a_workbooks_inputs_stay_as_they_were_run_and_its_other_numbers_stay_numbers(tmp_path):
    book, day = Workbook(), datetime.datetime(2024, 2, 1)
    book.epoch = MAC_EPOCH
    book.active.append([*COLUMNS, "seen", "sum"])
    book.active.append([123, day, day, "=A2*2", "aside"])
    book.active["A2"].number_format = "00000"
    book.active["B2"].number_format = "mm-dd-yy"
    book.save(tmp_path / "rows.xlsx")
    assert cells_of(run(tmp_path / "rows.xlsx"))[1] == ["00123", "2024-02-01", day, "=A2*2", "aside", "not run", ""]


def test_an_earlier_runs_outcomes_are_replaced(path):
    saved(path, ["outcome", "reason", *COLUMNS], ["halted", "No such row.", "Ann", "x"], ["", "", "New", "y"])
    assert cells_of(run(path, ("verified", ""))) == [
        ["outcome", "reason", *COLUMNS],
        ["verified", "", "Ann", "x"],
        ["not run", "", "New", "y"],
    ]


@pytest.mark.parametrize(
    ("header", "row", "columns", "given"),
    [
        (["name", "Outcome", "Reason"], ["Ann", "recovered", "rest"], ["name"], {}),
        (["name", "outcome", "reason"], ["Ann", "", "rest"], ["name"], {}),
        (["name", "outcome", "reason"], ["Ann", "unknown", "rest"], ["name", "outcome"], {}),
        (["name", "reason"], ["Ann", "rest"], ["name"], {}),
        (["name"], ["Ann"], ["name"], {"reason": "rest"}),
    ],
)
def test_an_outcome_or_reason_that_is_the_users_own_is_kept(tmp_path, header, row, columns, given):
    first = run(saved(tmp_path / "rows.csv", header, row), ("halted", "No."), columns=columns, **given)
    again = run(first, ("verified", ""), columns=columns, **given)
    assert cells_of(again) == [[*header, "surefoot outcome", "surefoot reason"], [*row, "verified", ""]]


@pytest.mark.parametrize("now", ["name,note\nBob,y\n=Ann,x\n", "name,note\n=Ann,x\n", "something else", None])
def test_a_sheet_that_changed_during_the_run_gives_way_to_the_rows_that_ran(tmp_path, now):
    path = tmp_path / "rows.csv"
    if now:
        path.write_text(now)
    rows = [{"name": "=Ann", "note": "x", "ward": "3"}, {"name": "Bob", "note": "y", "ward": "3"}]
    written = results.write(path, COLUMNS, rows, ended(("verified", "")), tmp_path)
    assert cells_of(written)[1:] == [["'=Ann", "x", "verified", ""], ["Bob", "y", "not run", ""]]


def test_a_run_without_a_sheet_lists_its_inputs(tmp_path):
    written = results.write(None, [], [{"name": "\t=Ann"}], ended(("unverified", "")), tmp_path)
    assert cells_of(written) == [["name", "outcome", "reason"], ["'\t=Ann", "unverified", ""]]


@posix_only
def test_a_file_is_private_from_the_start_and_a_full_disk_leaves_the_old_one(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text("old")
    with pytest.raises(OSError), private_file.created(path) as file:
        file.write(b"half")
        assert [stat.S_IMODE(other.stat().st_mode) for other in tmp_path.iterdir() if other != path] == [0o600]
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("results.csv", "old")]


FILLS_THE_DISK = """
import resource, sys
from pathlib import Path
from surefoot.sheets import results, sheet
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
for path in map(Path, sys.argv[1:]):
    rows = sheet.read(path, ["name"])
    try:
        results.write(path, ["name"], rows, {}, path.parent)
    except OSError:
        print("full")
"""


@posix_only
def test_a_workbook_that_does_not_fit_on_the_disk_leaves_no_file_and_no_traceback(tmp_path):
    """With one row the finished file is too large. With 500, openpyxl's temporary file is."""
    paths = [saved(tmp_path / f"{rows}.xlsx", ["name"], *[["Ann"]] * rows) for rows in (1, 500)]
    child = subprocess.run([sys.executable, "-Bc", FILLS_THE_DISK, *paths], capture_output=True, text=True)
    assert (child.stdout, child.stderr, sorted(tmp_path.iterdir())) == ("full\nfull\n", "", paths)
