"""What a click meant: a tick, a choice, a suggestion, a day of a calendar, a plain click, or nothing."""

import re
from collections.abc import Sequence

from surefoot.author.compile import binding, changes, dropdowns
from surefoot.author.compile.outline import Outline
from surefoot.author.record.recording import Act
from surefoot.screen import Element, Screen
from surefoot.text.dates import dates
from surefoot.text.normal import normal
from surefoot.text.values import yes_or_no
from surefoot.text.words import any_of
from surefoot.workflow.parts import BOXES

_CALENDAR_MOVE = re.compile(rf"\W*|\[icon.*|.*\b{any_of('calendar_move')}\b.*|\d{{4}}|[a-z]{{3,9}}( \d{{4}})?")
_LISTED = ("row", "card")


def click(act: Act, element: Element, outline: Outline) -> None:
    act.element = element = _box_beside(act, element) or element
    if element.role in ("textbox", "select"):
        _click_in_box(act, element, outline)
        return
    changed_boxes = [control for control in changes.changed(act.screen, act.after) if control.role in BOXES]
    if element.role == "checkbox" or _comes_up(element, act.after):
        act.verb = "untick" if element.checked else "tick"
        outline.replace_earlier_value(act)
    elif checkbox := _checkbox_drawn_as(act, element):
        changes.keep_as_setting(act, checkbox, outline)
        return
    elif (date_box := _box_given_the_day(act, element, changed_boxes)) or act.day:
        _day_picked(act, date_box, outline)
    elif box := _suggested_for(act, element, changed_boxes, outline):
        act.verb, act.value, act.box = "choose", _label_of(element, box), act.screen.element(box.ref)
    elif dropdowns.keep_choice(act, outline):
        return
    elif _is_choice(act, element):
        act.verb = "choose"
        changes.forget_earlier_choice(act, element, outline)
    elif element.role in ("spot", "text") and not _is_meaningful_text(act, element, outline.kept):
        if not changes.explain(act, outline):
            outline.leave_out(act, "it changed nothing" if element.name else "it has no name, and no control changed")
        return
    _note_opener(act, element, outline)
    if (earlier := outline.last) and _was_not_taken(earlier, act):
        outline.merge(earlier, act, "it changed nothing, and you clicked there again")
    outline.keep(act)


def _was_not_taken(first: Act, again: Act) -> bool:
    """Whether a link or a form's button was clicked twice on one page. Any other button may do something unseen."""
    if not (first.verb == again.verb == "click" and first.element and again.element and first.element.does):
        return False
    if first.element.ref != again.element.ref or any(sent.request.method != "GET" for sent in first.sent):
        return False
    refs = [{each.ref for each in act.screen.elements if each.role != "dropdown"} for act in (first, again)]
    return refs[0] == refs[1] and not changes.shows_effect(first)


def _box_beside(act: Act, spot: Element) -> Element | None:
    """A text box may be far narrower than the frame that is drawn around it. A click in that frame is meant for it."""
    if spot.role != "spot" or act.sent:
        return None
    if spot.name:  # a frame has no text but that of its boxes
        near = (box for box in act.screen.elements if box.role == "textbox" and {*spot.groups} <= {*box.groups})
        boxes = [box for box in near if not (box.distance or act.screen.optical)]
        return boxes[0] if boxes and {*spot.name.splitlines()} <= {box.value for box in boxes} else None
    if not spot.groups:
        return None
    controls = (element for element in act.screen.elements if element.role not in ("spot", "text", "dropdown"))
    inside = [control for control in controls if spot.groups[0] in control.groups]
    is_lone_box = [control.role for control in inside] == ["textbox"] and inside[0].groups == spot.groups
    return inside[0] if is_lone_box else None


def _checkbox_drawn_as(act: Act, button: Element) -> Element | None:
    """The checkbox that a switch keeps out of sight, if the click on that switch changed it and nothing else."""
    changed = changes.changed(act.screen, act.after)
    is_renamed = (now := act.after.element(button.ref)) is not None and now.name != button.name  # as from On to Off
    shows_state = is_renamed or button.name.startswith("[icon") or yes_or_no(button.name) is not None
    is_switch = button.role == "button" and shows_state
    old = act.screen.element(changed[0].ref) if is_switch and len(changed) == 1 else None
    return changed[0] if old and old.role == "checkbox" and old.distance <= 2 else None


def _click_in_box(act: Act, box: Element, outline: Outline) -> None:
    """A click in a box is a step only if it opened something that is clicked next, or another box that is typed in."""
    following = outline.following
    clicked = following.element if following and following.verb == "click" else None
    if box.format == "slider" and changes.explain(act, outline):
        return
    has_opened = clicked and clicked.name and not act.screen.element(clicked.ref)
    opens_a_list = clicked and has_opened and (clicked.role == "option" or not act.sent)
    if box.role == "textbox" and (opens_a_list or (following and _calls_up_a_box(act, following))):
        outline.keep(act)
    else:
        outline.skip(act)


def _calls_up_a_box(click: Act, following: Act) -> bool:
    """A box that has only been drawn anew has the same name."""
    box, screen = following.element, click.screen
    if not box or following.verb != "type" or screen.optical or screen.element(box.ref):
        return False
    return all((old.role, old.name) != (box.role, box.name) for old in screen.elements)


def _box_given_the_day(act: Act, day: Element, changed_boxes: list[Element]) -> Element | None:
    """The one box that now holds a date with the day that was clicked in a calendar."""
    boxes = [
        box for box in changed_boxes if any(re.search(rf"\b0?{date.day}\b", day.name) for date in dates(box.value))
    ]
    return boxes[0] if len(boxes) == 1 and _shows_calendar(act.screen) else None


def _shows_calendar(screen: Screen) -> bool:
    texts = {element.name for element in screen.elements}
    texts |= {field.value for group in screen.groups for field in group.fields}
    return all(str(day) in texts for day in range(1, 29))


def _day_picked(act: Act, box: Element | None, outline: Outline) -> None:
    """A day that is picked in a calendar becomes a date, in its box if one shows it. Leafing to it is no step."""
    while (earlier := outline.last) and (control := earlier.element):
        if not _shows_calendar(earlier.screen):
            # A box that cannot be typed in needs its calendar, so a button that opens it stays a step.
            if earlier.verb == "click" and box and (box.format != "readonly" or control.ref == box.ref):
                outline.merge(earlier, act)
                act.screen = earlier.screen
            break
        closed = next((kept.screen for kept in reversed(outline.kept) if not _shows_calendar(kept.screen)), None)
        is_in_calendar = not closed.element(control.ref) if closed else _CALENDAR_MOVE.fullmatch(normal(control.name))
        if not is_in_calendar:
            break
        outline.merge(earlier, act)
    if box:
        act.verb, act.value, act.element = "fill", box.value, act.screen.element(box.ref) or box
    else:
        act.verb, act.value = "pick_day", act.day


def _suggested_for(act: Act, item: Element, changed_boxes: list[Element], outline: Outline) -> Element | None:
    """The box that shows the clicked item's name afterwards, if that item was one of its suggestions."""
    earlier = outline.last
    typed_in = earlier.element if earlier and earlier.verb == "fill" else None
    was_called_up = typed_in or (earlier and not earlier.screen.element(item.ref))
    in_table = any(group.kind == "row" for group in act.screen.around(item))
    if item.role != "option" and (not was_called_up or in_table or item.role not in ("button", "link", "menuitem")):
        return None
    is_gone = not act.after.element(item.ref)
    boxes = list(changed_boxes)
    if typed_in and is_gone and (unchanged := act.after.element(typed_in.ref)):  # the whole name may have been typed
        boxes.append(unchanged)
    if item.role != "option" and not typed_in:  # a list of records beside a form also fills a box with a name
        opener = earlier and earlier.element
        boxes = [box for box in boxes if opener and is_gone and not act.sent and box.area == opener.area]
    boxes = [box for box in boxes if box.role != "select" and act.screen.element(box.ref)]
    return next((box for box in boxes if normal(box.value) == normal(_label_of(item, box))), None)


def _label_of(item: Element, box: Element) -> str:
    """An option may have a description under its name. One with short cells there is a record."""
    name, _, description = item.name.partition("\n")
    is_described = item.role == "option" and binding.is_a_sentence(description.partition("\n")[0])
    return name if is_described and normal(name) == normal(box.value) else item.name


def _comes_up(button: Element, after: Screen) -> bool:
    now = after.element(button.ref)
    return button.role == "button" and bool(button.checked) and now is not None and now.checked is False


def _is_choice(act: Act, element: Element) -> bool:
    """Whether it is a radio, a suggestion of one line, or a button that stays down."""
    if element.role != "button":
        return element.role == "radio" or (element.role == "option" and "\n" not in element.name)
    if element.checked and (act.sent or changes.shows_effect(act)):  # it only looks down, as a form's main button may
        return False
    namesakes = (other for other in act.after.elements if (other.role, other.name) == (element.role, element.name))
    now = act.after.element(element.ref) or next(namesakes, None)
    return bool(now and now.checked)


def _is_meaningful_text(act: Act, spot: Element, earlier: Sequence[Act]) -> bool:
    """Whether a click on plain text is a step: it is on a record, or it can be named and had an effect."""
    groups = list(act.screen.around(spot))
    if any(group.kind in _LISTED for group in groups):
        return True
    in_block = any(group.kind == "block" and len(group.fields) > 1 for group in groups)
    searches = (search for search in earlier[-2:] if search.verb == "fill")  # Enter or a button may have followed
    is_only_hit = bool(groups) and any(groups[0] not in search.screen.groups for search in searches)
    can_be_named = in_block or is_only_hit or (spot.name and "\n" not in spot.name and "heading" not in spot.place)
    return bool(can_be_named and (act.sent or not act.after.elements or changes.shows_effect(act)))


def _note_opener(act: Act, item: Element, outline: Outline) -> None:
    """Marks a button that opened the item's list and then took the item's name, since its own name will vary."""
    opening = next((earlier for earlier in reversed(outline.kept[-2:]) if earlier.verb == "click"), None)
    if not opening or not opening.element or opening.element.role not in ("button", "link"):
        return
    came_and_went = not opening.screen.element(item.ref) and not act.after.element(item.ref)
    now = act.after.element(opening.element.ref)
    if came_and_went and now and normal(item.name) in map(normal, now.name.splitlines()):
        opening.shows_choice = True
        first = now.name.partition("\n")[0]
        if first == opening.element.name.partition("\n")[0] and first not in item.name.splitlines():
            opening.label, opening.other_names = first, (first,)  # its whole name while nothing is chosen
