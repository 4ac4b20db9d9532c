"""What a model may do at a halt: look at the controls, and propose a lesson. Neither changes the app or the task."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.author.teach.controls import Use, candidates
from surefoot.author.teach.proposing import Proposing
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError, Unreadable
from surefoot.screen import Element, Request
from surefoot.service import proposals, teach
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import Secrets, redacted
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.steps import Setter
from surefoot.workflow.yaml.amend import Lesson


@dataclass(frozen=True)
class AtHalt:
    reason: str
    controls: list[Element]
    messages: list[str]  # the page's headings, notices and dialogs


def look(
    workflow: Workflow, row: Mapping[str, str], uses: Sequence[Use], settings: Settings, secrets: Secrets
) -> AtHalt:
    """The screen at the row's halt, after these uses of its controls."""
    secrets.require(settings.needed_secrets(workflow))
    with contextlib.closing(Proposing(workflow, row, secrets, settings)) as proposing:
        reason = proposing.halt(row)
        proposing.do(uses)
    texts = (text for text in proposing.screen.elements if text.role == "text")
    messages = [text.value for text in texts if text.notice or text.place.startswith(("heading", "dialog"))]
    return AtHalt(reason, candidates(proposing.halted, proposing.screen), list(dict.fromkeys(messages)))


def propose(
    workflow: Workflow, row: Mapping[str, str], uses: Sequence[Use], settings: Settings, secrets: Secrets
) -> proposals.Pending:
    """Raises SurefootError, and keeps nothing, if a guard refuses the lesson or its rehearsal fails."""
    before = proposals.workflow_text(workflow.folder)
    secrets.require(settings.needed_secrets(workflow))
    with contextlib.closing(Proposing(workflow, row, secrets, settings)) as proposing:
        reason = proposing.halt(row)
        proposing.do(uses)
        try:
            lesson = proposing.lesson()
        except Unreadable as error:
            raise SurefootError(f"{error} Propose it again when that can be read.") from None
    if proposals.workflow_text(workflow.folder) != before:
        raise SurefootError("The workflow was changed meanwhile. Try the row again.")
    change, taught = teach.proposed(workflow.folder / FILE, lesson)
    if redacted(change.difference, secrets.values()) != change.difference:
        raise SurefootError("That lesson would put a secret in the workflow.")
    rehearsal = proposing.rehearse(taught, lesson)
    rehearsal = replace(rehearsal, reason=redacted(rehearsal.reason, secrets.values()))
    warnings = [redacted(line, secrets.values()) for line in _warnings(lesson, proposing.held)]
    change = replace(change, remarks=[*warnings, *change.remarks])
    return proposals.add(before, change, row, reason, list(_in_words(lesson)), rehearsal)


def _in_words(lesson: Lesson) -> Iterator[str]:
    at = lesson.at.describe({})
    if lesson.name:
        yield f"To {at}, {quoted(lesson.name)} will do as well."
    for step in lesson.steps:
        yield f"Before the step to {at}: {step.describe({})}."
    if lesson.interruption:
        steps = ", then ".join(step.describe({}) for step in lesson.interruption.steps)
        yield f"Whenever a step is held up and the page shows {quoted(lesson.interruption.when)}: {steps}."


def _warnings(lesson: Lesson, held: Sequence[Request]) -> Iterator[str]:
    for step in (*lesson.steps, *(lesson.interruption.steps if lesson.interruption else ())):
        if isinstance(step, Setter) and not template.names(step.setting):
            yield f"The model chose this for every row: {step.words({})}."
    if routes := list(dict.fromkeys(request.route for request in held if request.kind != "beacon")):
        yield f"The page tried to send {listed(routes[:5])}, which was held back. Once you approve, a run may send it."
