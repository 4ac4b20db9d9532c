"""Compares each control before and after an act, so that a change is found whatever the person did to cause it."""

import itertools
from collections.abc import Iterator, Sequence

from surefoot.author.compile.outline import Outline, described, line
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.screen import Element, Screen
from surefoot.text.dates import dates
from surefoot.text.quoting import listed
from surefoot.workflow.parts import BOXES

_CHOSEN_BY_NAME = ("radio", "tab", "button")
_FARTHEST = 3
"""How many levels of the page may lie between the thing that was acted on and a control that it sets."""


def changed(before: Screen, after: Screen) -> list[Element]:
    """The controls that are on both screens and have been set in between, as they are afterwards."""
    return [now for now in after.elements if (old := before.element(now.ref)) and _was_set(old, now)]


def _was_set(old: Element, now: Element) -> bool:
    if now.role in BOXES:
        return old.value != now.value and now.format != "password"
    if now.role == "checkbox":
        return bool(old.checked) != bool(now.checked)
    return now.role in _CHOSEN_BY_NAME and bool(now.checked) and not old.checked


def shows_effect(act: Act) -> bool:
    """Whether any name or value on the screen differs after the act."""

    def state(screen: Screen) -> set[tuple[str, str]]:
        return {
            (element.name, element.value) for element in screen.elements if element.role not in ("spot", "dropdown")
        }

    return state(act.screen) != state(act.after)


def explain(act: Act, outline: Outline) -> bool:
    """Keeps an act that would be no step, if it set a control, as the setting of that control. Whether it did."""
    control = _control_set_by(act)
    if control:
        keep_as_setting(act, control, outline)
    return control is not None


def _control_set_by(act: Act) -> Element | None:
    """Of the controls that changed, the one that the person set. The app has set the others."""
    assert act.element
    controls = [control for control in changed(act.screen, act.after) if _is_within_reach(act, control)]
    settable = [control for control in controls if _is_settable(control)]
    likeliest = (
        [control for control in settable if control.ref == act.element.ref],
        [control for control in settable if not _is_typed_in(control)],
        settable,
    )
    candidates = next(filter(None, likeliest), [])
    if len(candidates) == 1:
        return candidates[0]
    if controls:
        why = "nothing shows which of them you set" if candidates else "no step can set that"
        raise SurefootError(
            f"You changed {listed(control.name for control in candidates or controls)} ({described(act)}), and "
            f"{why}. Record again, and type the value or click a control that has a name."
        )
    return None


def _is_within_reach(act: Act, control: Element) -> bool:
    """Whether the act can have set the control itself. A box may also fill, or reformat its text, at any moment."""
    old = act.screen.element(control.ref)
    assert act.element and old
    if act.screen.optical:  # typing is recorded as such, and a button looks pressed while it has the focus
        return not act.is_click and control.role in ("select", "checkbox", "radio")
    if act.verb == "click" and (_is_typed_in(control) or "\n" in act.element.name):
        return False
    return old.ref.partition(":")[0] == act.element.ref.partition(":")[0] and old.distance <= _FARTHEST


def _is_typed_in(control: Element) -> bool:
    return control.role == "textbox" and control.format != "slider"


def _is_settable(control: Element) -> bool:
    """A read-only box that holds a date is set through its calendar."""
    return control.enabled and (control.format != "readonly" or bool(dates(control.value)))


def keep_as_setting(act: Act, now: Element, outline: Outline) -> None:
    """Rewrites the act as the one that puts this control into its present state, and keeps it."""
    control = act.screen.element(now.ref) or now
    act.element, act.value = control, now.value if now.role in BOXES else None
    if now.role == "checkbox":
        act.verb = "tick" if now.checked else "untick"
    elif now.role == "textbox":
        act.verb = "fill"
    else:
        act.verb, act.box = "choose", control if now.role in BOXES else None
        forget_earlier_choice(act, control, outline)
    outline.replace_earlier_value(act)
    outline.keep(act)


def forget_earlier_choice(act: Act, chosen: Element, outline: Outline) -> None:
    """Takes back the act before this one, if it chose a radio or a button that is no longer on."""
    earlier = outline.last
    if not earlier or earlier.verb != "choose" or earlier.sent or earlier.box or not earlier.element:
        return
    now = act.after.element(earlier.element.ref)
    if now and now.role == chosen.role != "option" and not now.checked:
        act.corrects = True
        outline.merge(earlier, act, "you chose another in its place")


def without_a_step(acts: Sequence[Act], picked_at: int, end: int) -> Iterator[str]:
    """A line for each change in the record's form that no act set, and for each act from `end` on."""
    set_by_acts = {control.ref for act in acts for control in (act.element, act.box) if control}
    for act, following in itertools.pairwise(act for act in acts[picked_at + 1 : end] if act.screen.elements):
        names = [
            control.name
            for control in changed(act.screen, following.screen)
            if control.ref not in set_by_acts and control.role not in ("tab", "button") and _is_settable(control)
        ]
        if names:
            yield f"{listed(names)} changed after {described(act)}: no step sets that, so it is left to the app."
    yield from (line(act, "it came after the last write") for act in acts[end:])
