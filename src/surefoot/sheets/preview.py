"""The top of a sheet whose columns are not known beforehand, and copies of a sheet in another form."""

import codecs
import csv
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.sheets import private_file, sheet
from surefoot.sheets.formats.cells import formula_unescaped, shown
from surefoot.sheets.formats.grid import Cell, Line, Unclear


@dataclass(frozen=True)
class Preview:
    worksheet: str
    separator: str
    header_line: int
    titles: list[str]
    rows: list[dict[str, str]]  # the first few. A cell that has no clear value is left out.


def read(path: Path, expected: Collection[str] = ()) -> Preview:
    grid, header = sheet.likeliest_header(path, expected)
    places = {cell: index for index, cell in enumerate(header.cells) if cell and isinstance(cell, str)}
    rows = [_row(line, places) for line in grid.top if line.number > header.number]
    if not rows or not places:
        raise SurefootError(f"{path} needs a line of column titles, and at least one row under it.")
    return Preview(grid.worksheet, grid.separator, header.number, list(places), rows)


def _row(line: Line, places: Mapping[str, int]) -> dict[str, str]:
    row = {}
    for title, index in places.items():
        try:
            row[title] = formula_unescaped(shown(line.cells[index])) if index < len(line.cells) else ""
        except Unclear:
            continue
    return row


def retitled(path: Path, columns: Mapping[str, str], name: str) -> Path:
    """A copy beside the sheet, in which each input has a column under its own name. `columns` has today's titles."""
    source = sheet.load(path, list(dict.fromkeys(columns.values())))
    inputs = {source.positions[title]: input_ for input_, title in columns.items()}
    taken = {sheet.title(input_) for input_ in columns}
    header: list[Cell] = [
        inputs.get(index) or (f"{cell} (not used)" if sheet.title(cell) in taken else cell)
        for index, cell in enumerate(source.header.cells)
    ]
    table = [header, *(line.cells for line in source.lines if line.number in source.rows)]
    if not source.grid.separator:
        from surefoot.sheets.formats import results_workbook

        with private_file.created(copy := path.with_name(f"{name}.xlsx")) as file:
            file.write(results_workbook.xlsx_bytes(source.grid.worksheet, iter(table)))
        return copy
    with private_file.created(copy := path.with_name(f"{name}.csv")) as file:
        csv.writer(codecs.getwriter("utf-8")(file)).writerows(table)
    return copy


def as_xlsx(path: Path) -> bytes:
    """Of a results sheet, whichever way it was saved."""
    from surefoot.sheets.formats import results_workbook

    if path.suffix == ".xlsx":
        return path.read_bytes()
    grid, _ = sheet.likeliest_header(path, ("outcome", "reason"))
    table = ([formula_unescaped(str(cell)) for cell in line.cells] for line in grid.lines)
    return results_workbook.xlsx_bytes("Results", table)
