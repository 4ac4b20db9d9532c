"""Turns what the person did into what they meant: values in place of keystrokes, and states in place of toggles.

`_INTERPRETERS`, at the end, is the table of all that a recording can hold.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

from surefoot.author.compile import changes, clicks, dropdowns
from surefoot.author.compile.outline import Outline, described
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.screen import Element, Screen
from surefoot.workflow.parts import BOXES

_LONGEST_MENU_TITLE = 60


def meant(acts: Sequence[Act], left_out: list[str]) -> list[Act]:
    """The acts that become steps, now with the workflow's verbs. Adds a line to `left_out` for each other act."""
    for act, following in zip(reversed(acts[:-1]), reversed(acts), strict=False):
        act.after = following.screen if following.screen.elements else following.after
    outline = Outline(acts)
    for act in acts:
        if act.verb == "go_to":
            _address(act, outline)
        elif not act.element:
            outline.leave_out(act, "the recorder could not see what it landed on")
        else:
            act.other_names = _earlier_names(act.element, outline.seen)
            _INTERPRETERS[act.verb](act, act.element, outline)
        outline.seen.append(act)
    left_out += outline.left_out
    return list(_with_windows(outline.kept))


def _earlier_names(box: Element, earlier: Sequence[Act]) -> tuple[str, ...]:
    """What a text box was called while the person clicked and typed in it. After a press it may be another field."""
    names = []
    for act in reversed(earlier if box.role == "textbox" else ()):
        if not act.element or act.element.ref != box.ref or act.verb not in ("click", "type", "fill"):
            break
        names.append(act.element.name)
    return tuple(name for name in dict.fromkeys(names) if name != box.name)


def _with_windows(acts: Sequence[Act]) -> Iterator[Act]:
    """Adds an act wherever the person turned to another window, except to one that had just opened."""
    number, count = 1, 1
    for act in acts:
        if act.element and act.window != (number, count):
            is_new = act.window[0] == act.window[1] > count
            if not is_new and (act.window[0] != number or act.window[1] > count):
                yield Act("to_window", Screen(), value=str(act.window[0]), at=act.at)
            number, count = act.window
        yield act


def _address(act: Act, outline: Outline) -> None:
    if act.value and act.value.startswith("http"):
        outline.keep(act)
    else:
        outline.leave_out(act, "it is no web address")


def _undone(act: Act, _: Element, outline: Outline) -> None:
    act.verb = "click"
    outline.leave_out(act, "you answered the browser's question with Cancel")


def _second_click(act: Act, element: Element, outline: Outline) -> None:
    """It sets a checkbox back. In a list box it may move the option that the first click chose to another list."""
    first = outline.last
    if element.role == "checkbox":
        clicks.click(act, element, outline)
        return
    if element.role == "select" and (act.sent or changes.shows_effect(act)):
        act.verb = "double_click"
        outline.keep(act)
        return
    if element.role == "spot" and not (first and first.element and first.element.ref == element.ref):
        clicks.click(act, element, outline)  # the first click was left out, since it did nothing by itself
        if outline.last is act and act.verb == "second_click":
            act.verb = "double_click"
            outline.merge(outline.seen[-1], act)
        return
    is_same = first and first.element and first.element.name == element.name
    is_listed = first and first.verb == "choose" and not first.box and element.role == "option"
    if first and is_same and (first.verb == "click" or is_listed):
        first.verb = "double_click"
    outline.skip(act)


def _hover(act: Act, element: Element, outline: Outline) -> None:
    """A control may also have come by itself just then, so a spot that no step could find is no reason to refuse."""
    texts = (text for text in act.screen.elements if text.role == "text")
    has_name = sum((text.name, text.place) == (element.name, element.place) for text in texts) == 1
    if element.role != "spot" or (has_name and len(element.name) <= _LONGEST_MENU_TITLE and "\n" not in element.name):
        outline.keep(act)
    else:
        outline.leave_out(act, "what you pointed at has no name of its own")


def _upload(act: Act, element: Element, outline: Outline) -> None:
    opening = outline.last
    if opening and opening.verb == "click" and opening.element and opening.element.ref == element.ref:
        outline.merge(opening, act)
    outline.keep(act)


def _typing(act: Act, _: Element, outline: Outline) -> None:
    if act.value is None:  # the keys only moved the caret
        outline.skip(act)
        return
    act.verb = "fill"
    if earlier := outline.replace_earlier_value(act):
        act.before, act.edits = earlier.before if act.before else "", act.edits and earlier.edits
        act.element, act.screen = earlier.element, earlier.screen
    outline.keep(act)


def _selection(act: Act, select: Element, outline: Outline) -> None:
    act.verb, act.box = "choose", select
    outline.replace_earlier_value(act)
    outline.keep(act)


def _key(act: Act, element: Element, outline: Outline) -> None:
    if act.value in ("Enter", "Tab") and (suggestion := _suggestion_taken(act, element, outline)):
        act.verb, act.value, act.element = "click", None, suggestion
        clicks.click(act, suggestion, outline)
    elif act.value == "Tab" or (element.role == "select" and act.value in ("Enter", "Escape")):
        outline.skip(act)
    elif dropdowns.keep_choice(act, outline):
        return
    elif act.screen.optical and act.value == "Enter" and _closes_list(act, outline):
        if not changes.explain(act, outline):
            outline.skip(act)
    elif _may_be_a_slip(act) and not act.sent and not changes.shows_effect(act):
        if not changes.explain(act, outline):
            outline.leave_out(act, "it changed nothing")
    else:
        outline.keep(act)


def _closes_list(act: Act, outline: Outline) -> bool:
    """On pixels: whether the key only put away the list of a select that the keys before it had opened."""
    names, remaining = ({element.name for element in screen.elements} for screen in (act.screen, act.after))
    before = outline.seen[-1] if outline.seen else None
    opened = before is not None and before.element is not None and (before.verb == "adjust" or before.box is not None)
    return opened and remaining < names and any(element.role == "select" for element in act.after.elements)


def _may_be_a_slip(act: Act) -> bool:
    return len(act.value or "") == 1 or act.value in ("Space", "Delete", "Insert")


def _suggestion_taken(act: Act, box: Element, outline: Outline) -> Element | None:
    """The suggestion that the key put into the box. An arrow key may have put its text there already."""
    now = act.after.element(box.ref)
    if not now or not now.value or box.role not in BOXES:
        return None
    items = [item for item in act.screen.elements if item.role not in BOXES and item.name == now.value]
    typing = outline.last if outline.last and outline.last.verb == "fill" else None
    if now.value == box.value or (typing and now.value == typing.value):  # a picture may not show the typing yet
        came = [item for item in items if typing and not typing.screen.element(item.ref)]
        items = [item for item in came if item.role != "text" and not act.after.element(item.ref) and not act.sent]
    return items[0] if items else None


def _key_on_cell(act: Act, cell: Element, outline: Outline) -> None:
    """A click that only gave the grid the focus is moved to the cell that the arrow keys then led to."""
    record = next((group for group in act.screen.around(cell) if group.kind != "lone" and group.fields), None)
    if dropdowns.keep_choice(act, outline):
        return
    if not record:
        act.verb = "press"
        _key(act, cell, outline)
        return
    earlier = outline.last
    if earlier and earlier.verb == "click" and earlier.element and earlier.element.role == "spot":
        lists = {group.list for group in earlier.screen.around(earlier.element)}
        if record.list in lists:
            earlier.screen, earlier.element = act.screen, cell
    for arrows in itertools.takewhile(lambda seen: seen.verb == "adjust", reversed(outline.seen)):
        if arrows not in outline.kept:
            outline.merge(arrows, act)
    outline.keep(act)


def _adjustment(act: Act, _: Element, outline: Outline) -> None:
    if not changes.explain(act, outline) and not dropdowns.keep_choice(act, outline):
        outline.leave_out(act, "no control changed")


def _right_click(act: Act, element: Element, outline: Outline) -> None:
    if element.role not in BOXES and (act.sent or changes.shows_effect(act)):
        outline.keep(act)
    else:
        outline.leave_out(act, "the page opened no menu")


def _drag(act: Act, element: Element, outline: Outline) -> None:
    if changes.explain(act, outline):
        return
    if act.is_doubtful and not act.sent:
        outline.leave_out(act, "it moved nothing")
    elif act.value:
        outline.keep(act)
    elif act.sent or changes.shows_effect(act):
        raise SurefootError(
            f"You let go at a place that has no title ({described(act)}), and no control shows what that set. "
            "Record again, and drop it on a column or a folder, or use the app's boxes and buttons."
        )
    else:
        outline.leave_out(act, "it changed nothing")


_INTERPRETERS: dict[str, Callable[[Act, Element, Outline], None]] = {
    "click": clicks.click,
    "second_click": _second_click,
    "undone": _undone,
    "hover": _hover,
    "upload": _upload,
    "type": _typing,
    "select": _selection,
    "press": _key,
    "press_on": _key_on_cell,
    "right_click": _right_click,
    "drag": _drag,
    "adjust": _adjustment,
}
"""What keeps, rewrites or leaves out each kind of act that lands on an element."""
