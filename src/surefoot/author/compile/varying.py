"""The parts of a control's name that belong to the demonstrated record, and are no whole input or cell."""

import re
from collections.abc import Sequence

from surefoot.author.compile.binding import Known, numbers_wild
from surefoot.author.compile.identity import Pick
from surefoot.author.record.recording import Act
from surefoot.screen import Element
from surefoot.text import template
from surefoot.text.normal import SEPARATOR, fits, normal, words
from surefoot.text.numbers import is_surely_an_amount
from surefoot.workflow.parts import BOXES


def widened(control: Element, act: Act, keys: Sequence[Known], earlier: Sequence[Act] = ()) -> str:
    """The name as a template, with wildcards for those parts. Empty if it has none, or if others would then fit too."""
    name = template.escape(control.name)
    pattern = _without_count_of_changes(_without_counter(name, control, act), control, earlier)
    pattern = _without_part_of_a_key(pattern, keys)
    pattern = _without_values(pattern, control, act) if keys else pattern
    others = (each for each in act.screen.elements if each.role == control.role and each.ref != control.ref)
    return "" if pattern == name or any(fits(pattern, each.name) for each in others) else pattern


def without_row_number(control: Element, act: Act, pick: Pick | None) -> str:
    """As in `Edit row 4`, where the list's other records have that name with other numbers."""
    if not pick:
        return ""
    pattern = numbers_wild(control.name)
    others = {group.ref for group in act.screen.groups if group.list == pick.group.list} - {pick.group.ref}
    alike = [each for each in act.screen.elements if each.role == control.role and fits(pattern, each.name)]
    is_alone = [each for each in alike if pick.group.ref in each.groups] == [control]
    varies = any(each.name != control.name for each in alike if others & {*each.groups})
    return pattern if is_alone and varies and words(template.known_text(pattern)) else ""


def without_balance(label: str, act: Act) -> str:
    """An option may end in a sum that each write changes, as in `Bank [€80.00]`. No other option may then fit."""
    found = re.fullmatch(r"(.*[^\W\d].* [(\[])(\S+)([)\]])", label)
    if not (found and act.box and is_surely_an_amount(found[2])):
        return template.escape(label)
    pattern = template.escape(found[1]) + template.ANY_NUMBER + found[3]
    return pattern if sum(fits(pattern, other) for other, _ in act.box.options) == 1 else template.escape(label)


def _without_values(name: str, control: Element, act: Act) -> str:
    """A fold's title may sum up what its boxes hold, as in `Contact · 555 0100`. Its first part stays."""
    values = {normal(box.value) for box in act.after.elements if box.role in BOXES} - {""} if control.closed else set()
    first, *parts = SEPARATOR.split(name)
    return first + "".join(template.ANY_TEXT if normal(part) in values else part for part in parts)


def _without_counter(name: str, control: Element, act: Act) -> str:
    """A label may count the letters in its box, as in `Note 12/500`. Its numbers then change as the person types."""
    pattern, later = re.sub(r"\d+", lambda _: template.ANY_NUMBER, name), act.after.element(control.ref)
    has_counted = act.verb == "fill" and later and later.name != control.name and fits(pattern, later.name)
    return pattern if has_counted else name


def _without_count_of_changes(name: str, control: Element, earlier: Sequence[Act]) -> str:
    """As in `Save 2 changes`, which read otherwise before something was entered. The noun's ending may vary too."""
    found = re.fullmatch(r"(\D+ )\d+ (\w+)", name)
    was = {each.name for act in earlier if act.is_setter and (each := act.screen.element(control.ref))}
    has_counted = found and any(other != control.name and other.startswith(found[1].strip()) for other in was)
    return f"{found[1]}{template.ANY_NUMBER} {found[2][:-2]}{template.ANY_TEXT}" if found and has_counted else name


def _without_part_of_a_key(name: str, keys: Sequence[Known]) -> str:
    """As in `Add a note about Ann`. A name such as Mark may also be a verb, so the first word stays."""
    parts = {part for key in keys for part in key.value.split() if part.istitle() and len(part) > 2}
    for part in sorted(parts):
        pattern = re.sub(rf"(?<=\S )\b{re.escape(part)}\b", lambda _: template.ANY_TEXT, name)
        name = pattern if len(words(template.known_text(pattern))) > 1 else name
    for key in (key for key in keys if template.names(key.stand_in) and key.value.split()[0] in parts):
        first = template.hole(key.about, "first word")  # with too few other words for a wildcard, as in `Save Ann`
        name = re.sub(rf"(?<=\S ){re.escape(key.value.split()[0])}$", first, name)
    return name
