"""Whether a stored value is the intended one, and whether a row is among those that a `where` selects."""

import contextlib
import html
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from surefoot.effects.readers.rows import Choices, Row, text
from surefoot.text import template
from surefoot.text.dates import dates
from surefoot.text.normal import normal
from surefoot.text.values import Notation, Value, is_respelled, same_value, without_markup
from surefoot.workflow.contract import Values


@dataclass(frozen=True, kw_only=True)
class Spelling(Notation):
    """How the app writes what a person entered. Values and conditions given to its methods are bound."""

    def agrees(self, value: Value, found: str, earlier: str = "") -> bool:
        pattern = template.bind(value.text, {template.EXISTING: earlier})
        meant = text(template.plain(pattern))
        if template.has_wildcard(pattern):
            return bool(found) and any(_holds(pattern, reading) for reading in _readings(found))
        return same_value(meant, found, value.form, self)

    def fits(self, values: Values, row: Row, earlier: Row | None = None) -> bool:
        return not self.misfits(values, row, earlier)

    def misfits(self, values: Values, row: Row, earlier: Row | None = None) -> list[str]:
        old = earlier or {}
        return [name for name, value in values.items() if not self.agrees(value, row.get(name, ""), old.get(name, ""))]

    def selects(self, where: Mapping[str, str], row: Row) -> bool:
        """By whole values, under the one normaliser for identity."""
        for key, pattern in where.items():
            wanted = template.plain(pattern)
            found = key_of(row, key)
            whole = normal(wanted) in map(normal, (found, *(found.splitlines() if "[]" in key else ())))
            if not whole and not (dates(wanted) and is_respelled(wanted, found, self.dates)):
                return False
        return True


def spelling_for(notation: Notation, codes: Mapping[str, Iterable[str]]) -> Spelling:
    sent = {label: tuple(sorted(known)) for label, known in codes.items()}
    return Spelling(dates=notation.dates, mark=notation.mark, typed=notation.typed, codes=sent)


def key_of(row: Row, key: str) -> str:
    """The row's value for a key of `where`."""
    parts = list(template.parts(key)) if template.names(key) else [("name", key)]
    return "".join(row.get(part, "") if kind == "name" else part for kind, part in parts)


def choices(where: Mapping[str, str]) -> Choices:
    """What to ask a reader for. A name that is stored in two columns may divide at any of its separators."""
    found: dict[str, list[str]] = {}
    for key, pattern in where.items():
        value = template.plain(pattern)
        if not template.names(key):
            found[key] = [value]
            continue
        first, separator, second = (part for _, part in template.parts(key))
        pieces = " ".join(value.split()).split(separator)
        cuts = range(1, len(pieces))
        found[first] = [separator.join(pieces[:cut]) for cut in cuts] or [value]
        found[second] = [separator.join(pieces[cut:]) for cut in cuts] or [value]
    return found


def _readings(found: str) -> list[str]:
    """As it is, and as the text of markup or JSON."""
    readings = [found, html.unescape(found), without_markup(found)]
    with contextlib.suppress(ValueError, RecursionError):
        readings.append(json.dumps(json.loads(found), ensure_ascii=False).replace("\\n", " ").replace('\\"', '"'))
    return readings


def _holds(pattern: str, found: str) -> bool:
    """Here a wildcard is any text or none."""
    pieces = (
        ".*" if kind == "wild" else re.escape(" ".join(text(part).split())) for kind, part in template.parts(pattern)
    )
    return bool(re.fullmatch(" ?".join(pieces), " ".join(found.split())))
