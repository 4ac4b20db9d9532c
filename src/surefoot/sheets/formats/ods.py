"""The lines of an ods file. It holds the text that each cell showed, so no number format is applied here."""

import itertools
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from surefoot.errors import SurefootError
from surefoot.sheets.formats.grid import (
    HIDDEN_BY_FORMAT,
    MAX_CELLS,
    TOP_LINES,
    Cell,
    Grid,
    Line,
    Merged,
    Number,
    Unreadable,
    showing_error,
    uncalculated,
)
from surefoot.sheets.formats.refusals import with_password

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_KIND, _STYLE_NAME = _OFFICE + "value-type", _TABLE + "style-name"
_COLUMNS_REPEATED, _ROWS_REPEATED = _TABLE + "number-columns-repeated", _TABLE + "number-rows-repeated"
_COLUMNS_SPANNED, _ROWS_SPANNED = _TABLE + "number-columns-spanned", _TABLE + "number-rows-spanned"
_CELL, _ROW, _PARAGRAPH = _TABLE + "table-cell", _TABLE + "table-row", _TEXT + "p"
_WHITE_SPACE = re.compile(r"[\t\r\n][ \t\r\n]*")
_MOST_COLUMNS = 16_384
_MOST_SPACES = 50_000_000
"""In one file, since a run of any length is saved in a few bytes."""


def grids(path: Path, archive: zipfile.ZipFile) -> list[Grid]:
    """The worksheets that are not hidden."""
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise with_password(path)
    if b".spreadsheet" not in archive.read("mimetype"):
        raise ValueError("it is another kind of document")
    return list(_Workbook(path, archive).grids())


@dataclass
class _Worksheet:
    name: str
    hidden: bool
    lines: list[Line] = field(default_factory=list)
    merged: list[Merged] = field(default_factory=list)
    rows: int = 0


class _Workbook:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        self._cells_read = self._spaces = 0
        self._styles_that_hide: set[str] = set()
        self._has_date_formats = "styles.xml" in archive.namelist() and b"date-style" in archive.read("styles.xml")

    def grids(self) -> Iterator[Grid]:
        """All worksheets are in one part. A table in a link or in a drawing is none of them."""
        open_tables: list[_Worksheet] = []
        for event, element in iterparse(self._archive.open("content.xml"), ("start", "end")):
            if element.tag == _TABLE + "table":
                if event == "start":
                    name = element.get(_TABLE + "name", "")
                    hidden = bool(open_tables) or not name or element.get(_STYLE_NAME) in self._styles_that_hide
                    open_tables.append(_Worksheet(name, hidden))
                elif not (sheet := open_tables.pop()).hidden:
                    yield Grid(sheet.lines[:TOP_LINES], iter(sheet.lines), worksheet=sheet.name, merged=sheet.merged)
            elif event == "start":
                continue
            elif element.tag == _ROW:
                if not open_tables[-1].hidden:
                    self._add_row(open_tables[-1], element)
                element.clear()
            elif element.tag == _STYLE + "style" and any(part.get(_TABLE + "display") == "false" for part in element):
                self._styles_that_hide.add(element.attrib[_STYLE + "name"])
            elif element.tag.endswith("}date-style"):
                self._has_date_formats = True

    def _add_row(self, sheet: _Worksheet, row: Element) -> None:
        """Equal neighbours, rows or cells, are saved once with a count."""
        first = sheet.rows + 1
        sheet.rows += _count(row, _ROWS_REPEATED)
        self._spaces += sum(_count(run, _TEXT + "c") for run in row.iter(_TEXT + "s"))
        if self._spaces > _MOST_SPACES:
            raise ValueError("too many spaces")
        cells: list[Cell] = []
        column = 0
        for element in row:
            count = _count(element, _COLUMNS_REPEATED)
            if element.tag == _CELL:
                across, down = _count(element, _COLUMNS_SPANNED), _count(element, _ROWS_SPANNED)
                if across * down > 1:
                    sheet.merged.append(Merged(column + 1, first, column + across * count, sheet.rows + down - 1))
                if cell := _cell(element, self._has_date_formats):
                    if column + count > _MOST_COLUMNS:
                        raise ValueError("a cell lies beyond the last column")
                    cells += itertools.chain([""] * (column - len(cells)), [cell] * count)
            column += count
        if cells:
            numbers = range(first, sheet.rows + 1)
            self._cells_read += len(cells) * len(numbers)
            if self._cells_read > MAX_CELLS:
                raise SurefootError(f"{self._path} has more than {MAX_CELLS:,} cells. Split it.")
            hidden = row.get(_TABLE + "visibility", "visible") != "visible"
            sheet.lines += (Line(number, cells, hidden) for number in numbers)


def _count(element: Element, attribute: str) -> int:
    if (count := int(element.get(attribute, 1))) < 1:
        raise ValueError(f"{attribute} is {count}")
    return count


def _cell(element: Element, has_date_formats: bool) -> Cell:
    paragraphs = element.findall(_PARAGRAPH)
    text = "\n".join(map(_text, paragraphs)).strip()
    kind, formula = element.get(_KIND), element.get(_TABLE + "formula")
    if element.get(_CALC_KIND) == "error" or kind == "error":
        return showing_error(text)
    if formula is not None and not paragraphs and kind != "string":
        return uncalculated(formula.removeprefix("of:"))
    if kind in (None, "string", "void"):
        return text if paragraphs else element.get(_OFFICE + "string-value", "").strip()
    if kind == "boolean":
        return "TRUE" if element.attrib[_OFFICE + "boolean-value"].lower() in ("true", "1") else "FALSE"
    # A script that writes ods saves Python's or Java's spelling, such as `1001.0`, which no spreadsheet shows.
    if kind == "float":
        value = element.attrib[_OFFICE + "value"]
        if not paragraphs or text == value or not abs(float(value)) < 1e15:
            return Number(float(value), "General")
    if kind == "date" and not has_date_formats:
        return element.attrib[_OFFICE + "date-value"].removesuffix("T00:00:00").replace("T", " ")
    if not paragraphs:
        return Unreadable(
            "", "was saved without the text that it shows. Open the file in your spreadsheet, and save it."
        )
    if not text.strip(".,%$€£¥ \xa0"):
        return Unreadable(element.get(_OFFICE + "value", ""), HIDDEN_BY_FORMAT)
    return text


def _text(element: Element) -> str:
    """A line break or a tab in the XML is only layout. Real ones, and runs of spaces, have elements of their own."""
    if element.tag == _TEXT + "s":
        return " " * _count(element, _TEXT + "c")
    if element.tag in (_TEXT + "tab", _TEXT + "line-break"):
        return "\t" if element.tag == _TEXT + "tab" else "\n"
    text = _WHITE_SPACE.sub(" ", element.text or "")
    for part in element:
        text += (_text(part) if part.tag.startswith(_TEXT) else "") + _WHITE_SPACE.sub(" ", part.tail or "")
    return text
