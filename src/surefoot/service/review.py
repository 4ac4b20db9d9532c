"""A workflow's steps beside the pictures of its demonstration."""

import difflib
from dataclasses import dataclass, field

from surefoot.author.compile import intent
from surefoot.author.record import demonstrated, pictures, recording
from surefoot.author.record.pictures import Picture
from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Output


@dataclass(frozen=True)
class Demonstration:
    row: dict[str, str] = field(default_factory=dict)
    pictures: dict[int, Picture] = field(default_factory=dict)  # by the step's number
    outputs: dict[str, Output] = field(default_factory=dict)


def demonstration(workflow: Workflow) -> Demonstration:
    """Empty if the folder has no recording that can be read."""
    try:
        recorded = recording.read(workflow.folder)
        row = demonstrated.row_of(workflow, recorded)
        acts = [act for act in intent.meant(recorded.acts, []) if act.element]
    except SurefootError:
        return Demonstration()
    taken = pictures.read(workflow.folder)
    # Steps may have been edited since, so they are laid beside the acts by the names of their controls.
    steps = [(number, step.target) for number, step in enumerate(workflow.steps, 1) if step.target and step.target.name]
    steps[:0] = [(0, step.target) for step in workflow.setup if step.target]
    in_steps = [normal(template.plain(template.bind(target.name, row))) for _, target in steps]
    in_acts = [normal(control.name) for act in acts if (control := act.box or act.element)]
    found: dict[int, Picture] = {}
    for _, start, end, first, last in difflib.SequenceMatcher(None, in_steps, in_acts, autojunk=False).get_opcodes():
        if end - start == last - first:
            pairs = zip(steps[start:end], acts[first:last], strict=True)
            found |= {number: taken[act.at] for (number, _), act in pairs if number and act.at in taken}
    return Demonstration(row, found, {**recorded.declared.outputs, **workflow.demonstrated_outputs})
