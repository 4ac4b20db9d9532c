"""Pure: other rows than the demonstrated one, on which a guess that rests on that one would fail."""

import re
from collections.abc import Iterable, Mapping

from surefoot.author.compile import binding
from surefoot.author.compile.calls import Call
from surefoot.author.compile.compiler import Draft
from surefoot.match.harmless import is_named_to_read, reads_by_protocol
from surefoot.match.requests import called, on_route
from surefoot.screen import Request
from surefoot.sheets.sheet import title
from surefoot.text import template
from surefoot.text.dates import dates
from surefoot.text.normal import normal
from surefoot.text.words import word_set
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Click

_MOST = 2


def rows_for(draft: Draft, workflow: Workflow, sheet: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    """The demonstrated row with the keys of the sheet's next records.

    To open a record may mark it as read, and is often logged. So none is opened that the person has not named.
    """
    names = [name for name in draft.row if name in workflow.keys]
    if not (names and _only_looks(draft, workflow)):
        return []
    rows = ({title(column): cell for column, cell in row.items()} for row in sheet)
    keys = ({name: row.get(title(name), "").strip() for name in names} for row in rows)
    others = {tuple(map(normal, key.values())): key for key in keys if all(key.values())}
    others.pop(tuple(normal(draft.row[name]) for name in names), None)
    return [{**draft.row, **key} for key in others.values()][:_MOST]


def again(draft: Draft, workflow: Workflow, held: Iterable[Request]) -> list[dict[str, str]]:
    """The demonstrated row once more, if the app may keep open what a click unfolds, or may miss what was held."""
    clicks = (step for step in workflow.steps if isinstance(step, Click) and not (step.commit or step.row))
    may_unfold = any(not step.unfolds for step in clicks)
    may_miss = any(request.kind != "beacon" for request in held)
    return [dict(draft.row)] if (may_unfold or may_miss) and _only_looks(draft, workflow) else []


def with_another_text(draft: Draft) -> list[dict[str, str]]:
    """The demonstrated row with one letter changed in a typed text, for an app that saves only what is new."""
    typed = {entry.pattern for entry in draft.entries if entry.is_typed and entry.index > draft.subject.index}
    for name, value in draft.row.items():
        first = re.search("[A-Za-z]", value)
        if first and not dates(value) and template.hole(name) in typed and name not in draft.workflow.keys:
            letter = "y" if first[0] in "xX" else "x"
            return [{**draft.row, name: value.replace(first[0], letter.upper() if first[0].isupper() else letter, 1)}]
    return []


def _only_looks(draft: Draft, workflow: Workflow) -> bool:
    """Whether the steps send nothing that may lock or claim a record."""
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
