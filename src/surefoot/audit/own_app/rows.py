"""Which of the sheet's rows can serve for which case, and which workflows can be audited at all."""

from collections.abc import Mapping
from dataclasses import dataclass

from surefoot.audit.own_app import judging
from surefoot.effects.check import Checker
from surefoot.errors import NotSent, SurefootError, Unreadable
from surefoot.screen import MESSAGE
from surefoot.text import template
from surefoot.text.quoting import listed
from surefoot.workflow import blanks, rows
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Fill

SHORTEST_TO_CUT = 6
"""A shorter text could stand elsewhere in the request too, such as in the record's id."""

_REFUSALS = {"record_missing": "missing", "record_ambiguous": "twin"}


@dataclass(frozen=True)
class Row:
    number: int  # in the sheet. A task with lines has the number of its first.
    inputs: Mapping[str, str]
    kind: str  # "doable", the name of a case in which it must be refused, or why it cannot be used
    state: object = None  # of its record, before any run
    text: str = ""  # its longest free text, which `partial` cuts


def check_workflow(workflow: Workflow) -> None:
    if cause := _why_not(workflow):
        raise SurefootError(f"This workflow cannot be audited: {cause}")


def _why_not(workflow: Workflow) -> str:
    writes = [write for step in workflow.commits for write in step.writes]
    if workflow.pixels:
        return "it runs on pixels, where there is no request to mishandle. Record it in the browser."
    if not workflow.commits:
        return "it writes nothing, so there is no change to judge."
    if workflow.read_from:
        return "it reads from a second app, which the proxy does not stand before. Make those values inputs."
    if not workflow.source:
        return "it has no system of record to judge by. Record it with --database or --api."
    if not writes or any(write.route.startswith(MESSAGE) for write in writes):
        return "its commit sends no HTTP request, so the proxy has nothing to mishandle."
    if any(isinstance(step, Fill) and step.one_time for step in (*workflow.setup, *workflow.steps)):
        return "it needs an authenticator's code, which a task in words cannot give. Use an account without one."
    if workflow.unchecked:
        return f"`changes` does not check {listed(workflow.unchecked)}, so a wrong value could pass. Add that."
    if unknown := sorted(workflow.contract.names & workflow.keys - set(workflow.inputs)):
        return f"its contract needs {listed(unknown)}, which only the app's pages show. Look it up by an input."
    return ""


def sorted_out(workflow: Workflow, checker: Checker, number: int, inputs: Mapping[str, str]) -> Row:
    """Raises Unreadable."""
    if why := blanks.obstacle(workflow, inputs):
        return Row(number, inputs, why.seen)
    values = workflow.as_shown(inputs)
    try:
        if checker.existing(values, {}):
            return Row(number, inputs, "listed")
        intent = checker.before(values)
    except Unreadable:
        raise
    except NotSent as refusal:
        return Row(number, inputs, _REFUSALS.get(refusal.cause, str(refusal)))
    if intent.is_needless:
        return Row(number, inputs, "Its record has these values already.")
    free = _free_texts(workflow)
    texts = (text for name, text in inputs.items() if rows.input_of(name) in free and len(text) >= SHORTEST_TO_CUT)
    return Row(number, inputs, "doable", judging.starting_state(intent), max(texts, key=len, default=""))


def _free_texts(workflow: Workflow) -> set[str]:
    """The inputs that are typed, and stored as they were typed."""
    written = (value for change in workflow.contract.changes for row in change.rows for value in row.values())
    stored = template.names_in(value.text for value in written if not value.form)
    typed = template.names_in(step.value for step in workflow.steps if isinstance(step, Fill))
    return (stored & typed) - {*workflow.keys, *workflow.creates, *workflow.date_inputs}
