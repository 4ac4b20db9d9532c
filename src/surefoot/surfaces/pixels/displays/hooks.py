"""The focus and a person's input on Windows and macOS. Written from their documentation, and run on neither."""

import sys
import time
from collections.abc import Callable
from typing import Any

from pynput import keyboard, mouse

from surefoot.errors import SurefootError
from surefoot.surfaces.pixels.displays.keys import MODIFIERS, NAMED, Strokes, pynput_name
from surefoot.surfaces.pixels.displays.system import Focus, Heard

_NAMES = {pynput_name(name): name for name in (*NAMED, *MODIFIERS)} | {"alt_gr": "AltGr"}


class Hooks:
    marks_injected = True
    lost: type[Exception] = OSError

    def __init__(self) -> None:
        self._keyboard = keyboard.Controller()
        self._strokes = Strokes()
        self._held: set[str] = set()
        self._listeners: list[keyboard.Listener | mouse.Listener] = []

    def click_has_landed(self) -> bool:
        return True  # the mouse and the keys share one queue

    def prepare(self, text: str) -> None:
        pass  # any character can be sent, whatever the layout

    def tap(self, character: str) -> None:
        self._keyboard.tap(character)

    def listen(self, hear: Callable[[Heard], None]) -> None:
        def on_click(x: float, y: float, button: mouse.Button, pressed: bool) -> None:
            if pressed and button == mouse.Button.left:
                hear(Heard("click", time.time() * 1000, round(x), round(y)))

        def on_scroll(x: float, y: float) -> None:
            hear(Heard("scroll", time.time() * 1000, round(x), round(y)))

        def on_press(key: Any, injected: bool) -> None:
            name = _name(key)
            if name in MODIFIERS or name == "AltGr":
                self._held.add(name)
            elif getattr(key, "is_dead", False):
                self._strokes.of_dead_key(key.combining)
            elif stroke := self._strokes.of_key(name, () if self._is_third_level(name) else self._held):
                hear(Heard(stroke[0], time.time() * 1000, value=stroke[1], injected=injected))

        self._listeners = [
            mouse.Listener(on_click=on_click, on_scroll=on_scroll),
            keyboard.Listener(on_press=on_press, on_release=lambda key: self._held.discard(_name(key))),
        ]
        for listener in self._listeners:
            listener.start()
            listener.wait()

    def _is_third_level(self, name: str) -> bool:
        option = sys.platform == "darwin" and self._held - {"Shift"} == {"Alt"}
        return len(name) == 1 and (option or "AltGr" in self._held or self._held >= {"Control", "Alt"})

    def close(self) -> None:
        for listener in self._listeners:
            listener.stop()


def _name(key: Any) -> str:
    if isinstance(key, keyboard.Key):
        return _NAMES.get(key.name.removesuffix("_l").removesuffix("_r"), "")
    character: str = getattr(key, "char", None) or ""
    return chr(ord(character) + 0x60) if "\x01" <= character <= "\x1a" else character  # Control+s arrives as \x13


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class Native(Hooks):
        def __init__(self) -> None:
            super().__init__()
            self._user32 = ctypes.WinDLL("user32")
            self._user32.GetForegroundWindow.restype = self._user32.WindowFromPoint.restype = wintypes.HWND

        def _app(self, window: int | None) -> int:
            process = wintypes.DWORD()
            self._user32.GetWindowThreadProcessId(wintypes.HWND(window), ctypes.byref(process))
            return process.value

        def focus(self) -> Focus:
            window = self._user32.GetForegroundWindow()
            return Focus(self._app(window), window or 0)

        def app_at(self, x: int, y: int) -> int:
            self._user32.GetAncestor.restype = wintypes.HWND
            window = wintypes.HWND(self._user32.WindowFromPoint(wintypes.POINT(x, y)))
            return self._app(self._user32.GetAncestor(window, 2))  # GA_ROOT: a child may be another process's

elif sys.platform == "darwin":
    import HIServices  # type: ignore[import-not-found]
    import Quartz  # type: ignore[import-not-found]

    class Native(Hooks):
        def __init__(self) -> None:
            super().__init__()
            if not (Quartz.CGPreflightScreenCaptureAccess() and HIServices.AXIsProcessTrusted()):
                raise SurefootError(
                    "macOS does not let this terminal see the screen or move the mouse. In System Settings, Privacy & "
                    "Security, allow it Screen Recording, Accessibility and Input Monitoring, then start it again."
                )

        def _windows(self) -> list[Any]:
            """The ordinary ones, from the front."""
            windows = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID)
            return [window for window in windows if window["kCGWindowLayer"] == 0]

        def focus(self) -> Focus:
            fronts = (Focus(window["kCGWindowOwnerPID"], window["kCGWindowNumber"]) for window in self._windows())
            return next(fronts, Focus(0, 0))

        def app_at(self, x: int, y: int) -> int:
            for window in self._windows():
                box = window["kCGWindowBounds"]
                if 0 <= x - box["X"] < box["Width"] and 0 <= y - box["Y"] < box["Height"]:
                    return int(window["kCGWindowOwnerPID"])
            return self.focus().app  # the menu bar
