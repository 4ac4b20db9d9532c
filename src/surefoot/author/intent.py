"""From what the person did to what they meant: values, not keystrokes; states, not toggles."""

import re
from collections.abc import Callable

from surefoot.author.recording import Act
from surefoot.match.pages import is_pager
from surefoot.match.records import BOXES
from surefoot.match.text import normal
from surefoot.match.values import dates
from surefoot.screen import Element, Screen

SETTERS = ("fill", "choose", "tick", "untick")
_CALENDAR_MOVE = re.compile(r"\W*|\[icon.*|.*\b(prev(ious)?|next|month|year)\b.*|\d{4}|[a-z]{3,9}( \d{4})?")
_SIGN_IN = re.compile(r"(sign|log) ?(in|on)\b.*")


def meant(acts: list[Act]) -> list[Act]:
    """Acts with the workflow's verbs. What followed a dropped act counts as following the one before it."""
    kept: list[Act] = []
    for index, act in enumerate(acts):
        following = next((later for later in acts[index + 1 :] if later.screen.elements), None)
        if _interpret(act, kept, following):
            kept.append(act)
        elif kept:
            kept[-1].sent += act.sent
            kept[-1].shown += act.shown
    return kept


def split_setup(acts: list[Act], is_task: Callable[[Act], bool]) -> tuple[list[Act], list[Act]]:
    """Signing in, and the rest. `is_task` says whether an act involves an input, and so cannot be setup."""
    end = 0
    secret_seen = False
    for index, act in enumerate(acts):
        if is_task(act) or (act.element and any(own.kind == "row" for own in act.screen.around(act.element))):
            break
        secret_seen = secret_seen or bool(act.secret)
        submits = act.verb in ("click", "press")
        if submits and ((secret_seen and act.sent) or (act.element and _SIGN_IN.fullmatch(normal(act.element.name)))):
            end, secret_seen = index + 1, False
        elif submits and secret_seen:
            end = index + 1
            secret_seen = _still_asks(acts, index)
    # After a mistyped password the same boxes and button come again. The last attempt is the one that worked.
    attempts = {
        (act.verb, act.element and act.element.name, act.value if act.verb == "go_to" else ""): act
        for act in acts[:end]
    }
    retried = len({act.element.name for act in acts[:end] if act.secret and act.element}) < sum(
        bool(act.secret) for act in acts[:end]
    )
    return list(attempts.values()) if retried else acts[:end], acts[end:]


def _still_asks(acts: list[Act], index: int) -> bool:
    return any(element.format == "password" for act in acts[index + 1 : index + 2] for element in act.screen.elements)


def _interpret(act: Act, kept: list[Act], following: Act | None) -> bool:
    """Rewrites the act, and those kept so far. False if it meant nothing."""
    element = act.element
    if act.verb == "go_to":
        return bool(act.value and act.value.startswith("http"))
    if not element or act.verb == "undone":
        return False
    if act.verb == "second_click":
        if kept and kept[-1].verb == "click" and kept[-1].element and kept[-1].element.name == element.name:
            kept[-1].verb = "double_click"
        return False
    if act.verb == "type":
        return _typing(act, element, kept)
    if act.verb == "select":
        act.verb, act.box = "choose", element
        _supersede(act, element, kept)
        return True
    after = following.screen if following else Screen()
    if act.verb == "press":
        if act.value != "Enter" or not (taken := _suggestion_taken(act, element, after)):
            return element.role != "select"
        act.verb, act.value, act.element, element = "click", None, taken, taken
    return _click(act, element, kept, following, after)


def _typing(act: Act, box: Element, kept: list[Act]) -> bool:
    if act.value is None:
        return False
    act.verb = "fill"
    if earlier := _supersede(act, box, kept):
        act.before = earlier.before if act.before else ""
        act.element, act.screen = earlier.element, earlier.screen
    return True


def _supersede(act: Act, control: Element, kept: list[Act]) -> Act | None:
    """Only the last value counts, when the person corrects one with nothing but other values set in between."""
    for earlier in reversed(kept):
        if earlier.verb not in SETTERS or (earlier.box and earlier.box is not earlier.element):
            return None
        if earlier.element and earlier.element.ref == control.ref:
            kept.remove(earlier)
            act.sent[:0] = earlier.sent
            return earlier
    return None


def _suggestion_taken(act: Act, box: Element, after: Screen) -> Element | None:
    now = after.element(box.ref)
    if not now or not now.value or now.value == box.value:
        return None
    return next((own for own in act.screen.elements if own.role not in BOXES and own.name == now.value), None)


def _click(act: Act, element: Element, kept: list[Act], following: Act | None, after: Screen) -> bool:
    if element.role in ("textbox", "select"):  # only a step if it opened something that is used next
        opened = following and following.element and not act.screen.element(following.element.ref)
        return bool(element.role == "textbox" and opened and following and following.verb == "click" and not act.sent)
    if element.role == "checkbox":
        act.verb = "untick" if element.checked else "tick"
        _supersede(act, element, kept)
        return True
    changed = [
        box
        for box in after.elements
        if box.role in BOXES and (old := act.screen.element(box.ref)) and old.value != box.value
    ]
    days = [box for box in changed if any(re.search(rf"\b0?{day.day}\b", element.name) for day in dates(box.value))]
    if len(days) == 1 and days[0].format != "readonly" and _shows_calendar(act.screen):
        _calendar(act, days[0], kept)
        return True
    typed_in = kept[-1].element if kept and kept[-1].verb == "fill" else None
    receivers = [*changed, *filter(None, [typed_in and after.element(typed_in.ref)])]
    in_table = any(group.kind == "row" for group in act.screen.around(element))
    suggested = element.role == "option" or (
        typed_in and not in_table and element.role in ("button", "link", "menuitem")
    )
    box = next((box for box in receivers if box.role != "select" and normal(box.value) == normal(element.name)), None)
    if box and suggested and (box is not receivers[-1] or box in changed or not after.element(element.ref)):
        act.verb, act.value, act.box = "choose", element.name, act.screen.element(box.ref)
    elif (
        element.role == "radio"
        or (element.role == "option" and "\n" not in element.name)
        or _is_segment(element, after)
    ):
        act.verb = "choose"
        last = kept[-1].element if kept and kept[-1].verb == "choose" and not kept[-1].sent else None
        if last and last.role == element.role != "option" and (now := after.element(last.ref)) and not now.checked:
            kept.pop()  # the person changed their mind
    elif element.role in ("spot", "text") and not _text_click(act, element, after):
        return False
    _forget_paging(act, element, kept)
    return True


def _is_segment(element: Element, after: Screen) -> bool:
    now = after.element(element.ref) or next((own for own in after.elements if own.name == element.name), None)
    return element.role == "button" and bool(now and now.checked)


def _text_click(act: Act, spot: Element, after: Screen) -> bool:
    if any(group.kind in ("row", "card") for group in act.screen.around(spot)):
        return True

    def state(screen: Screen) -> set[tuple[str, str]]:
        return {(own.name, own.value) for own in screen.elements if own.role != "spot"}

    in_block = any(group.kind == "block" and len(group.fields) > 1 for group in act.screen.around(spot))
    readable = spot.name and ("\n" not in spot.name or in_block) and "heading" not in spot.place
    return bool((readable or in_block) and (act.sent or not after.elements or state(act.screen) != state(after)))


def _shows_calendar(screen: Screen) -> bool:
    texts = {own.name for own in screen.elements} | {own.value for group in screen.groups for own in group.fields}
    return all(str(day) in texts for day in range(1, 29))


def _calendar(act: Act, box: Element, kept: list[Act]) -> None:
    """A day picked in a calendar is a date in a box. Opening the calendar and leafing through it are no steps."""
    while kept and kept[-1].verb == "click" and kept[-1].element:
        if not _shows_calendar(kept[-1].screen):
            act.screen = kept.pop().screen
            break
        if not _CALENDAR_MOVE.fullmatch(normal(kept[-1].element.name)):
            break
        kept.pop()
    act.verb, act.value, act.element = "fill", box.value, act.screen.element(box.ref) or box


def _forget_paging(act: Act, element: Element, kept: list[Act]) -> None:
    """Which page the record was on is a position. A run reads all the pages."""
    own = next((group for group in act.screen.around(element) if group.kind in ("row", "card") and group.fields), None)
    if not own or (is_pager(element.name) and len(own.fields) < 2):
        return
    while kept and kept[-1].verb == "click" and kept[-1].element and is_pager(kept[-1].element.name):
        names = own.fields[0].names
        if not any(group.fields and group.fields[0].names == names for group in kept[-1].screen.groups):
            return
        act.sent[:0] = kept.pop().sent
