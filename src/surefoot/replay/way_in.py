"""A desktop cannot be opened afresh. A row that finds no record leaves it at the list, past the first clicks."""

import itertools
from dataclasses import replace

from surefoot.text import template
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Click, DoubleClick, Step


def _way_in(workflow: Workflow) -> list[Step]:
    """The first clicks, which are the same for every row."""

    def is_fixed(step: Step) -> bool:
        is_click = isinstance(step, Click | DoubleClick) and not step.commit and not step.row
        return is_click and not template.names_in(step.templates())

    return list(itertools.takewhile(is_fixed, workflow.steps))


def is_left_at_list(workflow: Workflow, stopped_at: int) -> bool:
    """Whether a row that stopped at the step of this number had made those clicks, and had opened no record."""
    choosing = next((number for number, step in enumerate(workflow.steps, 1) if any(step.identity())), 0)
    return addresses.is_screen(workflow.url) and not workflow.back and len(_way_in(workflow)) < stopped_at <= choosing


def from_the_list(workflow: Workflow) -> Workflow:
    """For the next row, which makes each of those clicks only if its control is shown."""
    way_in = [replace(step, target=step.target and replace(step.target, if_shown=True)) for step in _way_in(workflow)]
    return replace(workflow, steps=(*way_in, *workflow.steps[len(way_in) :]))
