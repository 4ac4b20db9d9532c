"""A workbook's number as its format shows it. xlfmt does the work, and what it gets wrong is corrected or refused."""

import functools
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal

from surefoot.sheets.formats.grid import AS_TEXT, HIDDEN_BY_FORMAT, Number, Unclear
from surefoot.text.quoting import quoted

_LITERAL = r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]'
_SYSTEM_FORMATS = {"f800": "yyyy-mm-dd", "x-sysdate": "yyyy-mm-dd", "f400": "hh:mm:ss", "x-systime": "hh:mm:ss"}
_USUAL_DIGITS_AND_CALENDAR = re.compile(r"((0?[01])?0[01]|[01])[0-9a-f]{4}|[0-9a-f]{1,4}|[a-z]{2}(-\w+)*")
"""A locale is a name, or in hexadecimal: two digits for the numerals, two for the calendar, four for the language."""
_ENGLISH = re.compile(r"en(-\w+)*|\w*09")
_ROUNDING = Context(prec=100, rounding=ROUND_HALF_UP)


@functools.lru_cache(8192)
def formatted(number: Number) -> str:
    if not abs(number.value) < 1e15:
        raise Unclear(f"has more than 15 digits, and a spreadsheet keeps only 15 of a number. {AS_TEXT}")
    if number.format is None or not (to_text := _formatter(number.format, number.from_1904)):
        raise Unclear(f"has a format that depends on the country or language. {AS_TEXT}")
    value = Decimal(f"{number.value:z.15g}")
    try:
        return to_text(value)
    except (ArithmeticError, ValueError):
        raise Unclear(
            f"holds {value:f}, which cannot be read in the format {quoted(number.format)}. {AS_TEXT}"
        ) from None


@functools.lru_cache(256)
def _formatter(code: str, from_1904: bool) -> Callable[[Decimal], str] | None:
    """None if the format needs another language's words, digits or calendar."""
    if code.lower() in ("general", "@", ""):
        return "{:f}".format
    # xlfmt parses the format again for each value, which is too slow for a column of ids or amounts.
    if plain := re.fullmatch(r"(?:#,##0|(0+))(?:\.(0+))?", code):
        return _plain(digits=len(plain[1] or ""), decimals=len(plain[2] or ""))
    tag = re.search(r"\[\$[^\]-]*-([^\]]+)\]", code)
    locale = tag[1].lower() if tag else "en"
    code = _SYSTEM_FORMATS.get(locale, code)
    letters = re.sub(f"{_LITERAL}|general|e[+-]", "", code.lower())
    if locale not in _SYSTEM_FORMATS and (
        not _USUAL_DIGITS_AND_CALENDAR.fullmatch(locale)
        or re.search("[beg]|aaa", letters)
        or re.search(r"\[(db|nat)num", code.lower())
        or (re.search("mmm|ddd|am/pm", letters) and not _ENGLISH.fullmatch(locale))
    ):
        return None
    return _by_library(code, letters, from_1904)


def _plain(digits: int, decimals: int) -> Callable[[Decimal], str]:
    """`00000.00` has five digits and two decimals. With no digits, thousands are grouped."""
    step = Decimal(10) ** -decimals
    width = digits + len(".") + decimals if decimals else digits
    spec = f"0{width}f" if digits else ",f"

    def to_text(value: Decimal) -> str:
        rounded = _ROUNDING.quantize(value, step)
        sign = "-" if rounded < 0 else ""
        return sign + format(rounded.copy_abs(), spec)

    return to_text


def _ticks_a_day(letters: str) -> int:
    """How many of a time format's smallest unit make a day. 0 if it shows seconds, or no time."""
    if "s" in letters:
        return 0
    if re.search(r"h.*m|\[m", letters):
        return 24 * 60
    return 24 if "h" in letters else 0


def _by_library(code: str, letters: str, from_1904: bool) -> Callable[[Decimal], str]:
    """`letters` are the format's, in lower case and without its literal text."""
    from xlfmt import format_value

    if re.search("[dmyhs]", letters):
        # xlfmt drops a date's dots and commas unless they are escaped. `ss.00` is a fraction of a second.
        code = re.sub(rf"({_LITERAL}|\.0)|[.,]", lambda found: found[1] or f"\\{found[0]}", code)
    ticks = _ticks_a_day(letters)
    conditional = bool(re.search(r"\[[<>=]", code))
    sections = letters.split(";")
    for_positive, for_negative, for_zero = [*sections, sections[0], sections[0]][:3]
    general = "general" in code.lower()

    def to_text(value: Decimal) -> str:
        if ticks:  # 8:30:45 shows as 8:30, which xlfmt would round to 8:31
            value = Decimal(round(value * 86400) * ticks // 86400) / ticks
        if conditional and value < 0:
            raise ValueError("xlfmt may drop the sign")
        text = str(format_value(value, code, date1904=from_1904)).strip()
        if text.startswith("###") or (general and "E+" in text):
            raise ValueError("the format has no room for it")
        # 0 in `#.##` shows no digit. Read as empty, it would leave its field as it is.
        section = for_positive if value > 0 else for_negative if value < 0 else for_zero
        if not text or ("#" in section and not re.search(r"\d", text)):
            raise Unclear(HIDDEN_BY_FORMAT)
        return text

    return to_text
