"""Whether a box, a request or a column holds the value that was meant.

Text is compared exactly. Anything more lenient needs a form, which says how that one place writes the value. Each
guard has its own form, learnt from what the demonstration showed at that place.
"""

import html
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, get_args

from surefoot.text import numbers, times
from surefoot.text.dates import DATE_ORDERS, DateOrder, dates, one_day
from surefoot.text.normal import normal
from surefoot.text.numbers import Mark, Number
from surefoot.text.words import word_set

Form = Literal[
    "",
    "option",
    "options",
    "item",
    "yes or no",
    "any case",
    "number",
    "number with comma",
    "padded",
    "hundredths",
    "hours",
    "minutes",
    "seconds",
    "date",
    "day first",
    "month first",
    "time",
    "time with am or pm",
    "phone",
    "masked",
]
FORMS: tuple[str, ...] = get_args(Form)[1:]
DATE_FORMS = ("date", *DATE_ORDERS)
TIME_FORMS = ("time", "time with am or pm")
MARKS: dict[str, Mark] = {"number": ".", "number with comma": ","}

_ROUNDING_SECONDS = 20
"""1:20 may be stored as 1.33 hours."""


@dataclass(frozen=True)
class Value:
    text: str  # a template
    form: Form = ""


@dataclass(frozen=True, kw_only=True)
class Notation:
    """How to read a value of the sheet that could mean two things."""

    dates: DateOrder | None = None
    mark: Mark = "."
    typed: bool = False  # false for a workflow of format 1, which has no forms
    codes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what the page sends for a chosen label


def same_value(meant: str, found: str, form: Form, notation: Notation) -> bool:
    is_number = isinstance(found, Number)
    meant, found = _exact(meant), _exact(found)
    match form:
        case "number" | "number with comma" | "hundredths" | "hours" | "minutes" | "seconds":
            return _same_quantity(meant, found, form, notation.mark)
        case "padded":
            return meant == found or _is_padded(meant, found)
        case "date" | "day first" | "month first":
            day = one_day(found, notation.dates) if form == "date" else next(iter(dates(found, form)), None)
            wanted = one_day(meant, notation.dates)
            return wanted == day if wanted and day else meant == found
        case "time" | "time with am or pm":
            return meant == found or _same_time(meant, found, notation.dates)
        case "phone":
            return meant == found or numbers.phone_digits(meant) == numbers.phone_digits(found) != ""
        case "masked":
            return meant == found or _unmasked(meant) == _unmasked(found) != ""
        case "yes or no":
            return yes_or_no(meant) is yes_or_no({"t": "y", "f": "n", "": "n"}.get(found.lower(), found))
        case "any case":
            return normal(meant) == normal(found)
        case "option":
            return is_choice(found, meant, notation.codes.get(meant, ()))
        case "item":
            return is_item(meant, found)
        case "options":
            return {*map(normal, found.splitlines())} in ({normal(meant)}, {*map(normal, items_of(meant))})
    return meant == found or (not notation.typed and is_respelled(meant, found, notation.dates, is_number=is_number))


def form_of(meant: str, found: str, notation: Notation, *, is_number: bool = False) -> Form | None:
    """The strictest form under which these are the same value, if any. `is_number` is known of the place itself."""
    forms: list[Form] = [""]
    if dates(meant):
        orders = [order for order in DATE_ORDERS if same_value(meant, found, order, notation) and dates(found, order)]
        forms = [orders[0] if len(orders) == 1 and one_day(meant, notation.dates) else "date"]
    elif times.has_am_or_pm(_exact(found)):
        forms = ["time with am or pm"]
    elif numbers.seconds(_exact(meant)) is not None and not is_number:
        forms += ("time", "hours")
    elif numbers.seconds(_exact(meant)) is not None:
        forms += ("hours", "minutes", "seconds")
    else:
        forms = ["number", ""] if is_number else ["", "number", "number with comma", "hours", "phone", "time"]
        forms += ["any case"] if found in (meant.upper(), meant.lower(), meant.title()) else []
        is_masked = re.fullmatch(r"(?=.*\d)[^\W_]{4,}", meant) and len(found) > len(meant)
        forms += ["masked"] if is_masked or differ_by_number_sign(meant, found) else []
    strict = Notation(dates=notation.dates, mark=notation.mark, typed=True)
    return next((form for form in forms if same_value(meant, found, form, strict)), None)


def differ_by_number_sign(one: str, other: str) -> bool:
    """Whether they are one number, written as `#16` and as `16`."""
    number, signed = sorted((one, other), key=len)
    return number.isdigit() and signed == f"#{number}"


def is_respelled(meant: str, found: str, order: str | None = None, *, is_number: bool = False) -> bool:
    """Whether `found` is a date, amount or phone number in another spelling that has lost nothing.

    This is for where no form is known: workflows of format 1, and columns that the task does not set.
    """
    if dates(meant) or dates(found):
        same_numbers = list(map(int, re.findall(r"\d+", meant))) == list(map(int, re.findall(r"\d+", found)))
        day = one_day(meant, order)
        return (same_numbers and dates(meant) == dates(found)) or (day is not None and {day} == dates(found, order))
    wanted, shown = numbers.one_amount(meant, "."), numbers.one_amount(found, ".")
    if wanted is not None and shown is not None:
        # `3.10` may be a reference. Only a place that holds numbers may drop its last zero.
        kept_zeros = is_number or len(str(shown).partition(".")[2]) >= len(str(wanted).partition(".")[2])
        return wanted == shown and kept_zeros and not numbers.units_differ(meant, found)
    is_phone = numbers.phone_digits(meant) == numbers.phone_digits(found) != "" and "." not in meant + found
    return is_phone or _same_time(meant, found, order)


def is_choice(sent: str, label: str, codes: Collection[str]) -> bool:
    """Whether a value stands for this option: it is the option's code, or its label written like `in_progress`."""
    bare = [re.sub(r"(?<=[^\W\d_])[\s_-]+(?=\w)", "", normal(text)) for text in (sent, label)]
    return bool(sent) and (sent in codes or bare[1] in (bare[0], unindented(bare[0])))


def unindented(label: str) -> str:
    """An option's label without the dashes that show its depth in a tree, as in `—— Apples`."""
    return re.sub(r"^[-–—│├└─][-–—│├└─\s]*(?=[^\W\d])", "", label)


def is_item(label: str, text: str) -> bool:
    """Whether it is one of the items of a list in one text, as a tag is in `people,supplier`."""
    return bool(label) and normal(label) in map(normal, (text, *re.split(r"[,;\n]", text)))


def without_markup(text: str) -> str:
    """What a rich-text box's HTML says, on one line."""
    broken = re.sub(r"</?(br|p|div|li)\b[^>]*>", " ", text)
    return " ".join(html.unescape(re.sub(r"</?[a-z][^>]*>", "", broken)).split())


def items_of(text: str) -> list[str]:
    """The several choices that one cell lists."""
    return [item.strip() for item in re.split(r"[\n;]" if re.search(r"[\n;]", text) else ",", text) if item.strip()]


def yes_or_no(text: str) -> bool | None:
    """How a sheet says that a box is to be ticked, or not."""
    word = text.strip().lower()
    return True if word in word_set("yes") else False if word in word_set("no") else None


def is_same_answer(one: str, other: str) -> bool:
    """Whether both are words for yes, or both for no."""
    return not (one.isdigit() or other.isdigit()) and yes_or_no(one) is yes_or_no(other) is not None


def _exact(text: str) -> str:
    """Only the spelling of line ends, accents and no-break spaces, and white space at the ends, may differ."""
    return re.sub("[\xa0\u202f]", " ", unicodedata.normalize("NFC", text).replace("\r\n", "\n")).strip()


def _unmasked(text: str) -> str:
    """A code without the spaces, hyphens and slashes that a mask puts between its groups, or the `#` of a number."""
    return re.sub(r"(?<=[^\W_])[ /-](?=[^\W_])|^#(?=\d+$)", "", text).upper()


def _same_quantity(meant: str, found: str, form: Form, mark: Mark) -> bool:
    if numbers.units_differ(meant, found):
        return False
    duration, amount = numbers.seconds(meant), numbers.one_amount(meant, mark)
    shown = numbers.one_amount(found, mark) if form == "hours" else numbers.amount(found, MARKS.get(form, "."))
    if form == "hundredths":
        return shown is not None and amount == shown.scaleb(-2)
    if form in MARKS and duration is None:
        return meant == found if amount is None else amount == shown
    wanted = duration if amount is None else amount * 3600
    held = numbers.seconds(found) if shown is None else shown * numbers.SECONDS_IN.get(form, 3600)
    if wanted is None or held is None:
        return meant == found
    rounded = (amount is None) != (shown is None) and form not in ("minutes", "seconds")
    return abs(wanted - held) <= Decimal(_ROUNDING_SECONDS if rounded else 0)


def _is_padded(meant: str, found: str) -> bool:
    """A plain number may gain zeros, thousands marks and a currency sign. `80.00` may lose its zeros, `3.10` not."""
    is_number = numbers.is_surely_an_amount(meant)
    return numbers.is_plain(meant) and not dates(found) and is_respelled(meant, found, is_number=is_number)


def _same_time(meant: str, found: str, order: str | None) -> bool:
    wanted, held = (times.moment_of(text, order) or times.time_of(text) for text in (meant, found))
    return wanted is not None and wanted == held
