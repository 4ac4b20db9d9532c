"""Puts text in a box, or picks it from a drop-down, and watches that it arrives there and nowhere else."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from surefoot.errors import MaybeSent, NotSent
from surefoot.screen import Action, Element
from surefoot.surfaces.pixels.box import Box
from surefoot.surfaces.pixels.display import Display, Frame
from surefoot.surfaces.pixels.entries import Entry, differ_by_a_caret, shows
from surefoot.surfaces.pixels.looking import Looking
from surefoot.surfaces.pixels.view import Spot, View
from surefoot.surfaces.pixels.widgets import Widget
from surefoot.workflow.misread import glyphs, skeleton
from surefoot.workflow.text import normal
from surefoot.workflow.words import quoted

T = TypeVar("T")

_BLINK = 0.7  # seconds within which a caret shows itself
_ECHO = 1.5  # seconds that a box may stand still before what was typed counts as lost
_SELECT_ALL = [("Control+a",), ("Control+End", "Control+Shift+Home"), ("Meta+a",)]
"""No keys do it everywhere: in Tk and in Emacs-like boxes the first only goes to the start of the line."""


class Filler:
    def __init__(self, display: Display, looking: Looking) -> None:
        self._display, self._looking, self._eyes = display, looking, looking.eyes
        self._ways = _SELECT_ALL[::-1] if sys.platform == "darwin" else list(_SELECT_ALL)

    def focus(self, view: View, spot: Spot, before: Frame) -> None:
        """Clicks in the box. A ring or a caret must show there, unless nothing else has taken the focus either."""
        place = self._looking.scroller.on_frame(spot.box)
        self._click(spot.aim)
        began, frame = time.monotonic(), before
        while time.monotonic() - began < _BLINK:
            frame = self._eyes.look()
            if not np.array_equal(place.grown(4).of(frame), place.grown(4).of(before)):
                break
        else:
            others = (own.box for own in view.spots.values() if own.widget and own.widget.role == "textbox")
            others = (self._looking.scroller.on_frame(box) for box in others)
            if any(not np.array_equal(box.of(frame), box.of(before)) for box in others):
                raise NotSent("Another box has taken the focus.")
        if not _is_in_place(place, before, frame) and not self._widget(self._looking.view(frame), spot.box):
            raise NotSent("It moved as it was clicked.")

    def fill(self, view: View, action: Action, before: Frame) -> None:
        box, spot = view.screen.element(action.ref), view.spots[action.ref]
        assert box and spot.widget
        is_line = spot.box.height < 4 * view.layout.sight.ascent
        if "\t" in action.value or (is_line and "\n" in action.value):
            raise NotSent("The text holds a line break or a tab, which this box cannot take.")
        self.focus(view, spot, before)
        secret = action.secret or box.format == "password"
        entry = Entry(spot.box, box.name, "", secret)
        self._looking.enter(entry)
        if action.existing and action.existing == box.value:
            self._add(view, entry, action)
            return
        for _ in self._ways:
            for key in self._ways[0] if spot.widget.lines or entry.text else ():
                self._display.press(key)
            widget = self._type(view, entry, action.value)
            if not widget or not box.value or len(glyphs(widget.text)) <= len(glyphs(entry.text)):
                break
            self._ways.append(self._ways.pop(0))  # the old text is still there
        entry.text = action.value

    def _add(self, view: View, entry: Entry, action: Action) -> None:
        """The text that the box holds was only read, perhaps wrongly, so it is never typed again."""
        start, _, end = action.value.partition(action.existing)
        for keys, text in (("Home", "Control+Home"), start), (("End", "Control+End"), end):
            for key in keys if text else ():
                self._display.press(key)
            self._display.type(text)
        entry.text = action.value
        self._echo(view, entry)

    def _type(self, view: View, entry: Entry, text: str) -> Widget | None:
        """In pieces that the box can show whole, each read back before the next. Returns the box if one is not."""
        ascent = view.layout.sight.ascent
        room = max(6, int(0.8 * entry.box.width / ascent)) * max(1, int(entry.box.height / (2.5 * ascent)) - 1)
        # A secret's first two characters go alone, so that no more than those can end up in another box.
        ends = [*([2] if entry.secret and len(text) > 2 else []), *range(room, len(text), room), len(text)]
        for start, end in zip([0, *ends], ends, strict=False):
            if text:
                self._display.type(text[start:end])
            else:
                self._display.press("Backspace")
            entry.text, entry.seen = text[:end], None
            if (widget := self._echo(view, entry)) and (end == len(text) or not _is_reformatted(widget, entry.text)):
                if end < len(text):
                    entry.text = ""
                return widget
        return None

    def _echo(self, view: View, entry: Entry) -> Widget | None:
        """Waits for the box to show the entry. Returns the box if it does not."""
        self._eyes.stir()
        last: list[View] = []

        def is_shown(now: View) -> bool:
            last[:] = [now]
            return (
                any(
                    own.role == "textbox" and own.name == entry.name and own.value == entry.text
                    for own in now.screen.elements
                )
                and entry.seen is not None
            )

        if self._until(is_shown):
            return None
        widget = self._widget(last[0], entry.box)
        for other in _boxes(last[0]):
            old, new = view.screen.element(other.ref), last[0].spots[other.ref]
            if (
                old
                and new.widget is not widget
                and old.value != other.value
                and new.widget
                and shows(new.widget, entry.text)
            ):
                self._looking.enter(Entry(new.box, other.name, "", entry.secret))
                raise MaybeSent(f"The text went into {quoted(other.name)}, which took the focus.")
        if not widget:
            raise MaybeSent("The box went away as it was typed in.")
        return widget

    def select(self, view: View, action: Action) -> None:
        """A list that opens outside the picture, or is too long to show the option, is typed into."""
        box, spot = view.screen.element(action.ref), view.spots[action.ref]
        assert box
        old = {(own.name, view.spots[own.ref].aim) for own in view.screen.elements}

        def option(now: View) -> Box | None:
            new = [own for own in now.screen.elements if (own.name, now.spots[own.ref].aim) not in old]
            alike = [
                own for own in new if own.role in ("link", "button") and skeleton(own.name) == skeleton(action.value)
            ]
            if len(alike) > 1 or any(own.doubt or normal(own.name) != normal(action.value) for own in alike):
                self._display.press("Escape")
                raise NotSent(
                    f"Its option {quoted(action.value)} cannot be told for certain from {quoted(alike[-1].name)}."
                )
            return now.spots[alike[0].ref].aim if alike else None

        self._click(spot.aim)
        found = self._until(option, patience=0.4, at_rest=True)
        if not found:
            for character in action.value:
                self._display.type(character)
            found = self._until(
                lambda now: (aim := option(now)) if not spot.box.grown(2).holds(option(now) or spot.box) else None,
                at_rest=True,
            )
        if found:
            self._click(found)
        else:
            self._display.press("Tab")
        self._until(
            lambda now: any(
                own.ref == action.ref and normal(own.value) == normal(action.value) for own in now.screen.elements
            )
        )

    def _click(self, aim: Box) -> None:
        place = self._looking.scroller.on_frame(aim)
        self._display.click(place.x, place.y)
        self._eyes.stir()

    def _until(self, find: Callable[[View], T], patience: float = _ECHO, *, at_rest: bool = False) -> T:
        """Gives up when the screen has stood still for `patience` seconds. A caret may hide a letter, and blink."""
        began = changed_at = time.monotonic()
        changes, seen = self._eyes.changes, None
        while True:
            frame = self._eyes.at_rest(0.1, _ECHO) if at_rest else None
            frame = self._eyes.look() if frame is None else frame
            if self._eyes.changes != changes:
                changes, changed_at = self._eyes.changes, time.monotonic()
            if frame is not seen:
                seen, found = frame, find(self._looking.view(frame))
            if found or time.monotonic() > min(changed_at + patience, began + 4 * patience):
                return found

    def _widget(self, view: View, box: Box) -> Widget | None:
        return next((own for own in view.layout.widgets if own.box.is_near(box, 6)), None)


def _boxes(view: View) -> list[Element]:
    return [own for own in view.screen.elements if own.role == "textbox"]


def _is_in_place(box: Box, before: Frame, after: Frame) -> bool:
    inner = box.grown(-4)
    return (
        differ_by_a_caret(inner.of(before)[:, :, 1], inner.of(after)[:, :, 1])
        and not np.array_equal(box.grown(4).of(before), box.grown(4).of(after))
    ) or np.array_equal(box.grown(4).of(before), box.grown(4).of(after))


def _is_reformatted(widget: Widget, text: str) -> bool:
    """As a mask does, which adds marks of its own."""
    return skeleton(widget.text).startswith(skeleton(text))
