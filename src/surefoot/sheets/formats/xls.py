"""The lines of an xls file, as Excel saved them until 2003. xlrd gives each cell's format, and the hidden rows."""

import io
import itertools
import re
import struct
from collections.abc import Iterator
from pathlib import Path

import xlrd
from xlrd.biffh import XLRDError

from surefoot.sheets.formats.excel import BUILT_IN, text_in_format
from surefoot.sheets.formats.grid import TOP_LINES, Cell, Grid, Line, Merged, Number, uncalculated
from surefoot.sheets.formats.refusals import refusing_damage, with_password

_EMPTY_RESULT = re.compile(rb"\x06\0..(....)..\x03\0{5}\xff\xff", re.DOTALL)
"""The record of a formula whose result is an empty text, with its row and column. A program that cannot calculate
saves every formula so, and xlrd does not tell it from an empty cell."""


def grids(path: Path, data: bytes) -> list[Grid]:
    """The worksheets that are not hidden."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    except XLRDError as error:
        if "encrypted" in str(error):
            raise with_password(path) from None
        raise
    workbook = _Workbook(path, book)
    return [workbook.grid(sheet) for sheet in book.sheets() if not sheet.visibility]


class _Workbook:
    def __init__(self, path: Path, book: xlrd.Book) -> None:
        self._path = path
        self._from_1904 = bool(book.datemode)
        codes = BUILT_IN | {code.format_key: code.format_str for code in book.format_list}
        self._formats = [codes.get(style.format_key) for style in book.xf_list]
        self._without_result = {struct.unpack("<HH", place) for place in _EMPTY_RESULT.findall(book.mem or b"")}

    def grid(self, sheet: xlrd.sheet.Sheet) -> Grid:
        lines = self._lines(sheet)
        top = list(itertools.islice(lines, TOP_LINES))
        merged = [Merged(left + 1, above + 1, right, bottom) for above, bottom, left, right in sheet.merged_cells]
        return Grid(top, itertools.chain(top, lines), worksheet=sheet.name, merged=merged)

    def _lines(self, sheet: xlrd.sheet.Sheet) -> Iterator[Line]:
        with refusing_damage(self._path):
            for row in range(sheet.nrows):
                cells = [self._cell(sheet, row, column) for column in range(sheet.row_len(row))]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield Line(row + 1, cells, row in sheet.rowinfo_map and bool(sheet.rowinfo_map[row].hidden))

    def _cell(self, sheet: xlrd.sheet.Sheet, row: int, column: int) -> Cell:
        kind, value = sheet.cell_type(row, column), sheet.cell_value(row, column)
        if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
            return ""
        if kind == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if value else "FALSE"
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(int(value), "#N/A")
        if value == "" and (row, column) in self._without_result:
            return uncalculated("")
        code = self._formats[sheet.cell_xf_index(row, column)]
        return text_in_format(value, code) if isinstance(value, str) else Number(value, code, self._from_1904)
