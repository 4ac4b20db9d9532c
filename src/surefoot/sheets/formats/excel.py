"""What xlsx and xls have in common: formats that a file names by number only, and formats for text."""

from openpyxl.styles.numbers import BUILTIN_FORMATS
from xlfmt import format_value

# The short date looks different in every country, and the file does not say which one its author saw.
BUILT_IN = BUILTIN_FORMATS | {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}


def text_in_format(text: str, code: str | None) -> str:
    if text and code and "@" in code and code != "@":
        text = str(format_value(text, code))
    return text.strip()
