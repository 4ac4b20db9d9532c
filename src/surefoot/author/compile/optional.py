"""The steps that only serve to enter one input. They are left out with it when its cell is empty."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from surefoot.author.record.recording import Act
from surefoot.text import template
from surefoot.workflow.rows import input_of
from surefoot.workflow.steps import Choose, ChooseOption, Click, DoubleClick, Fill, PickDay, Press, Setter, Step


def marked(
    acts: Sequence[Act], steps: Sequence[Step], inputs: Collection[str], declared: Collection[str]
) -> list[Step]:
    """`inputs` are those that are written. A button that an input names is left out only if that is `declared`."""
    found = list(steps)

    def mark(index: int, name: str) -> None:
        if not found[index].commit:
            found[index] = replace(found[index], when={input_of(name): template.ANY_TEXT})

    for index, step in enumerate(steps):
        text = step.setting if isinstance(step, Setter) else step.given or (step.target.name if step.target else "")
        names = template.names(text)
        if len(names) != 1 or names[0] not in inputs or step.commit:
            continue
        if not isinstance(step, Setter):
            if input_of(names[0]) not in declared or not isinstance(step, Click | PickDay) or step.row:
                continue
            mark(index, names[0])
        if isinstance(step, Choose | ChooseOption | Click | PickDay):
            for opening in _opening(acts, steps, index):
                mark(opening, names[0])
        if isinstance(step, Fill | ChooseOption) and _confirms(acts, steps, index):
            mark(index + 1, names[0])
    return found


def _opening(acts: Sequence[Act], steps: Sequence[Step], index: int) -> list[int]:
    """The click that opened the list from which this act chose, and any typing that narrowed it."""
    item, box = acts[index].element, acts[index].box
    typed = index > 0 and isinstance(steps[index - 1], Fill) and acts[index].is_suggestion
    at = index - 1 - typed
    opener = acts[at] if at >= 0 and isinstance(steps[at], Click) else None
    if not opener or not opener.element or not item or opener.screen.element(item.ref) or item is box:
        return []
    is_the_box = box is not None and opener.element.ref == box.ref
    is_dropdown = opener.shows_choice or opener.element.role in ("combobox", "textbox")
    # A list of options closes again. Anything else that the click opened may hold later steps' controls too.
    has_closed = (
        item.role in ("option", "menuitem") and not acts[index].after.element(item.ref) and opener.element.closed
    )
    return list(range(at, index)) if is_the_box or is_dropdown or has_closed else []


def _confirms(acts: Sequence[Act], steps: Sequence[Step], index: int) -> bool:
    """Whether a key or a double click in the same box follows, as Enter does that makes a tag of the text."""
    following = steps[index + 1] if index + 1 < len(steps) else None
    is_there = following and following.target and replace(following.target, role="") == steps[index].target
    return isinstance(following, Press | DoubleClick) and bool(is_there) and not acts[index + 1].sent
