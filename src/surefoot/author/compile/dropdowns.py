"""Recognises a choice in a drop-down that is made of plain elements, by what appeared and what its face then shows."""

from dataclasses import replace

from surefoot.author.compile.outline import Outline
from surefoot.author.record.recording import Act
from surefoot.screen import Element, Screen

_MOST_ACTS = 5
"""Between opening a drop-down and choosing in it."""
_FARTHEST = 2
"""How many levels of the page may lie between a drop-down's face and the thing that opened it."""


def keep_choice(act: Act, outline: Outline) -> bool:
    """Keeps the act as a choice in a drop-down, in place of the acts that opened it, if it was one. Whether it was."""
    for now in reversed([face for face in act.after.elements if face.role == "dropdown" and face.value]):
        opening = _opening(act, now, outline)
        face = opening and _face_beside(opening, now)
        if not opening or not face or not act.element:
            continue
        has_changed = not any((old.area, old.value) == (now.area, now.value) for old in _faces(act.screen))
        is_clicked = act.verb == "click" and now.value in act.element.name.splitlines()
        closes_list = act.value == "Enter" and _times_shown(act.after, now.value) < _times_shown(act.screen, now.value)
        # The item that was chosen already may be clicked again, and arrow keys may have shown the choice before Enter.
        if has_changed or is_clicked or (closes_list and face.value != now.value):
            for earlier in outline.seen[outline.seen.index(opening) :] if opening is not act else ():
                outline.merge(earlier, act)
            face = replace(face, options=((now.value, act.element.code if is_clicked else ""),))
            act.verb, act.value, act.screen, act.element, act.box = "choose", now.value, opening.screen, face, face
            outline.keep(act)
            return True
    return False


def _opening(act: Act, now: Element, outline: Outline) -> Act | None:
    """The act after which the item was on offer. Arrow keys may also change a drop-down without opening it."""
    assert act.element
    if any(group.kind == "row" for group in act.screen.around(act.element)):
        return None
    offered = _times_shown(act.screen, now.value)
    for earlier in reversed(outline.seen[-_MOST_ACTS:]):
        if earlier.verb in ("fill", "go_to") or earlier.element is None:
            break
        if _times_shown(earlier.screen, now.value) < offered:
            return earlier
    is_inside = any(face.area == now.area and not face.distance for face in _faces(act.screen))
    return act if act.verb == "adjust" and is_inside else None


def _faces(screen: Screen) -> list[Element]:
    return [element for element in screen.elements if element.role == "dropdown"]


def _face_beside(opening: Act, now: Element) -> Element | None:
    """The same drop-down before it was opened, if the opening act was on it."""
    return next((face for face in _faces(opening.screen) if face.area == now.area and face.distance <= _FARTHEST), None)


def _times_shown(screen: Screen, text: str) -> int:
    names = [element.name for element in screen.elements if element.role not in ("dropdown", "spot")]
    return [*names, *(field.value for group in screen.groups if group.kind == "card" for field in group.fields)].count(
        text
    )
