"""What the gate and the proof expect of the demonstrated lines, as what they expect of any number of lines."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from surefoot.author.compile.entries import Entry
from surefoot.author.compile.lines import rolled
from surefoot.effects.names import are_akin
from surefoot.match import line_items
from surefoot.match.records import ALTERNATIVES
from surefoot.match.requests import Carried
from surefoot.screen import Request, Screen
from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow.contract import Change, Contract, Values
from surefoot.workflow.parts import Write
from surefoot.workflow.rows import input_of, line_of


def _is_of_line(text: str) -> bool:
    return any(map(line_of, template.names(text)))


def write_for_all(
    writes: Sequence[Write], entries: Sequence[Sequence[Entry]], request: Request, before: Screen
) -> Write:
    """`writes` and `entries` are those of each line by itself. `before` is the screen before the first line."""
    carries = {
        key: value
        for key, value in (writes[0].carries or {}).items()
        if all((other.carries or {}).get(key) == value for other in writes)
    }
    fields: dict[str, list[tuple[set[str], Value]]] = {}
    for key, value in (pair for write in writes for pair in (write.carries or {}).items() if _is_of_line(pair[1].text)):
        fields.setdefault(rolled(value.text), []).append((set(key.split(ALTERNATIVES)), value))
    of_lines = {}
    for text, found in fields.items():
        common = set.intersection(*(names for names, _ in found))
        common = common or set.intersection(*({re.sub(r"\d+", "*", name) for name in names} for names, _ in found))
        if common:
            of_lines[ALTERNATIVES.join(sorted(common))] = Value(text, max(value.form for _, value in found))
    has_others = of_lines and _has_other_lines(of_lines, entries, request, before)
    return replace(
        writes[0], carries=carries | of_lines, among_others=(*writes[0].among_others, *(of_lines if has_others else ()))
    )


def _has_other_lines(
    of_lines: Mapping[str, Value], entries: Sequence[Sequence[Entry]], request: Request, before: Screen
) -> bool:
    """Whether the gate would hold the demonstrated request, for a line that the screen did not show as it is sent."""

    def carried(key: str, entry: Entry) -> Carried:
        sent = {value for name, value in request.fields if name in entry.fields(request)}
        return Carried(key, entry.text, sent.__contains__)

    lines = [
        [
            carried(key, entry)
            for entry in line
            for key, value in of_lines.items()
            if rolled(entry.pattern) == value.text
        ]
        for line in entries
    ]
    shown = line_items.texts_on(before)
    return not line_items.objection(request, line_items.CarriedLines(lines, None)) and bool(
        line_items.objection(request, line_items.CarriedLines(lines, shown))
    )


def contract_for_all(contract: Contract) -> Contract:
    """A change to a record that a line names, such as an article's stock, is left out."""
    lookups = {input_of(name): rolled(lookup) for name, lookup in contract.lookups.items()}
    kept = (change for change in contract.changes if not any(map(_is_of_line, change.where.values())))
    return Contract(lookups, tuple(map(_change_for_all, kept)))


def _change_for_all(change: Change) -> Change:
    def is_line(values: Values) -> bool:
        return any(_is_of_line(value.text) for value in values.values())

    lines = [rolled(values) for values in change.adds if is_line(values)]
    adds = tuple(values for values in change.adds if not is_line(values))
    if len(lines) == 1:  # one row holds them all, as a text, or holds one of them by chance
        adds, lines = (*adds, *(_without_lines(values) for values in change.adds if is_line(values))), []
    # A short value may be in some column of one line by chance, and a line may have kept a default.
    line = {
        column: value
        for values in lines
        for column, value in values.items()
        if all(other.get(column, Value("")).text == value.text for other in lines)
        or (are_akin(column, value.text) and all(other.get(column, value).text == value.text for other in lines))
    }
    sets = tuple(filter(None, map(_without_lines, change.sets)))
    dropped = [column for values in change.sets for column in values.keys() - _without_lines(values).keys()]
    return replace(change, adds=(*adds, line) if line else adds, sets=sets, ignore=(*change.ignore, *dropped))


def _without_lines(values: Values) -> Values:
    return {column: value for column, value in values.items() if not _is_of_line(value.text)}
