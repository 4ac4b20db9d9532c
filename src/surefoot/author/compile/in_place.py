"""Values that are changed where they stand. Another record shows another there, so no step may keep this one's."""

import itertools
from collections.abc import Sequence

from surefoot.author.compile import binding
from surefoot.author.record.recording import Act
from surefoot.match.heal import adds_or_edits
from surefoot.match.likeness import path_of
from surefoot.screen import Element, Screen
from surefoot.text.normal import normal, words


def mark(acts: Sequence[Act], inputs: Sequence[binding.Known]) -> None:
    """Marks each act that lands on such a value. Not on pixels, where no gate would hold back a wrong button."""
    for index, (opening, entry) in enumerate(itertools.pairwise(acts)):
        control = None if entry.screen.optical else entry.box or entry.element
        if not control or opening.verb not in ("click", "double_click") or opening.screen.element(control.ref):
            continue
        if entry.verb == "fill" or entry.box:
            hovers = [act for act in acts[index - 1 : index] if act.verb == "hover"]  # to show the value's pencil
            for act in (*hovers, opening):
                act.shows_choice |= _may_be_a_value(act, inputs) and _turns_into(act, control)
        elif binding.whole(control.name, inputs) and _may_be_a_value(opening, inputs):
            _mark_if_offered(opening, entry.screen, control)


def _may_be_a_value(act: Act, inputs: Sequence[binding.Known]) -> bool:
    """In a row of a table, a value is known by its column instead. A text that has an input may be the record's key."""
    if not act.element or path_of(act.element) or binding.loose(act.element.name, inputs).of:
        return False
    return all(group.kind != "row" for group in act.screen.around(act.element))


def _turns_into(act: Act, box: Element) -> bool:
    """Whether the box holds what was shown, or is empty and has the label under which nothing but that stood."""
    shown = act.element
    if not (shown and shown.sections):
        return False
    has_its_label = normal(shown.sections[0]) == normal(box.name)
    if normal(shown.name) in map(normal, (box.value, *dict(box.options))):
        return has_its_label or not act.sent
    return has_its_label and not box.value and _stands_for_nothing(shown, act.screen)


def _stands_for_nothing(shown: Element, screen: Screen) -> bool:
    """As `Not set` does. A button that says just `Add` keeps its name."""
    under = (each for each in screen.elements if each.sections[:1] == shown.sections[:1])
    beside = {each.name for each in under if each.role != "dropdown" and "heading " not in each.place}
    is_a_command = shown.name.startswith("[icon") or (len(words(shown.name)) == 1 and adds_or_edits(shown.name))
    return beside == {shown.name} and not is_a_command


def _mark_if_offered(opening: Act, opened: Screen, item: Element) -> None:
    """A button that reads as one of the items of its own menu may read as any of them."""
    came = (each for each in opened.elements if not opening.screen.element(each.ref))
    offered = [each.name for each in came if (each.role, each.area) == (item.role, item.area)]
    if opening.element and opening.element.name in offered:
        opening.shows_choice = True
        opening.other_names = tuple(name for name in dict.fromkeys(offered) if name != opening.element.name)
