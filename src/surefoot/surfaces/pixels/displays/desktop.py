"""The local desktop, which a person may want back at any moment.

From the first action on, no key or click is sent once the mouse has been moved, a key has been pressed, or the focus
is with another program than the one that was last clicked. So a dialog of that program is no disturbance, but going
to another program by the task bar or by Alt+Tab is: a task must click on that program's window.
"""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from surefoot.errors import SurefootError
from surefoot.surfaces.pixels.displays import keys
from surefoot.surfaces.pixels.displays.display import Disturbed, Frame, Input
from surefoot.surfaces.pixels.displays.grabber import Grabber
from surefoot.surfaces.pixels.displays.reporter import Reporter
from surefoot.surfaces.pixels.displays.system import Heard, System
from surefoot.surfaces.pixels.displays.waiting import comes_true

_ARRIVAL = 2.0  # seconds that the pointer or the focus may take to arrive where we sent it
_DRIFT = 2  # how far a mouse that nobody touches may drift
_ADVICE = "Leave the desktop alone while rows run, and run the rows that are left again."


def _system() -> System:
    if sys.platform == "win32" or sys.platform == "darwin":
        from surefoot.surfaces.pixels.displays.hooks import Native

        return Native()
    from surefoot.surfaces.pixels.displays.x11 import X11

    return X11()


class DesktopDisplay:
    def __init__(self) -> None:
        self._system = _system()
        self._grabber = Grabber()
        from pynput import keyboard, mouse  # the import itself fails where there is no desktop

        self._mouse: Any = mouse.Controller()
        self._keyboard: Any = keyboard.Controller()
        self._left, self._named = mouse.Button.left, keyboard.Key
        self._reporter = Reporter()
        self._pointer: tuple[int, int] | None = None  # where we left it
        self._app = 0  # the program that should have the focus
        self._keys_heard = self._keys_sent = 0

    def frame(self) -> Frame:
        return self._grabber.frame()

    def lag(self) -> float:
        return 0

    def open(self, url: str) -> None:
        pass

    def move(self, x: int, y: int) -> None:
        with self._undisturbed():
            self._mouse.position = point = self._grabber.to_mouse(x, y)
            self._pointer = point
            if not comes_true(self._pointer_stays, _ARRIVAL):
                raise Disturbed(f"The mouse did not go where it was sent. {_ADVICE}")

    def click(self, x: int, y: int, count: int = 1) -> None:
        self.move(x, y)
        with self._undisturbed():
            self._app = self._system.app_at(*self._grabber.to_mouse(x, y))
            for _ in range(count):  # a window manager that holds the first click back can lose one close behind it
                self._mouse.click(self._left)
                comes_true(self._system.click_has_landed, _ARRIVAL)

    def scroll(self, x: int, y: int, notches: int, *, sideways: bool = False) -> None:
        self.move(x, y)
        with self._undisturbed():
            self._mouse.scroll(*((notches, 0) if sideways else (0, -notches)))

    def type(self, text: str) -> None:
        text, window = keys.typable(text), None
        with self._undisturbed():
            self._system.prepare(text)
        for character in text:
            with self._undisturbed():
                focus = self._system.focus()
                if focus != (window := window or focus):
                    raise Disturbed(f"Another window took the focus in the middle of the text. {_ADVICE}")
                self._tap(character)

    def press(self, key: str) -> None:
        held, last = keys.parts(key)
        with self._undisturbed(), self._keyboard.pressed(*(self._named[keys.pynput_name(name)] for name in held)):
            self._system.prepare("" if last in keys.NAMED else last)
            self._tap(last)

    def _tap(self, key: str) -> None:
        self._keys_sent += not self._system.marks_injected
        if key in keys.NAMED:
            self._keyboard.tap(self._named[keys.pynput_name(key)])
        else:
            self._system.tap(key)

    def _pointer_stays(self) -> bool:
        return self._pointer is not None and math.dist(self._mouse.position, self._pointer) <= _DRIFT

    def _count(self, heard: Heard) -> None:
        self._keys_heard += heard.kind in ("text", "key") and not heard.injected

    @contextlib.contextmanager
    def _undisturbed(self) -> Iterator[None]:
        try:
            if self._pointer is None:
                self._pointer, self._app = self._mouse.position, self._system.focus().app
                self._system.listen(self._count)
            if not comes_true(lambda: self._system.focus().app == self._app, _ARRIVAL):
                raise Disturbed(f"Another window has taken the focus. {_ADVICE}")
            if not self._pointer_stays():
                raise Disturbed(f"The mouse was moved. {_ADVICE}")
            if self._keys_heard > self._keys_sent:
                raise Disturbed(f"A key was pressed. {_ADVICE}")
            yield
        except self._system.lost:
            raise SurefootError("The desktop has gone. Start it, and run the rows that are left again.") from None

    def watch(self, report: Callable[[Input], None], closed: Callable[[], None]) -> str:
        def hear(heard: Heard) -> None:
            x, y = self._grabber.to_frame(heard.x, heard.y) if heard.kind in ("click", "scroll") else (0, 0)
            seen = self._grabber.before(heard.at)
            self._reporter.later(partial(report, Input(heard.kind, heard.at, seen, x, y, heard.value)))

        self._grabber.keep_grabbing(lambda: self._reporter.later(closed))
        self._system.listen(hear)
        return ""

    def close(self) -> None:
        self._mouse = self._keyboard = None  # pynput closes its connections as they are collected
        self._system.close()
        self._grabber.close()
        self._reporter.close()
