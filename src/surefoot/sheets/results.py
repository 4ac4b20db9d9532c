"""The user's sheet, with each row's outputs, outcome and reason added."""

import codecs
import csv
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

from surefoot.errors import SurefootError
from surefoot.reasons import Outcome
from surefoot.replay.result import Result
from surefoot.sheets import private_file, sheet
from surefoot.sheets.formats.cells import formula_escaped, formula_unescaped
from surefoot.sheets.formats.grid import Cell
from surefoot.sheets.sheet import Sheet, title
from surefoot.workflow.rows import line_count, output_as_text

NOT_RUN = "not run"


def write(
    sheet_path: Path | None,
    columns: Sequence[str],
    rows: Sequence[Mapping[str, str]],
    results: Mapping[int, Result],
    folder: Path,
    outputs: Sequence[str] = (),
) -> Path:
    """`results` are by row number, from 1. If the sheet has changed since `rows` were read, only they are written."""
    inputs = list(rows[0]) if rows else list(columns)
    outputs = list(dict.fromkeys((*outputs, *(name for result in results.values() for name in result.outputs))))
    endings = _endings(results, outputs, has_lines=bool(rows) and not line_count(rows[0]))
    source = _unchanged(sheet_path, columns, rows) if sheet_path else None
    if not source:
        names = columns if sheet_path else inputs
        lines = ([*(row[name] for name in names), *ending] for row, ending in zip(rows, endings, strict=False))
        header = [*names, *outputs, *next(_free_titles([*inputs, *outputs]))]
        return _write_text(folder, ",", itertools.chain([header], lines))
    table = _annotated(source, inputs, outputs, endings)
    if source.grid.separator:
        return _write_text(folder, source.grid.separator, ([str(cell) for cell in cells] for cells in table))
    from surefoot.sheets.formats import results_workbook

    path = folder / "results.xlsx"
    with private_file.created(path) as file:
        file.write(results_workbook.xlsx_bytes(source.grid.worksheet, table))
    return path


def _endings(results: Mapping[int, Result], outputs: Sequence[str], *, has_lines: bool) -> Iterator[list[str]]:
    """For each row its outputs, outcome and reason. With `has_lines`, a task has a row for each of its lines."""
    number = 1
    while True:
        result = results.get(number)
        cells = [output_as_text(result.outputs.get(name, "")) if result else "" for name in outputs]
        yield [*cells, result.outcome, result.reason.strip()] if result else [*cells, NOT_RUN, ""]
        further = max(line_count(result.inputs) - 1, 0) if result and has_lines else 0
        yield from [[*cells, result.outcome, ""]] * further if result else ()
        number += 1 + further


def _unchanged(path: Path, columns: Sequence[str], rows: Sequence[Mapping[str, str]]) -> Sheet | None:
    try:
        source = sheet.load(path, columns) if path.is_file() else None
    except SurefootError:
        return None
    ran = [{name: row[name] for name in columns} for row in rows]
    return source if source and list(source.rows.values()) == ran else None


def _free_titles(taken: Iterable[Cell]) -> Iterator[tuple[str, str]]:
    """Titles for the two added columns that are not taken, the shortest first."""
    titles = {title(cell) for cell in taken}
    pair = ("outcome", "reason")
    while True:
        if titles.isdisjoint(pair):
            yield pair
        pair = (f"surefoot {pair[0]}", f"surefoot {pair[1]}")


def _added_columns(source: Sheet, inputs: Sequence[str]) -> tuple[int, tuple[str, str]]:
    """Where the outcome and the reason go, and their titles: over those of an earlier run, or else at the end."""
    titles = [title(cell) for cell in source.header.cells]
    data = [line.cells for line in source.lines if line.number in source.rows]
    for pair in itertools.islice(_free_titles(inputs), len(titles)):
        if pair in itertools.pairwise(titles):
            start = list(itertools.pairwise(titles)).index(pair)
            old = {cells[start] for cells in data if start < len(cells) and cells[start]}
            if old and old <= {*get_args(Outcome), NOT_RUN}:
                return start, pair
    return max(len(line.cells) for line in source.lines), next(_free_titles([*inputs, *titles]))


def _annotated(
    source: Sheet, inputs: Sequence[str], outputs: Sequence[str], endings: Iterator[list[str]]
) -> Iterator[list[Cell]]:
    """An output goes in the column that has its name, as after an earlier run, or else in a new one."""
    start, titles = _added_columns(source, [*inputs, *outputs])
    taken, width = [title(cell) for cell in source.header.cells], max(len(line.cells) for line in source.lines)
    free = itertools.count(width)
    positions = [taken.index(title(name)) if title(name) in taken else next(free) for name in outputs]
    positions += (start, start + 1) if start < width else (next(free), next(free))
    for line in source.lines:
        cells = [formula_unescaped(cell) if isinstance(cell, str) else cell for cell in line.cells]
        if line.number >= source.header.number:
            cells += [""] * (max(positions) + 1 - len(cells))
            added = next(endings) if line.number in source.rows else [*outputs, *titles]
            for position, text in zip(positions, added, strict=True):
                cells[position] = text
        # An input is kept as the text that was run, so that no spreadsheet reformats it.
        for name, value in source.rows.get(line.number, {}).items():
            cells += [""] * (source.positions[name] + 1 - len(cells))
            cells[source.positions[name]] = value
        yield cells


def _write_text(folder: Path, separator: str, table: Iterable[Sequence[str]]) -> Path:
    path = folder / ("results.tsv" if separator == "\t" else "results.csv")
    with private_file.created(path) as file:
        # Excel takes a file without a byte-order mark for the local code page.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"), delimiter=separator)
        writer.writerows(map(formula_escaped, cells) for cells in table)
    return path
