"""The demonstrated record is there now, so a rehearsal can learn how the app's list shows that a key is taken."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from surefoot.author.compile import identity
from surefoot.author.compile.binding import Known
from surefoot.author.compile.calls import Call
from surefoot.author.compile.compiler import Draft
from surefoot.author.compile.creating import NEW_ID
from surefoot.author.compile.outputs import cells_with, pointing_at
from surefoot.author.record.recording import Act, Sent
from surefoot.author.rehearse.replaying import Replay
from surefoot.match import records
from surefoot.match.find import Found, find
from surefoot.replay.inspecting import opening
from surefoot.screen import Request
from surefoot.text import template
from surefoot.text.normal import fits, words
from surefoot.text.words import word_set
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Absent


def on_trial(draft: Draft, workflow: Workflow) -> Workflow | None:
    """With a check that no list has the key. If that finds the record, the check is one that can fail."""
    if draft.before_form is None:
        return None
    return _with(workflow, draft.before_form, Absent(places={name: template.hole(name) for name in workflow.creates}))


def learnt(draft: Draft, workflow: Workflow, trial: Replay) -> tuple[Draft, Workflow]:
    """The workflow with its `absent`, and the draft with the record's own page among its calls."""
    keys, screen = draft.subject.names, trial.last
    if (index := draft.before_form) is None or not trial.ending.reason or trial.ending.reason.cause != "record_exists":
        return draft, workflow
    acts = (pointing_at(screen, group, cell) for group, cell, _ in cells_with(screen, keys[0]))
    picks = (pick for act in acts if (pick := identity.by_inputs(act, keys, ("row", "card"), ())))
    if not (pick := next((pick for pick in picks if len(pick.by) == len(keys)), None)):
        return draft, workflow
    step = Absent(places=pick.row)
    click = opening(step)
    assert click
    found = find(screen, click.target.bind(draft.row), click.roles)
    if not isinstance(found, Found):
        return draft, workflow
    cells = identity.other_cells(Act("click", screen, found.element), pick, workflow.inputs)
    named = {value: name for name, value in workflow.demonstrated_outputs.items() if isinstance(value, str)}
    ids = [known for known in draft.subject.cells if known.hidden and not known.source]
    named |= {known.value: template.names(known.stand_in)[0] for known in ids}
    link = _own_link(trial, found)
    if not ids and (cell := _id_in(link, cells)):
        if cell.value in urlsplit(link).path.split("/"):  # the query then only leads back to the list
            link = urlsplit(link).path
        named.setdefault(cell.value, NEW_ID)
        new_id = Known(cell.value, template.hole(named[cell.value]), cell.about, hidden=True)
        draft = replace(draft, subject=replace(draft.subject, cells=[*draft.subject.cells, new_id]))
    if not ids and link and (named or any(key.value in unquote(link) for key in keys)):
        draft = replace(draft, calls=[*draft.calls, _call(draft, urljoin(screen.address, link))])
    first = {cell.value: cell for cell in reversed(cells) if cell.source}  # a cell and the link may both have the id
    remember = dict(_source(cell, named[value]) for value, cell in first.items() if value in named)
    step = replace(step, target=Target("", remember=remember) if remember else None)
    return draft, _with(workflow, index, step)


def _id_in(link: str, cells: Sequence[Known]) -> Known | None:
    """The part of the link that names the record. The list may show it in a cell too."""
    pieces = re.split("[/?&=#]", unquote(link))
    of_link = (cell for cell in cells if cell.source and cell.source[0] == "link" and cell.value in unquote(link))
    shown = (cell for cell in cells if cell.source and cell.value in pieces and re.search(r"\d", cell.value))
    return min((*of_link, *shown), key=lambda cell: cell.value not in urlsplit(link).path.split("/"), default=None)


def _source(cell: Known, name: str) -> tuple[str, str]:
    assert cell.source
    return cell.source[0], template.renamed(cell.source[1], lambda _: name)


def _with(workflow: Workflow, index: int, step: Absent) -> Workflow:
    return replace(workflow, steps=(*workflow.steps[:index], step, *workflow.steps[index:]))


def _own_link(trial: Replay, found: Found) -> str:
    """The address that opens the record: that of its key's link, or of one that is named so. No other is asked for."""
    assert found.record
    links = [each for each in trial.last.elements if each.role == "link" and found.record.ref in each.groups]
    opens = [link for link in links if link.ref == found.element.ref] or [
        link for link in links if words(link.name) and set(words(link.name)) <= word_set("opening")
    ]
    fields = (
        field for field in records.named(found.record, "link") for link in opens[:1] if link.ref in field.controls
    )
    return next((field.value for field in fields if not fits("#$*", field.value)), "")


def _call(draft: Draft, address: str) -> Call:
    parts = urlsplit(address)
    request = Request("GET", unquote(parts.path), tuple(parse_qsl(parts.query)), kind="page", host=parts.netloc)
    return Call(len(draft.acts), None, None, Sent(request, status=200), frozenset(), False, {})
