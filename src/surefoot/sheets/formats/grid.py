"""What a sheet's file holds, before anything is known about its header."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_CELLS = 5_000_000
TOP_LINES = 21
"""How many filled lines are searched for the header."""

AS_TEXT = "Format the column as Text, and type the value as the app should get it."
HIDDEN_BY_FORMAT = "holds a number that its format hides. Give it a format that shows it, or empty the cell."


class Unclear(Exception):
    """A cell has no clear value. The message follows the cell's name, as in `the "id" cell shows the error #N/A`."""


class Number(NamedTuple):
    """A workbook's number, date or time."""

    value: float
    format: str | None
    """None for a format that the file names by number only, and that differs from country to country."""
    from_1904: bool = False


class Unreadable(NamedTuple):
    """A cell that is refused as an input. `problem` is the message of `Unclear`."""

    text: str
    problem: str


def uncalculated(formula: str) -> Unreadable:
    advice = "Open the file in your spreadsheet, recalculate and save it as xlsx."
    return Unreadable(formula, f"is a formula without a saved result. {advice}")


def showing_error(text: str) -> Unreadable:
    return Unreadable(text, f"shows the error {text}. Fix its formula, or type the value.")


Cell = str | Number | Unreadable


class Line(NamedTuple):
    """A line or worksheet row with something in it. Its texts have no white space at their ends."""

    number: int
    cells: list[Cell]
    hidden: bool = False


class Merged(NamedTuple):
    """A range of merged cells. Columns and rows count from 1."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def name(self) -> str:
        return f"{_letters(self.left)}{self.top}:{_letters(self.right)}{self.bottom}"


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a text with one separator, or one worksheet."""

    top: list[Line]  # the first `TOP_LINES`
    lines: Iterator[Line]
    """Every line, including those of `top`. They are read on demand."""
    separator: str = ""
    worksheet: str = ""
    merged: list[Merged] = field(default_factory=list)
    """This is complete only once `lines` has been read to its end."""
