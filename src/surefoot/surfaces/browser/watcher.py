"""Watches a person use the browser, and reports what they do and what the app sends."""

import asyncio
import base64
import contextlib
import json
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, Literal
from urllib.parse import urlsplit

from playwright.async_api import Error, Frame, Page
from pydantic import TypeAdapter

from surefoot.errors import SurefootError
from surefoot.screen import Reply, Request, Screen, joined
from surefoot.surfaces.browser import script
from surefoot.surfaces.browser.chromium import Chromium, first_line
from surefoot.surfaces.browser.screencast import Screencast
from surefoot.surfaces.browser.traffic import BINDING, Traffic

_SCREEN = TypeAdapter(Screen)
_LAST_LOOK = "window.__surefootBar?.(null), window.__surefootRecorder?.look()"
"""It takes the bar away, since an attached browser's tab stays open."""


class Watcher:
    """Calls `report` with each event, on its own thread. `closed` is set when the person closes the window."""

    hint = ""

    def __init__(self, report: Callable[[dict[str, Any]], None], chromium: Chromium) -> None:
        self.closed = threading.Event()
        self._report = report
        self._chromium = chromium
        self._traffic = Traffic(self._chromium, self)
        self._pages: list[Page] = []
        self._screens: dict[Frame, Screen] = {}
        self._numbers: dict[int, int] = {}
        self._sent = 0
        self._authorization = ""
        self._clock = 0.0  # the browser's clock less ours, in milliseconds
        self._host = ""  # the app's, once its page is open
        self._screencast: Screencast | None = None
        self._bar: Callable[[], object] | None = None
        self._in_bar: object = None

    def take_pictures(self) -> None:
        """Before `open`. Each act is then followed by a `picture` event."""
        self._screencast = Screencast(self._report)

    def show_bar(self, state: Callable[[], object]) -> None:
        """Before `open`. The bar shows what `state` gives after each event, and its buttons send `bar` events."""
        self._bar = state

    def open(self, url: str, input_values: Iterable[str]) -> None:
        self._chromium.call(self._open(url, script.for_recording(input_values, with_bar=bool(self._bar))))

    def join(self, page: Page, input_values: Iterable[str]) -> None:
        """Watches a page that is open already, without its requests."""
        self._chromium.call(self._join(page, script.for_recording(input_values)))

    async def _join(self, page: Page, source: str) -> None:
        await page.expose_binding("__surefootReport", self._on_event)
        await page.add_init_script(source)
        await self._adopt(page)
        for frame in (frame for frame in page.frames if frame.url):
            with contextlib.suppress(Error):
                await frame.evaluate(source)
        await page.bring_to_front()

    async def _open(self, url: str, source: str) -> None:
        context = self._chromium.context
        await self._traffic.start()
        # On the context, because a new tab must be watched from its first moment. Only our tabs are listened to.
        await context.expose_binding("__surefootReport", self._on_event)
        await context.expose_binding(BINDING, self._traffic.from_page)
        await context.add_init_script(source)
        if not self._chromium.attached:  # every tab is the task's, such as one for a second app
            context.on("page", self._adopt)
        page = await context.new_page()
        await self._adopt(page)
        skew = await page.evaluate("Date.now()") - time.time() * 1000
        self._clock = skew if abs(skew) > 1000 else 0
        try:
            await page.goto(url, wait_until="domcontentloaded", timeout=60_000)
        except Error as error:
            await page.close()
            cause = first_line(error)
            raise SurefootError(f"Cannot open the app: {cause}. Check the address, and that the app is up.") from None
        self._host = urlsplit(url).netloc.rpartition("@")[2]

    async def _adopt(self, page: Page) -> None:
        if page in self._pages:
            return
        self._pages.append(page)
        page.on("popup", self._adopt)
        page.on(
            "download",
            lambda file: self._report({"event": "download", "at": self._now(), "name": file.suggested_filename}),
        )
        page.on("close", lambda _: self.closed.set() if all(tab.is_closed() for tab in self._pages) else None)
        asked_by_page: list[bool] = []

        def navigating(event: dict[str, Any]) -> None:
            if event["frameId"] != tab:
                return
            if self._host and not asked_by_page and "reload" not in event["navigationType"]:
                self._report({"event": "go_to", "at": self._now(), "value": event["url"]})
            asked_by_page.clear()

        with contextlib.suppress(Error):
            session, tab = await self._traffic.claim(page)
            session.on(
                "Page.frameRequestedNavigation", lambda event: asked_by_page.extend([True] * (event["frameId"] == tab))
            )
            session.on("Page.frameStartedNavigating", navigating)
            session.on("Network.requestWillBeSentExtraInfo", self._on_headers)
            await session.send("Page.enable")
            await session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
            if self._screencast:
                await self._screencast.start(page, session)

    def _on_headers(self, sent: dict[str, Any]) -> None:
        """The browser's own password box is no part of the page. What was typed in it shows here."""
        value = next((value for name, value in sent["headers"].items() if name.lower() == "authorization"), "")
        if value.startswith("Basic ") and value != self._authorization:
            self._authorization = value
            with contextlib.suppress(ValueError):
                user, _, password = base64.b64decode(value[6:]).decode().partition(":")
                self._report({"event": "login", "at": self._now(), "user": user, "password": password})

    def _now(self) -> float:
        return time.time() * 1000 + self._clock

    async def _on_event(self, source: dict[str, Any], payload: str) -> None:
        page, frame, event = source["page"], source["frame"], json.loads(payload)
        box = event.pop("box", None)
        joins = page not in self._pages and bool(self._host) and urlsplit(page.url).netloc == self._host
        if joins or page in self._pages:
            if "screen" in event:
                event["screen"] = self._whole(page, frame, _SCREEN.validate_python(event["screen"]))
                tabs = [tab for tab in dict.fromkeys([*self._pages, page]) if tab is page or not tab.is_closed()]
                event["window"] = [tabs.index(page) + 1, len(tabs)]
            self._report(event)
        if joins:  # the person has opened the app in another tab
            await self._adopt(page)
        if page in self._pages:
            if self._screencast and box:
                self._screencast.note(frame, event["at"], box)
            await self._update_bar(frame if event["event"] == "bar" else None)

    async def _update_bar(self, asking: Frame | None) -> None:
        if not self._bar:
            return
        earlier, self._in_bar = self._in_bar, self._bar()
        everywhere = [frame for page in self._pages if not page.is_closed() for frame in page.frames if frame.url]
        frames = everywhere if self._in_bar != earlier else [asking] if asking else []
        shown = (frame.evaluate("state => window.__surefootBar?.(state)", self._in_bar) for frame in frames)
        await asyncio.gather(*shown, return_exceptions=True)  # a frame may be on its way out

    def _whole(self, page: Page, frame: Frame, screen: Screen) -> Screen:
        """This frame's screen, with the latest of the page's other frames."""
        self._screens = {known: kept for known, kept in self._screens.items() if not known.is_detached()} | {
            frame: screen
        }
        top, *inner = (self._screens.get(each, Screen()) for each in page.frames)
        return joined(top, inner) if frame in page.frames else screen

    def admit(self, request: Request) -> Literal["watch", "pass"]:
        if request.path.endswith("/favicon.ico"):
            return "pass"
        self._sent += 1
        self._numbers[id(request)] = self._sent
        self._report({"event": "request", "at": self._now(), "number": self._sent, "request": request})
        return "watch"

    def replied(self, request: Request, reply: Reply) -> None:
        self._report({"event": "reply", "at": self._now(), "number": self._numbers.pop(id(request)), "reply": reply})

    async def _last_look(self) -> None:
        if self._screencast:
            await self._screencast.finish()
        for page in self._pages:
            for frame in page.frames:
                with contextlib.suppress(Error, TimeoutError):
                    found = await asyncio.wait_for(frame.evaluate(_LAST_LOOK), 2)
                    if found:
                        screen = self._whole(page, frame, _SCREEN.validate_json(found))
                        self._report({"event": "screen", "at": self._now(), "screen": screen})

    def close(self) -> None:
        self._chromium.call(self._last_look())
        self._chromium.close()
