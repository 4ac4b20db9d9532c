"""What the user sees in a cell."""

import re

from surefoot.sheets.formats.grid import AS_TEXT, Cell, Number, Unclear, Unreadable, showing_error
from surefoot.sheets.formats.numbers import formatted

_ERROR = re.compile(
    r"#(N/A|DIV/0!|NAME\?|GETTING_DATA|"
    r"(NULL|VALUE|REF|NUM|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR)!)"
)
_SHORTENED = re.compile(r"-?\d([.,]\d+)?E\+0?(1[1-9]|[2-9]\d)")
"""How a spreadsheet shows a number of 12 digits or more, and saves it to CSV."""
_FORMULA = re.compile(r"['\s]*(?!-[\d.,]+\Z)[=+\-@＝＋－＠]")


def shown(cell: Cell) -> str:
    if isinstance(cell, Unreadable):
        raise Unclear(cell.problem)
    text = formatted(cell) if isinstance(cell, Number) else cell.replace("\r\n", "\n").replace("\r", "\n")
    if _ERROR.fullmatch(text):
        raise Unclear(showing_error(text).problem)
    if _SHORTENED.fullmatch(text):
        raise Unclear(f"shows {text}, a long number without its last digits. {AS_TEXT}")
    return text


def formula_escaped(value: str) -> str:
    """Puts an apostrophe before a value that a spreadsheet would take for a formula."""
    return f"'{value}" if _FORMULA.match(value) else value


def formula_unescaped(text: str) -> str:
    """Undoes `formula_escaped`, so that a results sheet reads as the same values as the original."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
