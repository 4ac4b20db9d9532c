"""What each verb does to the control that was found, and what must be true of that control afterwards."""

from collections.abc import Callable
from dataclasses import dataclass

from surefoot.errors import NotSent
from surefoot.match import heal
from surefoot.match.records import closest
from surefoot.match.text import fits
from surefoot.match.values import dates, same_value
from surefoot.replay.holds import differs
from surefoot.replay.waiting import Halt
from surefoot.screen import Action, Element
from surefoot.workflow.model import Evidence
from surefoot.workflow.template import plain
from surefoot.workflow.words import listed, quoted


@dataclass(frozen=True)
class Move:
    action: Action
    wrong: Callable[[Element], str] | None = None  # the read-back
    needless: bool = False  # the control is in the wanted state already
    typed: str = ""
    chosen: tuple[str, str] | None = None  # the label that was asked for, and the code that the app sends for it
    healed: tuple[str, str] | None = None


def fill(box: Element, text: str, order: str | None) -> Move:
    typed = text
    if box.format == "date" and text:
        days = dates(text) if len(dates(text)) == 1 else dates(text, order)
        if len(days) != 1:
            raise Halt(f"{quoted(text)} {'could be two days' if days else 'is not a date'}. Write it as YYYY-MM-DD.")
        typed = days.pop().isoformat()

    def wrong(now: Element) -> str:
        return "" if same_value(typed, now.value, order) else differs(now.value, text)

    return Move(Action("fill", box.ref, typed), wrong, needless=box.value == typed, typed=typed)


def fill_secret(box: Element, secret: str) -> Move:
    def wrong(now: Element) -> str:
        return "" if now.value == secret else "It does not hold the secret that was typed."

    return Move(Action("fill", box.ref, secret, secret=True), wrong)


def select(box: Element, pattern: str, evidence: Evidence | None) -> Move:
    wanted, labels = plain(pattern), [label for label, _ in box.options]
    options = [option for option in box.options if fits(pattern, option[0])]
    new = heal.renamed(wanted, *heal.changes(evidence, labels, labels)) if evidence and not options else None
    options = options or [option for option in box.options if option[0] == new]
    if len({code for _, code in options}) > 1:
        raise Halt(f"{len(options)} options read {quoted(wanted)}, and nothing says which one is meant.")
    if not options:
        near = closest(wanted, labels) or labels[:5]
        raise NotSent(f"It has no option {quoted(wanted)}." + (f" Closest: {listed(near)}." if near else ""))
    label, code = options[0]
    return Move(
        Action("select", box.ref, label),
        lambda now: "" if now.value == label else differs(now.value, label),
        needless=box.value == label,
        chosen=(wanted, code),
        healed=(wanted, new) if new else None,
    )


def suggestion(option: Element, pattern: str) -> Move:
    """The read-back is of the box that the suggestion belongs to."""

    def wrong(now: Element) -> str:
        return "" if fits(pattern, now.value) else differs(now.value, option.name)

    return Move(Action("click", option.ref), wrong, chosen=(plain(pattern), option.code))


def choose(control: Element, wanted: str) -> Move:
    if control.role == "option":  # it is gone once chosen, and "selected" may only mean highlighted
        return Move(Action("click", control.ref), chosen=(wanted, control.code))
    seen_chosen = False

    def wrong(now: Element) -> str:
        nonlocal seen_chosen
        seen_chosen = seen_chosen or now.checked is True
        unreadable = now.checked is None and not seen_chosen
        return "" if now.checked or unreadable else "It is not chosen."

    return Move(Action("click", control.ref), wrong, needless=control.checked is True, chosen=(wanted, control.code))


def tick(box: Element, state: bool) -> Move:
    def wrong(now: Element) -> str:
        return "" if bool(now.checked) == state else f"It is {'not ' * state}ticked."

    return Move(Action("click", box.ref), wrong, needless=not wrong(box))
