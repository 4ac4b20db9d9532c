"""What a workflow does and what it leaves unguarded, in words."""

from collections.abc import Iterator

from surefoot.workflow import template
from surefoot.workflow.model import Step, Workflow
from surefoot.workflow.words import conditions, describe, quoted


def summary(workflow: Workflow) -> dict[str, list[str]]:
    numbered = list(enumerate(workflow.steps, 1))
    return {
        "setup": [describe(step, {}) for step in workflow.setup],
        "steps": [f"{number}. {describe(step, {})}" for number, step in numbered],
        "identity": list(dict.fromkeys(line for _, step in numbered for line in _identity(step))),
        "commit": [line for number, step in numbered if step.commit for line in _commit(number, step)],
        "unguarded": list(_unguarded(workflow)),
    }


def _identity(step: Step) -> Iterator[str]:
    if step.target and step.target.row:
        yield f"the row where {conditions(step.target.row, {})}"
    if step.places:
        yield f"then the page where {conditions(step.places, {})}"


def _commit(number: int, step: Step) -> Iterator[str]:
    for write in step.writes:
        carries = f", only if {conditions(write.carries, {})}" if write.carries else ""
        yield f"step {number} may send {template.plain(write.route)} once{carries}"
    if not step.writes:
        yield f"step {number}, the last, which sent no request"


def _unguarded(workflow: Workflow) -> Iterator[str]:
    steps = workflow.steps
    identity = [text for step in steps for text in step.identity()]
    keys = {name for text in identity for name in template.names(text)}
    keys |= {name for step in steps for text in step.remember.values() for name in template.names(text)}
    row = next((step.target.row for step in steps if step.target and step.target.row), None)
    if not identity:
        yield "Nothing checks which record is open. That is right only for a task that makes a new record."
    elif row and not keys & set(workflow.inputs):
        example = quoted(template.plain(next(iter(row.values()))))
        yield (
            "No input names the record, so every row writes to this one. To choose it by a column, compile again "
            f"with one more input: surefoot compile {workflow.folder} --input record={example} --input ..."
        )
    held = False
    for number, step in enumerate(steps, 1):
        held = bool(step.places) if step.verb == "on_record" else held
        if not step.commit:
            continue
        sent = [text for write in step.writes for text in (write.route, *(write.carries or {}).values())]
        if identity and not held and not (step.target and step.target.row):
            yield f"At step {number} the page does not show which record is open."
        if not step.writes:
            yield f"Step {number} sent no request, so no gate checks it, and a dry run cannot hold back an autosave."
        elif keys & set(workflow.inputs) and not any(name in keys for text in sent for name in template.names(text)):
            yield f"The request of step {number} does not name the record in a way that the list showed."
    carried = {text for step in steps for write in step.writes for text in (write.carries or {}).values()}
    picked = max(
        (n for n, step in enumerate(steps) if step.target and step.target.row and step.verb == "click"), default=-1
    )
    for number, step in enumerate(steps, 1):
        value = step.value or (step.target.name if step.target else "")
        entered = step.verb in ("fill", "choose", "tick", "untick") and not step.cleared and not step.secret
        suggests = step.verb == "fill" and any(
            own.verb == "choose" and own.value and own.target and own.target.role != "select" and own.cleared
            for own in steps[number : number + 1]
        )
        if (
            entered
            and not suggests
            and number > picked + 1
            and carried is not None
            and not any(value in text for text in carried)
            and any(own.writes for own in steps)
        ):
            yield f"The value of step {number} is read back on the screen, but was not recognised in the request."
    for route in workflow.reads:
        yield f"{template.plain(route)} is taken for a read, and passes unchecked. If it writes, remove it from `reads`."
    if steps[-1].verb != "see":
        yield "No message confirmed the write, so only the app's reply is checked."
    yield "The app's own data is not read, so a finished row is reported as unverified."
