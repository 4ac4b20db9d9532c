"""Dates as people and apps write them."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal

from surefoot.text import months

DateOrder = Literal["day first", "month first"]
DATE_ORDERS: tuple[DateOrder, ...] = ("day first", "month first")
_SAMPLE_DAY = date(1999, 12, 31)
_WORD = r"[^\W\d]{3,}"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|º)?"
_GAP = r"[-., ]+(?:del? )?"
_IN_WORDS = re.compile(rf"(?:{_DAY}{_GAP})?({_WORD}){_GAP}(?:{_DAY},? )?(\d{{4}})")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[t ]00:00(?::00(?:\.0+)?)?z?)?")
_WITH_UNITS = re.compile(r"(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]")


def dates(text: str, order: str | None = None) -> set[date]:
    """Every day that this text can mean."""
    text = text.strip().lower()
    readings: list[tuple[str, str | int, str]] = []
    if found := _YEAR_FIRST.fullmatch(text) or _WITH_UNITS.fullmatch(text):
        readings = [(found[1], found[2], found[3])]
    elif found := re.fullmatch(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})", text):
        both = {"day first": (found[3], found[2], found[1]), "month first": (found[3], found[1], found[2])}
        readings = [both[order]] if order else list(both.values())
    elif (found := _IN_WORDS.fullmatch(text)) and bool(found[1]) != bool(found[3]):
        readings = [(found[4], months.month_of(found[2]) or 0, found[1] or found[3])]
    days = set()
    for year, month, day in readings:
        with contextlib.suppress(ValueError):
            days.add(date(int(year), int(month), int(day)))
    return days


def one_day(text: str, order: str | None = None) -> date | None:
    """The day that this text means. `order` decides only where the text could mean two."""
    days = dates(text) if len(dates(text)) == 1 else dates(text, order)
    return days.pop() if len(days) == 1 else None


def order_of(texts: Iterable[str]) -> DateOrder | None:
    """The order of day and month that some of these texts show, and that none contradicts."""
    shown = set()
    for text in texts:
        if len(fitting := [order for order in DATE_ORDERS if dates(text, order)]) == 1:
            shown.add(fitting[0])
    return shown.pop() if len(shown) == 1 else None


def spelling_of(text: str, day: date, order: str | None) -> str:
    """31 December 1999, written the way that this text writes this day. Empty if the text leaves that open."""
    numbers = {str(day.year): "1999", str(day.month): "12", str(day.day): "31"}
    pieces = re.split(r"(\d+|[^\W\d]+)", text)
    if day.day == day.month and not _month_in(text):
        first = "month first" if len(pieces[1]) == 4 else order
        ordered = iter(("12", "31") if first == "month first" else ("31", "12"))
        written = ("1999" if len(piece) == 4 else next(ordered, "") if piece.isdigit() else piece for piece in pieces)
        sample = "".join(written) if first else ""
    else:
        if month := _month_in(text):
            numbers[month] = months.renamed(month, 12)
        sample = "".join(numbers.get(piece.lstrip("0"), piece) for piece in pieces)
    return sample if is_spelling(sample) else ""


def is_spelling(sample: str) -> bool:
    return dates(sample) == {_SAMPLE_DAY}


def spelled(day: date, sample: str) -> str:
    """This day, written the way that the sample writes 31 December 1999."""
    december = _month_in(sample)
    parts = {"1999": str(day.year), "12": f"{day.month:02}", "31": str(day.day) if december else f"{day.day:02}"}
    if december:
        parts[december] = months.renamed(december, day.month) or december
    return re.sub(rf"\d+|{_WORD}", lambda found: parts.get(found[0], found[0]), sample)


def _month_in(text: str) -> str:
    return next((word for word in re.findall(_WORD, text) if months.month_of(word)), "")


def written_out(text: str) -> Iterator[str]:
    """The stretches of a text that give a date with a month's or a weekday's name, such as `Monday, 2 March 2026`."""
    # By itself, the "out" of "20 out of 300" is October in Portuguese.
    pieces = re.split(r"(\d+[年月日]|[月火水木金土日]曜日|(?<=[(（])[月火水木金土日]|out of|\w+(?:-feira)?)", text)
    kinds = "".join(map(_kind_of_piece, pieces))
    for found in re.finditer(r"[nmw](?:[ j]+[nmw])+", kinds):
        if "n" in found[0] and {"m", "w"} & set(found[0]):
            yield "".join(pieces[slice(*found.span())])


def _kind_of_piece(piece: str) -> str:
    """One letter: a number, a month, a weekday, a joining word, a gap (as a space), or x for anything else."""
    if re.fullmatch(r"[-., (（]*", piece):
        return " "
    if re.fullmatch(rf"{_DAY}|\d{{4}}|\d+[年日]", piece):
        return "n"
    if re.fullmatch(r"\d+月", piece) or (len(piece) > 2 and months.month_of(piece)):
        return "m"
    if piece.lower() in months.weekdays() or re.fullmatch("[月火水木金土日](曜日)?", piece):
        return "w"
    return "j" if piece.lower() in ("de", "del", "of", "den") else "x"
