"""Rows from a CSV file, as people save them. The whole file is checked before the first row runs."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.workflow.text import normal
from surefoot.workflow.words import listed, quoted

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20


def _title(text: str) -> str:
    return re.sub(r"[ _-]+", " ", normal(text))


def read(path: Path, columns: Sequence[str], given: Collection[str] = ()) -> list[dict[str, str]]:
    """The cells of these columns. `given` are inputs that have a value already, so the sheet must not have them."""
    text = _text(path)
    separator, start, header = _header(path, text, columns)
    titles = [_title(title) for title in header]
    for name in (*columns, *given):
        if titles.count(_title(name)) > (name in columns):
            problem = "two columns" if name in columns else "a column as well as an --input"
            raise SurefootError(f"{path} has {problem} named {quoted(name)}. Remove one.")
    positions = {name: titles.index(_title(name)) for name in columns}
    width = max(index for index, title in enumerate(titles, 1) if title)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[dict[str, str]] = []
    line = 1
    try:
        for cells in itertools.islice(reader, start + 1, None):
            cells = [cell.strip() for cell in cells]
            if any(cells[width:]):
                advice = f"Put any value that holds {separator!r} in double quotes, and give every column a title."
                raise SurefootError(f"{path}, line {reader.line_num}: more cells than columns. {advice}")
            if any(cells) and [_title(cell) for cell in cells] != titles:
                rows.append({name: cells[index] if index < len(cells) else "" for name, index in positions.items()})
            if len(rows) > MAX_ROWS:
                raise SurefootError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
            line = reader.line_num
    except csv.Error as error:
        advice = "Check its double quotes: one inside a value is written twice."
        raise SurefootError(f"{path}, line {line + 1}: {error}. {advice}") from None
    if not rows:
        raise SurefootError(f"{path} has no rows under its header. Add some.")
    return rows


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SurefootError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split it.")
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise SurefootError(f"Cannot read {path}: {error.strerror}. Check the name after --rows.") from None
    except UnicodeDecodeError:
        raise SurefootError(f'{path} is not UTF-8 text. Save it from your spreadsheet as "CSV UTF-8".') from None


def _header(path: Path, text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, and the first row that names every column."""
    wanted = {_title(name) for name in columns}
    candidates = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
        for index, cells in enumerate(itertools.islice(reader, _LINES_ABOVE_HEADER + 1)):
            if any(cell.strip() for cell in cells):
                found = len(wanted & {_title(cell) for cell in cells})
                candidates.append(((found, -index if found else 0, len(cells), -index), separator, index, cells))
    if not candidates:
        raise SurefootError(f"{path} is empty. It needs a header with {listed(columns)}, and a row for each write.")
    _, separator, index, header = max(candidates, key=lambda candidate: candidate[0])
    if missing := [name for name in columns if _title(name) not in map(_title, header)]:
        has = listed(title for title in header[:20] if title.strip())
        raise SurefootError(f"{path} has no column {listed(missing)}. Its header is {has}. Add or rename a column.")
    return separator, index, header
