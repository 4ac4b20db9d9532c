"""A search may open its one hit or list several, whichever was demonstrated, and may miss a key with a mark in it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from surefoot.match import records
from surefoot.replay.context import Context
from surefoot.replay.locate import absence
from surefoot.screen import Screen
from surefoot.text import template
from surefoot.text.normal import capture, fits, normal
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Click, DoubleClick, Fill, OnRecord, Step

_MARK_IN_A_NAME = re.compile(r"[^\W\d]['’&-]|['’&-][^\W\d]| & ")


def by_longest_word(workflow: Workflow, values: Mapping[str, str], missed: Step) -> Workflow | None:
    """The same steps, with a search for `Brien` where one for `Sam O'Brien` did not list the step's record."""
    keys = (name for name in template.names_in(missed.row.values()) if _MARK_IN_A_NAME.search(values.get(name, "")))
    longest = {template.hole(name): max(re.findall(r"[^\W_]+", values[name]), key=len) for name in keys}
    before = workflow.steps[: workflow.steps.index(missed)] if missed in workflow.steps else ()
    if workflow.pixels or any(step.commit or step.row for step in before):
        return None
    steps = [
        replace(step, value=longest.get(step.value, step.value)) if isinstance(step, Fill) else step for step in before
    ]
    return replace(workflow, steps=(*steps, *workflow.steps[len(before) :])) if steps != list(before) else None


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
