"""What a task sets for every record alike, and whether the app's own proof shows it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from surefoot.text import template
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Choose, Drag, PickDay, Setter, Step, Tick, Untick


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


def with_stored(workflow: Workflow, already_set: Collection[str]) -> Workflow:
    """Marks each unshown step whose control still had its value when the record was opened again."""
    carried = {text for step in workflow.commits for write in step.writes for text in write.carried}
    lacking = unshown(workflow)

    def marked(step: Step) -> Step:
        if not (isinstance(step, Setter) and step in lacking and step.setting in already_set):
            return step
        may_be_a_tab = isinstance(step, Choose) and step.setting not in carried
        return step if may_be_a_tab else replace(step, stored=True)

    return replace(workflow, steps=tuple(map(marked, workflow.steps)))


def unproven(workflow: Workflow) -> list[str]:
    """The inputs and the stored constants that the proof does not show. With any, no row is verified."""
    stored = (step for step in unshown(workflow) if isinstance(step, Setter) and step.stored)
    return [*workflow.unchecked, *(template.plain(step.target.name) for step in stored)]


def _value(step: Step) -> str | None:
    if isinstance(step, Tick | Untick) and not (step.value or template.names(step.target.name)):
        return "yes" if isinstance(step, Tick) else "no"
    if isinstance(step, Setter):
        return step.setting
    return step.given if isinstance(step, Drag | PickDay) else None
