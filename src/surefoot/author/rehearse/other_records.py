"""Pure: other rows than the demonstrated one, on which a guess that rests on that one would fail."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from surefoot.author.compile import binding
from surefoot.author.compile.calls import Call
from surefoot.author.compile.compiler import Draft
from surefoot.match import records
from surefoot.match.find import Found, find, is_typed
from surefoot.match.harmless import is_named_to_read, reads_by_protocol
from surefoot.match.requests import called, on_route
from surefoot.screen import Group, Screen
from surefoot.text import template
from surefoot.text.dates import dates
from surefoot.text.normal import capture, normal
from surefoot.text.words import word_set
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import ControlStep

_MOST = 2


def rows_for(draft: Draft, workflow: Workflow) -> list[dict[str, str]]:
    """The demonstrated row with the keys of others. Those most like its record come first: the task may suit them."""
    pick = draft.subject.pick
    picking = next((step for step in workflow.steps if pick and step.row == pick.row), None)
    if not (pick and pick.by and isinstance(picking, ControlStep) and _only_looks(draft, workflow)):
        return []
    on_the_way = workflow.steps[: workflow.steps.index(picking)]
    searched = template.names_in((workflow.url, workflow.start, *(t for step in on_the_way for t in step.templates())))
    # An earlier list is of the same records only if nothing but the key has narrowed it since.
    first = 0 if searched <= template.names_in(pick.row.values()) else draft.subject.index
    cells = {(field.names, field.value) for field in pick.group.fields}
    for act in reversed(draft.acts[first : draft.subject.index + 1]):
        found = [pair for pair in _usable(act.screen, picking, draft.row) if _is_like(pair[0], pick.group)]
        found.sort(key=lambda pair: -len(cells & {(field.names, field.value) for field in pair[0].fields}))
        if found:
            return [row for _, row in found[:_MOST]]
    return []


def with_another_text(draft: Draft) -> list[dict[str, str]]:
    """The demonstrated row with one letter changed in a typed text, for an app that saves only what is new."""
    typed = {entry.pattern for entry in draft.entries if entry.is_typed and entry.index > draft.subject.index}
    for name, value in draft.row.items():
        is_text = re.match("[A-Za-z]", value) and not dates(value)
        if is_text and template.hole(name) in typed and name not in draft.workflow.keys:
            letter = "y" if value[0] in "xX" else "x"
            return [{**draft.row, name: (letter.upper() if value[0].isupper() else letter) + value[1:]}]
    return []


def _is_like(group: Group, picked: Group) -> bool:
    """Whether it is of the same list, or of one with the same cells. A menu's items may have the key's cell too."""

    def cells(one: Group) -> set[str]:
        return {field.names[0] for field in one.fields if not field.hidden and " > " not in field.names[0]}

    is_same_kind = group.kind == picked.kind and (group.kind == "row" or len(cells(group)) > 1)
    return group.list == picked.list or (is_same_kind and group.kind != "lone" and cells(group) == cells(picked))


def _only_looks(draft: Draft, workflow: Workflow) -> bool:
    """Nobody has asked for these records, so nothing that may lock or claim one is sent for them."""
    if workflow.pixels or workflow.creates or not workflow.commits or not draft.writes:
        return False
    on_the_record = (call for call in draft.calls if call.index >= draft.subject.index and call not in draft.writes)
    return not any(
        _may_write(call, draft, workflow) for call in on_the_record if call.sent.at < draft.writes[-1].sent.at
    )


def _may_write(call: Call, draft: Draft, workflow: Workflow) -> bool:
    request = call.request
    if not reads_by_protocol(request):
        return any(on_route(read.route, {}, request) for read in workflow.reads) and not is_named_to_read(request)
    parts = [*request.path.split("/"), *(value for _, value in request.fields)]
    names_it = any(part.isdigit() or binding.whole(part, draft.subject.known) for part in parts)
    verbs = {*called(request), *(normal(value) for _, value in request.fields)} - word_set("opening")
    return names_it and (bool(verbs & word_set("writing_calls")) or call.sent.status in (302, 303))


def _usable(screen: Screen, picking: ControlStep, row: Mapping[str, str]) -> Iterator[tuple[Group, dict[str, str]]]:
    """Each other record that its key tells from the rest, and that has the control."""
    for group in screen.groups:
        cells = [cell for key in picking.row if (cell := records.cell(group, records.column(screen, key)))]
        readings = [capture(pattern, cell.value) for pattern, cell in zip(picking.row.values(), cells, strict=False)]
        if len(cells) < len(picking.row) or None in readings or is_typed(screen, cells):
            continue
        key = {name: value for reading in readings for name, value in (reading or {}).items()}
        is_other = key.keys() <= row.keys() and any(normal(row[name]) != normal(key[name]) for name in key)
        if is_other and all(key.values()):
            target = replace(picking.target, remember={}).bind({**row, **key})
            if isinstance(find(screen, target, picking.roles), Found):
                yield group, {**row, **key}
