"""A record's value that turns into a box when it is clicked. Other records have another, so no step may keep it."""

import itertools
from collections.abc import Sequence

from surefoot.author.record.recording import Act
from surefoot.match.heal import adds_or_edits
from surefoot.screen import Element, Screen
from surefoot.text.normal import normal, words


def mark(acts: Sequence[Act]) -> None:
    """The box must come up under the value's own label. In a row of a table, a value is known by its column instead."""
    for click, entry in itertools.pairwise(acts):
        shown, box = click.element, entry.box or entry.element
        if not (shown and box and click.verb in ("click", "double_click") and entry.verb in ("fill", "choose")):
            continue
        if click.screen.element(box.ref) or any(group.kind == "row" for group in click.screen.around(shown)):
            continue
        is_under_its_label = shown.sections and normal(shown.sections[0]) == normal(box.name)
        is_value = normal(shown.name) in map(normal, (box.value, *dict(box.options)))
        if is_under_its_label and (is_value or (not box.value and _stands_for_nothing(shown, click.screen))):
            click.shows_choice = True


def _stands_for_nothing(shown: Element, screen: Screen) -> bool:
    """Words such as `Not set` are all that there is under their label. A button that says `Add` keeps its name."""
    under = (each for each in screen.elements if each.sections[:1] == shown.sections[:1])
    beside = {each.name for each in under if each.role != "dropdown"}
    is_a_command = shown.name.startswith("[icon") or any(map(adds_or_edits, words(shown.name)[:1]))
    return beside == {shown.name} and not is_a_command
