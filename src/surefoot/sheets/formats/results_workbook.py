"""Cells as an xlsx file, in which no text is a formula."""

import contextlib
import errno
import io
import itertools
import re
from collections.abc import Iterator, Sequence

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH

from surefoot.sheets.formats.cells import formula_escaped
from surefoot.sheets.formats.grid import Cell, Number, Unreadable

_NOT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NOT_FOR_A_NAME = re.compile(r"[\\*?:/\[\]]")


def xlsx_bytes(name: str, table: Iterator[Sequence[Cell]]) -> bytes:
    book = Workbook(write_only=True)
    worksheet = book.create_sheet(_NOT_FOR_A_NAME.sub(" ", name)[:31])
    top = list(itertools.islice(table, 100))
    for index, column in enumerate(itertools.zip_longest(*top, fillvalue=""), 1):
        longest = max(len(cell) if isinstance(cell, str) else 16 for cell in column)
        worksheet.column_dimensions[get_column_letter(index)].width = min(max(longest + 2, 10), 60)

    def written(cell: Cell) -> object:
        if isinstance(cell, Number):
            if cell.from_1904:
                book.epoch = MAC_EPOCH
            number = WriteOnlyCell(worksheet, cell.value)
            number.number_format = cell.format or "General"
            return number
        text = cell.text if isinstance(cell, Unreadable) else cell
        if not text:
            return None
        # A cell of the type "s" is never a formula. But reading drops the apostrophe of `'=1`, so that gets a second.
        text = formula_escaped(text) if text.startswith("'") else text
        string = WriteOnlyCell(worksheet, _NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        string.data_type = "s"
        string.number_format = "@"
        return string

    # openpyxl streams to a temporary file. Left open on a full disk, that would print a traceback at exit.
    try:
        with contextlib.closing(worksheet):
            for cells in itertools.chain(top, table):
                worksheet.append([written(cell) for cell in cells])
    except SerialisationError as error:  # how lxml reports that it could not write
        raise OSError(errno.EIO, f"a temporary file could not be written ({error})") from None
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
