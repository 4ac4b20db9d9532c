"""The lines of a CSV or TSV file."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import webencodings

from surefoot.errors import SurefootError
from surefoot.sheets.formats.grid import TOP_LINES, Grid, Line
from surefoot.sheets.formats.refusals import SAVE_AGAIN

_SEPARATORS = ",;\t|"
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|style|body|div|table)\b", re.IGNORECASE)
"""Many apps export such a file under a name that ends in .xls."""


def grids(path: Path, data: bytes) -> list[Grid]:
    """One grid for each possible separator. The header decides later which is the right one."""
    advice = 'Save it from your spreadsheet as "CSV UTF-8" or as xlsx.'
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:
        raise SurefootError(f"{path} is not UTF-8 text. {advice}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SurefootError(f"{path}, line {line}: a NUL character, so it is damaged or is not UTF-8 text. {advice}")
    if _MARKUP.match(text):
        raise SurefootError(f"{path} is a web page or an XML file, whatever its name says. {SAVE_AGAIN}")
    return [
        Grid(
            list(itertools.islice(_lines(path, text[:100_000], separator, strict=False), TOP_LINES)),
            _lines(path, text, separator, strict=True),
            separator=separator,
        )
        for separator in _SEPARATORS
    ]


def _lines(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            line = Line(number, [cell.strip() for cell in cells])
            if any(line.cells):
                yield line
            number = reader.line_num + 1
    except csv.Error as error:
        advice = "Check its double quotes: one inside a value is written twice."
        raise SurefootError(f"{path}, line {number}: {error}. {advice}") from None
