"""Rows from a text file or a workbook, as people save them. The whole file is checked before the first row runs."""

import bisect
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.sheets.formats import files
from surefoot.sheets.formats.cells import formula_unescaped, shown
from surefoot.sheets.formats.grid import MAX_CELLS, TOP_LINES, Cell, Grid, Line, Unclear
from surefoot.text.normal import normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.words import word_set

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
MOST_FIRST_ROWS = 20

_GAPS = re.compile(r"[ _-]+")


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    lines: list[Line]
    header: Line
    positions: dict[str, int]
    """Where each input is in a line."""
    rows: dict[int, dict[str, str]]
    """The inputs of each line of data, by the line's number."""


def read(path: Path, columns: Sequence[str], given: Collection[str] = ()) -> list[dict[str, str]]:
    """The cells of these columns. `given` are inputs that have a value already, so the sheet must not have them."""
    return list(load(path, columns, given).rows.values())


def load(path: Path, columns: Sequence[str], given: Collection[str] = ()) -> Sheet:
    grid, header = _header(path, _grids(path), columns)
    titles = [title(cell) for cell in header.cells]
    for name in columns:
        if titles.count(title(name)) > 1:
            raise SurefootError(f"{path} has two columns named {quoted(name)}. Remove one.")
    for name in given:
        if name not in columns and title(name) in titles:
            raise SurefootError(f"{path} has a column as well as an --input named {quoted(name)}. Remove one.")
    positions = {name: titles.index(title(name)) for name in columns}
    lines = _within_limits(path, grid)
    rows = {line.number: _row(path, grid, line, positions) for line in _data(path, grid, lines, header, columns)}
    if not rows:
        raise SurefootError(f"{path} has no rows under its header. Add some.")
    _refuse_merged(path, grid, list(rows), positions)
    return Sheet(grid, lines, header, positions, rows)


def first_rows(path: Path) -> list[dict[str, str]]:
    """The rows near the top of a sheet whose columns are not known yet, by title."""
    _, header = likeliest_header(path)
    return read(path, [cell.strip() for cell in header.cells if isinstance(cell, str) and cell.strip()])[
        :MOST_FIRST_ROWS
    ]


def likeliest_header(path: Path, expected: Collection[str] = ()) -> tuple[Grid, Line]:
    """The line with most of the `expected` titles, or else the first that spans most of the table."""
    wanted = {title(name) for name in expected}
    candidates = [(grid, _top_header(grid, wanted)) for grid in _grids(path) if grid.top]
    if not candidates:
        raise SurefootError(f"{path} is empty. It needs a header, and a row under it.")
    return max(candidates, key=lambda pair: (_named(pair[1], wanted), _evenness(*pair)))


def _named(line: Line, wanted: set[str]) -> int:
    return len(wanted & set(map(title, line.cells)))


def _top_header(grid: Grid, wanted: set[str]) -> Line:
    filled = {line.number: sum(map(bool, line.cells)) for line in grid.top}
    wide = [line for line in grid.top if 2 * filled[line.number] > max(filled.values())]
    return max([*wide, *grid.top], key=lambda line: _named(line, wanted))


def _evenness(grid: Grid, header: Line) -> int:
    """The right separator gives every line as many cells as the header has. Of worksheets, the first table is taken."""
    if not grid.separator:
        return len(grid.top) > 1
    return sum(len(line.cells) == len(header.cells) > 1 for line in grid.top)


def title(cell: Cell) -> str:
    """The form in which a column's title is compared with an input's name."""
    return _GAPS.sub(" ", normal(cell)) if isinstance(cell, str) else ""


def _grids(path: Path) -> list[Grid]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        advice = "Check the name after --rows, and close the file if a spreadsheet has it open."  # Windows locks it
        raise SurefootError(f"Cannot read {path}: {error.strerror}. {advice}") from None
    if len(data) > MAX_BYTES:
        raise SurefootError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split it.")
    return files.grids(path, data)


def _header(path: Path, grids: Sequence[Grid], columns: Sequence[str]) -> tuple[Grid, Line]:
    """The first line that names every column, and the separator or worksheet in which it does."""
    wanted = {title(name) for name in columns}
    candidates = [(len(wanted & set(map(title, line.cells))), grid, line) for grid in grids for line in grid.top]
    if not candidates:
        raise SurefootError(f"{path} is empty. It needs a header with {listed(columns)}, and a row for each write.")
    worksheets = dict.fromkeys(grid.worksheet for found, grid, _ in candidates if found == len(wanted))
    if len(worksheets) > 1:
        advice = "Hide or delete all but the one to run."
        raise SurefootError(f"{path} has these columns on several worksheets: {listed(worksheets)}. {advice}")

    def likelihood(candidate: tuple[int, Grid, Line]) -> tuple[int, ...]:
        """The most inputs named, then the earliest line. Where none is named, the widest line is the one to quote."""
        found, _, line = candidate
        return found, -line.number if found else 0, len(line.cells), -line.number

    _, grid, header = max(candidates, key=likelihood)
    if missing := [name for name in columns if title(name) not in map(title, header.cells)]:
        has = listed(cell for cell in header.cells[:20] if cell and isinstance(cell, str)) or "missing"
        raise SurefootError(f"{path} has no column {listed(missing)}. Its header is {has}. Add or rename a column.")
    return grid, header


def _within_limits(path: Path, grid: Grid) -> list[Line]:
    lines = []
    cells = 0
    for line in grid.lines:
        lines.append(line)
        cells += len(line.cells)
        if cells > MAX_CELLS:
            raise SurefootError(f"{path} has more than {MAX_CELLS:,} cells. Split it, or delete the unused columns.")
        if len(lines) > MAX_ROWS + TOP_LINES:
            raise _too_long(path)
    return lines


def _too_long(path: Path) -> SurefootError:
    return SurefootError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")


def _data(path: Path, grid: Grid, lines: Sequence[Line], header: Line, columns: Sequence[str]) -> list[Line]:
    """The lines under the header, less its repeats."""
    wanted = {title(name) for name in columns}
    width = max(index for index, cell in enumerate(header.cells, 1) if cell)
    titles = [title(cell) for cell in header.cells[:width]]
    data = []
    for line in lines:
        if line.number <= header.number:
            continue
        if grid.separator and any(line.cells[width:]):
            advice = f"Put any value that holds {grid.separator!r} in double quotes, and give every column a title."
            raise SurefootError(f"{_place(path, grid, line)}: more cells than columns. {advice}")
        if wanted.issubset(map(title, line.cells)):
            if [title(cell) for cell in line.cells[:width]] == titles and not any(line.cells[width:]):
                continue
            problem = f"a second header, which differs from that in {_unit(grid)} {header.number}"
            raise SurefootError(f"{_place(path, grid, line)}: {problem}. Keep one table with one header.")
        if grid.separator and len(line.cells) < width:
            advice = f"Keep the {grid.separator!r} of each empty cell, and delete any line that is no row."
            raise SurefootError(f"{_place(path, grid, line)}: fewer cells than columns. {advice}")
        if line.hidden:
            advice = "Show all rows to run them all, or copy the visible ones to a new file."
            raise SurefootError(f"{_place(path, grid, line)} is hidden or filtered out. {advice}")
        data.append(line)
    if len(data) > MAX_ROWS:
        raise _too_long(path)
    if data and title(next(filter(None, data[-1].cells))).rstrip(": ") in word_set("total_labels"):
        advice = "Delete it or, if it is a record, put another row last."
        raise SurefootError(f"{_place(path, grid, data[-1])} looks like a total. {advice}")
    return data


def _row(path: Path, grid: Grid, line: Line, positions: Mapping[str, int]) -> dict[str, str]:
    row = {}
    for name, index in positions.items():
        try:
            row[name] = formula_unescaped(shown(line.cells[index])) if index < len(line.cells) else ""
        except Unclear as problem:
            raise SurefootError(f"{_place(path, grid, line)}: the {quoted(name)} cell {problem}") from None
    return row


def _refuse_merged(path: Path, grid: Grid, numbers: Sequence[int], positions: Mapping[str, int]) -> None:
    """A merged range has its value in its first cell. Whether it also counts for the others, only its author knows."""
    for merged in grid.merged:
        covered = numbers[bisect.bisect_left(numbers, merged.top) : bisect.bisect_right(numbers, merged.bottom)]
        columns = [index + 1 for index in positions.values() if merged.left <= index + 1 <= merged.right]
        if any((number, column) != (merged.top, merged.left) for column in columns for number in covered):
            problem = f"worksheet {quoted(grid.worksheet)}: the cells {merged.name} are merged"
            raise SurefootError(f"{path}, {problem}. Unmerge them, and give each row its own value.")


def _unit(grid: Grid) -> str:
    return "line" if grid.separator else "row"


def _place(path: Path, grid: Grid, line: Line) -> str:
    worksheet = "" if grid.separator else f" worksheet {quoted(grid.worksheet)},"
    return f"{path},{worksheet} {_unit(grid)} {line.number}"
