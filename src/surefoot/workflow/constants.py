"""What a task sets for every record alike, and whether the app's own proof shows it."""

from collections import Counter

from surefoot.text import template
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Drag, PickDay, Setter, Step, Tick, Untick


def unshown(workflow: Workflow) -> list[Step]:
    """The steps that set something with no input in it, which no look shows. A contract has all that changed."""
    steps = workflow.steps_on_record if workflow.proof == "app" else ()
    shows = [shows for look in workflow.looks for shows in look.shows]
    shown = Counter(text for each in shows for text in (each.value.text, *each.beside))
    found: list[Step] = []
    for step in steps:
        selects = step is steps[0] and isinstance(step, Tick) and step.row and not step.commit
        if (value := _value(step)) is None or selects or set(template.names(value)) & {*workflow.inputs}:
            continue
        shown[value] -= 1
        found += [step] if shown[value] < 0 else []
    return found


def _value(step: Step) -> str | None:
    if isinstance(step, Tick | Untick) and not (step.value or template.names(step.target.name)):
        return "yes" if isinstance(step, Tick) else "no"
    if isinstance(step, Setter):
        return step.setting
    return step.given if isinstance(step, Drag | PickDay) else None
