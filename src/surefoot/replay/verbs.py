"""What each verb does to the control that was found, and what must be true of that control afterwards.

`_PLANS`, at the end, is the table of all steps that act on a control.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any, Literal

from surefoot.errors import Halt, NotSent
from surefoot.match import heal
from surefoot.match.find import Ambiguous, Found, Match, Missing, find, select_behind
from surefoot.match.records import closest, matching
from surefoot.replay.context import Context
from surefoot.replay.filling import day_of, filling
from surefoot.screen import Action, Element, Hints, Screen
from surefoot.text import edits, template
from surefoot.text.date_parts import is_part
from surefoot.text.dates import dates
from surefoot.text.normal import fits, normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import one_time_code
from surefoot.text.values import is_same_answer, items_of, unindented, yes_or_no
from surefoot.workflow import steps
from surefoot.workflow.parts import Target


@dataclass(frozen=True)
class Move:
    action: Action
    wrong: Callable[[Element], str] | None = None  # the read-back
    needless: bool = False  # the control is in the wanted state already
    typed: str = ""
    chosen: tuple[str, str] | None = None  # the label that was asked for, and the code that the app sends for it
    healed: tuple[str, str] | None = None
    day: date | None = None  # to be picked in the box's calendar


@dataclass(frozen=True)
class Situation:
    """The control that a step has found, and where."""

    context: Context
    control: Element
    screen: Screen


def plan(context: Context, step: steps.Step, found: Found | None, screen: Screen) -> Move:
    if found:
        move = _PLANS[type(step)](step, Situation(context, found.element, screen))
    elif isinstance(step, steps.Shortcut):
        move = Move(Action("press", value=step.key))
    else:
        move = Move(Action("open", value=context.address(step.given)))
    by_other_name = found and step.target and found.element.name in step.target.also
    if move.chosen and not by_other_name:  # a lesson must not make another code pass for the demonstrated one
        context.codes.setdefault(move.chosen[0], set()).add(move.chosen[1])
    if not step.question:
        return move
    confirm, answer = partial(fits, context.bind(step.question.text)), context.text(step.answer)
    return replace(move, action=replace(move.action, confirm=confirm, answer=answer))


def with_widgets(hints: Hints, step: steps.Step, context: Context) -> Hints:
    """Asks the surface for the parts of a widget that it reports only on request."""
    match step:
        case steps.Fill() | steps.PickDay():
            return replace(hints, days=bool(dates(context.text(step.given))))
        case steps.PickItem():
            return replace(hints, dropdown=context.text(step.target.name))
        case steps.Drag():
            return replace(hints, zone=context.text(step.onto))
    return hints


def _differs(shown: str, meant: str) -> str:
    return f"It holds {quoted(shown)}, not {quoted(meant)}."


def _click(step: steps.ControlStep, at: Situation) -> Move:
    return Move(Action("click", at.control.ref), chosen=(at.context.text(step.target.name), at.control.code))


def _drag(step: steps.Drag, at: Situation) -> Move:
    # A card that is alone in its column is in no list, so the matcher does not count it as a twin.
    cards = [group for group, _ in matching(at.screen, step.target.bind(at.context.values).row)] if step.row else []
    innermost = {card.ref for card in cards} - {outer for card in cards for outer in card.groups}
    if len(innermost) > 1:
        raise Halt(f"{len(innermost)} rows match. Add an input that tells them apart.", "record_ambiguous")
    zone = _the_one(find(at.screen, Target(at.context.bind(step.onto)), ("zone",)))
    return Move(Action("drag", at.control.ref, onto=zone.ref), chosen=(at.context.text(step.onto), zone.code))


def _the_one(match: Match) -> Element:
    if isinstance(match, Ambiguous):
        raise Halt(match.reason, match.cause)
    if not isinstance(match, Found):
        raise NotSent(match.reason, match.cause)
    return match.element


def _fill(step: steps.Fill, at: Situation) -> Move:
    context, box = at.context, at.control
    if step.secret:
        secret = context.env.secrets[step.secret]
        if step.one_time and not (secret := one_time_code(secret, context.env.clock.now())):
            raise Halt(
                f"The secret {step.secret} is not an authenticator's key. Give the key, not a code.", "bad_value"
            )
        return _fill_secret(box, secret)
    text = _text_for(context, step, box)
    value = filling(text, step, box, context.workflow.notation)

    def wrong(now: Element) -> str:
        return "" if value.is_held(now.value) else _differs(now.value, text)

    verb: Literal["type", "fill"] = "type" if step.by_keys else "fill"
    action = Action(verb, box.ref, value.typed, existing=context.existing.get(id(step), ""))
    if value.day and box.format == "readonly":
        return Move(action, wrong, needless=not wrong(box), typed=value.typed, day=value.day)
    return Move(action, wrong, needless=box.value == value.typed, typed=value.typed)


def _text_for(context: Context, step: steps.Fill, box: Element) -> str:
    if edits.lines_of(step.value):
        return edits.applied(step.value, context.existing.setdefault(id(step), box.value), context.values)
    if template.EXISTING not in template.names(step.value):
        return context.text(step.value)
    existing = context.existing.setdefault(id(step), box.value)  # a second try must not add to the first
    context.values[template.EXISTING] = existing
    return context.text(step.value) if existing else context.text(step.value).strip()


def _fill_secret(box: Element, secret: str) -> Move:
    def wrong(now: Element) -> str:
        return "" if now.value == secret else "It does not hold the secret that was typed."

    return Move(Action("fill", box.ref, secret, secret=True), wrong)


def _upload(step: steps.Upload, at: Situation) -> Move:
    path = at.context.env.files / template.plain(template.bind(step.value, at.context.paths))
    if not path.is_file():
        raise Halt(f"There is no file {quoted(str(path))}.", "bad_value")

    def wrong(now: Element) -> str:  # many apps empty the box once they have taken the file
        return "" if now.value in ("", path.name) else _differs(now.value, path.name)

    return Move(Action("upload", at.control.ref, str(path.absolute())), wrong, typed=path.name)


def _choose_option(step: steps.ChooseOption, at: Situation) -> Move:
    box, pattern = at.control, at.context.bind(step.value)
    if box.role != "select":
        _open(box, at)
        return _suggestion(at.screen, box, pattern)
    wanted, labels = template.plain(pattern), [label for label, _ in box.options]
    options = [option for option in box.options if fits(pattern, option[0])]
    options = options or [option for option in box.options if fits(pattern, unindented(option[0]))]
    if step.by_code:
        options = [option for option in box.options if fits(pattern, option[1])]
    elif step.part:
        day = day_of(wanted, at.context.workflow.dates)
        options = [option for option in box.options if is_part(option[0], step.part, day)]
    elif box.format == "multiple" and not options and len(items_of(wanted)) > 1:
        return _choose_several(box, items_of(wanted))
    options = options or [option for option in box.options if is_same_answer(wanted, option[0])]
    evidence = at.context.evidence(step, at.screen, option=True)
    new = heal.renamed(wanted, *heal.changes(evidence, labels, labels)) if evidence and not options else None
    options = options or [option for option in box.options if option[0] == new]
    if len({code for _, code in options}) > 1:
        seen = f"{len(options)} options read {quoted(wanted)}, and nothing says which one is meant."
        raise Halt(seen, "control_ambiguous")
    if not options:
        near = closest(wanted, labels) or labels[:5]
        hint = f" Closest: {listed(near)}." if near else ""
        raise NotSent(f"It has no option {quoted(wanted)}.{hint}", "bad_value")
    label, code = options[0]
    return Move(
        Action("select", box.ref, label),
        lambda now: "" if now.value == label else _differs(now.value, label),
        needless=box.value == label,
        chosen=(wanted, label if step.by_code else code),
        healed=(wanted, new) if new else None,
    )


def _choose_several(box: Element, wanted: list[str]) -> Move:
    offered = [label for label, _ in box.options]
    for item in (item for item in wanted if [*map(normal, offered)].count(normal(item)) != 1):
        raise NotSent(f"It does not have exactly one option {quoted(item)}.", "bad_value")
    labels = "\n".join(label for label in offered if normal(label) in map(normal, wanted))
    return Move(
        Action("select", box.ref, labels), lambda now: "" if now.value == labels else _differs(now.value, labels)
    )


def _open(box: Element, at: Situation) -> None:
    """Opens a drop-down that is closed, and has the step look again. Typing has done that for a box with text in it."""
    is_typed_in = box.role == "textbox" and box.format != "readonly" and box.value
    if box.closed and not is_typed_in and (box.role == "dropdown" or not _offers_options(at.screen)):
        at.context.env.surface.act(Action("click", box.ref), ())
        raise NotSent("Its list does not open.", "control_missing")


def _offers_options(screen: Screen) -> bool:
    return any(element.role == "option" for element in screen.elements)


def _suggestion(screen: Screen, box: Element, pattern: str) -> Move:
    """Suggestions are records: exact, and never healed. The read-back is of the box that they belong to."""
    # What a drop-down shows as its choice may be marked as an option too.
    offered = (_without_description(each, pattern) for each in screen.elements if each.ref != box.does)
    screen = replace(screen, elements=tuple(offered))
    match = find(screen, Target(pattern), ("option",))
    if isinstance(match, Missing) and not _offers_options(screen):
        match = find(screen, Target(pattern), steps.Choose.roles)
    option = _the_one(match)

    def wrong(now: Element) -> str:
        shown = (now.value, *now.value.splitlines())  # a box may hold several choices
        return "" if any(fits(pattern, text) for text in shown) else _differs(now.value, option.name)

    select = select_behind(screen, box)
    code = dict(select.options if select else ()).get(option.name, option.code)
    return Move(Action("click", option.ref), wrong, chosen=(template.plain(pattern), code))


def _without_description(option: Element, pattern: str) -> Element:
    name = option.name.partition("\n")[0]
    return replace(option, name=name) if option.role == "option" and fits(pattern, name) else option


def _choose(step: steps.Choose, at: Situation) -> Move:
    if at.control.role == "option":  # it is gone once chosen, and "selected" may only mean highlighted
        return replace(_click(step, at), needless=at.control.format == "toggles" and at.control.checked is True)
    seen_chosen = False

    def wrong(now: Element) -> str:
        nonlocal seen_chosen
        seen_chosen = seen_chosen or now.checked is True
        unreadable = now.checked is None and not seen_chosen
        return "" if now.checked or unreadable else "It is not chosen."

    return replace(_click(step, at), wrong=wrong, needless=at.control.checked is True)


def _tick(step: steps.Tick, at: Situation) -> Move:
    state = yes_or_no(at.context.text(step.value)) if step.value else True
    if state is None:
        raise Halt(f"{quoted(at.context.text(step.value))} is neither yes nor no.", "bad_value")
    return _set_checkbox(at.control, ticked=state)


def _set_checkbox(box: Element, *, ticked: bool) -> Move:
    def wrong(now: Element) -> str:
        if bool(now.checked) == ticked:
            return ""
        return "It is not ticked." if ticked else "It is ticked."

    return Move(Action("click", box.ref), wrong, needless=not wrong(box))


_PLANS: dict[type[steps.Step], Callable[[Any, Situation], Move]] = {
    steps.Click: _click,
    steps.DoubleClick: lambda _, at: Move(Action("double_click", at.control.ref)),
    steps.RightClick: lambda _, at: Move(Action("right_click", at.control.ref)),
    steps.Drag: _drag,
    steps.PressOn: lambda step, at: Move(Action("press_on", at.control.ref, step.key, mark=step.mark)),
    steps.PickItem: _choose_option,
    steps.Hover: lambda _, at: Move(Action("hover", at.control.ref)),
    steps.Fill: _fill,
    steps.Choose: _choose,
    steps.ChooseOption: _choose_option,
    steps.Tick: _tick,
    steps.Switch: _tick,
    steps.Untick: lambda _, at: _set_checkbox(at.control, ticked=False),
    steps.Upload: _upload,
    steps.Press: lambda step, at: Move(Action("press", at.control.ref, step.key)),
}
