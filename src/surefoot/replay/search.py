"""A search that finds one record may open it, and one that finds several lists them, whichever was demonstrated."""

import re
from urllib.parse import unquote, urlsplit

from surefoot.match import records
from surefoot.replay.context import Context
from surefoot.replay.locate import absence
from surefoot.screen import Screen
from surefoot.text import template
from surefoot.text.normal import capture, fits, normal
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Click, DoubleClick, OnRecord, Step


def jumped(context: Context, step: Step, screen: Screen) -> dict[str, str] | None:
    """If the record that this step would open is open already: the values that the step was to remember."""
    check = context.following(step)
    if not (isinstance(step, Click | DoubleClick) and step.row and isinstance(check, OnRecord) and check.places):
        return None
    columns = [records.column(screen, key) for key in step.row]
    if any(group.kind != "lone" and records.cell(group, name) for name in columns for group in screen.groups):
        return None
    on_its_page = context.following(check)
    if on_its_page and absence(context, on_its_page, screen):  # a search's only hit can look like the record's heading
        return None
    facts = records.facts(screen)
    found = capture(context.bind(step.remember.get("link", "")), facts[0].value) or {}
    for place, pattern in check.places.items():
        bound = template.bind(context.bind(pattern), found)
        readings = [values for fact in records.at(facts, place) if (values := capture(bound, fact.value)) is not None]
        if not readings:
            return None
        found |= readings[0]
    shown = template.names_in(check.places.values())
    address = urlsplit(screen.address)._replace(scheme="", netloc="").geturl()
    pieces = {normal(unquote(piece)) for piece in re.split("[/?&=#]", address)}
    keys = template.names_in(step.row.values())
    proven = keys and all(name in shown or normal(context.values[name]) in pieces for name in keys)
    remembered = template.names_in(step.remember.values())
    return found if proven and remembered <= found.keys() else None


def detour(context: Context, check: OnRecord, screen: Screen) -> Click | None:
    """For an `on_record` that meets a list instead: the step that opens the row whose link is the key."""
    keys = template.names_in(check.places.values())
    if len(keys) != 1:
        return None
    key = template.hole(keys.pop())
    columns = {
        field.names[0]
        for group in screen.groups
        for field in (group.fields if group.kind in ("row", "card") else ())
        if not field.hidden and fits(context.bind(key), field.value)
        if any((control := screen.element(ref)) and control.role == "link" for ref in field.controls)
    }
    column = min(columns, key=len, default=None)
    if column is None or not all(other.startswith(column) for other in columns):
        return None
    return Click(target=Target(template.escape(column), "cell", {column: key}))
