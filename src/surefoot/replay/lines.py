"""A form may have like controls for each of its lines. This finds those of the line that is being entered."""

from collections.abc import Sequence

from surefoot.errors import NotSent
from surefoot.match.line_items import texts_on
from surefoot.replay.context import Context
from surefoot.screen import Element, Screen
from surefoot.text.normal import fits
from surefoot.workflow.parts import IN_LINE
from surefoot.workflow.steps import ControlStep, PointerStep, Step


class Lines:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._line = 0
        self._steps: list[Step] = []  # of that line
        self._began_with = Screen()
        self._from_end = 0  # the line's place among the form's, once a control of it has been used
        self._found = 0

    def note(self, step: Step, screen: Screen) -> None:
        """Give it each screen on which a step is tried."""
        if step.of_line in (0, self._line):
            return
        if not self._line:
            self._context.shown_before_lines = texts_on(screen)
        self._line, self._began_with, self._from_end = step.of_line, screen, 0
        self._steps = [other for other in self._context.workflow.steps if other.of_line == self._line]

    def which(self, step: ControlStep, screen: Screen) -> str:
        """As a target counts: `3 of 4`. Raises NotSent if the form has no line to enter this one in."""
        like = self._like(step, screen)
        if not like:
            return ""
        self._found = self._from_end or len(like) - self._new_line(step, like)
        if self._found > len(like):
            raise NotSent("The line has no such control.", "control_missing")
        return f"{len(like) - self._found + 1} of {len(like)}"

    def keep(self) -> None:
        """The control that was found last has been used, so the line's others stand in its place."""
        self._from_end = self._found

    def _like(self, step: ControlStep, screen: Screen) -> list[Element]:
        name, roles = self._context.bind(step.target.name), (step.target.role,) if step.target.role else step.roles
        return [element for element in screen.elements if element.role in roles and fits(name, element.name)]

    def _new_line(self, step: ControlStep, like: Sequence[Element]) -> int:
        """A line that the record has already must never be taken for it."""
        before, now = ([each.value for each in some] for some in (self._like(step, self._began_with), like))
        if now[:-1] == before:
            return len(like) - 1
        if now[1:] == before:
            return 0
        earlier = self._steps[: next(index for index, other in enumerate(self._steps) if other is step)]
        if any(isinstance(other, PointerStep) and other.target.which != IN_LINE for other in earlier):
            raise NotSent("The form has not gained a line.", "control_missing")
        filled = [index for index, control in enumerate(like) if not _is_empty(control)]
        if (after_them := max(filled, default=-1) + 1) < len(like):
            return after_them
        if _is_empty(like[0]):
            return 0
        workflow = self._context.workflow
        if workflow.creates and step.of_line <= len(like):  # whatever a new record's lines hold is a default
            return step.of_line - 1
        raise NotSent("The form has no empty line. Record again, and add a line with its button.", "control_missing")


def _is_empty(control: Element) -> bool:
    return not (dict(control.options).get(control.value, control.value) or control.checked)
