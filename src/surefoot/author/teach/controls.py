"""Pure: the controls that a model may use at a halt, and the one that it means."""

from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.author.teach.lesson import Halted
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.screen import Element, Screen
from surefoot.text.normal import normal
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.parts import BOXES, CLICKABLE


@dataclass(frozen=True)
class Use:
    """One use of a control: a click, or a value for a box."""

    control: str  # its name
    role: str = ""
    under: str = ""  # the title that it stands under
    value: str | None = None
    input: str = ""  # the name of a new input, of which `value` is an example


def candidates(halt: Halted, screen: Screen) -> list[Element]:
    """No password box, and nothing that belongs to another record of a list."""
    rows = [step.target.bind(halt.context.values).row for step in halt.context.workflow.steps if step.target]
    ours = {group.ref for row in rows if row for group, _ in records.matching(screen, row)}

    def is_of_another(control: Element) -> bool:
        in_list = any(group.kind in ("row", "card") for group in screen.around(control))
        return in_list and not ours & set(control.groups)

    controls = (element for element in screen.elements if element.role in (*CLICKABLE, *BOXES) and element.name)
    return [control for control in controls if control.format != "password" and not is_of_another(control)]


def meant_by(use: Use, controls: Sequence[Element]) -> Element:
    named = [
        control
        for control in controls
        if normal(control.name) == normal(use.control)
        and use.role in ("", control.role)
        and (not use.under or normal(use.under) in map(normal, control.sections))
    ]
    if not named:
        near = records.closest(use.control, (control.name for control in controls))
        raise SurefootError(
            f"No control here fits {quoted(use.control)}." + (f" Closest: {listed(near)}." if near else "")
        )
    if len({control.does or control.ref for control in named}) > 1:
        raise SurefootError(f"{len(named)} controls are named {quoted(use.control)}. Give its `role` or `under`.")
    return named[0]
