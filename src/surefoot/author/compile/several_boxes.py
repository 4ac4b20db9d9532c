"""Finds the boxes over which one input was spread: a date's day, month and year, or the pieces of another value."""

import itertools
from collections.abc import Iterator, Sequence
from datetime import date

from surefoot.author.compile import binding
from surefoot.author.compile.names import UNLIKE, likeness
from surefoot.author.record.recording import Act
from surefoot.screen import Element
from surefoot.text.date_parts import DatePart, is_part
from surefoot.text.pieces import PIECES, divisions

_ORDERS: tuple[tuple[DatePart, ...], ...] = (
    ("day", "month", "year"),
    ("month", "day", "year"),
    ("year", "month", "day"),
)
_FEWEST_DAYS = 28


def _settings(acts: Sequence[Act]) -> Iterator[tuple[Act, list[Element]]]:
    """Each act that set a control, the last first, with the boxes as they were after it."""
    for act in reversed([act for act in acts if act.is_setter and act.element]):
        yield act, [control for control in act.after.elements if control.role in ("select", "textbox")]


def for_pieces(value: str, acts: Sequence[Act]) -> tuple[Act, dict[str, Element]] | None:
    """The last act that entered a piece, and each piece's box. No other box may hold it."""
    for (act, boxes), (count, texts) in itertools.product(_settings(acts), divisions(value).items()):
        holding = [[box for box in boxes if binding.same(text, box.value)] for text in texts]
        refs = {found[0].ref for found in holding if len(found) == 1}
        if len(refs) == count and act.element and act.element.ref in refs:
            names = (name for name, (_, of) in PIECES.items() if of == count)
            return act, {name: found[0] for name, found in zip(names, holding, strict=True)}
    return None


def for_a_date(day: date, acts: Sequence[Act]) -> tuple[Act, dict[DatePart, Element]] | None:
    """The last act that set one of three boxes side by side, and those boxes."""
    for act, boxes in _settings(acts):
        for three in zip(boxes, boxes[1:], boxes[2:], strict=False):
            if act.element and act.element.ref in (box.ref for box in three):
                readings = [dict(zip(order, three, strict=True)) for order in _ORDERS]
                fitting = [boxes for boxes in readings if all(is_part(boxes[part].value, part, day) for part in boxes)]
                fitting = [boxes for boxes in fitting if _is_for_days(boxes["day"])] if fitting[1:] else fitting
                if len(fitting) == 1:
                    return act, fitting[0]
    return None


def _is_for_days(box: Element) -> bool:
    """Tells the day's box from the month's, where both hold the same number."""
    return len(box.options) >= _FEWEST_DAYS or likeness("day", [box.name, box.field]) != UNLIKE
