"""A screen on a VNC server. The connection is not encrypted, and other people at that screen are not noticed."""

import contextlib
import ipaddress
import string
import struct
import time
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import urlsplit

from surefoot.errors import Lost, SurefootError
from surefoot.surfaces.pixels.displays import keys, rfb
from surefoot.surfaces.pixels.displays.display import Frame, Input, InputKind
from surefoot.surfaces.pixels.displays.framebuffer import Framebuffer
from surefoot.surfaces.pixels.displays.relay import Relay
from surefoot.surfaces.pixels.displays.reporter import Reporter
from surefoot.surfaces.pixels.displays.waiting import comes_true

_LANDING = 0.3  # seconds after which an input that changes nothing on the screen is taken to have landed
_LEFT, _WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 1, 8, 16, 32, 64
_HELD = {keysym + side: name for name, keysym in keys.MODIFIERS.items() for side in (0, 1)}
_HELD |= {0xFFE7: "Alt", 0xFFE8: "Alt"}  # what Shift makes of Alt


def _address(target: str) -> tuple[str, int]:
    with contextlib.suppress(ValueError):
        url = urlsplit(target)
        if "@" in url.netloc:
            raise SurefootError("Take the password out of the VNC address, and set SUREFOOT_SECRET_VNC_PASSWORD.")
        if url.hostname:
            return url.hostname.encode("idna").decode(), url.port or 5900
    raise SurefootError("That is not a VNC address. Write it as vnc://HOST:PORT, such as vnc://127.0.0.1:5901.")


def _pointer(x: int, y: int, buttons: int = 0) -> bytes:
    return struct.pack(">BBHH", rfb.POINTER, buttons, x, y)


def _tap(*keysyms: int) -> bytes:
    """Down in order, then up in reverse."""
    events = [(True, keysym) for keysym in keysyms] + [(False, keysym) for keysym in reversed(keysyms)]
    return b"".join(struct.pack(">B?xxI", rfb.KEY, down, keysym) for down, keysym in events)


class VncDisplay:
    def __init__(self, target: str, password: Callable[[], str]) -> None:
        self._address = _address(target)
        self._watching = contextlib.ExitStack()
        self._in_layout = set(string.printable) - set("^`~")  # those are often dead keys
        self._landing: tuple[Frame, float] | None = None
        with (
            self._failing("Cannot reach", "Check the address, and that the server is up", SurefootError),
            contextlib.ExitStack() as undo,
        ):
            self._wire = undo.enter_context(contextlib.closing(rfb.dial(self._address)))
            width, height = rfb.sign_in(self._wire, password)
            # A server draws the pointer into the picture while it is not where this viewer put it.
            self._wire.send(_pointer(width - 1, height // 2))
            # Xvnc forgets a character that it adds to its layout for the very first key.
            self._wire.send(_tap(keys.MODIFIERS["Shift"]))
            nearby = ipaddress.ip_address(self._wire.socket.getpeername()[0]).is_loopback
            self._screen = Framebuffer(self._wire, width, height, nearby=nearby)
            undo.pop_all()

    @contextlib.contextmanager
    def _failing(
        self, what: str = "Lost", advice: str = "Run the rows that are left again", kind: type[SurefootError] = Lost
    ) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            host, port = self._address
            raise kind(f"{what} the VNC server at {host}:{port}: {error.strerror or error}. {advice}.") from None

    def _send(self, data: bytes) -> None:
        with self._failing():
            self._wire.send(data)

    def _send_and_let_land(self, data: bytes) -> None:
        self._landing = self.frame(), time.monotonic() + _LANDING
        self._send(data)

    def _await_landing(self) -> None:
        if self._landing:
            (before, deadline), self._landing = self._landing, None
            comes_true(lambda: self.frame() is not before, deadline - time.monotonic())

    def frame(self) -> Frame:
        with self._failing():
            return self._screen.fresh()

    def lag(self) -> float:
        return self._screen.lag

    def open(self, url: str) -> None:
        pass

    def move(self, x: int, y: int) -> None:
        self._send(_pointer(x, y))

    def click(self, x: int, y: int, count: int = 1) -> None:
        self.move(x, y)
        # A window manager may hold a click back while it looks at it, and keys would overtake it.
        self._send_and_let_land((_pointer(x, y, _LEFT) + _pointer(x, y)) * count)

    def scroll(self, x: int, y: int, notches: int, *, sideways: bool = False) -> None:
        back, on = (_WHEEL_LEFT, _WHEEL_RIGHT) if sideways else (_WHEEL_UP, _WHEEL_DOWN)
        wheel = on if notches > 0 else back
        self._send(_pointer(x, y) + (_pointer(x, y, wheel) + _pointer(x, y)) * abs(notches))

    def type(self, text: str) -> None:
        """The server adds to its layout a character that is not there, and a program that is busy with one such change
        misses the next. So until the last character that may be new, each is given time to show."""
        text = keys.typable(text)
        for index, character in enumerate(text):
            self._await_landing()
            shift = [keys.MODIFIERS["Shift"]] if "A" <= character <= "Z" else []  # else Xvnc turns Caps Lock on
            send = self._send if self._in_layout.issuperset(text[index:]) else self._send_and_let_land
            send(_tap(*shift, keys.keysym_of(character)))
            self._in_layout.add(character)

    def press(self, key: str) -> None:
        held, last = keys.parts(key)
        if "Shift" in held and len(last) == 1:
            last = last.upper()  # the server would lift Shift to make a small letter
        self._await_landing()
        self._send(_tap(*(keys.MODIFIERS[name] for name in held), keys.NAMED.get(last) or keys.keysym_of(last)))

    def watch(self, report: Callable[[Input], None], closed: Callable[[], None]) -> str:
        """`closed` is called when the server goes, or when the person closes a viewer that they have used."""
        reporter = self._watching.enter_context(contextlib.closing(Reporter()))
        self._screen.on_lost = partial(reporter.later, closed)
        person = _ViewerInput(self._screen, self._wire, lambda done: reporter.later(partial(report, done)))

        def on_leaving() -> None:
            if person.acted:
                reporter.later(closed)

        relay = Relay(self._address, person.on_pointer, person.on_key, on_leaving)
        self._watching.callback(relay.close)
        return f"vnc://127.0.0.1:{relay.port}"

    def close(self) -> None:
        self._watching.close()
        with contextlib.suppress(OSError):
            self._screen.fresh()  # the server has then read all that was sent, which closing might discard
        self._wire.close()


class _ViewerInput:
    """Turns a viewer's events into `Input`. It gets each before the server does, so the frame is from before it."""

    def __init__(self, screen: Framebuffer, wire: rfb.Wire, report: Callable[[Input], None]) -> None:
        self.acted = False
        self._screen, self._wire, self._report = screen, wire, report
        self._strokes = keys.Strokes()
        self._buttons = 0
        self._held: set[str] = set()

    def on_pointer(self, buttons: int, x: int, y: int) -> None:
        before, self._buttons = self._buttons, buttons
        if not before:
            self._wire.send(_pointer(x, y))  # keeps the pointer out of our picture
        if buttons and not before:
            seen = self._screen.fresh()  # also makes sure that our move cannot arrive late and lift the button
            if buttons & (_LEFT | _WHEEL_UP | _WHEEL_DOWN):
                self._report_input("click" if buttons & _LEFT else "scroll", seen, x, y)

    def on_key(self, down: bool, keysym: int) -> None:
        if keysym in _HELD:
            (self._held.add if down else self._held.discard)(_HELD[keysym])
        elif down and (stroke := self._strokes.of_keysym(keysym, self._held)):
            self._report_input(stroke[0], self._screen.latest, value=stroke[1])

    def _report_input(self, kind: InputKind, seen: Frame, x: int = 0, y: int = 0, value: str = "") -> None:
        self.acted = True
        self._report(Input(kind, time.time() * 1000, seen, x, y, value))
