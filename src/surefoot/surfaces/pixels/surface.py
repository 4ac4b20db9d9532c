"""A display as a `Surface`. It reads the screen once that is at rest, and checks it again just before it acts."""

import contextlib
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from surefoot.errors import Blocked, NotSent, StepError, SurefootError
from surefoot.screen import Action, Guard, Hints, Ref, Screen
from surefoot.surfaces.pixels.act.choosing import Choice
from surefoot.surfaces.pixels.act.explorer import Explorer
from surefoot.surfaces.pixels.act.filling import Filler
from surefoot.surfaces.pixels.act.live_screen import LiveScreen
from surefoot.surfaces.pixels.act.missed_click import missed_button
from surefoot.surfaces.pixels.act.monitor import CALM
from surefoot.surfaces.pixels.displays.display import Display, Frame, HasText
from surefoot.surfaces.pixels.layout.view import Purpose, View
from surefoot.text.quoting import quoted
from surefoot.workflow.addresses import is_screen

# All in seconds.
_ANSWER = 1.0  # for a press to show that it did something
_FILTER = 2.0  # for a list to answer what was typed
_AFTER_KEYS = 0.35  # a list that changes sooner may be answering only the first few keys
_AGAIN = 0.25  # for a change, after a screen that would not do
_TYPING = ("fill", "type")


@dataclass(frozen=True)
class _Awaited:
    """The last action, whose effect has not been seen yet."""

    action: Action
    view: View
    at: float


class PixelSurface:
    def __init__(self, display: Display, timeout: float, folder: Path) -> None:
        self._display, self._timeout = display, timeout
        self._live = LiveScreen(display, timeout, folder)
        self._monitor, self._scroller = self._live.monitor, self._live.scroller
        self._filler, self._explorer = Filler(self._live), Explorer(self._live)
        self._view: View | None = None
        self._awaited: _Awaited | None = None
        self._clicked: tuple[View, Ref] | None = None  # if the last action was a click, and no commit
        self._hovered: Ref = ""  # what the pointer is over, if we have not pressed it

    def observe(self, hints: Hints) -> Screen:
        self._live.purpose = Purpose(hints.wanted, in_records=hints.records)
        view = None if self._view else self._explorer.scrolled_at_once(hints)  # only on a page that was just opened
        if not (view := view or self._view_at_rest(hints)):
            return Screen(loading=True, optical=True)
        self._view = view
        # A button that is tinted under the pointer is not a pressed one.
        elements = tuple(
            replace(element, checked=None) if element.ref == self._hovered and element.role == "button" else element
            for element in view.screen.elements
        )
        return replace(view.screen, elements=elements, truncated=self._explorer.is_partial)

    def _view_at_rest(self, hints: Hints) -> View | None:
        before = self._view if hints.again and self._monitor.next_change(_AGAIN) is not None else None
        while True:
            frame = self._monitor.lately_at_rest(CALM if hints.calm else 0, min(self._timeout, 3))
            if frame is None:
                return None
            view = self._live.view(frame)
            if (wait := self._left_to_wait(view, hints)) <= 0:
                break
            self._monitor.next_change(wait)
        # It is not worth scrolling while the screen is still being drawn. A clock changes it too, but adds no line.
        if before and len(before.layout.scan.lines) != len(view.layout.scan.lines):
            hints = replace(hints, again=False)
        return self._explorer.widened(view, frame, hints)

    def _left_to_wait(self, view: View, hints: Hints) -> float:
        """How many more seconds the last action gets to show its effect. A screen at rest may not have answered yet."""
        if not (awaited := self._awaited):
            return 0
        waited = time.monotonic() - self._display.lag() - awaited.at
        if awaited.action.verb in _TYPING:
            if not hints.choosing:
                return (_AFTER_KEYS if hints.calm and view.layout.tables and hints.records else 0) - waited
            return (_FILTER if view.cell_values == awaited.view.cell_values else _AFTER_KEYS) - waited
        if _state(view, awaited.action.ref) != _state(awaited.view, awaited.action.ref):
            self._awaited = None
            return 0
        return _ANSWER - waited

    def act(self, action: Action, guard: Guard) -> None:
        if action.verb == "open":
            self._open(action.value)
            return
        view = self._view
        if not view or not {action.ref, *guard} - {""} <= view.locations.keys():
            raise NotSent("It is no longer on the screen.")
        if self._clicked and (button := missed_button(*self._clicked, view)):
            raise NotSent(f"{quoted(button)} moved just as it was clicked, and nothing shows that the click landed.")
        frame = self._checked(view, action, guard)
        if action.verb != "hover":
            self._explorer.note_action()
        self._send(view, action, frame)
        self._clicked = (view, action.ref) if action.verb == "click" and not action.commits else None
        if action.verb not in _TYPING:  # typing was read back, so the frames since its last key still count
            self._monitor.note_input()
        self._awaited = None if action.verb in ("hover", "select") else _Awaited(action, view, time.monotonic())

    def _open(self, url: str) -> None:
        self._display.open(url)
        self._monitor.note_input()
        self._scroller.forget()
        if not is_screen(url):
            self._live.entries = []
            self._live.panner.forget()
        self._view = self._awaited = self._clicked = None
        self._explorer.note_action()

    def _checked(self, view: View, action: Action, guard: Guard) -> Frame:
        """The frame in which, with the pointer on the control, everything still reads as it did."""
        if action.ref:
            if view.is_covered(action.ref):
                raise Blocked("A dialog covers it.")
            last = self._awaited
            if last and last.action.ref == action.ref and last.action.verb == action.verb == "click":
                raise NotSent("It was just pressed, and the screen has not changed since.")
            self._scroller.bring_into_view(view.locations[action.ref].click_at)
            if action.verb not in ("press", "leave"):
                place = self._scroller.in_frame(view.locations[action.ref].click_at)
                self._display.move(place.x, place.y)
                self._hovered = action.ref
        frame = self._monitor.fresh_frame()
        if ref := self._live.first_changed(view, [ref for ref in (*guard, action.ref) if ref], frame):
            name = quoted(element.name) if (element := view.screen.element(ref)) else "The record"
            raise NotSent(f"{name} changed just as the action was about to land.")
        return frame

    def _send(self, view: View, action: Action, frame: Frame) -> None:
        match action.verb:
            case "upload" | "scroll" | "to_window" | "right_click" | "drag" | "press_on":
                raise StepError("That cannot be done on pixels. Record the task without --pixels.")
            case "fill" | "type":
                self._filler.fill(view, action, frame)
            case "select":
                Choice(self._live, view, action).make()
            case "press":
                last = self._awaited
                if action.ref and not (last and last.action.verb in _TYPING and last.action.ref == action.ref):
                    self._filler.focus(view, view.locations[action.ref], frame)
                self._display.press(action.value)
            case "leave":
                self._display.press("Tab")
            case "click" | "double_click":
                self._live.click(view.locations[action.ref].click_at, 2 if action.verb == "double_click" else 1)
                self._hovered = ""

    def text_of(self, ref: Ref) -> str:
        if not (self._view and isinstance(self._display, HasText)):
            return ""
        self._scroller.bring_into_view(self._view.locations[ref].click_at)
        return self._display.text_in(*self._scroller.in_frame(self._view.locations[ref].box))

    def screenshot(self) -> bytes:
        """Empty if the screen cannot be pictured. Boxes that took a secret are blanked."""
        with contextlib.suppress(StepError, SurefootError):
            frame = self._monitor.next_frame()
            view = self._live.view(frame)
            picture = frame[:, :, ::-1].copy()
            secrets = [entry for entry in self._live.entries if entry.secret]
            names = {entry.name for entry in secrets}
            named = (view.locations[each.ref] for each in view.screen.elements if each.format or each.name in names)
            places = [location.box for location in named if location.widget]
            for entry in secrets:
                places += (widget.box for widget in view.layout.widgets if widget.box.is_near(entry.box))
            for box in places:
                self._scroller.in_frame(box).crop(picture)[:] = 128
            return cv2.imencode(".png", picture)[1].tobytes()
        return b""

    def close(self) -> None:
        self._display.close()


def _state(view: View, pressed: Ref) -> object:
    """All that a screen says, except whether the control that was pressed looks disabled under the pointer."""
    elements = (element for element in view.screen.elements if element.role != "link" or not element.groups)
    states = {(each.name, each.value, each.checked, each.enabled or each.ref == pressed) for each in elements}
    return states, view.cell_values
