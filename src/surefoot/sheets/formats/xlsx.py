"""The lines of an xlsx file, of the usual kind or "Strict Open XML".

The cells are streamed here, because openpyxl's streaming reader is slow, cannot open a strict file, and does not
tell of hidden rows, merged cells or formulas without a result.
"""

import itertools
import posixpath
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from surefoot.sheets.formats.excel import BUILT_IN, text_in_format
from surefoot.sheets.formats.grid import TOP_LINES, Cell, Grid, Line, Merged, Number, uncalculated
from surefoot.sheets.formats.refusals import refusing_damage

_YES = ("1", "true")


def grids(path: Path, archive: zipfile.ZipFile) -> list[Grid]:
    """The worksheets that are not hidden."""
    return list(_Workbook(path, archive).grids())


class _Link(NamedTuple):
    kind: str
    part: str


class _Workbook:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        self._parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        main = next(link.part for link in self._links_of("").values() if link.kind == "officeDocument")
        self._book = fromstring(archive.read(self._parts[main]))
        # The two kinds of xlsx differ in their namespaces.
        self._ns, _, root = self._book.tag.rpartition("}")
        self._ns += "}"
        if root != "workbook":
            raise ValueError("it is another kind of document")
        self._links = self._links_of(main)
        self._from_1904 = self._is_set("workbookPr", "date1904")
        self._strings = list(self._shared_strings())
        self._formats = self._number_formats()
        # A program that cannot calculate saves 0 for every formula, and asks the spreadsheet to do it on opening.
        self._zero_is_no_result = self._is_set("calcPr", "fullCalcOnLoad")

    def grids(self) -> Iterator[Grid]:
        for sheet in self._book.iterfind("{*}sheets/*"):
            link = self._links.get(next((value for name, value in sheet.items() if name.endswith("}id")), ""))
            if link and sheet.get("state", "visible") == "visible":
                merged: list[Merged] = []
                lines = self._lines(self._parts[link.part], merged)
                top = list(itertools.islice(lines, TOP_LINES))
                yield Grid(top, itertools.chain(top, lines), worksheet=sheet.attrib["name"], merged=merged)

    def _is_set(self, group: str, setting: str) -> bool:
        return any(settings.get(setting) in _YES for settings in self._book.iterfind(self._ns + group))

    def _links_of(self, part: str) -> dict[str, _Link]:
        """The parts that this one refers to, by their ids. Letter case does not count in a part's name."""
        folder, name = posixpath.split(part)
        links = fromstring(self._archive.read(self._parts[posixpath.join(folder, "_rels", f"{name}.rels")]))
        return {
            link.attrib["Id"]: _Link(
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/").lower(),
            )
            for link in links
        }

    def _optional_part(self, kind: str) -> str | None:
        return next((self._parts.get(link.part) for link in self._links.values() if link.kind == kind), None)

    def _shared_strings(self) -> Iterator[str]:
        if part := self._optional_part("sharedStrings"):
            for _, element in iterparse(self._archive.open(part)):
                if element.tag == self._ns + "si":
                    yield self._text(element)
                    element.clear()

    def _number_formats(self) -> list[str | None]:
        """The format of each cell style, in the order in which cells number the styles."""
        if not (part := self._optional_part("styles")):
            return ["General"]
        styles = fromstring(self._archive.read(part))
        custom = {int(code.attrib["numFmtId"]): code.attrib["formatCode"] for code in styles.iterfind("{*}numFmts/*")}
        numbers = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*")]
        return [custom.get(number, BUILT_IN.get(number)) for number in numbers or [0]]

    def _lines(self, part: str, merged: list[Merged]) -> Iterator[Line]:
        number = 0
        row, merged_range = self._ns + "row", self._ns + "mergeCell"
        with refusing_damage(self._path):
            for _, element in iterparse(self._archive.open(part)):
                if element.tag == row:
                    previous, number = number, int(element.get("r", number + 1))
                    if number <= previous:
                        raise ValueError(f"row {number} is out of order")
                    if cells := self._cells(element):
                        yield Line(number, cells, element.get("hidden") in _YES)
                    element.clear()
                elif element.tag == merged_range:
                    merged.append(Merged(*CellRange(element.attrib["ref"]).bounds))

    def _cells(self, row: Element) -> list[Cell]:
        cells: list[Cell] = []
        column = 0
        for element in row.findall(self._ns + "c"):
            name = element.get("r")
            column = column_index_from_string(name.rstrip("0123456789")) if name else column + 1
            if cell := self._cell(element):
                if column != len(cells) + 1:
                    if column <= len(cells):
                        raise ValueError(f"{name} is out of order")
                    cells += [""] * (column - len(cells) - 1)
                cells.append(cell)
        return cells

    def _cell(self, element: Element) -> Cell:
        kind, saved, formula = element.get("t", "n"), element.findtext(self._ns + "v"), element.findtext(self._ns + "f")
        if formula is not None and (
            saved is None or (not saved and kind != "str") or (saved == "0" and kind == "n" and self._zero_is_no_result)
        ):
            return uncalculated(f"={formula}")
        code = self._formats[int(element.get("s") or 0)]
        if kind == "inlineStr":
            string = element.find(self._ns + "is")
            text = "" if string is None else self._text(string)
        elif not saved:
            return ""
        elif kind == "n":
            return Number(float(saved), code, self._from_1904)
        elif kind == "d":
            epoch = MAC_EPOCH if self._from_1904 else WINDOWS_EPOCH
            serial = to_excel(from_ISO8601(saved), epoch)  # type: ignore[no-untyped-call]
            return Number(serial, code, self._from_1904)
        elif kind == "b":
            return "TRUE" if saved in _YES else "FALSE"
        else:
            text = self._strings[int(saved)] if kind == "s" else _unescaped(saved)
        return text if kind == "e" else text_in_format(text, code)

    def _text(self, string: Element) -> str:
        """Plain text or runs of rich text, without the phonetic guide."""
        text = string.findtext(self._ns + "t", "")
        for run in string.findall(self._ns + "r"):
            text += run.findtext(self._ns + "t", "")
        return _unescaped(text)


def _unescaped(text: str) -> str:
    """Decodes escapes such as `_x000D_`. Each is one UTF-16 code unit, so an emoji takes two."""
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in text else text
