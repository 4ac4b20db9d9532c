"""Whether a request holds each line of a task, and no other line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.match.records import ALTERNATIVES
from surefoot.match.requests import Carried
from surefoot.screen import Request, Screen
from surefoot.text.normal import normal
from surefoot.text.quoting import listed

_Line = dict[str, list[str]]
"""By field of `carries`, what one line of a request has there."""


@dataclass(frozen=True)
class CarriedLines:
    lines: Sequence[Sequence[Carried]]
    shown: Counter[str] | None  # the normalised texts that the screen had before the first line. None allows any.


def objection(request: Request, carried: CarriedLines) -> str | None:
    """A further line may pass only if it is a blank one of the form, or was on the record before."""
    fields = list(dict.fromkeys(value.field for line in carried.lines for value in line))
    left = _lines_of(request, fields)
    for number, line in sorted(enumerate(carried.lines, 1), key=lambda pair: -len(pair[1])):
        sent = next((sent for sent in left if all(any(map(each.agrees, sent[each.field])) for each in line)), None)
        if sent is None:
            return f"it has no line with {listed(value.meant for value in line)}, which line {number} has"
        left.remove(sent)
    if carried.shown is None:
        return None
    always = [field for field in fields if all(field in (value.field for value in line) for line in carried.lines)]
    unused = carried.shown.copy()
    for sent in (sent for sent in left if all(any(sent[field]) for field in always)):
        values = [value for field in fields for value in sent[field] if value]
        unused.subtract(map(normal, values[:1]))
        if values and unused[normal(values[0])] < 0:
            return f"it has a further line, with {listed(values)}"
    return None


def _lines_of(request: Request, fields: Sequence[str]) -> list[_Line]:
    """Fields are of one line if their names have the same index or, with no index, come equally often before."""
    lines: dict[tuple[str, ...], _Line] = {}
    for key in fields:
        for field in key.split(ALTERNATIVES):
            numbered = re.compile(r"(\d+)".join(map(re.escape, field.split("*"))))
            matches = ((found, value) for name, value in request.fields if (found := numbered.fullmatch(name)))
            for count, (found, value) in enumerate(matches):
                index = found.groups()[-1:] or (str(count),)
                lines.setdefault(index, {each: [] for each in fields})[key].append(value)
    return list(lines.values())


def texts_on(screen: Screen) -> Counter[str]:
    """With the code of each chosen option, since that is what a request has."""
    texts = [element.value for element in screen.elements]
    texts += (
        code for each in screen.elements if (code := dict(each.options).get(each.value, each.value)) != each.value
    )
    texts += (
        cell.value
        for group in screen.groups
        if group.kind in ("row", "card")
        for cell in group.fields
        if not cell.controls
    )
    return Counter(map(normal, texts))
