"""Amounts, durations and phone numbers as people and apps write them."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import Literal

Mark = Literal[".", ","]
"""The decimal mark."""

SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}

_MANY = 8
_UNITS = "$€£¥₹%"
_AMOUNT = re.compile(rf"(?P<sign>[-−+]?)[{_UNITS}]? ?(?P<minus>[-−]?)(?P<digits>\d[\d.,' ’]*?) ?[{_UNITS}]?")
_WHOLE = re.compile(r"0|[1-9]\d*|[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3})*")
_DURATION = re.compile(r"(?P<hours>\d{1,4})(?::|\s?h\s?)(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d)|\s?m(?:in)?)?")
_DIGIT_MASK = re.compile(r"\+?[\d(][\d ()./-]+")


class Number(str):
    """The text of a value that a database or a JSON document holds as a number, and so without trailing zeros."""


def amount(text: str, mark: Mark) -> Decimal | None:
    """The amount, if the text is well formed with this decimal mark. `007` is a code, not an amount."""
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    whole, _, fraction = found["digits"].partition(mark)
    if not _WHOLE.fullmatch(whole) or not re.fullmatch(r"\d*", fraction):
        return None
    sign = "-" if (found["sign"] + found["minus"]).strip("+") else ""
    digits = re.sub(r"\D", "", whole)
    return Decimal(f"{sign}{digits}.{fraction}" if fraction else f"{sign}{digits}")


def one_amount(text: str, usual: Mark) -> Decimal | None:
    """The amount that this text means. `usual` decides only where it could mean two, as `1.125` does."""
    found = amount(text, usual)
    return amount(text, "," if usual == "." else ".") if found is None else found


def is_surely_an_amount(text: str) -> bool:
    """`3.10` and `2.0` may be references. `0.0`, `80.00`, `1,250.5` and `$80` are not."""
    signs = rf"[.,]00$|^0[.,]0$|[{_UNITS}]|\d,\d{{3}}\.|\d\.\d{{3}},"
    return one_amount(text, ".") is not None and bool(re.search(signs, text))


def are_amounts(column: Collection[str]) -> bool:
    """Whether a column of a sheet holds a sure amount, or many values that all have two decimals."""
    texts = set(column) - {""}
    all_have_cents = len(texts) >= _MANY and all(re.fullmatch(r"-?\d+\.\d\d", text) for text in texts)
    return all_have_cents or any(map(is_surely_an_amount, texts))


def is_plain(text: str) -> bool:
    return bool(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text))


def with_mark(text: str, mark: Mark, usual: Mark) -> str:
    """An amount as any box with this decimal mark takes it: with no unit, and no marks between the thousands."""
    meant = one_amount(text, usual)
    return text if meant is None else f"{meant:f}".replace(".", mark)


def units_differ(one: str, other: str) -> bool:
    units = [set(text) & set(_UNITS) for text in (one, other)]
    return all(units) and units[0] != units[1]


def seconds(text: str) -> Decimal | None:
    """Of a duration that is written like `1:30` or `1h30`."""
    if not (found := _DURATION.fullmatch(text)):
        return None
    return Decimal(int(found["hours"]) * 3600 + int(found["minutes"]) * 60 + int(found["seconds"] or 0))


def phone_digits(text: str) -> str:
    """Of a phone or card number, under any mask. Empty for any other text."""
    digits = re.sub(r"[^\d+]", "", text)
    return digits if _DIGIT_MASK.fullmatch(text) and len(digits) >= 7 else ""
